#pragma once

#include "schedule/pass.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace rowflow::detail {

/// The memory that holds values from the pass that makes them to the last that reads them.
struct BufferPlan {
  struct Buffer {
    std::size_t bytes = 0;
    /// It starts as zeros and has one value, which relies on what the last frame left in it.
    bool is_kept = false;
  };

  std::vector<Buffer> buffers;
  /// By a value's `id`. Nothing for one that never reaches memory, or is the caller's.
  std::vector<std::optional<std::size_t>> buffer_of;
  /// Likewise, the number of the named output in which it lies.
  std::vector<std::optional<std::size_t>> output_of;
};

/// Values that are never needed at the same time share a buffer.
BufferPlan plan_buffers(const std::vector<Pass>& passes);

/// A buffer for each value that has no rows, for a back end that holds images in its own way.
BufferPlan plan_separate_buffers(const Graph& graph);

} // namespace rowflow::detail
