#pragma once

#include "custom/interface.cuh"
#include "walk/samples.cuh"
#include "walk/window.cuh"

// Traversals for a user's function. `Call` is generated beside that function, and has its
// `Samples`, its `kValues` and `call(view, values)`.

namespace rowflow::kernels {

/// Its arguments hold four more values of the function before it.
struct MoreValues {
  template <class Shape, class Input> struct On : Traversal<Input> {
    using Traversal<Input>::Traversal;

    __forceinline__ Input result(const Input& row, int /*y*/) const { return row; }
  };
};

template <int kRadius> struct UserWindow {
  static constexpr bool kSeparable = false;
  static constexpr int kRadiusX = kRadius;
  static constexpr int kRadiusY = kRadius;
};

/// The function never learns of a place outside the frame, though halos run it there.
template <class Call, class Sample, class Shape>
__forceinline__ auto call_user(const typename Call::Samples& samples, int x, int y, int channel,
                               const StageArguments& arguments) {
  const auto values = line_of<Call::kValues + 1>([&](int i) {
    return i < Call::kValues
               ? from_bits<float>((&arguments)[i / kMaxParameters].parameters[i % kMaxParameters])
               : 0;
  });
  const Bounds& whole = arguments.region;
  const float result =
      Call::call({samples, min(max(x, 0), whole.right - 1), row_in_frame<Shape>(y, whole),
                  whole.right, whole.bottom - whole.top, channel, kWhite<Sample>},
                 values.at);
  return floor_to<Sample>(kSame<Sample, float> ? result : __fadd_rd(result, 0.5F));
}

/// The compiler drops the samples that the function does not read.
template <class Call, class Sample, Border kBorder> struct UserInRegisters {
  using Samples = typename Call::Samples;
  static constexpr int kRadius = Samples::kRadius;
  using Rows = InRegisters<UserWindow<kRadius>, kBorder>;

  template <class Shape, class Input> struct On : Rows::template On<Shape, Input> {
    using Base = typename Rows::template On<Shape, Input>;
    using Base::Base;

    __forceinline__ Input result(const Input& /*newest*/, int y) {
      if (kRadius > 0 && this->needs_border_rows(y)) {
        this->fill_border_rows(y);
      }
      const Input row = row_of<Input>([&](int channel, int i) {
        return call_user<Call, Sample, Shape>(around(i), this->place.x + i, y, channel,
                                              this->arguments);
      });
      return this->blanked(row, y);
    }

  private:
    __forceinline__ Samples around(int pixel) const {
      constexpr int kSide = 2 * kRadius + 1;
      Samples window;
#pragma unroll
      for (int i = 0; i < Input::kChannels * kSide * kSide; ++i) {
        const int channel = i / (kSide * kSide);
        const int row = i / kSide % kSide;
        window.samples[channel][row][i % kSide] = sample(channel, row, pixel + i % kSide - kRadius);
      }
      return window;
    }

    /// A pixel in the middle of a pair's lane is in two cells, and is always taken from the same.
    __forceinline__ float sample(int channel, int row, int pixel) const {
      const bool is_second = kPaired<typename Input::Cell> && pixel >= Input::kCells;
      return float_in(
          this->rows_[row].channels[channel].at[kRadius + pixel - (is_second ? Input::kCells : 0)],
          is_second);
    }
  };
};

/// Keeps a large window in shared memory, where neighbouring threads take neighbouring pixels. The
/// function is then compiled once for each channel, however much it does.
template <class Call, class Sample, Border kBorder> struct UserInTile {
  using Samples = typename Call::Samples;
  using Stored = typename Samples::Stored;
  static constexpr int kRadius = Samples::kRadius;
  /// No shape is aligned here, so that the borders left and right are in the rows themselves.
  template <class Input>
  using Window =
      WindowTraversal<UserWindow<kRadius>, kBorder, Shape<Input::kPixels, false, 1>, Input>;

  template <class Shape, class Input> class On : public Window<Input> {
    static constexpr int kPixels = Input::kPixels;
    static constexpr int kWidth = kWarpLanes * kPixels;
    using Lane = Words<Input::kCells>;

  public:
    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Window<Input>(place, arguments) {}

    __forceinline__ void take(const Input& input) {
      const Input row = this->columns.patched(input);
      __syncwarp();
#pragma unroll
      for (int channel = 0; channel < Input::kChannels; ++channel) {
        in_order(row, channel).store(own().row(-kRadius, channel));
      }
      oldest_ = oldest_ + 1 == Samples::kRows ? 0 : oldest_ + 1;
    }

    __forceinline__ Input result(const Input& /*newest*/, int y) {
      if (this->needs_border_rows(y)) {
        fill_border_rows(y);
      }
      using Result = Either<kSame<Sample, u8>, u16, typename Input::Cell>;
      const Place& place = this->place;
      Result* results = reinterpret_cast<Result*>(place.shared);
      Input row;
#pragma unroll
      for (int channel = 0; channel < Input::kChannels; ++channel) {
        __syncwarp();
#pragma unroll 1
        for (int at = place.lane; at < kWidth; at += kWarpLanes) {
          results[at] =
              call_user<Call, Sample, Shape>(window_at(min(max(at, kRadius), kWidth - 1 - kRadius)),
                                             place.warp_x + at, y, channel, this->arguments);
        }
        __syncwarp();
        set_cells(row.cells[channel],
                  line_of<kPixels>([&](int i) { return results[place.lane * kPixels + i]; }));
      }
      return this->blanked(row, y);
    }

  private:
    __forceinline__ Samples window_at(int column) const {
      return {reinterpret_cast<Stored*>(this->place.shared + this->arguments.shared_offset) +
                  column,
              oldest_};
    }
    __forceinline__ Samples own() const { return window_at(this->place.lane * kPixels); }

    static __forceinline__ Lane in_order(const Input& row, int channel) {
      Lane words;
#pragma unroll
      for (int i = 0; i < Input::kCells; ++i) {
        if constexpr (kSame<Sample, u8>) {
          const auto cell = [&](int pixel) {
            return row.cells[channel][pixel % Input::kCells].bits;
          };
          words.at[i] =
              __byte_perm(cell(2 * i), cell(2 * i + 1), 2 * i < Input::kCells ? 0x5410 : 0x7632);
        } else {
          words.at[i] = bits_of(float_at(row, channel, i));
        }
      }
      return words;
    }

    __forceinline__ void fill_border_rows(int y) const {
#pragma unroll 1
      for (int i = 0; i < Samples::kRows * Input::kChannels; ++i) {
        const int dy = i / Input::kChannels - kRadius;
        Lane words;
        words.load(own().row(this->stand_in(y, dy), i % Input::kChannels));
        words.store(own().row(dy, i % Input::kChannels));
      }
    }

    u32 oldest_ = 0;
  };
};

} // namespace rowflow::kernels
