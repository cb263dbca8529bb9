#pragma once

#include "shared/arguments.cuh"

// The registers that stages compute in. A stage is written once, and the planner picks the
// narrowest lane type that holds its values exactly.

namespace rowflow::kernels {

template <class A, class B> constexpr bool kSame = false;
template <class A> constexpr bool kSame<A, A> = true;

template <bool kFirst, class A, class B> struct Choice { using Type = A; };
template <class A, class B> struct Choice<false, A, B> { using Type = B; };
template <bool kFirst, class A, class B> using Either = typename Choice<kFirst, A, B>::Type;

// Nothing here spreads a byte's sign with `prmt`: ptxas 13.0 miscompiles that next to a mask.

constexpr u32 kAllLanes = 0xffffffff;

/// Two pixels as unsigned 16-bit integers. They lie half a lane's width apart, so that the
/// neighbours of both are in the next register.
struct Pair {
  u32 bits;
};

/// Two pixels as half floats that count in units of the smallest one. Up to 2048 such a half has
/// the bits of its integer, so signed arithmetic and saturation need no conversion.
struct Halves {
  u32 bits;
};

/// The pixels of a pair, in a register each.
template <class Scalar> struct Two {
  Scalar low;
  Scalar high;
};

template <class Lane> constexpr bool kPaired = kSame<Lane, Pair> || kSame<Lane, Halves>;

/// How samples of a type are held between stages.
template <class Sample>
using CellOf = Either<kSame<Sample, u8>, Pair, Either<kSame<Sample, u16>, int, float>>;

template <class Sample> constexpr int kWhite = kSame<Sample, u8> ? 255 : 65535;
template <> constexpr int kWhite<float> = 1;

constexpr u32 in_both(u32 value) { return value * 0x10001U; }

template <class Lane> __forceinline__ u32 bits_of(Lane lane) {
  if constexpr (kPaired<Lane>) {
    return lane.bits;
  } else if constexpr (kSame<Lane, float>) {
    return __float_as_uint(lane);
  } else {
    return lane;
  }
}

template <class Lane> __forceinline__ Lane from_bits(u32 bits) {
  if constexpr (kPaired<Lane>) {
    return {bits};
  } else if constexpr (kSame<Lane, float>) {
    return __uint_as_float(bits);
  } else {
    return bits;
  }
}

/// A stage with a table has its address in the first two parameters.
template <class Item> __forceinline__ const Item* table_in(const u32* parameters) {
  return reinterpret_cast<const Item*>(u64{parameters[1]} << 32 | parameters[0]);
}

/// From the low 16 bits of each.
__forceinline__ Pair pair_of(u32 low, u32 high) { return {__byte_perm(low, high, 0x5410)}; }

__forceinline__ Halves operator+(Halves a, Halves b) {
  asm("add.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
  return a;
}

__forceinline__ Halves operator-(Halves a, Halves b) {
  asm("sub.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
  return a;
}

/// `factor` is the bits of an ordinary half float.
__forceinline__ Halves scaled(Halves a, u32 factor) {
  asm("mul.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(in_both(factor)));
  return a;
}

__forceinline__ Halves magnitude(Halves a) { return {a.bits & in_both(0x7fff)}; }
__forceinline__ int magnitude(int a) { return abs(a); }
__forceinline__ float magnitude(float a) { return fabsf(a); }

/// max(a + b, 0), and never a negative zero unless both are.
__forceinline__ Halves positive_sum(Halves a, Halves b) {
  asm("add.sat.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
  return a;
}

/// max(a - b, 0).
__forceinline__ Halves positive_difference(Halves a, Halves b) {
  asm("sub.sat.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(b.bits));
  return a;
}

/// For values that are not negative. Xavier has no minimum of halves.
__forceinline__ Pair at_most_white(Halves a) {
  const Halves white{in_both(kWhite<u8>)};
#if __CUDA_ARCH__ >= 800
  asm("min.f16x2 %0, %0, %1;" : "+r"(a.bits) : "r"(white.bits));
  return {a.bits};
#else
  return {(white - positive_difference(white, a)).bits};
#endif
}

/// What 1 in `Halves` is worth as a float.
constexpr float kHalfUnit = 1.0F / (1 << 24);

/// In multiples of `kHalfUnit`.
__forceinline__ Two<float> to_floats(Halves a) {
  Two<float> floats;
  asm("{ .reg .b16 low, high; mov.b32 {low, high}, %2; cvt.f32.f16 %0, low; cvt.f32.f16 %1, high; }"
      : "=f"(floats.low), "=f"(floats.high)
      : "r"(a.bits));
  return floats;
}

/// What 1 is worth to `bytes_below`. Scaling by a power of two changes no rounding.
constexpr float kByteUnit = 1.0F / 256;

/// The saturated floors, and 0 for NaN. Saturating to 1 is free in the instruction before, whereas
/// a minimum, a maximum and a conversion each run at half the rate of an addition, or less.
__forceinline__ Pair bytes_below(Two<float> a) {
  const auto floor = [](float value) {
    return __float_as_uint(__fadd_rd(__saturatef(value), (1 << 23) * kByteUnit));
  };
  return at_most_white({pair_of(floor(a.low), floor(a.high)).bits});
}

/// The half float for an integer of up to 2048 in magnitude.
constexpr u32 half_bits(int value) {
  const u32 size = value < 0 ? -value : value;
  int exponent = 0;
  while (size >> (exponent + 1) != 0) {
    ++exponent;
  }
  return (value < 0 ? 0x8000U : 0) | (exponent + 15) << 10 | ((size << 10 >> exponent) & 0x3ff);
}

/// A cell's pixels in another lane type. A pair that outgrows 16 bits takes two registers.
template <class Lane, class Cell> __forceinline__ auto as_lanes(Cell cell) {
  if constexpr (kPaired<Lane>) {
    return Lane{cell.bits};
  } else if constexpr (kPaired<Cell>) {
    return Two<Lane>{static_cast<Lane>(cell.bits & 0xffff), static_cast<Lane>(cell.bits >> 16)};
  } else {
    return static_cast<Lane>(cell);
  }
}

template <class Lane, class Scalar> __forceinline__ Two<Lane> as_lanes(Two<Scalar> both) {
  return {both.low, both.high};
}

/// sum + kWeight * term.
template <int kWeight, class Lane> __forceinline__ Lane add_product(Lane sum, Lane term) {
  if constexpr (kSame<Lane, Pair>) {
    return {sum.bits + static_cast<u32>(kWeight) * term.bits};
  } else if constexpr (kWeight == 1) {
    return sum + term;
  } else if constexpr (kWeight == -1) {
    return sum - term;
  } else if constexpr (kSame<Lane, Halves>) {
    constexpr u32 kFactor = in_both(half_bits(kWeight));
    asm("fma.rn.f16x2 %0, %1, %2, %0;" : "+r"(sum.bits) : "r"(term.bits), "r"(kFactor));
    return sum;
  } else if constexpr (kSame<Lane, float>) {
    return fmaf(term, kWeight, sum);
  } else {
    return sum + kWeight * term;
  }
}

template <int kWeight, class Scalar>
__forceinline__ Two<Scalar> add_product(Two<Scalar> sum, Two<Scalar> term) {
  return {add_product<kWeight>(sum.low, term.low), add_product<kWeight>(sum.high, term.high)};
}

/// The bits of each integer pixel that is `level` or more in any of the cells.
template <class... Cells> __forceinline__ u32 reaching(u32 level, Cells... cells) {
  if constexpr ((kPaired<Cells> && ...)) {
    // Exactly those carry into the second byte of their half.
    return __byte_perm(((cells.bits + in_both(256 - level)) | ...), 0, 0x4341) * kWhite<u8>;
  } else {
    return ((bits_of(cells) >= level) || ...) ? ~0U : 0;
  }
}

/// Applies an integer formula to each pixel of one or more cells.
template <class Formula, class Cell, class... More>
__forceinline__ Cell each_pixel(Formula formula, Cell cell, More... more) {
  if constexpr (kPaired<Cell>) {
    return pair_of(formula(cell.bits & 0xffff, (more.bits & 0xffff)...),
                   formula(cell.bits >> 16, (more.bits >> 16)...));
  } else {
    return formula(cell, more...);
  }
}

} // namespace rowflow::kernels
