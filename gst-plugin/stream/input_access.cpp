#include "stream/input_access.hpp"

#include <algorithm>
#include <functional>

namespace rowflow::gst {
namespace {

const GstMemory* first_memory_of(const FurtherFrame& frame) {
  if (gst_buffer_n_memory(frame.buffer) == 0) {
    return nullptr;
  }
  const GstMemory* memory = gst_buffer_peek_memory(frame.buffer, 0);
  return memory->parent != nullptr ? memory->parent : memory;
}

} // namespace

InputAccess::InputAccess(const FurtherFrame& main, const FurtherFormats& wanted,
                         const FurtherFrames& frames, const SharedDevice& device,
                         SubmitOptions& options) {
  std::array<const FurtherFrame*, kMaxPorts> order{&main};
  std::size_t count = 1;
  for (const FurtherFormat& input : wanted) {
    const FurtherFrame& frame = frame_named(frames, input.name);
    if (frame.buffer == nullptr) {
      options.with_input(frame.name, *frame.copy);
      continue;
    }
    // A surface is locked while in use, so elements that share some must take them in one order.
    std::size_t place = count++;
    for (; place > 0 && std::less()(first_memory_of(frame), first_memory_of(*order.at(place - 1)));
         --place) {
      order.at(place) = order.at(place - 1);
    }
    order.at(place) = &frame;
  }

  for (std::size_t i = 0; i < count; ++i) {
    const FurtherFrame& frame = *order.at(i);
    // Behind a tee, one buffer comes on several pads.
    const bool is_twin = i > 0 && first_memory_of(frame) == first_memory_of(*order.at(i - 1));
    const FrameAccess& access =
        accesses_.at(i).emplace(frame.buffer, *frame.format, GST_MAP_READ, device, *frame.imports,
                                is_twin ? &*accesses_.at(i - 1) : nullptr);
    copies_ += access.was_copied() ? 1 : 0;
    awaits_pinning_ = awaits_pinning_ || access.awaits_pinning();
    if (&frame == &main) {
      main_ = &access;
    } else {
      options.with_input(frame.name, access.view());
    }
  }
}

} // namespace rowflow::gst
