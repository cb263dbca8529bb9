#pragma once

#include "backends/cuda/driver/driver.hpp"

#include <rowflow/device.hpp>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace rowflow::test {

/// Stands in for libcuda as an Orin's, through the loader. It runs no kernel: it keeps the books.
/// One may exist at a time.
struct FakeDriver {
  FakeDriver();
  FakeDriver(const FakeDriver&) = delete;
  FakeDriver& operator=(const FakeDriver&) = delete;
  ~FakeDriver();

  [[nodiscard]] Device open(const DeviceOptions& options = {});
  /// Why the automatic choice would pass over this driver.
  [[nodiscard]] std::string why_not_open();
  [[nodiscard]] std::vector<Finding> diagnose();

  struct Block {
    std::vector<std::uint8_t> bytes;
    bool is_pinned = false;
    unsigned attachment = 0; ///< A `CUmemAttach_flags`, for managed memory.
    CUstream stream = nullptr;
  };

  struct Launch {
    CUstream stream;
    /// The managed allocations that were attached to that stream alone by then.
    std::set<const std::uint8_t*> attached;
  };

  static constexpr int kSide = 16; ///< Of every EGLImage and CUDA array, which are gray.

  int version = 11040;
  int gpus = 1;
  bool reads_pageable = false; ///< As Thor does.
  /// The call with this index in `calls` fails.
  std::size_t failing_call = SIZE_MAX;
  int failing_push = -1; ///< Of a context. They are counted apart from the calls.
  CUresult fault = CUDA_ERROR_UNKNOWN;

  std::vector<std::string> calls; ///< Those that can fail. Releasing cannot.
  std::vector<Launch> launches;
  std::map<const std::uint8_t*, Block> blocks;
  int live_handles = 0;
  int pushes = 0;
  int context_depth = 0;
  int calls_with_no_context = 0;
};

} // namespace rowflow::test
