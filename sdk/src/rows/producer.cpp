#include "rows/producer.hpp"

#include "common/arithmetic.hpp"
#include "common/text.hpp"

namespace rowflow::detail {

Producer::Producer(Exchange& exchange)
    : exchange_(exchange), plan_(exchange.job.plan),
      step_(row_step(plan_.graph().input().info.format)), forecast_(plan_) {}

int Producer::free_rows() const {
  // Flushes can make frames so short that their statistics fill up before the rings do.
  if (cursor_.row == 0 && plan_.total_count() > 0 &&
      static_cast<int>(frames_begun_ - exchange_.frames_taken) >= plan_.ring.totals_slots) {
    return 0;
  }
  const int room = plan_.window - rows_between(exchange_.released, cursor_.position);
  return std::clamp(room & -step_, 0, cursor_.run(plan_.ring));
}

ImageView Producer::acquire(int most, std::chrono::nanoseconds timeout) {
  if (most < 1) {
    fail(ErrorCode::invalid_argument, "cannot acquire ", most, " rows; ask for at least 1");
  }
  if (free_rows() == 0) {
    exchange_.for_producer.wait([this] { return free_rows() > 0 || exchange_.is_stopped(); },
                                exchange_.spin, deadline_after(timeout));
  }
  acquired_ =
      exchange_.is_running() ? std::min(free_rows(), round_up(std::min(most, kMaxSide), step_)) : 0;
  return exchange_.job.rings.front().rows(cursor_.slot, acquired_);
}

void Producer::commit(int rows) {
  if (!exchange_.is_running() || rows == 0) {
    return;
  }
  if (rows < 0 || rows > acquired_) {
    fail(ErrorCode::invalid_argument, "cannot commit ", rows, " rows, because ", acquired_,
         " are acquired");
  }
  if (rows % step_ != 0 && cursor_.row + rows != plan_.ring.height) {
    fail(ErrorCode::invalid_argument, "cannot commit ", rows, " rows of ",
         to_string(plan_.graph().input().info.format),
         ", because two rows share their chroma; commit them in pairs");
  }
  acquired_ -= rows;
  frames_begun_ += cursor_.row == 0 ? 1 : 0;
  cursor_.advance(plan_.ring, rows);
  forecast_.feed(cursor_.position);
  exchange_.guarded([this](RowExecutor& executor) { executor.feed(forecast_); });
  promise();
}

void Producer::flush() {
  if (!exchange_.is_running()) {
    return;
  }
  const Position end = cursor_.position;
  exchange_.guarded([end](RowExecutor& executor) { executor.end_image(end); });
  forecast_.end_image(end);
  cursor_.end_image(plan_.ring);
  acquired_ = 0;
  // First, so that a consumer who sees the rows also sees where they end.
  exchange_.guarded([&](RowExecutor& /*executor*/) { exchange_.add_flush(end); });
  promise();
}

void Producer::promise() {
  exchange_.promised = forecast_.output();
  exchange_.for_consumer.ring();
}

} // namespace rowflow::detail
