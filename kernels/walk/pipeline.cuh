#pragma once

#include "walk/row.cuh"

// Joins traversals, so that a row goes through all of a pass's stages without leaving registers.

namespace rowflow::kernels {

/// What feeds a stage, as it is for one that keeps no rows. Each kind overrides what differs.
template <class Input> struct Traversal {
  using Output = Input;
  static constexpr int kRadiusX = 0;
  static constexpr int kRadiusY = 0;
  static constexpr bool kCounts = false;
  static constexpr bool kCanPublish = false; ///< Its `finish` knows what `Place::published` asks.

  __forceinline__ Traversal(const Place& where, const StageArguments& given)
      : place(where), arguments(given) {}

  /// Sees every input row. Once it has seen enough, `result(row, y)` follows, for output row y.
  __forceinline__ void take(const Input& /*row*/) {}
  /// May change the samples that bypass the stages.
  template <class Bypassed> __forceinline__ void adjust(Bypassed& /*bypassed*/) const {}
  /// Called by the whole block, after its walks.
  __forceinline__ void finish() const {}

  const Place& place;
  const StageArguments& arguments;
};

template <class Shape, class Input, class... Stages> struct Pipeline {
  using Output = Input;
  static constexpr int kReachX = 0;
  static constexpr int kReachY = 0;
  static constexpr bool kCounts = false;
  static constexpr bool kStagesPublish = true;

  __forceinline__ Pipeline(const Place& /*place*/, const StageArguments* /*arguments*/) {}

  __forceinline__ bool push(const Input& row, int /*y*/, int /*age*/, Output& output) {
    output = row;
    return true;
  }
  template <class Bypassed> __forceinline__ void adjust(Bypassed& /*bypassed*/) const {}
  __forceinline__ void finish() const {}
};

template <class Shape, class Input, class First, class... Others>
struct Pipeline<Shape, Input, First, Others...> {
  using Head = typename First::template On<Shape, Input>;
  using Tail = Pipeline<Shape, typename Head::Output, Others...>;
  using Output = typename Tail::Output;
  static constexpr int kReachX = Head::kRadiusX + Tail::kReachX;
  static constexpr int kReachY = Head::kRadiusY + Tail::kReachY;
  static constexpr bool kCounts = Head::kCounts || Tail::kCounts;
  static constexpr bool kStagesPublish =
      (!Head::kCounts || Head::kCanPublish) && Tail::kStagesPublish;

  __forceinline__ Pipeline(const Place& place, const StageArguments* arguments)
      : head(place, arguments[0]), tail(place, arguments + 1) {}

  /// Takes input row `y`, which `age` rows came before. Returns whether row y - kReachY came out.
  __forceinline__ bool push(const Input& row, int y, int age, Output& output) {
    constexpr int kRadius = Head::kRadiusY;
    head.take(row);
    if (kRadius > 0 && age < 2 * kRadius) {
      return false;
    }
    return tail.push(head.result(row, y - kRadius), y - kRadius, age - 2 * kRadius, output);
  }

  template <class Bypassed> __forceinline__ void adjust(Bypassed& bypassed) const {
    head.adjust(bypassed);
    tail.adjust(bypassed);
  }

  __forceinline__ void finish() const {
    head.finish();
    tail.finish();
  }

  Head head;
  Tail tail;
};

} // namespace rowflow::kernels
