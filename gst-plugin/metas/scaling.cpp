#include "metas/scaling.hpp"

#include "common/handles.hpp"

#include <gst/video/video.h>

#include <algorithm>

namespace rowflow::gst {
namespace {

bool has_property(GstElement* element, const char* name) {
  return g_object_class_find_property(G_OBJECT_GET_CLASS(element), name) != nullptr;
}

/// Whether the element has such a boolean, integer or enum, and it is not 0.
bool is_set(GstElement* element, const char* property) {
  gint value = 0;
  if (has_property(element, property)) {
    g_object_get(element, property, &value, nullptr);
  }
  return value != 0;
}

bool is_videoscale(GstElement* element) { return has_property(element, "add-borders"); }
bool is_nvvidconv(GstElement* element) { return has_property(element, "bl-output"); }

/// From 1.28, videoscale heeds its borders and videoflip keeps boxes, but both round them
/// inexactly.
bool moves_boxes_by_matrix(GstElement* element) {
  guint version[4] = {};
  gst_version(&version[0], &version[1], &version[2], &version[3]);
  return version[1] >= 28 && (is_videoscale(element) || has_property(element, "video-direction"));
}

std::optional<GstVideoInfo> video_on(GstPad* pad) {
  const Owned<GstCaps> caps(gst_pad_get_current_caps(pad));
  GstVideoInfo video;
  return caps && gst_video_info_from_caps(&video, caps.get()) != FALSE ? std::optional(video)
                                                                       : std::nullopt;
}

} // namespace

void Scaling::undo(Edges& box) const {
  // The place and the size are each rounded down.
  constexpr double kMostLost = 2;
  for (std::size_t i = 0; scales_boxes && i < box.size(); ++i) {
    box[i] = (box[i] + (i < 2 ? 0 : kMostLost)) * input[i % 2] / output[i % 2];
  }
}

void Scaling::apply(Edges& box) const {
  for (std::size_t i = 0; i < box.size(); ++i) {
    const double border = borders[i % 2];
    box[i] = border / 2 + box[i] * (output[i % 2] - border) / input[i % 2];
  }
  if (loses_places) {
    box = {0, 0, output[0], output[1]};
  }
}

bool is_scaler(GstElement* element) {
  return is_videoscale(element) || is_nvvidconv(element) || moves_boxes_by_matrix(element);
}

std::optional<Scaling> scaling_of(GstElement* scaler, GstPad* sink, GstPad* source) {
  const std::optional<GstVideoInfo> in = video_on(sink);
  const std::optional<GstVideoInfo> out = video_on(source);
  if (!in || !out) {
    return std::nullopt;
  }
  Scaling scaling{{1.0 * in->width, 1.0 * in->height}, {1.0 * out->width, 1.0 * out->height}};
  scaling.scales_boxes = is_videoscale(scaler);
  // The input's shape over the output's, in whole numbers, so that equal shapes give exactly 1.
  const double wider = 1.0 * in->width * in->par_n * out->height * out->par_d /
                       (1.0 * out->width * out->par_n * in->height * in->par_d);
  if (is_set(scaler, "add-borders")) {
    scaling.borders = {out->width * std::max(1 - wider, 0.0),
                       out->height * std::max(1 - 1 / wider, 0.0)};
  }
  scaling.zoom = std::max(1.0 * out->width / in->width, 1.0 * out->height / in->height);
  // A border is rounded to a pixel, and then to a sample of chroma.
  constexpr double kBorderError = 2;
  scaling.error = scaling.borders != std::array<double, 2>{} ? kBorderError : 0;
  for (const char* property : {"flip-method", "left", "right", "top", "bottom"}) {
    scaling.loses_places |= is_nvvidconv(scaler) && is_set(scaler, property);
  }
  if (scaling.input == scaling.output && scaling.error == 0 && !scaling.loses_places &&
      !is_set(scaler, "video-direction")) {
    return std::nullopt;
  }
  constexpr double kMatrixError = 2;
  return moves_boxes_by_matrix(scaler) ? Scaling{scaling.output,
                                                 scaling.output,
                                                 {},
                                                 scaling.zoom,
                                                 scaling.error + kMatrixError}
                                       : scaling;
}

} // namespace rowflow::gst
