#pragma once

#include "backends/cpu/simd/kernels.hpp"
#include "image/allocation.hpp"

#include <vector>

namespace rowflow::detail::cpu {

/// Numbers the rows of an image, which may be endless.
using Row = std::int64_t;

/// Rows of our own, with room on both sides for a border and for a kernel to overrun.
class RowBuffer {
public:
  explicit RowBuffer(int row_bytes, int rows = 1);

  [[nodiscard]] u8* row(int index = 0) const { return first_ + index * pitch_; }
  [[nodiscard]] std::ptrdiff_t pitch() const { return pitch_; }

private:
  std::ptrdiff_t pitch_;
  Allocation allocation_;
  u8* first_;
};

/// Keeps the latest rows of an image, so that each is made once while they are asked for in order,
/// up or down. A row stays until one is asked for that lies `slots` or more away from it.
class RowCache {
public:
  /// Its rows are forgotten whenever `image` changes.
  RowCache(const std::uint64_t& image, int row_bytes, int slots)
      : image_(image), buffer_(row_bytes, slots), tags_(slots) {}

  /// If the row is not here, `fill(y, slot)` makes it.
  template <class Fill> u8* at(Row y, const Fill& fill) {
    move_to(y);
    if (Tag& tag = tags_[slot_]; tag.y != y || tag.image != image_) {
      tag = {image_, y};
      fill(y, buffer_.row(slot_));
    }
    return buffer_.row(slot_);
  }

private:
  struct Tag {
    std::uint64_t image = 0;
    Row y = -1;
  };

  /// The slot is y modulo their number, but dividing would take as long as a narrow row does.
  void move_to(Row y) {
    const auto slots = static_cast<Row>(tags_.size());
    Row slot = slot_ + (y - y_);
    slot += slot < 0 ? slots : slot >= slots ? -slots : 0;
    slot_ = static_cast<int>(slot >= 0 && slot < slots ? slot : y % slots);
    y_ = y;
  }

  const std::uint64_t& image_;
  RowBuffer buffer_;
  std::vector<Tag> tags_;
  Row y_ = 0;
  int slot_ = 0;
};

} // namespace rowflow::detail::cpu
