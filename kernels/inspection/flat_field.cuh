#pragma once

#include "pipeline.cuh"
#include "samples.cuh"

namespace rowflow::kernels {

/// (sample - dark) * gain. Its table has a plane of gains for each of `kFieldChannels`, and then
/// with `kHasDark` one of dark levels for each. With `kIsLine` a plane is one row.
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
      const auto from_plane = [&](int plane) {
        const u64 rows = plane * (kIsLine ? 1 : whole.bottom - whole.top) + line;
        const auto* vectors = reinterpret_cast<const uint4*>(
            table_in<float>(this->arguments.levels) + rows * float_pitch(whole.right) +
            lane_in_frame(this->place, whole));
        Words<Input::kPixels> words;
#pragma unroll
        for (int i = 0; i < words.kVectors; ++i) {
          words.set_vector(i, __ldg(vectors + i));
        }
        return line_of<Input::kPixels>([&](int i) { return from_bits<float>(words.at[i]); });
      };
      return {from_plane(channel), kHasDark ? from_plane(kFieldChannels + channel) : Floats{}};
    }

    Correction held_{};
  };
};

} // namespace rowflow::kernels
