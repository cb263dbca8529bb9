#include "caps/pixel_shape.hpp"

namespace rowflow::gst {
namespace {

constexpr const char* kField = "pixel-aspect-ratio";

bool read(const GstStructure* structure, PixelAspect& ratio) {
  PixelAspect stated;
  const bool is_usable =
      gst_structure_get_fraction(structure, kField, &stated.width, &stated.height) != FALSE &&
      stated.width > 0;
  ratio = is_usable ? stated : PixelAspect{};
  return is_usable;
}

void write(GstStructure* structure, const PixelAspect& ratio) {
  gst_structure_set(structure, kField, GST_TYPE_FRACTION, ratio.width, ratio.height, nullptr);
}

/// For either pad, since the inverse of an inverse is the same.
void invert(GstStructure* structure) {
  if (PixelAspect ratio; read(structure, ratio)) {
    write(structure, {ratio.height, ratio.width});
  } else {
    gst_structure_remove_field(structure, kField);
  }
}

} // namespace

void offer_pixel_shape(const Chain& chain, GstStructure* structure) {
  if (chain.has("resize")) {
    gst_structure_remove_field(structure, kField);
  } else if (chain.swaps_axes()) {
    invert(structure);
  }
}

void set_pixel_shape(const Chain& chain, const ImageInfo& input, GstStructure* structure) {
  if (chain.has("resize")) {
    ImageInfo shaped = input;
    read(structure, shaped.aspect);
    write(structure, chain.output_info(shaped).aspect);
  } else if (chain.swaps_axes()) {
    invert(structure);
  }
}

} // namespace rowflow::gst
