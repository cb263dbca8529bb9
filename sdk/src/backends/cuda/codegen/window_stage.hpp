#pragma once

#include "backends/cuda/codegen/device_stage.hpp"

#include <string>
#include <string_view>

// The stages of windows that are neither masks nor gradients, and how any window is gone through.

namespace rowflow::detail::cuda {

/// For a node whose `function` picks by rank.
DeviceStage rank_stage(const Node& node);
DeviceStage bilateral_stage(const Node& node, Orientation way);
/// For one whose form is `wide`.
DeviceStage wide_stage(const Node& node);

/// The source of such a node's pass, around the `plain` one of the plane that it works on.
std::string folding_source(const Node& node, const std::string& plain);

/// The template that feeds a window's stage.
std::string_view traversal_of(const Node& node);

} // namespace rowflow::detail::cuda
