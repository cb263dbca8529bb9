#pragma once

#include "inspection/blocks.cuh"
#include "plan/steps.hpp"

#include <rowflow/image.hpp>

#include <algorithm>

// Where `pixelate` works. Whatever is rounded or merged here hides more, and never less.

namespace rowflow::detail {

/// Those that come with a frame, in the coordinates of the chain's input.
struct FrameRegions {
  const Rect* first = nullptr;
  std::size_t count = 0;
};

/// Throws if the last step takes a frame's regions, and they cannot be followed to it.
void require_regions_can_follow(const Steps& steps);

/// For `steps[index]`, which pixelates. With too many, the last grows to hold the rest.
kernels::Regions regions_of(const Steps& steps, std::size_t index,
                            const std::optional<FrameRegions>& given);

/// One of those that `pixelate` works on: all but alpha.
kernels::Channel channel_of(const ImageView& frame, int index);

inline int pixelated_channels(Format format) { return std::min(layout_of(format).channels(), 3); }

} // namespace rowflow::detail
