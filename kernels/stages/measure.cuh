#pragma once

#include "stages/views.cuh"
#include "walk/pipeline.cuh"
#include "walk/reduce.cuh"
#include "walk/share.cuh"

namespace rowflow::kernels {

/// One lane's `measure` of one channel so far. `add` takes a row, and `least` and `greatest` give
/// keys. A lane has at most 16 x 65535 pixels, which sets the width of each sum.
template <class Cell> struct Moments;

template <> struct Moments<Pair> {
  template <int kCells, class Share>
  __forceinline__ void add(const Pair (&cells)[kCells], const Share& share) {
    u32 row_squares = 0;
    u32 row_nonzero = in_both(kCells);
#pragma unroll
    for (int i = 0; i < kCells; ++i) {
      const Pair pair = share.or_zeros(i, cells[i]);
      low_ = lesser(low_, {share.or_bits(i, cells[i], in_both(kWhite<u8>)).bits});
      high_ = greater(high_, {pair.bits});
      sum = add_pixels(sum, pair);
      row_squares = add_byte_products(pair.bits, pair.bits, row_squares);
      row_nonzero -= excess({in_both(1)}, {pair.bits}).bits;
    }
    squares += row_squares;
    nonzero = add_pixels(nonzero, Pair{row_nonzero});
  }

  __forceinline__ u32 least() const { return min(low_.bits & 0xffff, low_.bits >> 16); }
  __forceinline__ u32 greatest() const { return max(high_.bits & 0xffff, high_.bits >> 16); }

  u32 sum = 0;
  u64 squares = 0;
  u32 nonzero = 0;

private:
  /// max(a - b, 0).
  static __forceinline__ Halves excess(Halves a, Halves b) {
    asm("sub.sat.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
    return a;
  }

#if __CUDA_ARCH__ >= 800
  static __forceinline__ Halves lesser(Halves a, Halves b) {
    asm("min.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
    return a;
  }
  static __forceinline__ Halves greater(Halves a, Halves b) {
    asm("max.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
    return a;
  }
#else
  static __forceinline__ Halves lesser(Halves a, Halves b) { return a - excess(a, b); }
  static __forceinline__ Halves greater(Halves a, Halves b) { return a + excess(b, a); }
#endif

  Halves low_{in_both(kWhite<u8>)};
  Halves high_{0};
};

template <> struct Moments<int> {
  template <int kCells, class Share>
  __forceinline__ void add(const int (&cells)[kCells], const Share& share) {
    u32 row_sum = 0;
#pragma unroll
    for (int i = 0; i < kCells; ++i) {
      const u32 sample = share.or_zeros(i, cells[i]);
      low_ = min(low_, share.or_bits(i, cells[i], kWhite<u16>));
      high_ = max(high_, sample);
      row_sum += sample;
      squares += u64{sample} * sample;
      nonzero += min(sample, 1U);
    }
    sum += row_sum;
  }

  __forceinline__ u32 least() const { return low_; }
  __forceinline__ u32 greatest() const { return high_; }

  u64 sum = 0;
  u64 squares = 0;
  u32 nonzero = 0;

private:
  int low_ = kWhite<u16>;
  u32 high_ = 0;
};

/// The extremes pass over NaN, so that is also what they start as and what fills a lane.
template <> struct Moments<float> {
  template <int kCells, class Share>
  __forceinline__ void add(const float (&cells)[kCells], const Share& share) {
#pragma unroll
    for (int i = 0; i < kCells; ++i) {
      const float candidate = share.or_bits(i, cells[i], kNan);
      low_ = fminf(low_, candidate);
      high_ = fmaxf(high_, candidate);
      const float sample = share.or_zeros(i, cells[i]);
      const double wide = sample;
      sum += wide;
      squares = fma(wide, wide, squares);
      nonzero += sample != 0 ? 1 : 0;
    }
  }

  __forceinline__ u32 least() const { return isnan(low_) ? ~0U : key_of_float(bits_of(low_)); }
  __forceinline__ u32 greatest() const { return isnan(high_) ? 0 : key_of_float(bits_of(high_)); }

  double sum = 0;
  double squares = 0;
  u32 nonzero = 0;

private:
  static constexpr u32 kNan = 0x7fffffff;
  float low_ = from_bits<float>(kNan);
  float high_ = from_bits<float>(kNan);
};

/// What is not published is not computed either.
template <bool kOnlySums> struct Measure {
  template <class Shape, class Input> class On : public Traversal<Input> {
    using Cell = typename Input::Cell;

  public:
    static constexpr bool kCounts = true;

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments), share_(place, arguments.region) {}

    __forceinline__ Input result(const Input& row, int y) {
      if (share_.has_row(y)) {
#pragma unroll
        for (int channel = 0; channel < Input::kChannels; ++channel) {
          moments_[channel].add(row.cells[channel], share_);
        }
      }
      return row;
    }

    __forceinline__ void finish() const {
      const Summaries<SumOf<Cell>, Input::kChannels, kOnlySums ? 0 : kMeasureMaxima,
                      kOnlySums ? 1 : kMeasureSums>
          block(this->place, this->arguments);
#pragma unroll
      for (int channel = 0; channel < Input::kChannels; ++channel) {
        const Moments<Cell>& moments = moments_[channel];
        block.offer_sum(channel, kSum, moments.sum);
        if constexpr (!kOnlySums) {
          block.offer_maximum(channel, kComplementOfLeast, ~moments.least());
          block.offer_maximum(channel, kGreatest, moments.greatest());
          block.offer_sum(channel, kSumOfSquares, moments.squares);
          block.offer_sum(channel, kNonzero, moments.nonzero);
        }
      }
      block.send();
    }

  private:
    Share<Shape, Input> share_;
    Moments<Cell> moments_[Input::kChannels];
  };
};

} // namespace rowflow::kernels
