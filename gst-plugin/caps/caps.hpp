#pragma once

// What a chain allows on one pad, given the other.

#include "caps/memory_kind.hpp"
#include "common/handles.hpp"

#include <rowflow/chain.hpp>

namespace rowflow::gst {

/// All that some chain can take or give on a pad, in these kinds of memory.
Owned<GstCaps> template_caps(GstPadDirection pad, const MemoryKinds& kinds);
/// The same without single fields.
Owned<GstCaps> frame_caps(GstPadDirection pad, const MemoryKinds& kinds);
/// The part of `caps` that a query's filter allows, which may be null.
Owned<GstCaps> within(GstCaps* filter, Owned<GstCaps> caps);
/// The part of the sink pad's template that this chain never takes, or that is not in `kinds`.
Owned<GstCaps> refused_caps(const Chain& chain, const MemoryKinds& kinds);

/// What may be on the other pad when `caps` are on the pad of `direction`, within `filter` unless
/// that is null. Sizes that the chain refuses stay in, so that planning gets to say what is wrong
/// with them. It builds no map, and reads a chain's files no more than once.
Owned<GstCaps> opposite_caps(const Chain& chain, GstPadDirection direction, GstCaps* caps,
                             GstCaps* filter, const MemoryKinds& kinds);

} // namespace rowflow::gst
