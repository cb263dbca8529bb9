#pragma once

#include "graph/node.hpp"
#include "shared/blocks.cuh"

#include <rowflow/image.hpp>

#include <algorithm>

// The regions of one frame, as kernels take them. Whatever is merged here covers more, never less.

namespace rowflow::detail {

/// Those that come with a frame, in the coordinates of the graph's input.
struct FrameRegions {
  const Rect* first = nullptr;
  std::size_t count = 0;
};

/// Where the regions lie in `image`. With too many, the last grows to hold the rest.
kernels::Regions regions_in(const Value& image, const RegionList& list,
                            const std::optional<FrameRegions>& attached);

/// One of the channels that `BlockMeans` works on: all but alpha. A field is a channel
/// that is subsampled once more.
kernels::Channel channel_of(const ImageView& frame, int index, int field);
inline int averaged_channels(Format format) { return std::min(layout_of(format).channels(), 3); }

} // namespace rowflow::detail
