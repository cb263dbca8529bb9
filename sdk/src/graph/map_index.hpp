#pragma once

#include "graph/resampling.hpp"
#include "image/box.hpp"

namespace rowflow::detail {

/// A map tells where each output pixel comes from. This answers the opposite question.
class MapIndex {
public:
  MapIndex(std::shared_ptr<const SourceMaps> maps, const ImageInfo& input);

  /// The smallest box around the output pixels that read any pixel of `box`, which is not empty and
  /// lies in the input.
  [[nodiscard]] Box readers_of(const Box& box) const;

private:
  /// The input pixels that have some weight in this output pixel.
  [[nodiscard]] Box source_of(int x, int y) const;
  [[nodiscard]] bool any_reads(const Box& outputs, const Box& box) const;
  /// Calls `visit` with the index of each tile that `box` meets.
  template <class Visit> void for_each_tile(const Box& box, const Visit& visit) const;

  std::shared_ptr<const SourceMaps> maps_;
  ImageInfo input_;
  std::vector<Box> readers_; ///< Of each tile of the input, row after row.
};

} // namespace rowflow::detail
