#pragma once

// What a chain does to `pixel-aspect-ratio`.

#include <rowflow/chain.hpp>

#include <gst/gst.h>

namespace rowflow::gst {

/// For caps of either pad, of any size: makes the field hold all that the other pad may have.
void offer_pixel_shape(const Chain& chain, GstStructure* structure);

/// Turns the field of fixed input caps into the output's. Throws if the chain does not fit.
void set_pixel_shape(const Chain& chain, const ImageInfo& input, GstStructure* structure);

} // namespace rowflow::gst
