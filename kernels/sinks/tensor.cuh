#pragma once

#include "sinks/plane.cuh"

namespace rowflow::kernels {

/// Writes rows of floats as a tensor's elements: `float`, or `u16` for the bits of halves. Planes
/// lie one below the other, and a pass over a tensor always covers all of their rows.
template <class Element, int kChannels, bool kPlanar> struct TensorSink {
  template <class Shape> class On {
    static constexpr int kTogether = kPlanar ? 1 : kChannels;
    static constexpr int kPlanes = kChannels / kTogether;
    using Layout = Either<kTogether == 1, Packing<Element, 1, 0>, Packing<Element, 3, 0, 1, 2>>;
    using Plane = typename PlaneSink<Layout>::template On<Shape>;

  public:
    __forceinline__ On(const PlaneArguments& plane, const Place& place)
        : planes_{channel_sink(plane, place, 0), channel_sink(plane, place, 1),
                  channel_sink(plane, place, 2)} {}

    template <class Input, class Bypassed>
    __forceinline__ void put(const Input& row, const Bypassed& alpha) {
#pragma unroll
      for (int index = 0; index < kPlanes; ++index) {
        Row<CellOf<Element>, kTogether, Shape::kPixels> elements;
#pragma unroll
        for (int i = 0; i < kTogether * Shape::kPixels; ++i) {
          elements.cells[i % kTogether][i / kTogether] =
              element(row.cells[index + i % kTogether][i / kTogether]);
        }
        planes_[index].put(elements, alpha);
      }
    }

  private:
    static __forceinline__ Plane channel_sink(const PlaneArguments& plane, Place place, int index) {
      place.owned.top += index * plane.bottom;
      return {plane, place};
    }

    static __forceinline__ CellOf<Element> element(float value) {
      if constexpr (kSame<Element, float>) {
        return value;
      } else {
        u16 half;
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
        return half;
      }
    }

    Plane planes_[3];
  };
};

} // namespace rowflow::kernels
