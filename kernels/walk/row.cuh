#pragma once

#include "walk/lanes.cuh"

// A warp walks down a strip of the frame, and each of its lanes holds a few pixels of one row.

namespace rowflow::kernels {

/// The choices that the planner makes for a whole walk.
template <int kLanePixels, bool kIsAligned, int kRowsInFlight, bool kIsStreamed = false>
struct Shape {
  static constexpr int kPixels = kLanePixels;
  /// The promise of `PlaneArguments::aligned`, which lets a kernel do without every special case.
  static constexpr bool kAligned = kIsAligned;
  /// How many rows ahead the loads run. The loop is unrolled as often.
  static constexpr int kDepth = kRowsInFlight;
  /// The source is a ring: it wraps, has room around it, and is written while the kernel runs.
  static constexpr bool kStreamed = kIsStreamed;
};

/// A lane's pixels of one row.
template <class CellType, int kChannelCount, int kPixelCount> struct Row {
  using Cell = CellType;
  static constexpr int kChannels = kChannelCount;
  static constexpr int kPixels = kPixelCount;
  /// Cell i holds pixel i and, if it is paired, pixel i + kCells.
  static constexpr int kCells = kPaired<Cell> ? kPixels / 2 : kPixels;

  Cell cells[kChannels][kCells];
};

/// Where a lane works.
struct Place {
  int lane;
  int x;        ///< Its first pixel.
  int warp_x;   ///< The first pixel of lane 0.
  Bounds owned; ///< The pixels that its warp alone produces.
  u8* shared;   ///< The warp's shared memory, which starts with its scratch.
  u8* counters; ///< The shared memory of the statistics, which is the whole block's.
  const PlaneArguments* chroma; ///< The planes of U and V, for a conversion.
  u64* published; ///< Where statistics publish their own totals, if the pass leaves that to them.
  u32 blocks;     ///< That walk this plane.
  u64* totals;    ///< Of the frame so far.
  u64* alarm;
  const PlaneArguments* loads; ///< Those of a `LaunchWith`.
};

/// A bit for each of a lane's pixels, set for those in columns [left, right).
template <int kPixels> __forceinline__ u32 pixels_between(int x, int left, int right) {
  const auto before = [x](int column) { return (1U << min(max(column - x, 0), kPixels)) - 1; };
  return before(right) & ~before(left);
}

/// Cell `index` with each pixel from `chosen` where its bit is set, and from `other` elsewhere.
template <int kCells, class Cell>
__forceinline__ Cell select_pixels(u32 pixels, int index, Cell chosen, Cell other) {
  const bool first = (pixels >> index & 1) != 0;
  if constexpr (kPaired<Cell>) {
    const bool second = (pixels >> (index + kCells) & 1) != 0;
    return {
        __byte_perm(first ? chosen.bits : other.bits, second ? chosen.bits : other.bits, 0x7610)};
  } else {
    return first ? chosen : other;
  }
}

/// For subsampled chroma: at an odd `width`, the last pixel pairs with a repeat of itself.
template <class Cell, int kCells>
__forceinline__ void repeat_last_pixel(Cell (&cells)[kCells], int x, int width) {
  const u32 spare = pixels_between<(kPaired<Cell> ? 2 : 1) * kCells>(x, width, width + 1);
#pragma unroll
  for (int i = 1; i < kCells; i += 2) {
    cells[i] = select_pixels<kCells>(spare, i, cells[i - 1], cells[i]);
  }
}

/// Moves words between registers and memory, in the widest vectors that their number allows.
template <int kWords> struct Words {
  static constexpr int kBytes = 4 * kWords;
  static constexpr int kVectorBytes = vector_bytes(kBytes);
  static constexpr int kVectors = kBytes / kVectorBytes;
  using Vector = Either<kVectorBytes == 16, uint4, Either<kVectorBytes == 8, uint2, u32>>;

  __forceinline__ Vector vector(int index) const {
    if constexpr (kVectorBytes == 16) {
      return {at[4 * index], at[4 * index + 1], at[4 * index + 2], at[4 * index + 3]};
    } else if constexpr (kVectorBytes == 8) {
      return {at[2 * index], at[2 * index + 1]};
    } else {
      return at[index];
    }
  }

  __forceinline__ void set_vector(int index, Vector vector) {
    u32* first = at + index * kVectorBytes / 4;
    if constexpr (kVectorBytes == 4) {
      first[0] = vector;
    } else {
      first[0] = vector.x;
      first[1] = vector.y;
    }
    if constexpr (kVectorBytes == 16) {
      first[2] = vector.z;
      first[3] = vector.w;
    }
  }

  /// `stride` counts vectors.
  __forceinline__ void store(void* to, int stride = 1) const {
#pragma unroll
    for (int i = 0; i < kVectors; ++i) {
      static_cast<Vector*>(to)[i * stride] = vector(i);
    }
  }

  __forceinline__ void load(const void* from, int stride = 1) {
#pragma unroll
    for (int i = 0; i < kVectors; ++i) {
      set_vector(i, static_cast<const Vector*>(from)[i * stride]);
    }
  }

  u32 at[kWords];
};

template <class Cell, int kCells>
__forceinline__ void store_cells(const Cell (&cells)[kCells], void* to, int stride = 1) {
  Words<kCells> words;
#pragma unroll
  for (int i = 0; i < kCells; ++i) {
    words.at[i] = bits_of(cells[i]);
  }
  words.store(to, stride);
}

template <class Cell, int kCells>
__forceinline__ void load_cells(Cell (&cells)[kCells], const void* from, int stride = 1) {
  Words<kCells> words;
  words.load(from, stride);
#pragma unroll
  for (int i = 0; i < kCells; ++i) {
    cells[i] = from_bits<Cell>(words.at[i]);
  }
}

__forceinline__ int misalignment(const void* pointer, int bytes) {
  return static_cast<int>(reinterpret_cast<u64>(pointer)) & (bytes - 1);
}

} // namespace rowflow::kernels
