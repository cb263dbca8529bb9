#pragma once

#include "walk/bypass.cuh"
#include "walk/pipeline.cuh"

// Stages that fork and rejoin, as a flat list of nodes that name their inputs. Row 0 is the
// source's, and each node adds one. The host works out the delays, and this checks that they agree.

namespace rowflow::kernels {

/// Row number `kRow`, as it was `kDelay` rows ago.
template <int kRow, int kDelay> struct Edge {};
/// For a stage that takes a list of rows.
template <class... Each> struct Edges {};
template <class Stage, int kArguments, class From> struct Node {};
/// Further plane number `kPlane`, read `kLag` rows behind the source and fetched `kDepth` ahead.
template <class SourceKind, int kPlane, int kLag, int kDepth> struct Load {};
/// In place of a walk's stages. `Result` lags by `kDown` rows.
template <int kAcross, int kDown, class Result, class... Nodes> struct Graph {};

struct NoRows {
  static constexpr int kCount = 0;
};

/// The rows so far, of which the newest lags by `kNewestLag`.
template <class Before, class Newest, int kNewestLag> struct RowList {
  using Earlier = Before;
  using Row = Newest;
  static constexpr int kCount = Before::kCount + 1;
  static constexpr int kLag = kNewestLag;

  const Before& before;
  const Newest& newest;
};

/// The part of a list that ends with row number `kRow`.
template <int kRow, class List, bool kIsLast = List::kCount == kRow + 1> struct UpTo {
  using Type = List;
  static __forceinline__ const auto& row(const List& list) { return list.newest; }
};
template <int kRow, class List> struct UpTo<kRow, List, false> {
  using Rest = UpTo<kRow, typename List::Earlier>;
  using Type = typename Rest::Type;
  static __forceinline__ const auto& row(const List& list) { return Rest::row(list.before); }
};

/// Rows by value, for a stage with several inputs.
template <class... Rows> struct Inputs {};
template <class First, class... Others> struct Inputs<First, Others...> {
  First first;
  Inputs<Others...> others;

  template <int kIndex> __forceinline__ const auto& at() const {
    if constexpr (kIndex == 0) {
      return first;
    } else {
      return others.template at<kIndex - 1>();
    }
  }
};

/// Brings a node its input.
template <class List, class From> struct Feed;

template <class List, int kRow, int kDelay> struct Feed<List, Edge<kRow, kDelay>> {
  using Origin = UpTo<kRow, List>;
  using Input = typename Origin::Type::Row;
  static constexpr int kLag = Origin::Type::kLag + kDelay;

  __forceinline__ Input next(const List& rows) { return delay.exchange(Origin::row(rows)); }

  Delay<Input, kDelay> delay;
};

template <class List, class Last> struct Feed<List, Edges<Last>> {
  using Input = Inputs<typename Feed<List, Last>::Input>;
  static constexpr int kLag = Feed<List, Last>::kLag;

  __forceinline__ Input next(const List& rows) { return {last.next(rows), {}}; }

  Feed<List, Last> last;
};

template <class List, class First, class... Others> struct Feed<List, Edges<First, Others...>> {
  using Input = Inputs<typename Feed<List, First>::Input, typename Feed<List, Others>::Input...>;
  static constexpr int kLag = Feed<List, First>::kLag;
  static_assert(kLag == Feed<List, Edges<Others...>>::kLag, "branches must rejoin at one row");

  __forceinline__ Input next(const List& rows) { return {first.next(rows), others.next(rows)}; }

  Feed<List, First> first;
  Feed<List, Edges<Others...>> others;
};

/// The nodes that are still to come. `needed` is what the source reads.
template <class Shape, class List, class Result, class... Nodes> struct Steps {
  using Output = typename Feed<List, Result>::Input;
  static constexpr bool kCounts = false;
  static constexpr bool kStagesPublish = true;

  __forceinline__ Steps(const Place& /*place*/, const StageArguments* /*arguments*/,
                        const Bounds& /*needed*/) {}

  __forceinline__ Output push(const List& rows, int /*y*/, int /*age*/) { return feed.next(rows); }
  __forceinline__ void finish() const {}

  Feed<List, Result> feed;
};

template <class Shape, class List, class Result, class Stage, int kArguments, class From,
          class... Others>
struct Steps<Shape, List, Result, Node<Stage, kArguments, From>, Others...> {
  using Head = typename Stage::template On<Shape, typename Feed<List, From>::Input>;
  static constexpr int kInputLag = Feed<List, From>::kLag;
  static constexpr int kLag = kInputLag + Head::kRadiusY;
  using Longer = RowList<List, typename Head::Output, kLag>;
  using Tail = Steps<Shape, Longer, Result, Others...>;
  using Output = typename Tail::Output;
  static constexpr bool kCounts = Head::kCounts || Tail::kCounts;
  static constexpr bool kStagesPublish =
      (!Head::kCounts || Head::kCanPublish) && Tail::kStagesPublish;

  __forceinline__ Steps(const Place& place, const StageArguments* arguments, const Bounds& needed)
      : head(place, arguments[kArguments]), tail(place, arguments, needed) {}

  /// A row that lags by n first comes at age 2n, and what stands for it until then feeds nothing.
  __forceinline__ Output push(const List& rows, int y, int age) {
    const auto input = feed.next(rows);
    typename Head::Output row;
    if (kInputLag == 0 || age >= 2 * kInputLag) {
      head.take(input);
      if (Head::kRadiusY == 0 || age >= 2 * kLag) {
        row = head.result(input, y - kLag);
      }
    }
    return tail.push(Longer{rows, row}, y, age);
  }

  __forceinline__ void finish() const {
    head.finish();
    tail.finish();
  }

  Feed<List, From> feed;
  Head head;
  Tail tail;
};

template <class Shape, class List, class Result, class SourceKind, int kPlane, int kLag, int kDepth,
          class... Others>
struct Steps<Shape, List, Result, Load<SourceKind, kPlane, kLag, kDepth>, Others...> {
  using Source = typename SourceKind::template On<Shape>;
  using Longer = RowList<List, typename Source::Output, kLag>;
  using Tail = Steps<Shape, Longer, Result, Others...>;
  using Output = typename Tail::Output;
  static constexpr bool kCounts = Tail::kCounts;
  static constexpr bool kStagesPublish = Tail::kStagesPublish;
  static constexpr int kInFlight = kDepth < Shape::kDepth ? kDepth : Shape::kDepth;

  __forceinline__ Steps(const Place& place, const StageArguments* arguments, const Bounds& needed)
      : source(place.loads[kPlane], place, place.x,
               {needed.left, needed.top + kLag, needed.right, needed.bottom - kLag}),
        tail(place, arguments, needed) {
#pragma unroll
    for (int age = 0; age < kInFlight; ++age) {
      fetch(in_flight[age], age);
    }
  }

  /// The walk's loop is unrolled as often as rows are in flight, so these moves only rename them.
  __forceinline__ Output push(const List& rows, int y, int age) {
    typename Source::Fetched oldest = in_flight[0];
    typename Source::Bypassed unused;
    const auto row = Source::unpack(oldest, unused);
    fetch(oldest, age + kInFlight);
#pragma unroll
    for (int i = 1; i < kInFlight; ++i) {
      in_flight[i - 1] = in_flight[i];
    }
    in_flight[kInFlight - 1] = oldest;
    return tail.push(Longer{rows, row}, y, age);
  }

  __forceinline__ void fetch(typename Source::Fetched& fetched, int age) {
    if (kLag == 0 || age >= 2 * kLag) {
      source.fetch(fetched);
    }
  }

  __forceinline__ void finish() const { tail.finish(); }

  Source source;
  typename Source::Fetched in_flight[kInFlight];
  Tail tail;
};

template <class Shape, class Input, int kAcross, int kDown, class Result, class... Nodes>
struct Pipeline<Shape, Input, Graph<kAcross, kDown, Result, Nodes...>> {
  using First = RowList<NoRows, Input, 0>;
  using All = Steps<Shape, First, Result, Nodes...>;
  using Output = typename All::Output;
  static constexpr int kReachX = kAcross;
  static constexpr int kReachY = kDown;
  static constexpr bool kCounts = All::kCounts;
  static constexpr bool kStagesPublish = All::kStagesPublish;

  __forceinline__ Pipeline(const Place& place, const StageArguments* arguments)
      : steps(place, arguments,
              {place.owned.left - kAcross, place.owned.top - kDown, place.owned.right + kAcross,
               place.owned.bottom + kDown}) {}

  __forceinline__ bool push(const Input& row, int y, int age, Output& output) {
    const NoRows none;
    output = steps.push(First{none, row}, y, age);
    return kDown == 0 || age >= 2 * kDown;
  }

  __forceinline__ void finish() const { steps.finish(); }

  All steps;
};

} // namespace rowflow::kernels
