#pragma once

#include "backends/user/prelude/row.hpp"
#include "graph/graph.hpp"

#include <rowflow/device.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

// Users' files on the CPU back ends.

namespace rowflow::detail {

class UserLibrary;

/// A node with a `UserCall`, ready to run. Any thread may run it.
class UserStage {
public:
  /// While another has the same code, it neither compiles nor allocates. Throws
  /// `ErrorCode::invalid_chain` for a fault in the file, and `unavailable` for one of the compiler.
  explicit UserStage(const Node& node);

  /// One channel of a row, not yet rounded. `y` may count on through the frames of a stream.
  void run(const UserWindows& windows, std::int64_t y, int channel, float* out) const;

  /// Whether neither this process nor the cache had its code.
  [[nodiscard]] bool has_compiled() const { return has_compiled_; }

private:
  std::shared_ptr<const UserLibrary> library_;
  std::array<float, kMaxUserParameters> values_{};
  int width_;
  int height_;
  float white_;
  bool has_compiled_ = false;
};

/// Keeps the code of a graph's stages loaded, also for graphs with other parameters.
class UserCode {
public:
  explicit UserCode(const Graph& graph);

  [[nodiscard]] int compiles() const;

private:
  std::vector<UserStage> stages_;
};

/// Compiles and loads a function. A machine needs no compiler, so the finding is always ok.
Finding diagnose_host_compiler();

} // namespace rowflow::detail
