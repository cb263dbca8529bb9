#pragma once

#include "walk/lanes.cuh"

namespace rowflow::kernels {

/// parameters[0] is an integer from -white to white, or a float.
template <class Sample> struct Add {
  using Cell = CellOf<Sample>;

  static __forceinline__ Cell apply(Cell cell, const u32* parameters) {
    const int value = parameters[0];
    if constexpr (kSame<Sample, u8>) {
      const Halves addend{in_both(value < 0 ? 0x8000 - value : value)};
      return at_most_white(positive_sum({cell.bits}, addend));
    } else if constexpr (kSame<Sample, u16>) {
      return min(max(cell + value, 0), kWhite<u16>);
    } else {
      return cell + from_bits<float>(parameters[0]);
    }
  }
};

/// Its parameters are the factor and the offset, which for integers includes the half that rounds.
template <class Sample> struct Gain {
  using Cell = CellOf<Sample>;

  static __forceinline__ Cell apply(Cell cell, const u32* parameters) {
    const float factor = from_bits<float>(parameters[0]);
    const float offset = from_bits<float>(parameters[1]);
    if constexpr (kSame<Sample, u8>) {
      const auto gained = [&](float units) {
        return (units * (factor / kHalfUnit) + offset) * kByteUnit;
      };
      const Two<float> in = to_floats({cell.bits});
      return bytes_below({gained(in.low), gained(in.high)});
    } else if constexpr (kSame<Sample, u16>) {
      return min(__float2uint_rd(static_cast<float>(cell) * factor + offset), u32{kWhite<u16>});
    } else {
      return cell * factor + offset;
    }
  }
};

/// Its parameters are those of `Gain`, and then the bits to shift right by first.
template <class Sample> struct ShiftAndGain {
  using Cell = CellOf<Sample>;

  static __forceinline__ Cell apply(Cell cell, const u32* parameters) {
    const u32 kept = kPaired<Cell> ? in_both(0xff >> parameters[2]) : 0xffff;
    return Gain<Sample>::apply(from_bits<Cell>(bits_of(cell) >> parameters[2] & kept), parameters);
  }
};

template <class Sample> struct LookUp {
  using Cell = CellOf<Sample>;

  static __forceinline__ Cell apply(Cell cell, const u32* parameters) {
    const auto entry = [&](u32 sample) -> u32 {
      return __ldg(table_in<Sample>(parameters) + sample);
    };
    if constexpr (kPaired<Cell>) {
      return pair_of(entry(cell.bits & 0xff), entry(__byte_perm(cell.bits, 0, 0x4442)));
    } else {
      return entry(cell & kWhite<Sample>);
    }
  }
};

/// parameters[0] is the exponent. What is not above 0 gives 0.
struct Power {
  static __forceinline__ float apply(float sample, const u32* parameters) {
    return sample > 0 ? powf(sample, from_bits<float>(parameters[0])) : 0;
  }
};

template <class Sample> struct Invert {
  using Cell = CellOf<Sample>;

  static __forceinline__ Cell apply(Cell cell, const u32* /*parameters*/) {
    if constexpr (kSame<Sample, u8>) {
      return {in_both(kWhite<u8>) - cell.bits};
    } else {
      return kWhite<Sample> - cell;
    }
  }
};

/// parameters[0] is what the sample is taken from.
template <class Sample> struct SubtractFrom {
  using Cell = CellOf<Sample>;

  static __forceinline__ Cell apply(Cell cell, const u32* parameters) {
    if constexpr (kSame<Sample, u8>) {
      return at_most_white(positive_difference({in_both(parameters[0])}, {cell.bits}));
    } else if constexpr (kSame<Sample, u16>) {
      return min(max(from_bits<int>(parameters[0]) - cell, 0), kWhite<u16>);
    } else {
      return from_bits<float>(parameters[0]) - cell;
    }
  }
};

/// parameters[0] is the greatest result.
struct AtMost {
  template <class Cell> static __forceinline__ Cell apply(Cell cell, const u32* parameters) {
    return each_pixel([&](u32 sample) { return min(sample, parameters[0]); }, cell);
  }
};

/// parameters[0] is an integer from -1 to white, or a float.
template <class Sample, bool kInvert> struct Threshold {
  using Cell = CellOf<Sample>;

  static __forceinline__ Cell apply(Cell cell, const u32* parameters) {
    if constexpr (kSame<Sample, u8>) {
      // Exactly the samples that become white carry into the second byte of their half.
      const u32 sum = kInvert ? in_both(256 + parameters[0]) - cell.bits
                              : in_both(255 - parameters[0]) + cell.bits;
      return {__byte_perm(sum, 0, 0x4341) * kWhite<u8>};
    } else {
      return (cell > from_bits<Cell>(parameters[0])) != kInvert ? kWhite<Sample> : 0;
    }
  }
};

/// The weights have 15 bits after the point.
template <u32 kRed, u32 kGreen, u32 kBlue> struct Luma {
  template <class Cell> static __forceinline__ Cell apply(Cell red, Cell green, Cell blue) {
    return each_pixel(
        [](u32 r, u32 g, u32 b) { return (kRed * r + kGreen * g + kBlue * b + (1 << 14)) >> 15; },
        red, green, blue);
  }
};

} // namespace rowflow::kernels
