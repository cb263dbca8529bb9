#pragma once

#include "sinks/plane.cuh"
#include "sources/plane.cuh"
#include "walk/pipeline.cuh"

// A conversion in three parts: chroma joins a row at full size, each pixel's channels are blended,
// and the sink averages chroma down again.

namespace rowflow::kernels {

/// The shape of a lane in a plane that is subsampled across.
template <class Luma, int kShiftX>
using ChromaShape = Shape<(Luma::kPixels >> kShiftX), Luma::kAligned, 1, Luma::kStreamed>;

/// Adds U and V to a row of Y. `SourceKind` gives both from one plane, or one from each of two.
/// Those are the source's, or the further planes from `kLoad` on.
template <class SourceKind, int kShiftX, int kShiftY, int kLoad = -1> struct JoinChroma {
  template <class Shape, class Input> class On : public Traversal<Input> {
    using Source = typename SourceKind::template On<ChromaShape<Shape, kShiftX>>;
    static constexpr int kPlanes = 2 / Source::Output::kChannels;

  public:
    using Output = Row<typename Input::Cell, 3, Input::kPixels>;

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments), sources_{source(0), source(kPlanes - 1)} {}

    __forceinline__ Output result(const Input& luma, int y) {
      fetch(y >> kShiftY);
      Output row;
#pragma unroll
      for (int channel = 0; channel < 2; ++channel) {
        typename Source::Bypassed unused;
        const auto chroma = Source::unpack(fetched_[channel % kPlanes], unused);
#pragma unroll
        for (int i = 0; i < Input::kCells; ++i) {
          row.cells[0][i] = luma.cells[0][i];
          row.cells[1 + channel][i] = chroma.cells[channel / kPlanes][i >> kShiftX];
        }
      }
      if constexpr (Source::kLoadsAhead) {
        fetch((y + 1) >> kShiftY);
      }
      return row;
    }

  private:
    /// It starts at row 0, and is asked for rows by their number.
    __forceinline__ Source source(int index) const {
      const PlaneArguments& plane =
          kLoad < 0 ? this->place.chroma[index] : this->place.loads[kLoad + index];
      return {plane, this->place, this->place.x >> kShiftX, plane.readable};
    }

    __forceinline__ void fetch(int row) {
      if (row != fetched_row_) {
#pragma unroll
        for (int index = 0; index < kPlanes; ++index) {
          sources_[index].fetch_ahead(fetched_[index], row);
        }
        fetched_row_ = row;
      }
    }

    Source sources_[2];
    typename Source::Fetched fetched_[kPlanes];
    int fetched_row_ = -1; ///< Outside the frame, so there is nothing to fetch.
  };
};

/// A channel that a conversion leaves as it is.
template <int kChannel> struct Unchanged {
  template <class Sample, class Input>
  static __forceinline__ auto cell(const Input& row, int index) {
    return row.cells[kChannel][index];
  }
};

/// A channel as an offset plus weights times the input's, all given as the bits of floats.
template <u32 kOffset, u32... kWeights> struct Blend {
  template <class Sample, class Input>
  static __forceinline__ CellOf<Sample> cell(const Input& row, int index) {
    const int second = index + Input::kPixels / 2;
    if constexpr (kSame<Sample, float>) {
      return sum_of(row, index);
    } else if constexpr (kSame<Sample, u16>) {
      return min(__float2uint_rd(sum_of(row, index)), u32{kWhite<u16>});
    } else if constexpr (kSame<typename Input::Cell, float>) {
      // In other units, a product that overflows might not.
      return bytes_below({sum_of(row, index) * kByteUnit, sum_of(row, second) * kByteUnit});
    } else {
      return bytes_below({sum_of(row, index, kByteUnit), sum_of(row, second, kByteUnit)});
    }
  }

private:
  template <class Input>
  static __forceinline__ float sum_of(const Input& row, int pixel, float unit = 1) {
    constexpr u32 kWeight[] = {kWeights...};
    float sum = __uint_as_float(kOffset) * unit;
#pragma unroll
    for (int channel = sizeof...(kWeights) - 1; channel >= 0; --channel) {
      const float weight = __uint_as_float(kWeight[channel]) * unit;
      const auto cell = row.cells[channel][pixel % Input::kCells];
      if constexpr (kPaired<typename Input::Cell>) {
        const Two<float> units = to_floats({cell.bits});
        const float value = pixel < Input::kCells ? units.low : units.high;
        sum = weight == 0 ? sum : fmaf(weight / kHalfUnit, value, sum);
      } else {
        sum = weight == 0 ? sum : fmaf(weight, static_cast<float>(cell), sum);
      }
    }
    return sum;
  }
};

/// Gives a row of `Sample`s with one channel for each of `Channels`.
template <class Sample, class... Channels> struct Convert {
  template <class Input> using Result = Row<CellOf<Sample>, sizeof...(Channels), Input::kPixels>;

  template <class Input> static __forceinline__ Result<Input> apply(const Input& row) {
    Result<Input> converted;
#pragma unroll
    for (int i = 0; i < Result<Input>::kCells; ++i) {
      int channel = 0;
      ((converted.cells[channel++][i] = Channels::template cell<Sample>(row, i)), ...);
    }
    return converted;
  }

  template <class Shape, class Input> struct On : Traversal<Input> {
    using Traversal<Input>::Traversal;
    using Output = Result<Input>;

    __forceinline__ Output result(const Input& row, int /*y*/) const { return apply(row); }
  };
};

/// For a sink: alpha, the last of a pixel's four samples, goes through a conversion of its own.
template <class Conversion> struct ConvertAlpha {
  template <class Packed, class Bypassed>
  static __forceinline__ void fill(Packed& slots, const Bypassed& bypassed) {
    Row<typename Bypassed::Cell, 1, Bypassed::Active::kPixels> alpha;
#pragma unroll
    for (int i = 0; i < alpha.kCells; ++i) {
      alpha.cells[0][i] = bypassed.at[4 * i + 3];
    }
    const auto converted = Conversion::apply(alpha);
#pragma unroll
    for (int i = 0; i < converted.kCells; ++i) {
      slots.at[4 * i + 3] = converted.cells[0][i];
    }
  }
};

/// Writes rows of Y, U and V at full size as a YUV format. With `kShiftY`, a strip starts on an
/// even row.
template <class LumaPacking, class ChromaPacking, int kShiftX, int kShiftY> struct YuvSink {
  template <class Shape> class On {
    using Cell = typename LumaPacking::Cell;
    using Input = Row<Cell, 3, Shape::kPixels>;
    using Chroma = Row<Cell, 2, (Shape::kPixels >> kShiftX)>;
    using LumaSink = typename PlaneSink<LumaPacking>::template On<Shape>;
    using ChromaSink = typename PlaneSink<ChromaPacking>::template On<ChromaShape<Shape, kShiftX>>;
    static constexpr int kPlanes = 2 / ChromaPacking::kChannels;

  public:
    __forceinline__ On(const PlaneArguments& plane, const Place& place)
        : plane_(plane), place_(place), y_(place.owned.top),
          luma_(plane, place), chroma_{{place.chroma[0], subsampled(place)},
                                       {place.chroma[1], subsampled(place)}} {}

    template <class Bypassed> __forceinline__ void put(Input row, const Bypassed& /*alpha*/) {
      const Chroma chroma = average(row);
      Slots<LumaPacking, Shape::kPixels> packed;
      if constexpr (LumaPacking::kPacksChroma) {
        Slots<ChromaPacking, Chroma::kPixels> slots;
        slots.set_active(chroma);
#pragma unroll
        for (int i = 0; i < packed.kCount; ++i) {
          packed.at[i] = slots.at[i];
        }
      } else if (kShiftY == 0 || y_ % 2 != 0 || y_ + 1 == place_.owned.bottom) {
#pragma unroll
        for (int index = 0; index < kPlanes; ++index) {
          chroma_[index].put(channels<ChromaPacking::kChannels>(chroma, index), packed);
        }
      }
      luma_.put(channels<1>(row, 0), packed);
      ++y_;
    }

  private:
    static __forceinline__ Place subsampled(Place place) {
      place.x >>= kShiftX;
      place.warp_x >>= kShiftX;
      place.owned.left >>= kShiftX;
      place.owned.right = (place.owned.right + kShiftX) >> kShiftX;
      place.owned.top >>= kShiftY;
      return place;
    }

    template <int kCount, class Whole>
    static __forceinline__ Row<Cell, kCount, Whole::kPixels> channels(const Whole& row, int first) {
      Row<Cell, kCount, Whole::kPixels> part;
#pragma unroll
      for (int i = 0; i < kCount * Whole::kCells; ++i) {
        part.cells[i / Whole::kCells][i % Whole::kCells] =
            row.cells[first + i / Whole::kCells][i % Whole::kCells];
      }
      return part;
    }

    /// An even row is averaged with itself, which is right if it is the last.
    __forceinline__ Chroma average(Input& row) {
      constexpr int kShift = kShiftX + kShiftY;
      Chroma mean;
#pragma unroll
      for (int channel = 0; channel < 2; ++channel) {
        auto& cells = row.cells[1 + channel];
        if constexpr (kShiftX != 0 && !Shape::kAligned) {
          repeat_last_pixel(cells, place_.x, plane_.width);
        }
#pragma unroll
        for (int i = 0; i < Chroma::kCells; ++i) {
          u32 sum =
              kShiftX != 0 ? bits_of(cells[2 * i]) + bits_of(cells[2 * i + 1]) : bits_of(cells[i]);
          if constexpr (kShiftY != 0) {
            u32& even = even_sums_[channel][i];
            even = y_ % 2 == 0 ? sum : even;
            sum += even;
          }
          constexpr u32 kHalf = 1 << kShift >> 1;
          mean.cells[channel][i] =
              from_bits<Cell>(kPaired<Cell> ? (sum + in_both(kHalf)) >> kShift & in_both(0xff)
                                            : (sum + kHalf) >> kShift);
        }
      }
      return mean;
    }

    const PlaneArguments& plane_;
    const Place& place_;
    int y_;
    LumaSink luma_;
    ChromaSink chroma_[2];
    u32 even_sums_[2][Chroma::kCells]{};
  };
};

} // namespace rowflow::kernels
