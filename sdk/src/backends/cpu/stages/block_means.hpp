#pragma once

#include "backends/cpu/rows/buffers.hpp"
#include "graph/regions.hpp"

namespace rowflow::detail::cpu {

/// Does `BlockMeans` to a frame where it lies, and touches nothing but their blocks.
class BlockAverager {
public:
  BlockAverager(const Kernels& kernels, const ImageInfo& frame, int block);

  void apply(const ImageView& frame, const kernels::Regions& regions);

private:
  /// One row of blocks. All are read before any is written, because regions may share them.
  template <class Sample>
  void apply(const kernels::Channel& channel, const kernels::Regions& regions, int block_row);
  template <class Sample>
  void find_means(const kernels::Channel& channel, kernels::Stretch blocks, kernels::Stretch rows);

  const Kernels& kernels_;
  SampleType type_;
  int block_;
  RowBuffer sums_;  ///< Of each column of a row of blocks, in every channel of its plane.
  RowBuffer means_; ///< For each column, that of its block.
};

} // namespace rowflow::detail::cpu
