#pragma once

#include "shared/edge_map.cuh"
#include "stages/gradient.cuh"
#include "walk/window.cuh"

// The first half of `canny`: the pixels whose gradient is steeper than that on either side. Every
// decision is the sign bit of a pixel's half of a register, so two pixels share each instruction.

namespace rowflow::kernels {

constexpr u32 kSigns = in_both(0x8000);

/// Gives abs(gx) + abs(gy), and in the top three bits whether the gradient is nearly level, whether
/// it is nearly upright, and whether gx and gy differ in sign.
struct Slope : Sobel<u8> {
  static constexpr u32 kSteepness = in_both(0x07ff);

  template <class Window>
  static __forceinline__ Pair apply(const Window& in, const u32* /*parameters*/) {
    // A fused multiply-add has the sign of the exact result.
    constexpr float kLevel = static_cast<float>(kTangent) / (1 << kTangentBits);
    constexpr float kUpright = kLevel + 2;
    const auto signs = [](float low, float high) {
      return __byte_perm(bits_of(low), bits_of(high), 0x7733) & kSigns;
    };
    const Gradient<Halves> both = gradient(in);
    const Two<float> x = to_floats(magnitude(both.x));
    const Two<float> y = to_floats(magnitude(both.y));
    return {(magnitude(both.x) + magnitude(both.y)).bits |
            signs(fmaf(x.low, -kLevel, y.low), fmaf(x.high, -kLevel, y.high)) |
            signs(fmaf(x.low, kUpright, -y.low), fmaf(x.high, kUpright, -y.high)) >> 1 |
            ((both.x.bits ^ both.y.bits) & kSigns) >> 2};
  }
};

/// `Slope`, which is 0 outside the frame.
struct Slopes {
  template <class Shape, class Input>
  struct On : InRegisters<Slope, Border::replicate>::template On<Shape, Input> {
    using Base = typename InRegisters<Slope, Border::replicate>::template On<Shape, Input>;
    using Base::Base;

    __forceinline__ Input result(const Input& newest, int y) {
      Input row = Base::result(newest, y);
      blank_edges<0, 0>(row, y, this->place, this->arguments.frame, 0);
      return row;
    }
  };
};

/// Writes the map of rows of `Slopes`. Its parameters are the address of its origin, then low and
/// high.
struct SuppressNonMaxima {
  template <class Shape, class Input> class On : public Traversal<Input> {
    static constexpr int kCells = Input::kCells;
    using Bits = Either<Input::kPixels == 16, u16, u8>;

  public:
    static constexpr int kRadiusX = 1;
    static constexpr int kRadiusY = 1;

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments), columns_(place, arguments.frame) {}

    __forceinline__ void take(const Input& row) {
      steepness_[0] = steepness_[1];
      steepness_[1] = steepness_[2];
      steepness_[2] = columns_.widened(
          line_of<kCells>([&](int i) { return Pair{row.cells[0][i].bits & Slope::kSteepness}; }));
      slopes_[0] = slopes_[1];
      slopes_[1] = row;
    }

    /// Beside a branch that reaches further, it also gets rows that are other warps' to write.
    __forceinline__ Input result(const Input& row, int y) const {
      const u32* parameters = this->arguments.parameters;
      u32 candidates = 0;
      u32 edges = 0;
#pragma unroll
      for (int i = 0; i < kCells; ++i) {
        const Pair own = steepness_[1].at[i + 1];
        const u32 peak = is_peak(i) & kSigns;
        candidates |= (peak & less({in_both(parameters[2])}, own)) >> (15 - i);
        edges |= (peak & less({in_both(parameters[3])}, own)) >> (15 - i);
      }
      const Place& place = this->place;
      if (place.x >= place.owned.left && place.x < place.owned.right && y >= place.owned.top &&
          y < place.owned.bottom) {
        const EdgeMap map{this->arguments.frame.right, 0};
        EdgeWord* word = const_cast<EdgeWord*>(table_in<EdgeWord>(parameters)) + y * map.pitch() +
                         place.x / kEdgeWordPixels;
        const int part = place.x % kEdgeWordPixels / Input::kPixels;
        reinterpret_cast<Bits*>(&word->candidates)[part] = candidates | candidates >> (16 - kCells);
        reinterpret_cast<Bits*>(&word->edges)[part] = edges | edges >> (16 - kCells);
      }
      return row;
    }

  private:
    static __forceinline__ u32 less(Pair a, Pair b) {
      return (Halves{a.bits} - Halves{b.bits}).bits;
    }
    static __forceinline__ u32 choose(u32 is_first, u32 first, u32 second) {
      return (is_first & first) | (~is_first & second);
    }

    /// Of two equals side by side or one above the other, the first is the peak.
    __forceinline__ u32 is_peak(int i) const {
      const auto at = [&](int dx, int dy) { return steepness_[1 + dy].at[i + 1 + dx]; };
      const auto tops = [&](int dx, int dy) { return less(at(dx, dy), at(0, 0)); };
      const auto equals_or_tops = [&](int dx, int dy) { return ~less(at(0, 0), at(dx, dy)); };
      const u32 slope = slopes_[0].cells[0][i].bits;
      const u32 slanted = choose(slope << 2, tops(1, -1) & tops(-1, 1), tops(-1, -1) & tops(1, 1));
      return choose(slope, tops(-1, 0) & equals_or_tops(1, 0),
                    choose(slope << 1, tops(0, -1) & equals_or_tops(0, 1), slanted));
    }

    Columns<Shape, Border::blank, 1> columns_;
    Line<Pair, kCells + 2> steepness_[3]{};
    Input slopes_[2]{};
  };
};

} // namespace rowflow::kernels
