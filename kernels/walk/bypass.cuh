#pragma once

#include "walk/packing.cuh"
#include "walk/pipeline.cuh"

// Alpha and packed chroma go round the stages, and meet their row again at the sink.

namespace rowflow::kernels {

/// Hands back what it was given `kRows` rows ago.
template <class Value, int kRows> struct Delay {
  __forceinline__ Value exchange(const Value& newest) {
    held[kRows] = newest;
    const Value oldest = held[0];
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      held[i] = held[i + 1];
    }
    return oldest;
  }

  Value held[kRows + 1]{};
};

/// A lane's place among pairs of pixels, which is where packed chroma lies.
__forceinline__ Place halved(Place place) {
  place.x >>= 1;
  place.warp_x >>= 1;
  return place;
}

/// Unchanged, they only wait for the `kRows` by which the stages lag.
template <class SinkKind, class Shape, class Bypassed, int kRows> class Bypass {
public:
  __forceinline__ Bypass(const Place& /*of_pairs*/, const StageArguments* /*arguments*/) {}

  __forceinline__ Bypassed exchange(const Bypassed& newest, int /*y*/, int /*age*/) {
    return delay_.exchange(newest);
  }

private:
  Delay<Bypassed, kRows> delay_;
};

/// A sink whose packed chroma first goes through `Stages`. Their arguments start at `kFirst`.
template <class SinkKind, class ChromaPacking, int kFirst, class... Stages>
struct AfterChromaStages : SinkKind {};

template <class SinkKind, class ChromaPacking, int kFirst, class... Stages, class Luma,
          class Bypassed, int kRows>
class Bypass<AfterChromaStages<SinkKind, ChromaPacking, kFirst, Stages...>, Luma, Bypassed, kRows> {
  using Pairs = Slots<ChromaPacking, Luma::kPixels / 2>;
  using Chain = Pipeline<Shape<Luma::kPixels / 2, Luma::kAligned, 1, Luma::kStreamed>,
                         typename Pairs::Active, Stages...>;

public:
  __forceinline__ Bypass(const Place& of_pairs, const StageArguments* arguments)
      : chain_(of_pairs, arguments + kFirst) {}

  __forceinline__ Bypassed exchange(const Bypassed& newest, int y, int age) {
    Pairs pairs = regrouped<Pairs>(newest);
    typename Pairs::Active row{};
    chain_.push(pairs.template active<false>(), y, age, row);
    pairs.set_active(delay_.exchange(row));
    return regrouped<Bypassed>(pairs);
  }

private:
  /// The same samples, as pixels of two or as pairs of four.
  template <class To, class From> static __forceinline__ To regrouped(const From& from) {
    To to;
#pragma unroll
    for (int i = 0; i < To::kCount; ++i) {
      to.at[i] = from.at[i];
    }
    return to;
  }

  Chain chain_;
  Delay<typename Pairs::Active, kRows - Chain::kReachY> delay_;
};

/// Makes a walk reach further, for the stages of packed chroma. Rows only wait in it.
template <int kAcross, int kDown> struct Lag {
  template <class Shape, class Input> struct On : Traversal<Input> {
    using Traversal<Input>::Traversal;
    static constexpr int kRadiusX = kAcross;
    static constexpr int kRadiusY = kDown;

    __forceinline__ void take(const Input& row) { oldest = delay.exchange(row); }
    __forceinline__ Input result(const Input& /*newest*/, int /*y*/) const { return oldest; }

    Delay<Input, kDown> delay;
    Input oldest;
  };
};

} // namespace rowflow::kernels
