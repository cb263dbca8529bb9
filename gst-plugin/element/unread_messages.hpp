#pragma once

#include <gst/gst.h>

#include <atomic>
#include <cstddef>
#include <memory>

namespace rowflow::gst {

/// Bounds the memory of the messages that an element posts for each frame. A bus keeps them until
/// they are read, and many applications never read it. Any thread may call.
class UnreadMessages {
public:
  static constexpr std::size_t kMostMebibytes = 16;

  /// Returns whether there is room for `message`, and then counts it until it is freed.
  bool admit(GstMessage* message);

private:
  /// Messages may outlive the element's state.
  std::shared_ptr<std::atomic<std::size_t>> bytes_ = std::make_shared<std::atomic<std::size_t>>(0);
};

} // namespace rowflow::gst
