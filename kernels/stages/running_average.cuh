#pragma once

#include "shared/running_average.cuh"
#include "walk/pipeline.cuh"
#include "walk/samples.cuh"

namespace rowflow::kernels {

/// Its parameters are the address of its buffer, and the rate. The planes change places on the
/// GPU, so a CUDA graph can replay the launch.
template <class Sample> struct RunningAverage {
  template <class Shape, class Input> class On : public Traversal<Input> {
  public:
    static constexpr bool kCounts = true;
    static constexpr bool kCanPublish = true; // It has no totals.

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments), is_learned_(state()->is_learned != 0),
          newest_(state()->newest) {}

    __forceinline__ Input result(const Input& row, int y) const {
      constexpr float kLift = kSame<Sample, float> ? 0 : kAverageLift;
      const Place& place = this->place;
      const Bounds& whole = this->arguments.region;
      const u32 first =
          row_in_frame<Shape>(y, whole) * field_pitch(whole.right) + lane_in_frame(place, whole);
      Words<Input::kPixels> averages;
      averages.load(plane(newest_) + first);
      const Input distances = row_of<Input>([&](int /*channel*/, int i) {
        const float sample = float_at(row, 0, i) + kLift;
        float average = is_learned_ ? from_bits<float>(averages.at[i]) : sample;
        const float distance = follow<kSame<Sample, float>>(
            sample, from_bits<float>(this->arguments.parameters[2]), average);
        averages.at[i] = bits_of(average);
        return round_to<Sample>(distance);
      });
      const Bounds& owned = place.owned;
      if (place.x >= owned.left && place.x < owned.right && y >= owned.top && y < owned.bottom) {
        averages.store(plane(1 - newest_) + first);
      }
      return distances;
    }

    __forceinline__ void finish() const {
      const u32 last = this->place.blocks - 1;
      if (threadIdx.x == 0 && atomicInc(&state()->finished_blocks, last) == last) {
        state()->is_learned = 1;
        state()->newest = 1 - newest_;
      }
    }

  private:
    __forceinline__ u8* buffer() const {
      return const_cast<u8*>(table_in<u8>(this->arguments.parameters));
    }
    __forceinline__ AverageState* state() const {
      return reinterpret_cast<AverageState*>(buffer());
    }
    __forceinline__ float* plane(u32 index) const {
      const Bounds& whole = this->arguments.region;
      return reinterpret_cast<float*>(buffer() + AverageLayout::kPlanes) +
             index * AverageLayout{whole.right, whole.bottom}.plane_floats();
    }

    bool is_learned_;
    u32 newest_;
  };
};

} // namespace rowflow::kernels
