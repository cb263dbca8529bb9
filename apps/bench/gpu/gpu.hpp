#pragma once

#include "backends/cuda/driver/context.hpp"
#include "gpu/measuring_calls.hpp"

#include <functional>
#include <memory>

namespace rowflow::bench {

using detail::cuda::Context;
using detail::cuda::Driver;
using detail::cuda::Owned;

/// The first GPU's primary context, which stays current on this thread as NPP needs; and one
/// stream in it.
class Gpu {
public:
  Gpu();

  [[nodiscard]] const Context& context() const { return *context_; }
  [[nodiscard]] const Driver& driver() const { return context_->driver; }
  [[nodiscard]] CUstream stream() const { return stream_.get(); }
  [[nodiscard]] int attribute(CUdevice_attribute which) const;
  /// Such as 87.
  [[nodiscard]] int architecture() const { return context_->gpu().architecture; }
  [[nodiscard]] std::size_t free_bytes() const;

  /// Queues a copy between any kinds of memory.
  void copy(const std::uint8_t* from, std::uint8_t* to, std::size_t size) const;
  void finish() const { driver().wait_for_stream(stream()); }

  /// Records what `enqueue` puts on the stream into a graph, and returns a call that replays it.
  [[nodiscard]] std::function<void()> capture(const std::function<void()>& enqueue) const;
  /// Waits for what `enqueue` puts on the stream, and returns how long the GPU took over it.
  [[nodiscard]] double elapsed_us(const std::function<void()>& enqueue) const;

private:
  std::shared_ptr<const Context> context_;
  Context::Scope current_;
  MeasuringCalls calls_;
  Owned<CUstream> stream_;
  Owned<CUevent> start_;
  Owned<CUevent> stop_;
};

} // namespace rowflow::bench
