#pragma once

// What a chain does to `pixel-aspect-ratio`.

#include <rowflow/chain.hpp>

#include <gst/gst.h>

namespace rowflow::gst {

inline constexpr const char* kPixelShapeField = "pixel-aspect-ratio";

/// For caps of either pad, of any size: makes the field hold all that the other pad may have.
void offer_pixel_shape(const Chain& chain, GstStructure* structure);

/// Turns the field of fixed input caps into that of the chain's result.
void set_pixel_shape(const Chain& chain, const ImageInfo& input, const ImageInfo& result,
                     GstStructure* structure);

/// Whether the chain scales the picture to a size whatever its shape. Such a result suits any pixel
/// aspect that downstream asks for, as that of videoscale does.
bool stretches(const Chain& chain, const ImageInfo& input, const ImageInfo& result);

/// Sets the field of fixed caps to the nearest that `wanted` allows.
void take_pixel_shape(GstStructure* structure, const GstCaps* wanted);

} // namespace rowflow::gst
