#pragma once

#include "backends/row_executor.hpp"

#include <atomic>

namespace rowflow::detail {

/// Computes a stream's rows as they are committed, before the producer's call returns.
class HostRows : public RowExecutor {
public:
  HostRows(const RowJob& job, int most_batch_rows);

  void feed(const Forecast& forecast) final;
  void end_image(Position end) final;
  [[nodiscard]] Position finished() const final;
  [[nodiscard]] const std::uint64_t* totals(int totals_slot) const final;

protected:
  [[nodiscard]] const RowJob& job() const { return job_; }

private:
  /// From the pass's ring to the next one. `totals` are those of the batch's frame.
  virtual void compute(std::size_t pass, const Cursor& cursor, const Batch& batch,
                       std::uint64_t* totals) = 0;

  /// A frame has ended, and its totals are about to be read.
  virtual void complete_totals(std::size_t /*pass*/) {}

  void run(std::size_t pass, Position available, bool is_end);

  const RowJob& job_;
  int most_batch_rows_;
  std::vector<Cursor> cursors_;
  std::vector<std::uint64_t> totals_;
  std::atomic<Position> finished_{kernels::kFirstPosition};
};

} // namespace rowflow::detail
