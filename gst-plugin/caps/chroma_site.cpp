#include "caps/chroma_site.hpp"

#include "caps/formats.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace rowflow::gst::chroma_site {
namespace {

constexpr float kBetweenPixels = 0.5F;

bool halves_width(Format format) { return format_info(format)->w_sub[1] > 0; }
bool halves_height(Format format) { return format_info(format)->h_sub[1] > 0; }

bool is_known(const std::string& name) {
  return gst_video_chroma_from_string(name.c_str()) != GST_VIDEO_CHROMA_SITE_UNKNOWN;
}

/// An axis on which chroma is not subsampled has the SDK's default.
ChromaSiting siting_of(const std::string& name, Format format) {
  const GstVideoChromaSite site = gst_video_chroma_from_string(name.c_str());
  const bool is_left = halves_width(format) && (site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0;
  const bool is_top = halves_height(format) && (site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0;
  return {is_left ? 0 : kBetweenPixels, is_top ? 0 : kBetweenPixels};
}

const char* usual_name(const ImageInfo& frame) {
  return frame.height > kMostStandardDefinitionRows ? "mpeg2" : "jpeg";
}

std::string name_in(const GstStructure* structure, const ImageInfo& frame) {
  const char* stated = gst_structure_get_string(structure, kField);
  return stated != nullptr && is_known(stated) ? stated : usual_name(frame);
}

/// The first of those that are equally near.
std::string nearest(const std::vector<std::string>& names, const ImageInfo& frame) {
  const auto distance = [&](const std::string& name) {
    const ChromaSiting named = siting_of(name, frame.format);
    return std::abs(frame.siting.x - named.x) + std::abs(frame.siting.y - named.y);
  };
  return *std::min_element(names.begin(), names.end(),
                           [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
}

} // namespace

ChromaSiting read(const GstStructure* structure, const ImageInfo& frame) {
  return siting_of(name_in(structure, frame), frame.format);
}

bool write(GstCaps* caps, const ImageInfo& frame) {
  if (!halves_width(frame.format)) {
    return false;
  }
  GstStructure* structure = gst_caps_get_structure(caps, 0);
  std::vector<std::string> names{name_in(structure, frame)};
  // Before 1.20, GStreamer has only `dv` for the top left, and nothing for the top centre.
  for (const char* name : {"jpeg", "mpeg2", "cosited", "dv", "v-cosited"}) {
    if (is_known(name)) {
      names.emplace_back(name);
    }
  }
  const std::string name = nearest(names, frame);
  // Before 1.26, caps with a colorimetry and no site mean `jpeg` at every height.
  const bool goes_without_saying =
      !gst_structure_has_field(structure, kField) && name == usual_name(frame) &&
      (name == "jpeg" || !gst_structure_has_field(structure, "colorimetry"));
  if (!goes_without_saying) {
    gst_structure_set(structure, kField, G_TYPE_STRING, name.c_str(), nullptr);
  }
  return name != usual_name(frame);
}

void take(GstCaps* caps, const GstCaps* wanted, const ImageInfo& frame) {
  GstStructure* structure = gst_caps_get_structure(caps, 0);
  if (gst_structure_has_field(structure, kField) && gst_caps_can_intersect(caps, wanted)) {
    return;
  }
  std::vector<std::string> names;
  for (guint i = 0; i < gst_caps_get_size(wanted); ++i) {
    const std::vector<std::string> named = strings_in(gst_caps_get_structure(wanted, i), kField);
    if (named.empty()) {
      return;
    }
    names.insert(names.end(), named.begin(), named.end());
  }
  if (!names.empty()) {
    gst_structure_set(structure, kField, G_TYPE_STRING, nearest(names, frame).c_str(), nullptr);
  }
}

std::optional<Chain> conversion(const GstCaps* caps, const ImageInfo& frame) {
  const ChromaSiting said = read(gst_caps_get_structure(caps, 0), frame);
  const bool is_off =
      (halves_width(frame.format) && std::abs(said.x - frame.siting.x) > kBetweenPixels) ||
      (halves_height(frame.format) && std::abs(said.y - frame.siting.y) > kBetweenPixels);
  if (!is_off) {
    return std::nullopt;
  }
  const char* site =
      said.y == 0 ? (said.x == 0 ? "topleft" : "top") : (said.x == 0 ? "left" : "center");
  return Chain::parse("convert(" + std::string(to_string(frame.format)) + ", site=" + site + ")");
}

} // namespace rowflow::gst::chroma_site
