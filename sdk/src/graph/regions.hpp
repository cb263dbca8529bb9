#pragma once

#include "graph/graph.hpp"
#include "image/box.hpp"
#include "shared/blocks.cuh"

#include <rowflow/image.hpp>

#include <algorithm>

// Where regions lie, and where `pixelate` works. Whatever is rounded or merged here hides more, and
// never less.

namespace rowflow::detail {

/// Those that come with a frame, in the coordinates of the chain's input.
struct FrameRegions {
  const Rect* first = nullptr;
  std::size_t count = 0;
};

/// Where a box of the first step's input lies after the steps [first, end).
Box moved(Box box, Steps::const_iterator first, Steps::const_iterator end);

/// If the last step lists regions, puts them where they lie at this size of the chain's input.
/// Throws if one covers nothing of the frame that it was drawn on.
void place_listed_regions(Steps& steps);

/// For `steps[index]`, which pixelates. With too many, the last grows to hold the rest.
kernels::Regions regions_of(const Steps& steps, std::size_t index,
                            const std::optional<FrameRegions>& given);

/// One of those that `pixelate` works on: all but alpha.
kernels::Channel channel_of(const ImageView& frame, int index);

inline int averaged_channels(Format format) { return std::min(layout_of(format).channels(), 3); }

} // namespace rowflow::detail
