#pragma once

#include "common/handles.hpp"

namespace rowflow::gst {

/// A buffer that can take metas, with the memory of `input`, which it keeps from its pool
/// meanwhile. `gst_buffer_copy` would copy memory that is marked NO_SHARE, and a copy of NVIDIA's
/// is only a struct, which does not keep its pixels.
Owned<GstBuffer> alias_of(GstBuffer* input);

} // namespace rowflow::gst
