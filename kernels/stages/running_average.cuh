#pragma once

#include "walk/kept_planes.cuh"
#include "walk/pipeline.cuh"

namespace rowflow::kernels {

/// Its parameters are the address of its buffer, and the rate.
template <class Sample> struct RunningAverage {
  template <class Shape, class Input> class On : public Traversal<Input> {
  public:
    static constexpr bool kCounts = true;
    static constexpr bool kCanPublish = true; // It has no totals.

    __forceinline__ On(const Place& place, const StageArguments& arguments)
        : Traversal<Input>(place, arguments), kept_(place, arguments) {}

    __forceinline__ Input result(const Input& row, int y) const {
      constexpr float kLift = kSame<Sample, float> ? 0 : kAverageLift;
      auto averages = kept_.load(0, y);
      const Input distances = row_of<Input>([&](int /*channel*/, int i) {
        const float sample = float_at(row, 0, i) + kLift;
        float average = kept_.is_learned() ? from_bits<float>(averages.at[i]) : sample;
        const float distance = follow<kSame<Sample, float>>(
            sample, from_bits<float>(this->arguments.parameters[2]), average);
        averages.at[i] = bits_of(average);
        return round_to<Sample>(distance);
      });
      kept_.store(0, y, averages);
      return distances;
    }

    __forceinline__ void finish() const { kept_.finish(); }

  private:
    KeptPlanes<Shape, 1> kept_;
  };
};

} // namespace rowflow::kernels
