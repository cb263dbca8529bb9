#pragma once

// Turns exceptions into bus messages.

#include "caps/memory_kind.hpp"

#include <gst/gst.h>

#include <exception>

namespace rowflow::gst {

void post_error(GstElement* element, const std::exception& error);

/// Warns that a new chain was refused for this reason, and that the old one runs on.
void post_chain_kept(GstElement* element, const std::exception& reason);

/// Warns that the chain refuses the caps that upstream offers. Upstream may go on to offer others.
void post_caps_refused(GstElement* element, const std::exception& reason);

/// Warns that downstream takes neither the caps that the chain gives nor a conversion of them.
void post_output_refused(GstElement* element, const GstCaps* caps);

/// Warns that the CPU takes over after this fault.
void post_leaving_gpu(GstElement* element, const std::exception& fault);

/// Warns that every frame of this kind is being copied, and says how to avoid that.
void post_copying(GstElement* element, MemoryKind input);

/// The same for an element with several inputs.
void post_copying_an_input(GstElement* element);

/// Warns that `pixelate` hides whole frames, since no regions have been seen to arrive.
void post_hiding_all(GstElement* element);

/// Warns that messages are being left out, because so many MiB of them wait to be read.
void post_bus_unread(GstElement* element, std::size_t mebibytes);

/// The edge between GStreamer's C and our C++: returns what `work` does, or posts what it throws
/// as an error and returns `failure`.
template <class Result, class Work>
Result guarded(GstElement* element, Result failure, const Work& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    post_error(element, error);
    return failure;
  }
}

/// The same for `work` that gives nothing. Returns whether it went through.
template <class Work> bool guarded(GstElement* element, const Work& work) {
  return guarded(element, false, [&] {
    work();
    return true;
  });
}

} // namespace rowflow::gst
