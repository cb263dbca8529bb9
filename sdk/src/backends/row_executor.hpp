#pragma once

#include "backends/engine.hpp"
#include "schedule/row_plan.hpp"

#include <cstdint>
#include <vector>

namespace rowflow::detail {

/// Slots for the rows of one format, as a frame whose height is the depth.
class RowRing {
public:
  RowRing(Engine& engine, ImageInfo info, int depth, Memory memory);

  [[nodiscard]] const ImageView& all() const { return all_; }
  /// They must not pass the ring's end.
  [[nodiscard]] ImageView rows(int slot, int count) const;

private:
  Allocation allocation_;
  ImageView all_;
  int chroma_shift_;
};

/// What an executor works on. It outlives the executor.
struct RowJob {
  RowJob(Engine& engine, RowPlan planned) : plan(std::move(planned)) {
    rings.emplace_back(engine, plan.graph().input().info, plan.ring.depth, Memory::mapped);
    for (const Pass& pass : plan.passes) {
      rings.emplace_back(engine, pass.result().info, plan.ring.depth,
                         &pass == &plan.passes.back() ? Memory::mapped : Memory::device);
    }
  }

  RowPlan plan;
  std::vector<RowRing> rings; ///< See `RowPlan::ring_of`.
};

/// Computes a stream's rows. It never waits for room in a ring.
class RowExecutor {
public:
  RowExecutor() = default;
  RowExecutor(const RowExecutor&) = delete;
  RowExecutor& operator=(const RowExecutor&) = delete;
  virtual ~RowExecutor() = default;

  // For the producer's thread.

  /// More rows are in. It must get as far as the forecast says, if need be in `keep_running`.
  virtual void feed(const Forecast& forecast) = 0;
  /// Computes every row before `end` as the last of an image, and waits for them.
  virtual void end_image(Position end) = 0;

  // For the consumer's thread.

  /// Output rows before this, and the statistics of the frames that they end, can be read.
  [[nodiscard]] virtual Position finished() const = 0;
  [[nodiscard]] virtual const std::uint64_t* totals(int totals_slot) const = 0;
  /// Called again and again while rows are due, so it is cheap.
  virtual void keep_running() {}
  /// Throws if the rows that are due will never come.
  virtual void check() const {}

  [[nodiscard]] virtual int compiles() const { return 0; }
};

} // namespace rowflow::detail
