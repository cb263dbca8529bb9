#include "backends/cpu/rows/window.hpp"

#include <cmath>

namespace rowflow::detail::cpu {

SideBorders::SideBorders(const Plane& plane, const WindowShape& shape, int cell_bytes)
    : cell_bytes_(cell_bytes) {
  for (int distance = 1; distance <= shape.radius_x; ++distance) {
    for (const int x : {-distance, plane.width - 1 + distance}) {
      for (int sample = 0; sample < plane.step; ++sample) {
        moves_.emplace_back((x * plane.step + sample) * cell_bytes,
                            (inside(x, plane.width, shape.border) * plane.step + sample) *
                                cell_bytes);
      }
    }
  }
}

void SideBorders::fill(u8* row) const {
  const auto move = [&](auto cell) {
    for (const auto& [to, from] : moves_) {
      std::memcpy(row + to, row + from, sizeof cell);
    }
  };
  cell_bytes_ == 1 ? move(u8{}) : cell_bytes_ == 2 ? move(std::uint16_t{}) : move(std::uint32_t{});
}

WindowRows::WindowRows(Context& context, Plane input, const WindowShape& shape, Cells cells)
    : context_(context), input_(std::move(input)), shape_(shape), cells_(cells),
      plain_bytes_(cells.is_paired ? cells.bytes / 2 : cells.bytes),
      sides_(input_, cells.has_sides ? shape : WindowShape{}, plain_bytes_),
      scratch_(input_.samples() * plain_bytes_, 2),
      ring_(context.image, input_.samples() * cells.bytes, input_.at_most_all(shape.height() + 1)),
      rows_(shape.height()) {}

const u8* const* WindowRows::around(Row y) {
  const Row height = std::min(input_.height, context_.work.end_in(shape_.shift_y));
  const Row top = y - shape_.radius_y;
  const Row first = std::max<Row>(top, 0);
  const Row end = std::min(top + shape_.height(), height);
  for (Row row = first; row < end; ++row) {
    rows_[row - top] = ring_.at(row, [this](Row at, u8* slot) { fill(at, slot); });
  }
  if (end - first < shape_.height()) {
    for (int i = 0; i < shape_.height(); ++i) {
      rows_[i] = rows_[inside(top + i, height, shape_.border) - top];
    }
  }
  return rows_.data();
}

void WindowRows::fill(Row y, u8* slot) const {
  u8* plain = cells_.is_paired ? scratch_.row(1) : slot;
  if (const int bytes = sample_size(input_.type); bytes == plain_bytes_) {
    input_.get_into(y, plain);
  } else {
    context_.kernels.widen(bytes, plain_bytes_, input_.get(y, scratch_.row(0)), plain,
                           input_.samples());
  }
  sides_.fill(plain);
  if (cells_.is_paired) {
    const int side = kBlock / 2; // More than the widest border, and keeps the vectors aligned.
    context_.kernels.pair_up(input_.step, plain - side * plain_bytes_, slot - side * cells_.bytes,
                             input_.samples() + 2 * side);
  }
}

Plane blanked(Context& context, const Plane& plane, const WindowShape& shape, float blank) {
  const int side = std::min(shape.radius_x, plane.width) * plane.pixel_bytes();
  return plane.made_by(
      [&context, plane, side, shape, blanks = flat(plane, blank)](Row y, u8* room) {
        const u8* blank_row = blanks.get(y, nullptr);
        if (y < shape.radius_y ||
            y >= std::min(plane.height, context.work.end_in(shape.shift_y)) - shape.radius_y) {
          return blank_row;
        }
        plane.get_into(y, room);
        std::memcpy(room, blank_row, side);
        std::memcpy(room + plane.bytes() - side, blank_row, side);
        return static_cast<const u8*>(room);
      });
}

int run_length(int size) {
  constexpr int kLeastSize = 11;
  return size < kLeastSize ? 1 : static_cast<int>(std::sqrt(size));
}

} // namespace rowflow::detail::cpu
