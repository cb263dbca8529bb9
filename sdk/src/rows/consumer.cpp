#include "rows/consumer.hpp"

#include "common/arithmetic.hpp"
#include "common/text.hpp"
#include "graph/report.hpp"

#include <thread>

namespace rowflow::detail {
namespace {

using namespace std::chrono_literals;

/// A GPU that takes longer is busy with other work, or has faulted.
constexpr auto kOverdue = 1ms;
constexpr auto kNap = 50us;

} // namespace

Consumer::Consumer(Exchange& exchange)
    : exchange_(exchange), plan_(exchange.job.plan),
      step_(row_step(plan_.graph().output().info.format)) {}

int Consumer::promised_rows() const { return rows_between(cursor_.position, exchange_.promised); }

bool Consumer::has_news() const {
  return promised_rows() > 0 || exchange_.next_flush() == cursor_.position ||
         exchange_.is_stopped();
}

FinishedRows Consumer::take(int most, std::chrono::nanoseconds timeout) {
  if (most < 1) {
    fail(ErrorCode::invalid_argument, "cannot take ", most, " rows; ask for at least 1");
  }
  most = std::min(round_up(std::min(most, kMaxSide), step_), cursor_.run(plan_.ring));
  const Clock::time_point deadline = deadline_after(timeout);
  while (exchange_.is_running()) {
    // The promise is read first: it never passes a flush that cannot yet be seen.
    const int promised = promised_rows();
    const std::optional<Position> flush = exchange_.next_flush();
    const int to_flush = flush ? rows_between(cursor_.position, *flush) : kMaxSide + 1;
    const int finished = rows_between(cursor_.position, exchange_.executor->finished());
    const int rows = std::max(std::min({most, promised, finished, to_flush}), 0);
    if (rows > 0 || to_flush == 0) {
      return hand_over(rows, rows == to_flush);
    }
    if (promised > 0) {
      const Clock::time_point now = Clock::now();
      await_executor(now);
      if (now >= deadline) {
        break;
      }
    } else if (!exchange_.for_consumer.wait([this] { return has_news(); }, exchange_.spin,
                                            deadline)) {
      break;
    }
  }
  return {exchange_.job.rings.back().rows(cursor_.slot, 0), y_};
}

void Consumer::await_executor(Clock::time_point now) {
  due_since_ = due_since_.value_or(now);
  const bool is_overdue = now - *due_since_ > kOverdue;
  exchange_.guarded([is_overdue](RowExecutor& executor) {
    executor.keep_running();
    if (is_overdue) {
      executor.check();
    }
  });
  if (is_overdue) {
    std::this_thread::sleep_for(kNap);
  } else {
    pause_in_spin();
  }
}

FinishedRows Consumer::hand_over(int rows, bool flushed) {
  const int frame_rows = cursor_.row + rows;
  const bool ends_frame = frame_rows == plan_.ring.height || (flushed && frame_rows > 0);
  const FinishedRows finished{exchange_.job.rings.back().rows(cursor_.slot, rows), y_, ends_frame,
                              flushed};
  if (ends_frame && plan_.total_count() > 0) {
    read_reports(plan_.graph().reports(), exchange_.executor->totals(cursor_.totals_slot),
                 statistics_, frame_rows);
    exchange_.frames_taken = exchange_.frames_taken + 1;
    exchange_.for_producer.ring();
  }
  cursor_.advance(plan_.ring, rows);
  if (flushed) {
    cursor_.end_image(plan_.ring);
    exchange_.pass_flush();
  }
  y_ = flushed || (ends_frame && !plan_.ring.endless) ? 0 : y_ + rows;
  due_since_.reset();
  return finished;
}

void Consumer::release() {
  exchange_.released = cursor_.position;
  exchange_.for_producer.ring();
}

void Consumer::discard() {
  while (exchange_.is_running() && exchange_.next_flush()) {
    take(kMaxSide, RowStream::kForever);
  }
  release();
  statistics_ = {};
}

} // namespace rowflow::detail
