#pragma once

#include "stream/stream.hpp"

#include <gst/base/gstaggregator.h>

#include <mutex>
#include <vector>

namespace rowflow::gst::mix {

/// The source pad of `rowflowmix`: its caps, its pool, and the main input's events. Only the
/// streaming thread calls, but for `set_flushing`.
class Outlet {
public:
  explicit Outlet(GstAggregator* element) : element_(element) {}

  /// Sends the plan's caps and asks for a pool, unless that has been done. Returns whether
  /// downstream takes them.
  bool follow(Stream& stream);
  /// For a query that downstream has answered, once it has been sent the plan's caps.
  bool decide_allocation(Stream& stream, GstQuery* query);

  /// An event waits until there are caps.
  void send(Owned<GstEvent> event);
  [[nodiscard]] bool has_caps() const { return caps_ != nullptr; }

  /// The buffer that goes downstream for `input`, with its times and the metas that stay true. It
  /// has the pixels of `input` if the plan passes through. Null during a flush.
  Owned<GstBuffer> output_for(Stream& stream, Owned<GstBuffer>& input);

  /// The streaming thread may be waiting for a surface that someone holds on to.
  void set_flushing(bool flushing);
  void clear();

private:
  void replace_pool(Owned<GstBufferPool> pool);

  GstAggregator* element_;
  Owned<GstCaps> caps_;
  std::vector<Owned<GstEvent>> waiting_;
  std::mutex mutex_; ///< Held to change `pool_`, and by other threads to read it.
  Owned<GstBufferPool> pool_;
};

} // namespace rowflow::gst::mix
