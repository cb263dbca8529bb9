#include "caps/pixel_shape.hpp"

#include "common/handles.hpp"

#include <rowflow/error.hpp>

#include <cmath>
#include <optional>

namespace rowflow::gst {
namespace {

bool read(const GstStructure* structure, PixelAspect& ratio) {
  PixelAspect stated;
  const bool is_usable = gst_structure_get_fraction(structure, kPixelShapeField, &stated.width,
                                                    &stated.height) != FALSE &&
                         stated.width > 0;
  ratio = is_usable ? stated : PixelAspect{};
  return is_usable;
}

void write(GstStructure* structure, const PixelAspect& ratio) {
  gst_structure_set(structure, kPixelShapeField, GST_TYPE_FRACTION, ratio.width, ratio.height,
                    nullptr);
}

/// For either pad, since the inverse of an inverse is the same.
void invert(GstStructure* structure) {
  if (PixelAspect ratio; read(structure, ratio)) {
    write(structure, {ratio.height, ratio.width});
  } else {
    gst_structure_remove_field(structure, kPixelShapeField);
  }
}

double quotient(const PixelAspect& ratio) { return 1.0 * ratio.width / ratio.height; }

} // namespace

void offer_pixel_shape(const Chain& chain, GstStructure* structure) {
  if (chain.has_before("resize")) {
    gst_structure_remove_field(structure, kPixelShapeField);
  } else if (chain.swaps_axes()) {
    invert(structure);
  }
}

void set_pixel_shape(const Chain& chain, const ImageInfo& input, const ImageInfo& result,
                     GstStructure* structure) {
  // Downstream could fill in a field that is left out.
  if (chain.has_before("resize") || quotient(result.aspect) != quotient(input.aspect)) {
    write(structure, result.aspect);
  }
}

bool stretches(const Chain& chain, const ImageInfo& input, const ImageInfo& result) {
  if (!chain.has_before("resize")) {
    return false;
  }
  // A letterbox gives square pixels from any.
  ImageInfo other = input;
  other.aspect = quotient(input.aspect) != 1 ? PixelAspect{} : PixelAspect{2, 1};
  try {
    return quotient(chain.output_info(other).aspect) != quotient(result.aspect) ||
           quotient(result.aspect) != 1;
  } catch (const Error&) {
    return quotient(result.aspect) != 1;
  }
}

void take_pixel_shape(GstStructure* structure, const GstCaps* wanted) {
  PixelAspect own;
  read(structure, own);
  const auto distortion = [&](const PixelAspect& ratio) {
    return std::abs(std::log(quotient(ratio) / quotient(own)));
  };
  std::optional<PixelAspect> best;
  for (guint i = 0; i < gst_caps_get_size(wanted); ++i) {
    const Owned<GstStructure> choice(gst_structure_copy(gst_caps_get_structure(wanted, i)));
    PixelAspect ratio = own;
    if (gst_structure_has_field(choice.get(), kPixelShapeField)) {
      gst_structure_fixate_field_nearest_fraction(choice.get(), kPixelShapeField, own.width,
                                                  own.height);
      read(choice.get(), ratio);
    }
    best = !best || distortion(ratio) < distortion(*best) ? ratio : *best;
  }
  write(structure, best.value_or(own));
}

} // namespace rowflow::gst
