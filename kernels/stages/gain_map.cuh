#pragma once

#include "shared/gain_map.cuh"
#include "walk/pipeline.cuh"
#include "walk/samples.cuh"

namespace rowflow::kernels {

/// The nearest float to 1 / level, for levels from 1 to 65535. A division would branch for other
/// numbers, and so keep a lane's pixels from overlapping.
__forceinline__ float reciprocal_of(float level) {
  float rough;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(rough) : "f"(level));
  return fmaf(rough, fmaf(-level, rough, 1), rough);
}

/// (sample - dark) * gain. Its table has a plane of responses for each of `kFieldChannels`, and
/// then with `kHasDark` one of dark levels for each. With `kIsLine` a plane is one row.
template <class Sample, class Level, int kFieldChannels, bool kHasDark, bool kIsLine>
struct GainMap {
  template <class Shape, class Input> class On : public Traversal<Input> {
    using Floats = Line<float, Input::kPixels>;
    using Levels = Words<Input::kPixels * sizeof(Level) / 4>;
    // Registers have room for one channel's line, or for its next row.
    static constexpr bool kIsHeld = kIsLine && kFieldChannels == 1;
    static constexpr bool kLoadsAhead = !kIsLine && kFieldChannels == 1;

    struct Fetched {
      Levels responses;
      Levels darks;
    };

    struct Correction {
      Floats gains;
      Floats darks;
    };

  public:
    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments), next_y_(place.owned.top) {
      if constexpr (kIsHeld) {
        held_ = correction(fetch(0, 0), 0);
      } else if constexpr (kLoadsAhead) {
        next_ = fetch(0, next_y_);
      }
    }

    __forceinline__ Input result(const Input& row, int y) {
      const auto field = line_of<kFieldChannels>([&](int channel) {
        return kIsHeld ? held_ : correction(kLoadsAhead ? advance(y) : fetch(channel, y), channel);
      });
      return row_of<Input>([&](int channel, int i) {
        const Correction& own = field.at[channel % kFieldChannels];
        const float sample = float_at(row, channel, i);
        return round_to<Sample>((kHasDark ? sample - own.darks.at[i] : sample) * own.gains.at[i]);
      });
    }

  private:
    /// Gives row `y`, and starts loading the next.
    __forceinline__ Fetched advance(int y) {
      const Fetched own = y == next_y_ ? next_ : fetch(0, y);
      next_y_ = y + 1;
      next_ = fetch(0, next_y_);
      return own;
    }

    __forceinline__ Fetched fetch(int channel, int y) const {
      const Bounds& whole = this->arguments.region;
      const Level* first = table_in<Level>(this->arguments.parameters) +
                           kFieldHeaderBytes / sizeof(Level) + lane_in_frame(this->place, whole);
      const auto levels_in = [&](u64 plane) {
        const u64 row =
            kIsLine ? plane : plane * (whole.bottom - whole.top) + row_in_frame<Shape>(y, whole);
        const auto* vectors = reinterpret_cast<const typename Levels::Vector*>(
            first + row * field_pitch(whole.right));
        Levels levels;
#pragma unroll
        for (int i = 0; i < Levels::kVectors; ++i) {
          levels.set_vector(i, __ldg(vectors + i));
        }
        return levels;
      };
      return {levels_in(channel), kHasDark ? levels_in(kFieldChannels + channel) : Levels{}};
    }

    __forceinline__ Correction correction(const Fetched& fetched, int channel) const {
      const float mean = __ldg(table_in<float>(this->arguments.parameters) + channel);
      const auto level = [](const Levels& levels, int i) {
        if constexpr (kSame<Level, u8>) {
          const u32 twice = 0x7400 + 0x11 * (i % 4);
          return __uint_as_float(__byte_perm(levels.at[i / 4], __float_as_uint(kLifted), twice)) -
                 kLifted;
        } else {
          return float_in(Pair{levels.at[i / 2]}, i % 2 != 0);
        }
      };
      return {line_of<Input::kPixels>([&](int i) {
                const float response = level(fetched.responses, i);
                return field_gain(mean, response, reciprocal_of(response));
              }),
              line_of<Input::kPixels>(
                  [&](int i) { return field_dark(level(fetched.darks, i), kWhite<Sample>); })};
    }

    Correction held_{};
    Fetched next_{};
    int next_y_;
  };
};

} // namespace rowflow::kernels
