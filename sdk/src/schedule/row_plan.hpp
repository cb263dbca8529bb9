#pragma once

#include "schedule/partition.hpp"
#include "shared/row_schedule.cuh"

#include <rowflow/row_stream.hpp>

#include <vector>

namespace rowflow::detail {

using kernels::Batch;
using kernels::Cursor;
using kernels::RingGeometry;
using kernels::rows_between;

/// Counts a stream's rows, and wraps.
using Position = kernels::u32;

/// How far the chroma of a format is subsampled downward, as a shift.
int chroma_shift_y(Format format);
/// 2 for a 4:2:0 format, and else 1.
inline int row_step(Format format) { return 1 << chroma_shift_y(format); }

/// A chain as passes between rings of one depth. It is the same on every back end.
///
/// Only the producer ever waits for room: it stays within `window` rows of the last that the
/// consumer gave back, and then no pass can overwrite a row that is still needed.
struct RowPlan {
  /// Throws if a stage needs the whole frame, or if the options do not fit the chain.
  RowPlan(const Graph& chain, const Budget& budget, const RowStreamOptions& options);

  std::vector<Pass> passes;
  std::vector<RingGeometry> geometries; ///< Of each pass.
  RingGeometry ring{};                  ///< Of the producer and the consumer.
  StreamMode mode;
  int radius = 0;
  int least_depth = 0;
  int window = 0;

  [[nodiscard]] const Graph& graph() const { return *passes.front().graph; }
  /// The words that one frame's statistics take.
  [[nodiscard]] std::size_t total_count() const { return graph().total_words(); }
  [[nodiscard]] int rows_needed(int rows) const;
  /// The ring that has an image which a pass loads. Ring 0 is the input, and each pass writes the
  /// next. A pass waits for the one before it, which has waited for all the earlier rings.
  [[nodiscard]] std::size_t ring_of(const Value& value) const;
};

/// How far each pass will get with the rows that are in.
class Forecast {
public:
  explicit Forecast(const RowPlan& plan);

  void feed(Position committed) { run(committed, false); }
  void end_image(Position end) { run(end, true); }

  /// Where the rows that will reach ring `index` end. Ring 0 is the input.
  [[nodiscard]] Position reaching(std::size_t index) const {
    return index == 0 ? committed_ : cursors_[index - 1].position;
  }
  [[nodiscard]] Position output() const { return cursors_.back().position; }

private:
  void run(Position committed, bool is_end);

  const RowPlan& plan_;
  Position committed_ = kernels::kFirstPosition;
  std::vector<Cursor> cursors_;
};

} // namespace rowflow::detail
