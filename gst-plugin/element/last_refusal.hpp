#pragma once

#include <exception>
#include <mutex>
#include <string>
#include <utility>

namespace rowflow::gst {

/// Why the element last refused caps. Upstream may offer the same ones many times over, and may
/// then end its stream as if all were well. Any thread may call.
class LastRefusal {
public:
  /// For a handler of `reason`. Returns whether that differs from the last one.
  bool note(const std::exception& reason) {
    const std::lock_guard lock(mutex_);
    exception_ = std::current_exception();
    return std::exchange(text_, reason.what()) != reason.what();
  }

  /// Forgets it. Null if there was none.
  std::exception_ptr take() {
    const std::lock_guard lock(mutex_);
    text_.clear();
    return std::exchange(exception_, nullptr);
  }

private:
  std::mutex mutex_;
  std::string text_;
  std::exception_ptr exception_;
};

} // namespace rowflow::gst
