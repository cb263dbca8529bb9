#pragma once

// The sink pads of `rowflowmix`, and the inputs of the chain that they stand for.

#include "common/pads.hpp"

#include <rowflow/chain.hpp>

#include <gst/base/gstaggregator.h>

#include <string>
#include <vector>

namespace rowflow::gst::mix {

inline constexpr const char* kMainPad = "sink";
inline constexpr const char* kFurtherPads = "sink_%s";

/// As a chain spells it. Empty for the main pad.
std::string input_of(GstPad* pad);
std::vector<Owned<GstPad>> sink_pads(GstElement* element);

GstAggregatorPad* make_pad(GstPadTemplate* pad_template, const std::string& name);
/// The name of a pad that is `requested`. A request that names no input gets the first of the
/// chain's that has no pad. Empty if there is none, or if the input has a pad already.
std::string name_for_request(GstElement* element, const char* requested, const Chain* chain);

/// Throws unless each input of the chain has a linked pad, and each pad an input. Where the
/// pipeline may still be linking, it gives that some seconds. Returns false if the element stops.
bool await_links(const Pads& pads, const Chain& chain);

/// Whether no upstream says that it cannot seek. `answer` is for one that does not say.
bool all_can_seek(GstElement* element, GstFormat format, bool answer);

/// A flush comes on any thread, and the streaming thread learns of it with the next segment.
void note_flush(GstPad* pad);
bool take_flush(GstPad* pad);

} // namespace rowflow::gst::mix
