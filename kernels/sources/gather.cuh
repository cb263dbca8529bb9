#pragma once

#include "sources/remap.cuh"
#include "sources/resize.cuh"

// Sources that resize or remap their plane. Neighbouring threads take neighbouring pixels, so that
// a load touches few lines of the cache, and then pass them to their lanes through the scratch.

namespace rowflow::kernels {

/// `Gray` is an `AsGray`, if the plane is stored otherwise than it comes out.
template <class Packing, class Sampler, bool kInArray, class Gray = void> struct GatherSource;

template <class Sample, int kStep, int... kOffsets, class Sampler, bool kInArray, class Gray>
struct GatherSource<Packing<Sample, kStep, kOffsets...>, Sampler, kInArray, Gray> {
  using Layout = Packing<Sample, kStep, kOffsets...>;

  template <class Shape> class On : public Unpacker<Layout, Shape, false, false> {
    static constexpr int kWords = Slots<Layout, Shape::kPixels>::kWords;
    static constexpr bool kHasAlpha = Layout::kChannels == 3 && kStep == 4;

    struct Bytes : HeldBytes<kWords, true> {
      __forceinline__ void load(const u8* from) { this->words_.load(from); }
    };

  public:
    using Fetched = FetchedRow<Bytes>;
    /// `fetch` does all the work, so asking early for a row that may not be needed only costs.
    static constexpr bool kLoadsAhead = false;

    __forceinline__ On(const PlaneArguments& plane, const Place& place, int x, const Bounds& needed)
        : plane_(plane), place_(place), first_x_(x - place.lane * (Shape::kPixels - 1)),
          y_(needed.top), bottom_(min(needed.bottom, plane.readable.bottom)) {}

    __forceinline__ void fetch(Fetched& fetched) {
      fetch_ahead(fetched, 0);
      ++y_;
    }

    __forceinline__ void fetch_ahead(Fetched& fetched, int rows) const {
      const int y = y_ + rows;
      if (y < 0 || y >= bottom_) {
        return;
      }
      __syncwarp();
      if constexpr (kHasAlpha) {
        gather<kOffsets..., 3>(y);
      } else {
        gather<kOffsets...>(y);
      }
      if constexpr (Layout::kPacksChroma) {
        gather_packed_chroma(y);
      }
      __syncwarp();
      fetched.pixels.load(place_.shared + place_.lane * 4 * kWords);
    }

  private:
    __forceinline__ Sample* pixel(int i) const {
      return reinterpret_cast<Sample*>(place_.shared) + (i * kWarpLanes + place_.lane) * kStep;
    }

    /// Columns outside the frame repeat its edge, which costs less than a test.
    static __forceinline__ int inside(int x, const PlaneArguments& plane) {
      return max(min(x, plane.gather.output_width - 1), 0);
    }

    /// Calls `put(i, pixel)` for each of the thread's pixels, in batches that its registers hold.
    template <class Reader, class Column, class Put>
    static __forceinline__ void sample(const Reader& texels, int y, Column column, Put put) {
      constexpr int kMost = sizeof(Sample) > 1 && Reader::kCount > 1 ? 2 : Sampler::kBatch;
      constexpr int kBatch = kMost < Shape::kPixels ? kMost : Shape::kPixels;
#pragma unroll 1
      for (int first = 0; first < Shape::kPixels; first += kBatch) {
        const auto pixels =
            Sampler::template run<kBatch>(texels, y, [&](int i) { return column(first + i); });
#pragma unroll
        for (int i = 0; i < kBatch; ++i) {
          put(first + i, pixels.at[i]);
        }
      }
    }

    template <int... kWanted> __forceinline__ auto texels() const {
      if constexpr (kSame<Gray, void>) {
        return Texels<kInArray, Shape::kAligned, Sample, kStep, kWanted...>{plane_, 0};
      } else {
        return typename Gray::template Reader<kInArray, Shape::kAligned>{plane_};
      }
    }

    template <int... kWanted> __forceinline__ void gather(int y) const {
      sample(
          texels<kWanted...>(), y, [&](int i) { return inside(first_x_ + i * kWarpLanes, plane_); },
          [&](int i, const auto& samples) {
            int index = 0;
            if constexpr (sizeof(Sample) == 1 && sizeof...(kWanted) == kStep && kStep % 2 == 0) {
              u32 whole = 0;
              ((whole += static_cast<u32>(samples.at[index++]) << 8 * kWanted), ...);
              *reinterpret_cast<Either<kStep == 2, u16, u32>*>(pixel(i)) = whole;
            } else {
              ((pixel(i)[kWanted] = samples.at[index++]), ...);
            }
          });
    }

    /// An even pixel has U beside it and an odd one V, from chroma's own columns.
    __forceinline__ void gather_packed_chroma(int y) const {
      constexpr int kChroma = 1 - Layout::offset(0);
      const PlaneArguments& plane = place_.chroma[0];
      sample(
          Texels<kInArray, false, Sample, 4, kChroma>{plane, 2 * (place_.lane % 2)}, y,
          [&](int i) { return inside((first_x_ + i * kWarpLanes) >> 1, plane); },
          [&](int i, const auto& samples) { pixel(i)[kChroma] = samples.at[0]; });
    }

    const PlaneArguments& plane_;
    const Place& place_;
    int first_x_; ///< Of the pixels that this thread gathers, a warp's width apart.
    int y_;
    int bottom_;
  };
};

} // namespace rowflow::kernels
