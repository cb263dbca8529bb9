#pragma once

#include "walk/samples.cuh"

// The operations of an expression, each on two pixels. graph/expression.cpp defines them. The host
// picks `Halves` for whole numbers that it can prove to be small, and a `Mask` for their
// conditions.

namespace rowflow::kernels::terms {

using Wide = Two<float>;
using Truths = Two<bool>;

/// All ones in each half where a condition holds.
struct Mask {
  u32 bits;
};

template <class Function, class... Values>
__forceinline__ auto each(const Function& function, Values... values) {
  return Two<decltype(function(values.low...))>{function(values.low...), function(values.high...)};
}

__forceinline__ Wide both_are(float value) { return {value, value}; }
template <u32 kBits> __forceinline__ Wide constant() { return both_are(__uint_as_float(kBits)); }
template <int kValue> __forceinline__ Halves whole() {
  return {in_both(kValue < 0 ? 0x8000 - kValue : kValue)};
}

__forceinline__ Wide wide(Halves a) {
  return each([](float units) { return units * (1 / kHalfUnit); }, to_floats(a));
}
__forceinline__ Truths truths(Mask a) { return {(a.bits & 0xffff) != 0, a.bits >> 16 != 0}; }
__forceinline__ Mask mask(Truths a) { return {(a.low ? 0xffffU : 0) | (a.high ? 0xffff0000U : 0)}; }

/// A whole number to compare with in place of one that is the same for every pixel. Past the range
/// of `Halves` it need not be exact.
template <bool kUpward> __forceinline__ Halves bound(Wide a) {
  Halves halves;
  asm("{ .reg .b16 one; cvt.rn.f16.f32 one, %1; mov.b32 %0, {one, one}; }"
      : "=r"(halves.bits)
      : "f"((kUpward ? ceilf(a.low) : floorf(a.low)) * kHalfUnit));
  return halves;
}

// Conditions

__forceinline__ Truths less(Wide a, Wide b) { return {a.low < b.low, a.high < b.high}; }
__forceinline__ Truths at_most(Wide a, Wide b) { return {a.low <= b.low, a.high <= b.high}; }
__forceinline__ Truths equal(Wide a, Wide b) { return {a.low == b.low, a.high == b.high}; }
__forceinline__ Truths both(Truths a, Truths b) { return {a.low && b.low, a.high && b.high}; }
__forceinline__ Truths either(Truths a, Truths b) { return {a.low || b.low, a.high || b.high}; }
__forceinline__ Truths opposite(Truths a) { return {!a.low, !a.high}; }

__forceinline__ Mask less(Halves a, Halves b) {
  asm("set.lt.u32.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
  return {a.bits};
}
__forceinline__ Mask at_most(Halves a, Halves b) {
  asm("set.le.u32.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
  return {a.bits};
}
__forceinline__ Mask equal(Halves a, Halves b) {
  asm("set.eq.u32.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
  return {a.bits};
}
__forceinline__ Mask both(Mask a, Mask b) { return {a.bits & b.bits}; }
__forceinline__ Mask either(Mask a, Mask b) { return {a.bits | b.bits}; }
__forceinline__ Mask opposite(Mask a) { return {~a.bits}; }

template <class Value> __forceinline__ auto unequal(Value a, Value b) {
  return opposite(equal(a, b));
}

__forceinline__ Wide choose(Truths holds, Wide a, Wide b) {
  return {holds.low ? a.low : b.low, holds.high ? a.high : b.high};
}
__forceinline__ Halves choose(Mask holds, Halves a, Halves b) {
  return {(a.bits & holds.bits) | (b.bits & ~holds.bits)};
}

// Small whole numbers

__forceinline__ Halves add(Halves a, Halves b) { return a + b; }
__forceinline__ Halves subtract(Halves a, Halves b) { return a - b; }
template <int kFactor> __forceinline__ Halves times(Halves a) {
  constexpr u32 kBits = half_bits(kFactor);
  return scaled(a, kBits);
}
using kernels::magnitude;

__forceinline__ Halves least(Halves a, Halves b) {
#if __CUDA_ARCH__ >= 800
  asm("min.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
  return a;
#else
  return choose(less(a, b), a, b);
#endif
}

__forceinline__ Halves greatest(Halves a, Halves b) {
#if __CUDA_ARCH__ >= 800
  asm("max.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
  return a;
#else
  return choose(less(a, b), b, a);
#endif
}

/// OpenCV looks 4096 * kScale / b up in a table. No such quotient is near enough to a half for a
/// rough reciprocal to round it the other way.
template <int kScale> __forceinline__ Halves ratio(Halves a, Halves b) {
  constexpr int kAboveZero = 256;
  const auto one = [](float units, float divisor_units) {
    constexpr float kRounds = 0x1.8p35F; // To a multiple of 4096.
    float rough;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(rough) : "f"(divisor_units));
    const float entry = fmaf(rough, kScale, kRounds) - kRounds;
    return __float_as_uint(__fadd_rd(fmaf(units, entry, kAboveZero + 0.5F), kLifted));
  };
  const auto raised = each(one, to_floats(a), to_floats(b));
  return Halves{pair_of(raised.low, raised.high).bits} - whole<kAboveZero>();
}

// Floats

__forceinline__ Wide add(Wide a, Wide b) { return {a.low + b.low, a.high + b.high}; }
__forceinline__ Wide subtract(Wide a, Wide b) { return {a.low - b.low, a.high - b.high}; }
__forceinline__ Wide multiply(Wide a, Wide b) { return {a.low * b.low, a.high * b.high}; }
__forceinline__ Wide divide(Wide a, Wide b) { return {a.low / b.low, a.high / b.high}; }
/// The same for numbers that are 0 or far from both ends of the range of floats. It is what a
/// division does for those, without the branch for others, which keeps pixels from overlapping.
template <bool kByZero> __forceinline__ Wide divide_ordinary(Wide a, Wide b) {
  const auto one = [](float top, float bottom) {
    float rough;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(rough) : "f"(bottom));
    const float reciprocal = fmaf(rough, fmaf(-bottom, rough, 1), rough);
    const float guess = top * reciprocal;
    const float quotient = fmaf(reciprocal, fmaf(-bottom, guess, top), guess);
    return kByZero && bottom == 0 ? top * fabsf(rough) : quotient;
  };
  return each(one, a, b);
}
/// Takes the sign from a zero.
__forceinline__ Wide plain(Wide a) { return add(a, both_are(0)); }
__forceinline__ Wide least(Wide a, Wide b) { return {fminf(a.low, b.low), fminf(a.high, b.high)}; }
__forceinline__ Wide greatest(Wide a, Wide b) {
  return {fmaxf(a.low, b.low), fmaxf(a.high, b.high)};
}
__forceinline__ Wide magnitude(Wide a) { return {fabsf(a.low), fabsf(a.high)}; }
__forceinline__ Wide root(Wide a) { return {sqrtf(a.low), sqrtf(a.high)}; }
__forceinline__ Wide below(Wide a) { return {floorf(a.low), floorf(a.high)}; }
__forceinline__ Wide nearest(Wide a) {
  return each([](float value) { return floorf(__fadd_rd(value, 0.5F)); }, a);
}

// Floats with `Halves`, whose unit then costs no instruction: a power of two changes no rounding.

__forceinline__ Wide add(Halves a, Wide b) {
  return each([](float units, float other) { return fmaf(units, 1 / kHalfUnit, other); },
              to_floats(a), b);
}
__forceinline__ Wide add(Wide a, Halves b) { return add(b, a); }
__forceinline__ Wide subtract(Halves a, Wide b) { return add(a, Wide{-b.low, -b.high}); }
__forceinline__ Wide subtract(Wide a, Halves b) {
  return each([](float other, float units) { return fmaf(units, -1 / kHalfUnit, other); }, a,
              to_floats(b));
}
/// For a `b` that is the same for every pixel, and far from overflowing.
__forceinline__ Wide multiply(Halves a, Wide b) {
  return multiply(to_floats(a), multiply(b, both_are(1 / kHalfUnit)));
}
__forceinline__ Wide multiply(Wide a, Halves b) { return multiply(b, a); }

} // namespace rowflow::kernels::terms
