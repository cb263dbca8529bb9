#pragma once

#include "shared/totals.cuh"
#include "walk/pipeline.cuh"
#include "walk/samples.cuh"

// Mixes R, G and B by weights that are known only at run time, with the arithmetic of `Blend`.

namespace rowflow::kernels {

/// Nine floats in a table, row by row.
struct GivenMatrix {
  static constexpr bool kIsDiagonal = false;

  static __forceinline__ float weight(const u32* parameters, int row, int column) {
    return __ldg(table_in<float>(parameters) + 3 * row + column);
  }
};

/// Three floats in the parameters.
struct GivenGains {
  static constexpr bool kIsDiagonal = true;

  static __forceinline__ float weight(const u32* parameters, int row, int /*column*/) {
    return from_bits<float>(parameters[row]);
  }
};

/// From the sums of the pass before. No sample from parameters[2] up is made darker.
struct GrayWorldGains {
  static constexpr bool kIsDiagonal = true;

  static __forceinline__ float weight(const u32* parameters, int row, int /*column*/) {
    return gray_world_gain(table_in<u64>(parameters), row);
  }
};

template <class Sample, class Weights> struct Recolor {
  template <class Shape, class Input> class On : public Traversal<Input> {
    using Cell = typename Input::Cell;

  public:
    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments) {
#pragma unroll
      for (int i = 0; i < 9; ++i) {
        if (is_used(i / 3, i % 3)) {
          const float weight = Weights::weight(arguments.parameters, i / 3, i % 3);
          weights_[i / 3][i % 3] = kPaired<Cell> ? weight * (kByteUnit / kHalfUnit) : weight;
        }
      }
    }

    __forceinline__ Input result(const Input& row, int /*y*/) const {
      Input mixed;
#pragma unroll
      for (int i = 0; i < 3 * Input::kCells; ++i) {
        const int channel = i % 3;
        const auto cell = [&](int from) { return row.cells[from][i / 3]; };
        if constexpr (kPaired<Cell>) {
          mixed.cells[channel][i / 3] = bytes_below(
              {sum_of(channel, [&](int from) { return to_floats({cell(from).bits}).low; }),
               sum_of(channel, [&](int from) { return to_floats({cell(from).bits}).high; })});
        } else {
          mixed.cells[channel][i / 3] =
              floor_to<Sample>(sum_of(channel, [&](int from) { return float_in(cell(from)); }));
        }
      }
      if constexpr (kSame<Weights, GrayWorldGains>) {
        spare_clipped(row, mixed);
      }
      return mixed;
    }

  private:
    __forceinline__ void spare_clipped(const Input& row, Input& mixed) const {
#pragma unroll
      for (int channel = 0; channel < 3; channel += 2) { // Green's gain is 1.
        if (weights_[channel][channel] < (kPaired<Cell> ? kByteUnit / kHalfUnit : 1)) {
#pragma unroll
          for (int i = 0; i < Input::kCells; ++i) {
            const Cell own = row.cells[channel][i];
            const u32 kept = reaching(this->arguments.parameters[2], own);
            Cell& cell = mixed.cells[channel][i];
            cell = from_bits<Cell>((bits_of(own) & kept) | (bits_of(cell) & ~kept));
          }
        }
      }
    }

    static constexpr bool is_used(int row, int column) {
      return !Weights::kIsDiagonal || row == column;
    }

    template <class Value> __forceinline__ float sum_of(int channel, const Value& value) const {
      float sum = kPaired<Cell> ? 0.5F * kByteUnit : 0.5F;
#pragma unroll
      for (int from = 2; from >= 0; --from) {
        if (is_used(channel, from)) {
          sum = fmaf(weights_[channel][from], value(from), sum);
        }
      }
      return sum;
    }

    float weights_[3][3];
  };
};

} // namespace rowflow::kernels
