#pragma once

#include "graph/graph.hpp"
#include "graph/regions.hpp"

#include <rowflow/image.hpp>

#include <array>
#include <optional>

namespace rowflow::detail {

/// One frame's work. Its images are in the order of the graph's, with the main ones first.
struct Job {
  std::array<std::optional<ConstImageView>, kMaxPorts> inputs{};
  /// The main one is missing if only statistics and other outputs are wanted.
  std::array<std::optional<ImageView>, kMaxPorts> outputs{};
  std::optional<void*> stream{}; ///< The caller's, if it gave one.
  std::optional<FrameRegions> regions{};
};

} // namespace rowflow::detail
