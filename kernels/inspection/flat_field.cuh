#pragma once

#include "inspection/field.cuh"
#include "pipeline.cuh"
#include "samples.cuh"

namespace rowflow::kernels {

/// (sample - dark) * gain. Its table has a plane of responses for each of `kFieldChannels`, and
/// then with `kHasDark` one of dark levels for each. With `kIsLine` a plane is one row.
template <class Sample, int kFieldChannels, bool kHasDark, bool kIsLine> struct FlatField {
  template <class Shape, class Input> class On : public Traversal<Input> {
    using Floats = Line<float, Input::kPixels>;
    /// Registers have room for one channel's line.
    static constexpr bool kIsHeld = kIsLine && kFieldChannels == 1;

    struct Correction {
      Floats gains;
      Floats darks;
    };

  public:
    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments) {
      if constexpr (kIsHeld) {
        held_ = load(0, 0);
      }
    }

    __forceinline__ Input result(const Input& row, int y) const {
      const int line = kIsLine ? 0 : row_in_frame<Shape>(y, this->arguments.region);
      const auto field = line_of<kFieldChannels>(
          [&](int channel) { return kIsHeld ? held_ : load(channel, line); });
      return row_of<Input>([&](int channel, int i) {
        const Correction& own = field.at[channel % kFieldChannels];
        const float sample = float_at(row, channel, i);
        return round_to<Sample>((kHasDark ? sample - own.darks.at[i] : sample) * own.gains.at[i]);
      });
    }

  private:
    __forceinline__ Correction load(int channel, int line) const {
      const Bounds& whole = this->arguments.region;
      const u8* table = table_in<u8>(this->arguments.levels);
      const auto levels_in = [&](int plane) {
        using Lane = Words<Input::kPixels / 2>;
        const u64 rows = plane * (kIsLine ? 1 : whole.bottom - whole.top) + line;
        const auto* vectors = reinterpret_cast<const typename Lane::Vector*>(
            reinterpret_cast<const u16*>(table + kFieldHeaderBytes) +
            rows * field_pitch(whole.right) + lane_in_frame(this->place, whole));
        Lane words;
#pragma unroll
        for (int i = 0; i < Lane::kVectors; ++i) {
          words.set_vector(i, __ldg(vectors + i));
        }
        return line_of<Input::kPixels>(
            [&](int i) { return float_in(Pair{words.at[i / 2]}, i % 2 != 0); });
      };
      const float mean = __ldg(reinterpret_cast<const float*>(table) + channel);
      const Floats responses = levels_in(channel);
      const Floats darks = kHasDark ? levels_in(kFieldChannels + channel) : Floats{};
      return {
          line_of<Input::kPixels>([&](int i) { return field_gain(mean, responses.at[i]); }),
          line_of<Input::kPixels>([&](int i) { return field_dark(darks.at[i], kWhite<Sample>); })};
    }

    Correction held_{};
  };
};

} // namespace rowflow::kernels
