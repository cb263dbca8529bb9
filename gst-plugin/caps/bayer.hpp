#pragma once

// `video/x-bayer`, which is gray to the SDK and to the rest of the plugin.

#include "common/handles.hpp"

#include <rowflow/format.hpp>

namespace rowflow::gst::bayer {

/// Whether the structure at `index` is Bayer.
bool is_in(const GstCaps* caps, guint index = 0);

/// The same caps with the raw gray that holds their samples in place of any Bayer.
Owned<GstCaps> as_gray(const GstCaps* caps);
/// The Bayer caps that the gray formats among `raw` could hold. A pattern that
/// `chain_text` names comes first.
Owned<GstCaps> held_by(const GstCaps* raw, std::string_view chain_text = {});

/// Sets the `mosaic` and `bits` that fixed Bayer caps name.
void read_mosaic(const GstCaps* caps, ImageInfo& image);

} // namespace rowflow::gst::bayer
