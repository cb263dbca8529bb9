#pragma once

#include "backends/engine.hpp"

namespace rowflow::detail {

/// Slots for the rows of one format, as a frame whose height is the depth.
class RowRing {
public:
  RowRing(Engine& engine, ImageInfo info, int depth, Memory memory);

  [[nodiscard]] const ImageView& all() const { return all_; }
  /// They must not pass the ring's end.
  [[nodiscard]] ImageView rows(int slot, int count) const;

private:
  Allocation allocation_;
  ImageView all_;
  int chroma_shift_;
};

} // namespace rowflow::detail
