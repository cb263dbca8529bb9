#pragma once

#include "walk/packing.cuh"

// A source feeds a walk. `fetch` starts the loads of the next row and `unpack` finishes them, some
// rows later. Pixels outside the frame have no particular value, and borders see to that.

namespace rowflow::kernels {

/// Words as they were loaded, which unless aligned start some bytes before the lane's own.
template <int kWords, bool kAligned> class HeldBytes {
public:
  __forceinline__ Words<kWords> words() const {
    if constexpr (kAligned) {
      return words_;
    } else {
      Words<kWords> shifted;
#pragma unroll
      for (int i = 0; i < kWords; ++i) {
        shifted.at[i] =
            __funnelshift_r(words_.at[i], i + 1 < kWords ? words_.at[i + 1] : last_, shift_);
      }
      return shifted;
    }
  }

protected:
  Words<kWords> words_{};
  u32 last_ = 0;
  int shift_ = 0; ///< In bits.
};

/// A lane's bytes of one row, at any alignment unless the shape is aligned and not skewed.
template <int kWords, class Shape, bool kSkewed>
class LaneBytes : public HeldBytes<kWords, Shape::kAligned && !kSkewed> {
  static constexpr bool kAligned = Shape::kAligned && !kSkewed;
  using HeldBytes<kWords, kAligned>::words_;
  using HeldBytes<kWords, kAligned>::last_;
  using HeldBytes<kWords, kAligned>::shift_;

public:
  __forceinline__ void fetch(const u8* from, const PlaneArguments& plane, bool near_ends) {
    if constexpr (kAligned) {
      fetch_vectors(from);
    } else {
      const u8* first_word = from - misalignment(from, 4);
      shift_ = 8 * misalignment(from, 4);
      if constexpr (kSkewed) {
        fetch_words(first_word, shift_ != 0);
      } else if (!Shape::kStreamed && near_ends &&
                 (first_word < plane.source_begin ||
                  first_word + 4 * (kWords + 1) > plane.source_end)) {
        fetch_clipped(first_word, plane);
      } else if (misalignment(from, Words<kWords>::kVectorBytes) == 0) {
        fetch_vectors(from);
      } else {
        fetch_words(first_word, true);
      }
    }
  }

private:
  /// The read-only path may answer with what a ring's slot held before. A plain load cannot, once
  /// the row is acquired.
  template <class Vector> static __forceinline__ Vector load(const Vector* from) {
    return Shape::kStreamed ? *from : __ldg(from);
  }

  __forceinline__ void fetch_vectors(const u8* from) {
    using Vector = typename Words<kWords>::Vector;
#pragma unroll
    for (int i = 0; i < Words<kWords>::kVectors; ++i) {
      words_.set_vector(i, load(reinterpret_cast<const Vector*>(from) + i));
    }
  }

  __forceinline__ void fetch_words(const u8* from, bool one_more) {
#pragma unroll
    for (int i = 0; i < kWords; ++i) {
      words_.at[i] = load(reinterpret_cast<const u32*>(from) + i);
    }
    if (one_more) {
      last_ = load(reinterpret_cast<const u32*>(from) + kWords);
    }
  }

  /// Slow and small: only lanes at the two ends of a plane come here.
  __forceinline__ void fetch_clipped(const u8* from, const PlaneArguments& plane) {
    const auto distance_to = [from](const u8* byte) {
      return static_cast<int>(min(max(i64{byte - from}, i64{0}), i64{4 * (kWords + 1)}));
    };
    const int begin = distance_to(plane.source_begin);
    const int end = distance_to(plane.source_end);
#pragma unroll 1
    for (int word = 0; word <= kWords; ++word) {
#pragma unroll
      for (int i = 0; i < kWords; ++i) {
        words_.at[i] = i + 1 < kWords ? words_.at[i + 1] : last_;
      }
      last_ = 0;
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const int byte = 4 * word + i;
        last_ |= (byte >= begin && byte < end ? __ldg(from + byte) : 0U) << 8 * i;
      }
    }
  }
};

template <class Bytes> struct FetchedRow {
  Bytes pixels;
  Bytes chroma; ///< Only where a flip parts packed chroma from its luma.
};

/// The leftmost input pixel of the lane that starts at output pixel `x`.
template <class Shape, bool kMirrored> __forceinline__ int first_column(int x) {
  return kMirrored ? 1 - Shape::kPixels - x : x;
}

/// The half of a source that does not depend on where the bytes came from.
template <class Packing, class Shape, bool kMirrored, bool kChromaApart> struct Unpacker {
  using Bypassed = Slots<Packing, Shape::kPixels>;
  using Output = typename Bypassed::Active;
  static constexpr bool kLoadsAhead = true;

  template <class Bytes>
  static __forceinline__ Output unpack(const FetchedRow<Bytes>& fetched, Bypassed& bypassed) {
    const auto slots = Bypassed::template unpack<kMirrored>(fetched.pixels.words());
    bypassed = kChromaApart ? Bypassed::template unpack<kMirrored>(fetched.chroma.words()) : slots;
    if constexpr (kMirrored) {
      bypassed = bypassed.mirrored();
    }
    return slots.template active<kMirrored>();
  }
};

/// Goes down a lane's rows of a plane. Crops and vertical flips are only the plane's origin and the
/// sign of its pitch.
template <class Shape, class Bytes, bool kChromaApart> class PlaneRows {
public:
  using Fetched = FetchedRow<Bytes>;

  /// `needed` is what the warp's owned pixels depend on. The lane's first pixel is `x`, and its
  /// bytes start at `first_byte` in a row.
  __forceinline__ PlaneRows(const PlaneArguments& plane, int x, int first_byte,
                            const Bounds& needed)
      : plane_(plane) {
    const Bounds& readable = plane.readable;
    const bool reads = x + Shape::kPixels > max(needed.left, readable.left) &&
                       x < min(needed.right, readable.right);
    const int top = max(needed.top, readable.top);
    row_ = needed.top - top;
    rows_ = reads ? max(min(needed.bottom, readable.bottom) - top, 0) : 0;
    wrap_row_ = plane.wrap_row - top;
    near_ends_ = needed.top < plane.safe_top || needed.bottom > plane.safe_bottom;
    next_ = plane.source + static_cast<i64>(needed.top) * plane.source_pitch + first_byte;
  }

  __forceinline__ void fetch(Fetched& fetched) {
    fetch_ahead(fetched, 0);
    ++row_;
    next_ += plane_.source_pitch;
  }

  /// Fetches another row than the next, and stays where it is.
  __forceinline__ void fetch_ahead(Fetched& fetched, int rows) const {
    if (row_ + rows < rows_) {
      const u8* from = next_ + static_cast<i64>(rows) * plane_.source_pitch;
      if (Shape::kStreamed && static_cast<int>(row_ + rows) >= wrap_row_) {
        from -= static_cast<i64>(plane_.ring_rows) * plane_.source_pitch;
      }
      fetched.pixels.fetch(from, plane_, near_ends_);
      if constexpr (kChromaApart) {
        fetched.chroma.fetch(from + plane_.chroma_shift, plane_, near_ends_);
      }
    }
  }

private:
  const PlaneArguments& plane_;
  const u8* next_;
  u32 row_; ///< Counts from the first row that is read, so those above it wrap past `rows_`.
  u32 rows_;
  int wrap_row_;
  bool near_ends_;
};

/// Reads one plane. `kSkewed` is for an aligned walk whose crop starts inside a vector. Its plane
/// is whole words.
template <class Packing, bool kMirrored, bool kChromaApart = false, bool kSkewed = false>
struct PlaneSource {
  template <class Shape>
  using Rows = PlaneRows<Shape, LaneBytes<Slots<Packing, Shape::kPixels>::kWords, Shape, kSkewed>,
                         kChromaApart>;

  template <class Shape>
  struct On : Unpacker<Packing, Shape, kMirrored, kChromaApart>, Rows<Shape> {
    __forceinline__ On(const PlaneArguments& plane, const Place& /*place*/, int x,
                       const Bounds& needed)
        : Rows<Shape>(plane, x, first_column<Shape, kMirrored>(x) * Packing::kPixelBytes, needed) {}
  };
};

/// Reads nothing, and gives a plane of chroma that has no colour.
template <class Packing, u32 kNeutral> struct NeutralSource {
  template <class Shape> struct On {
    struct Bypassed {};
    struct Fetched {};
    static constexpr bool kLoadsAhead = false;
    using Cell = typename Packing::Cell;
    using Output = Row<Cell, Packing::kChannels, Shape::kPixels>;

    __forceinline__ On(const PlaneArguments&, const Place&, int, const Bounds&) {}
    __forceinline__ void fetch(Fetched&) {}
    __forceinline__ void fetch_ahead(Fetched&, int) const {}

    static __forceinline__ Output unpack(const Fetched&, Bypassed&) {
      Output row;
#pragma unroll
      for (int i = 0; i < Output::kChannels * Output::kCells; ++i) {
        row.cells[i / Output::kCells][i % Output::kCells] =
            from_bits<Cell>(kPaired<Cell> ? in_both(kNeutral) : kNeutral);
      }
      return row;
    }
  };
};

} // namespace rowflow::kernels
