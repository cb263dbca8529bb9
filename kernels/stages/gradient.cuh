#pragma once

#include "walk/lanes.cuh"

namespace rowflow::kernels {

template <class Lane> struct Gradient {
  Lane x;
  Lane y;
};

template <class Sample> struct Sobel {
  static constexpr bool kSeparable = false;
  static constexpr int kRadiusX = 1;
  static constexpr int kRadiusY = 1;
  using Lane = Either<kSame<Sample, u8>, Halves, CellOf<Sample>>;

  /// Each column is summed alike for all three pixels that use it, so the compiler does it once.
  template <class Window> static __forceinline__ Gradient<Lane> gradient(const Window& in) {
    const auto at = [&](int dx, int dy) { return as_lanes<Lane>(in(dx, dy)); };
    const auto smooth = [&](int dx) { return add_product<2>(at(dx, -1) + at(dx, 1), at(dx, 0)); };
    const auto rise = [&](int dx) { return at(dx, 1) - at(dx, -1); };
    return {smooth(1) - smooth(-1), add_product<2>(rise(-1) + rise(1), rise(0))};
  }
};

template <class Sample> struct SobelL1 : Sobel<Sample> {
  template <class Window>
  static __forceinline__ auto apply(const Window& in, const u32* /*parameters*/) {
    const auto gradient = Sobel<Sample>::gradient(in);
    const auto sum = magnitude(gradient.x) + magnitude(gradient.y);
    if constexpr (kSame<Sample, u8>) {
      return at_most_white(sum);
    } else if constexpr (kSame<Sample, u16>) {
      return min(sum, kWhite<u16>);
    } else {
      return sum;
    }
  }
};

/// The 8-bit gradient along the two diagonals, whose squared length is half of gx^2 + gy^2. Each is
/// the difference of two 2x2 sums, which neighbours share, so it takes a fifth fewer instructions.
template <class Window> __forceinline__ Gradient<Halves> diagonal_gradient(const Window& in) {
  const auto block = [&](int left, int dy) {
    const Halves middle = Halves{in(left, 0).bits} + Halves{in(left + 1, 0).bits};
    return Halves{middle.bits + in(left, dy).bits + in(left + 1, dy).bits};
  };
  return {block(0, 1) - block(-1, -1), block(0, -1) - block(-1, 1)};
}

/// Within a few units in the last place.
__forceinline__ float rough_root(float value) {
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

template <class Sample> struct SobelL2 : Sobel<Sample> {
  template <class Window>
  static __forceinline__ auto apply(const Window& in, const u32* /*parameters*/) {
    if constexpr (kSame<Sample, u8>) {
      return length_from_diagonals(diagonal_gradient(in));
    } else {
      return length(Sobel<Sample>::gradient(in));
    }
  }

private:
  /// Below white, the root of n + 0.5 is a thousandth or more from any integer, so a rough one
  /// has the floor of the exact root of n.
  static __forceinline__ Pair length_from_diagonals(Gradient<Halves> gradient) {
    const auto shortfall = [](float x, float y) {
      return below_white(rough_root(fmaf(x, x, fmaf(y, y, 0.25F * kHalfUnit * kHalfUnit))));
    };
    const Two<float> x = to_floats(gradient.x);
    const Two<float> y = to_floats(gradient.y);
    return {in_both(kWhite<u8>) - shortfall(x.low, y.low) - (shortfall(x.high, y.high) << 16)};
  }

  /// max(255 - floor(sqrt(2) * value), 0) in one instruction: a subnormal float's bits are an
  /// integer.
  static __forceinline__ u32 below_white(float units) {
    asm("fma.rp.sat.f32 %0, %0, %1, %2;"
        : "+f"(units)
        : "f"(__uint_as_float(1) / kHalfUnit * -1.41421356F), "f"(__uint_as_float(kWhite<u8>)));
    return __float_as_uint(units);
  }

  /// The nearest integer to a rough root is the floor or one more. The remainder says which, and
  /// is so small that it comes out right though the squares wrap.
  static __forceinline__ int length(Gradient<int> gradient) {
    const float x = gradient.x;
    const float y = gradient.y;
    const u32 nearest = __float2uint_rn(rough_root(fmaf(x, x, y * y)));
    const auto square = [](u32 value) { return value * value; };
    const int remainder = square(gradient.x) + square(gradient.y) - square(nearest);
    return min(static_cast<int>(nearest) + (remainder >> 31), kWhite<u16>);
  }

  static __forceinline__ float length(Gradient<float> gradient) {
    return hypotf(gradient.x, gradient.y);
  }
};

/// 8-bit `sobel` and a threshold, with no root. parameters[0] is the least square above the level.
template <bool kInvert> struct SobelAbove : Sobel<u8> {
  template <class Window>
  static __forceinline__ Pair apply(const Window& in, const u32* parameters) {
    const float limit = (from_bits<float>(parameters[0]) - 0.5F) * (0.5F * kHalfUnit * kHalfUnit);
    const auto margin = [limit](float x, float y) {
      return bits_of(fmaf(-x, x, fmaf(-y, y, limit)));
    };
    const Gradient<Halves> both = diagonal_gradient(in);
    const Two<float> x = to_floats(both.x);
    const Two<float> y = to_floats(both.y);
    const u32 signs = __byte_perm(margin(x.low, y.low), margin(x.high, y.high), 0x7733);
    constexpr u32 kWhiteOver128 = 0x3ff8; // As a half float.
    return {scaled({(kInvert ? ~signs : signs) & in_both(128)}, kWhiteOver128).bits};
  }
};

} // namespace rowflow::kernels
