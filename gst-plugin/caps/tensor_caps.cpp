#include "caps/tensor_caps.hpp"

#include "caps/formats.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>

namespace rowflow::gst::tensor_caps {
namespace {

constexpr const char* kShape = "dimensions";

Owned<GstStructure> any_tensor() {
  return Owned<GstStructure>(gst_structure_new_from_string(
      "other/tensors, format = static, num_tensors = 1, types = { float32, float16 }, "
      "framerate = " GST_VIDEO_FPS_RANGE));
}

void copy_rate(const GstStructure* from, GstStructure* to) {
  if (const GValue* rate = gst_structure_get_value(from, "framerate")) {
    gst_structure_set_value(to, "framerate", rate);
  }
}

Owned<GstStructure> stored_as(Format storage) {
  Owned<GstStructure> tensor = any_tensor();
  gst_structure_set(tensor.get(), "types", G_TYPE_STRING,
                    storage == Format::grayf32 ? "float32" : "float16", nullptr);
  return tensor;
}

/// The innermost comes first, and the batch of one last.
std::string shape_of(const TensorInfo& tensor) {
  const std::string plane = std::to_string(tensor.width) + ':' + std::to_string(tensor.height);
  const std::string channels = std::to_string(tensor.channels);
  return (tensor.layout == TensorLayout::chw ? plane + ':' + channels : channels + ':' + plane) +
         ":1";
}

/// NNStreamer fills the dimensions that a tensor lacks with 1 or with 0.
std::string_view without_filling(std::string_view shape) {
  while (shape.size() > 2 &&
         (shape.substr(shape.size() - 2) == ":1" || shape.substr(shape.size() - 2) == ":0")) {
    shape.remove_suffix(2);
  }
  return shape;
}

} // namespace

Owned<GstCaps> any() { return Owned<GstCaps>(gst_caps_new_full(any_tensor().release(), nullptr)); }

Owned<GstStructure> made_from(const GstStructure* video, Format storage) {
  Owned<GstStructure> tensor = stored_as(storage);
  copy_rate(video, tensor.get());
  return tensor;
}

Owned<GstStructure> source_of(const GstStructure* tensors, Format storage) {
  if (gst_structure_can_intersect(tensors, stored_as(storage).get()) == FALSE) {
    return nullptr;
  }
  Owned<GstStructure> video(gst_structure_new_empty(kRawVideo));
  copy_rate(tensors, video.get());
  return video;
}

std::vector<std::string> shapes_in(const GstStructure* tensors) {
  return strings_in(tensors, kShape);
}

bool has_shape(const TensorInfo& tensor, const std::string& shape) {
  return without_filling(shape_of(tensor)) == without_filling(shape);
}

std::vector<TensorInfo> readings_of(const std::string& shape) {
  std::array<int, 3> sides{1, 1, 1};
  std::string_view rest = without_filling(shape);
  for (std::size_t i = 0; i < sides.size() && !rest.empty(); ++i) {
    const std::string_view side = rest.substr(0, rest.find(':'));
    if (std::from_chars(side.data(), side.data() + side.size(), sides.at(i)).ec != std::errc() ||
        sides.at(i) < 1 || sides.at(i) > kMaxSide) {
      return {};
    }
    rest.remove_prefix(std::min(side.size() + 1, rest.size()));
  }
  return {{TensorLayout::chw, TensorType::f32, sides[2], sides[0], sides[1]},
          {TensorLayout::hwc, TensorType::f32, sides[0], sides[1], sides[2]}};
}

Owned<GstCaps> of(const TensorInfo& tensor, const GstStructure* video) {
  Owned<GstStructure> structure = stored_as(tensor_view(tensor, nullptr, Memory::host).info.format);
  gst_structure_set(structure.get(), kShape, G_TYPE_STRING, shape_of(tensor).c_str(), "framerate",
                    GST_TYPE_FRACTION, 0, 1, nullptr);
  copy_rate(video, structure.get());
  return Owned<GstCaps>(gst_caps_new_full(structure.release(), nullptr));
}

Owned<GstCaps> with_any_shape(const GstCaps* caps) {
  Owned<GstCaps> open(gst_caps_copy(caps));
  gst_structure_remove_field(gst_caps_get_structure(open.get(), 0), kShape);
  return open;
}

void spell_as(GstCaps* caps, const GstCaps* wanted) {
  GstStructure* ours = gst_caps_get_structure(caps, 0);
  for (guint i = 0; i < gst_caps_get_size(wanted); ++i) {
    for (const std::string& theirs : shapes_in(gst_caps_get_structure(wanted, i))) {
      if (without_filling(theirs) == without_filling(gst_structure_get_string(ours, kShape))) {
        gst_structure_set(ours, kShape, G_TYPE_STRING, theirs.c_str(), nullptr);
        return;
      }
    }
  }
}

} // namespace rowflow::gst::tensor_caps
