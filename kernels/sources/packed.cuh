#pragma once

#include "shared/packed.cuh"
#include "sources/plane.cuh"
#include "walk/line.cuh"

namespace rowflow::kernels {

/// A lane's bytes in a plane of whole words. They start inside the first of `kWords`, and end in
/// the last.
template <int kWords, class Shape> struct PackedBytes : HeldBytes<kWords, false> {
  __forceinline__ void fetch(const u8* from, const PlaneArguments& /*plane*/, bool /*near_ends*/) {
    const auto* words = reinterpret_cast<const u32*>(from - misalignment(from, 4));
    this->shift_ = 8 * misalignment(from, 4);
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
      this->words_.at[i] = Shape::kStreamed ? words[i] : __ldg(words + i);
    }
  }
};

/// Reads packed raw samples. A lane is whole groups of them.
template <int kOrder, int kBits> struct PackedSource {
  static constexpr PackedLayout layout() {
    return {static_cast<PackedLayout::Order>(kOrder), kBits};
  }

  template <class Shape> struct Lane {
    static constexpr int kBytes = packed_bytes(layout(), Shape::kPixels);
    static constexpr int kWords = (kBytes + 3) / 4;
    using Rows = PlaneRows<
        Shape, Either<Shape::kAligned, PackedBytes<kWords, Shape>, LaneBytes<kWords, Shape, false>>,
        false>;
  };

  template <class Shape> struct On : Lane<Shape>::Rows {
    struct Bypassed {};
    using Output = Row<int, 1, Shape::kPixels>;
    static constexpr bool kLoadsAhead = true;

    __forceinline__ On(const PlaneArguments& plane, const Place& /*place*/, int x,
                       const Bounds& needed)
        : Lane<Shape>::Rows(plane, x, x / Shape::kPixels * Lane<Shape>::kBytes, needed) {}

    template <class Fetched>
    static __forceinline__ Output unpack(const Fetched& fetched, Bypassed& /*none*/) {
      const auto words = fetched.pixels.words();
      const auto byte = [&](int index) {
        return __byte_perm(words.at[index / 4], 0, 0x4440 + index % 4);
      };
      Output row;
      set_cells(row.cells[0], line_of<Shape::kPixels>([&](int i) -> int {
                  const PackedSample sample = packed_sample(layout(), i);
                  return unpacked(layout(), sample, byte(sample.low_byte), byte(sample.high_byte));
                }));
      return row;
    }
  };
};

} // namespace rowflow::kernels
