#pragma once

#include "common/chain_slot.hpp"
#include "common/counters.hpp"
#include "common/cuda_memory.hpp"

#include <rowflow/row_stream.hpp>

#include <atomic>

namespace rowflow::gst {

enum class OnError { stop, cpu };

/// What the application's threads share with the streaming thread.
struct Controls {
  static constexpr int kDefaultOutputSurfaces = 6;

  explicit Controls(bool has_further_inputs) : chains(has_further_inputs) {}

  ChainSlot chains;
  std::atomic<Backend> backend = Backend::automatic;
  std::atomic<int> device_id = 0;
  std::atomic<int> threads = 0;
  std::atomic<bool> post_messages = true;
  std::atomic<bool> continuous = false;
  std::atomic<StreamMode> stream_mode = StreamMode::strips;
  std::atomic<OnError> on_error = OnError::stop;
  std::atomic<bool> keep_registrations = true;
  std::atomic<int> output_surfaces = kDefaultOutputSurfaces;

  Counters counters;
  cuda_memory::ContextSlot cuda_context;
  std::atomic<Backend> running_on = Backend::automatic; ///< `automatic` while stopped.
  /// Whether a late frame must go through all the same, as the running plan has it.
  std::atomic<bool> needs_every_frame = false;
};

} // namespace rowflow::gst
