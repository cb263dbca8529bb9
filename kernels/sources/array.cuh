#pragma once

#include "sources/plane.cuh"

// A source for block-linear frames, which have no address. Surface loads are by the byte, whatever
// the array's elements are, and give zero outside it.

namespace rowflow::kernels {

template <class Vector> __forceinline__ Vector load_from_array(u64 array, int x, int y) {
  if constexpr (sizeof(Vector) == 16) {
    uint4 v;
    asm volatile("suld.b.2d.v4.b32.zero {%0, %1, %2, %3}, [%4, {%5, %6}];"
                 : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                 : "l"(array), "r"(x), "r"(y));
    return v;
  } else if constexpr (sizeof(Vector) == 8) {
    uint2 v;
    asm volatile("suld.b.2d.v2.b32.zero {%0, %1}, [%2, {%3, %4}];"
                 : "=r"(v.x), "=r"(v.y)
                 : "l"(array), "r"(x), "r"(y));
    return v;
  } else if constexpr (sizeof(Vector) == 4) {
    u32 v;
    asm volatile("suld.b.2d.b32.zero {%0}, [%1, {%2, %3}];" : "=r"(v) : "l"(array), "r"(x), "r"(y));
    return v;
  } else if constexpr (sizeof(Vector) == 2) {
    u16 v;
    asm volatile("suld.b.2d.b16.zero {%0}, [%1, {%2, %3}];" : "=h"(v) : "l"(array), "r"(x), "r"(y));
    return v;
  } else {
    u16 v;
    asm volatile("suld.b.2d.b8.zero {%0}, [%1, {%2, %3}];" : "=h"(v) : "l"(array), "r"(x), "r"(y));
    return static_cast<u8>(v);
  }
}

/// A lane's bytes of one row of an array.
template <int kWords, class Shape> class ArrayBytes : public HeldBytes<kWords, Shape::kAligned> {
  using Vector = typename Words<kWords>::Vector;

public:
  __forceinline__ void fetch(const PlaneArguments& plane, int x, int y) {
    if constexpr (!Shape::kAligned) {
      this->shift_ = 8 * (x & 3);
      if (x % Words<kWords>::kVectorBytes != 0 || x + 4 * kWords > plane.array_row_bytes) {
        fetch_words(plane, x & ~3, y);
        return;
      }
    }
#pragma unroll
    for (int i = 0; i < Words<kWords>::kVectors; ++i) {
      this->words_.set_vector(
          i, load_from_array<Vector>(plane.array, x + i * Words<kWords>::kVectorBytes, y));
    }
  }

private:
  /// A load that hangs over the end of a row gives zero for all of its bytes.
  __forceinline__ void fetch_words(const PlaneArguments& plane, int x, int y) {
    const int tail_x = plane.array_row_bytes & ~3;
    u32 tail = 0;
    if (x + 4 * kWords >= tail_x) {
#pragma unroll 1
      for (int i = 0; i < plane.array_row_bytes % 4; ++i) {
        tail |= u32{load_from_array<u8>(plane.array, tail_x + i, y)} << 8 * i;
      }
    }
#pragma unroll
    for (int i = 0; i <= kWords; ++i) {
      const u32 word = load_from_array<u32>(plane.array, x + 4 * i, y);
      (i < kWords ? this->words_.at[i] : this->last_) = x + 4 * i == tail_x ? tail : word;
    }
  }
};

/// As `PlaneSource`, for one plane in a CUDA array.
template <class Packing, bool kMirrored, bool kChromaApart = false> struct ArraySource {
  template <class Shape> class On : public Unpacker<Packing, Shape, kMirrored, kChromaApart> {
    using Bytes = ArrayBytes<Slots<Packing, Shape::kPixels>::kWords, Shape>;

  public:
    using Fetched = FetchedRow<Bytes>;

    __forceinline__ On(const PlaneArguments& plane, const Place& /*place*/, int x,
                       const Bounds& needed)
        : plane_(plane),
          x_(plane.array_x + first_column<Shape, kMirrored>(x) * Packing::kPixelBytes),
          y_(needed.top), bottom_(needed.bottom) {}

    __forceinline__ void fetch(Fetched& fetched) {
      fetch_ahead(fetched, 0);
      ++y_;
    }

    __forceinline__ void fetch_ahead(Fetched& fetched, int rows) const {
      if (y_ + rows < bottom_) {
        const int row = plane_.array_y + (y_ + rows) * plane_.source_pitch;
        fetched.pixels.fetch(plane_, x_, row);
        if constexpr (kChromaApart) {
          fetched.chroma.fetch(plane_, x_ + plane_.chroma_shift, row);
        }
      }
    }

  private:
    const PlaneArguments& plane_;
    int x_;
    int y_;
    int bottom_;
  };
};

} // namespace rowflow::kernels
