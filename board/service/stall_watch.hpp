#pragma once

#include <gst/gst.h>

#include <atomic>
#include <chrono>
#include <list>
#include <optional>
#include <string>

namespace rowflow::service {

/// Notices a live source whose buffers have stopped with no error and no EOS.
class StallWatch {
public:
  /// A limit of 0 is none.
  explicit StallWatch(std::chrono::seconds limit) : limit_(limit) {}
  StallWatch(const StallWatch&) = delete;
  StallWatch& operator=(const StallWatch&) = delete;

  /// Before the pipeline starts. It must have stopped before this object goes.
  void watch(GstElement* pipeline);

  /// A message if a source has stalled. Call it often.
  std::optional<std::string> find_stall();

private:
  using Clock = std::chrono::steady_clock;

  struct Source {
    explicit Source(GstElement* watched) : element(watched) {}

    GstElement* element;
    std::atomic<bool> has_moved{true}; ///< Since the last look. The first only starts the clock.
    Clock::time_point last_moved;
  };

  static gboolean watch_pad(GstElement* element, GstPad* pad, gpointer source);

  std::chrono::seconds limit_;
  GstElement* pipeline_ = nullptr;
  std::list<Source> sources_; ///< The pads hold their addresses.
};

} // namespace rowflow::service
