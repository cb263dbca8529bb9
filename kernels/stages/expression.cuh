#pragma once

#include "shared/expression.cuh"
#include "walk/graph.cuh"
#include "walk/kept_planes.cuh"
#include "walk/terms.cuh"

namespace rowflow::kernels {

/// Float number `kIndex` of the table whose address is `kSlot` arguments after the stage's own.
template <int kSlot, int kIndex> struct FieldAt {
  static __forceinline__ float of(const StageArguments& arguments) {
    return __ldg(table_in<float>((&arguments)[kSlot].parameters) + kIndex);
  }
};

/// In place of `KeptPlanes`, for an expression with no `last`.
struct NothingKept {
  struct Floats {};
  __forceinline__ NothingKept(const Place& /*place*/, const StageArguments& /*arguments*/) {}
  __forceinline__ Floats load(int /*channel*/, int /*y*/) const { return {}; }
  __forceinline__ void store(int /*channel*/, int /*y*/, Floats /*floats*/) const {}
  __forceinline__ void finish() const {}
};

/// Has `Formula::apply(pixels)` compute two pixels at a time, half a lane apart. Its parameters
/// fill the arguments after the stage's own.
template <class Formula, class Sample, int kChannels, bool kRemembers, class... Fields>
struct Compute {
  template <class Shape, class Input> class On : public Traversal<Input> {
    static constexpr int kHalf = Shape::kPixels / 2;
    using Kept = Either<kRemembers, KeptPlanes<Shape, kChannels>, NothingKept>;

  public:
    using Output = Row<CellOf<Sample>, kChannels, Shape::kPixels>;
    static constexpr bool kCounts = kRemembers;
    static constexpr bool kCanPublish = true; // It has no totals.

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments),
          kept_(place, arguments), fields_{Fields::of(arguments)...} {}

    __forceinline__ Output result(const Input& rows, int y) const {
      typename Kept::Floats kept[kChannels];
#pragma unroll
      for (int channel = 0; channel < kChannels; ++channel) {
        kept[channel] = kept_.load(channel, y);
      }
      Output output;
#pragma unroll
      for (int i = 0; i < kHalf; ++i) {
        Formula::apply(Pixels{*this, rows, y, i, kept, output});
      }
#pragma unroll
      for (int channel = 0; channel < kChannels; ++channel) {
        kept_.store(channel, y, kept[channel]);
      }
      return output;
    }

    __forceinline__ void finish() const { kept_.finish(); }

  private:
    struct Pixels {
      /// `Halves` of 8-bit samples, and else floats.
      template <int kInput, int kChannel> __forceinline__ auto sample() const {
        const auto& row = rows.template at<kInput>();
        if constexpr (sizeof row.cells[0] == kHalf * sizeof(Pair)) {
          return Halves{row.cells[kChannel][i].bits};
        } else {
          return terms::Wide{float_at(row, kChannel, i), float_at(row, kChannel, i + kHalf)};
        }
      }

      __forceinline__ terms::Wide parameter(int index) const {
        return terms::both_are(from_bits<float>(
            (&stage.arguments)[1 + index / kMaxParameters].parameters[index % kMaxParameters]));
      }
      __forceinline__ terms::Wide field(int index) const {
        return terms::both_are(stage.fields_[index]);
      }
      __forceinline__ terms::Wide column() const {
        const auto first = static_cast<float>(stage.place.x);
        return {first + i, first + (i + kHalf)};
      }
      __forceinline__ terms::Wide row() const {
        return terms::both_are(static_cast<float>(row_in_frame<Shape>(y, stage.arguments.region)));
      }

      __forceinline__ terms::Wide last(int channel, terms::Wide otherwise) const {
        const auto one = [&](int pixel, float instead) {
          const float before = from_bits<float>(kept[channel].at[pixel]);
          return stage.kept_.is_learned() && isfinite(before) ? before : instead;
        };
        return {one(i, otherwise.low), one(i + kHalf, otherwise.high)};
      }

      __forceinline__ void keep(int channel, terms::Wide result) const {
        kept[channel].at[i] = fabsf(result.low) < kLeastKept ? 0 : bits_of(result.low);
        kept[channel].at[i + kHalf] = fabsf(result.high) < kLeastKept ? 0 : bits_of(result.high);
      }

      /// For 8-bit samples. The flags say where the result may lie, or be a negative zero.
      template <bool kBelowZero, bool kAboveWhite>
      __forceinline__ void put(int channel, Halves result) const {
        if constexpr (kBelowZero) {
          result = positive_sum(result, {0});
        }
        if constexpr (kAboveWhite) {
          result = terms::least(result, terms::whole<kWhite<u8>>());
        }
        output.cells[channel][i] = {result.bits};
      }

      __forceinline__ void put(int channel, terms::Wide result) const {
        if constexpr (kSame<Sample, u8>) {
          const auto raised = [](float value) {
            return fmaf(value, kByteUnit, kJustUnderHalf * kByteUnit);
          };
          output.cells[channel][i] = bytes_below(terms::each(raised, result));
        } else {
          constexpr float kRaise = kSame<Sample, float> ? 0 : kJustUnderHalf;
          output.cells[channel][i] = floor_to<Sample>(result.low + kRaise);
          output.cells[channel][i + kHalf] = floor_to<Sample>(result.high + kRaise);
        }
      }

      const On& stage;
      const Input& rows;
      int y;
      int i;
      typename Kept::Floats* kept;
      Output& output;
    };

    Kept kept_;
    float fields_[sizeof...(Fields) + 1];
  };
};

} // namespace rowflow::kernels
