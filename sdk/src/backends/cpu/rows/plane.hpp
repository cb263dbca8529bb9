#pragma once

#include "backends/cpu/rows/context.hpp"
#include "common/arithmetic.hpp"

#include <cstring>
#include <functional>
#include <memory>

// A stage is a function from a row's number to that row. It asks the stage before it for the rows
// that it needs, so nothing is computed that the output and the statistics do not depend on.

namespace rowflow::detail::cpu {

class Rows {
public:
  Rows() = default;
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  virtual ~Rows() = default;

  /// Any row, in any order, though neighbours in turn cost least. It is written to `room`, or lies
  /// elsewhere until the next call. Either is a `RowBuffer`'s if it has under `kBlock` pixels.
  virtual const u8* get(Row y, u8* room) = 0;
};

/// Writes the samples of row `y` to a row each, in the order of storage. Those have room for whole
/// blocks, so a stage can change them where they lie.
using RowsApart = std::function<void(Row y, u8* const* rooms)>;

/// Rows of pixels of `step` samples each.
struct Plane {
  SampleType type = SampleType::u8;
  int step = 1;
  int width = 0;
  Row height = 0;
  std::shared_ptr<Rows> rows{};
  /// Set if its stage works on channels apart, so that one like it need not have them joined.
  std::shared_ptr<RowsApart> apart{};

  [[nodiscard]] int samples() const { return width * step; }
  [[nodiscard]] int pixel_bytes() const { return step * sample_size(type); }
  [[nodiscard]] int bytes() const { return width * pixel_bytes(); }
  /// The count for a kernel that changes a channel's row where it lies.
  [[nodiscard]] int whole_blocks() const { return round_up(width, kBlock); }

  /// A ring needs no more slots than there are rows.
  [[nodiscard]] int at_most_all(int rows_wanted) const {
    return static_cast<int>(std::min<Row>(rows_wanted, height));
  }

  const u8* get(Row y, u8* room) const { return rows->get(y, room); }

  void get_into(Row y, u8* room) const {
    if (const u8* row = get(y, room); row != room) {
      std::memcpy(room, row, bytes());
    }
  }

  /// A plane of this shape, whose rows `make(y, room)` gives as `Rows::get` does.
  template <class Make> [[nodiscard]] Plane made_by(Make make) const {
    struct Made final : Rows {
      explicit Made(Make function) : function_(std::move(function)) {}
      const u8* get(Row y, u8* room) override { return function_(y, room); }
      Make function_;
    };
    return {type, step, width, height, std::make_shared<Made>(std::move(make))};
  }

  /// The same, where `write(row, out)` makes each row of that of `input`.
  template <class Write> [[nodiscard]] Plane made_of(const Plane& input, Write write) const {
    return made_by(
        [input, write = std::move(write), buffer = RowBuffer(input.bytes())](Row y, u8* room) {
          write(input.get(y, buffer.row()), room);
          return room;
        });
  }
};

/// A frame between two stages. RGB stays interleaved as it is stored, alpha included. Chroma is
/// always pairs of U and V.
struct Planes {
  Plane main;
  std::optional<Plane> chroma;
};

/// The shape of a frame's chroma.
inline Plane chroma_shape(const Plane& luma, const Layout& layout) {
  const Component& u = layout.components[1];
  return {luma.type, 2, subsampled(luma.width, u.shift_x), (luma.height + u.shift_y) >> u.shift_y};
}

/// A plane of that shape with one value everywhere. It needs no room.
inline Plane flat(const Plane& shape, float value) {
  RowBuffer buffer(shape.bytes());
  with_sample_type(shape.type, [&](auto sample) {
    using Sample = decltype(sample);
    std::fill_n(reinterpret_cast<Sample*>(buffer.row()), shape.samples(),
                static_cast<Sample>(value));
  });
  return shape.made_by([row = std::move(buffer)](Row /*y*/, u8* /*room*/) { return row.row(); });
}

/// A part of a row that may be too short to read where it lies.
inline const u8* readable(const u8* first, const Plane& part, u8* room) {
  return part.width >= kBlock ? first : static_cast<u8*>(std::memcpy(room, first, part.bytes()));
}

/// `write(out)` may overrun a short row, so it is then given `spare`.
template <class Write> void write_exactly(u8* to, int pixels, int bytes, u8* spare, Write write) {
  write(pixels < kBlock ? spare : to);
  if (pixels < kBlock) {
    std::memcpy(to, spare, bytes);
  }
}

} // namespace rowflow::detail::cpu
