#pragma once

#include <atomic>

namespace rowflow::test {

/// The books of libfake-nvrtc.so, which exports them as `fake_nvrtc` and compiles nothing.
struct FakeNvrtc {
  std::atomic<int> calls = 0;
  std::atomic<int> failing_call = -1;
  std::atomic<int> programs = 0; ///< That are alive.
};

} // namespace rowflow::test
