#include "backends/host/rows.hpp"

#include <algorithm>

namespace rowflow::detail {

HostRows::HostRows(const RowJob& job, int most_batch_rows)
    : job_(job), most_batch_rows_(most_batch_rows),
      cursors_(job.plan.passes.size(), kernels::kFirstRow),
      totals_(job.plan.ring.totals_slots * job.plan.total_count()) {}

void HostRows::feed(const Forecast& forecast) {
  for (std::size_t pass = 0; pass < cursors_.size(); ++pass) {
    run(pass, forecast.reaching(pass), false);
  }
  finished_.store(cursors_.back().position, std::memory_order_release);
}

void HostRows::end_image(Position end) {
  for (std::size_t pass = 0; pass < cursors_.size(); ++pass) {
    run(pass, end, true);
    complete_totals(pass);
    cursors_[pass].end_image(job_.plan.geometries[pass]);
  }
  finished_.store(cursors_.back().position, std::memory_order_release);
}

Position HostRows::finished() const { return finished_.load(std::memory_order_acquire); }

const std::uint64_t* HostRows::totals(int totals_slot) const {
  return totals_.data() + totals_slot * job_.plan.total_count();
}

void HostRows::run(std::size_t pass, Position available, bool is_end) {
  const RingGeometry& geometry = job_.plan.geometries[pass];
  const Pass& fused = job_.plan.passes[pass];
  Cursor& cursor = cursors_[pass];
  while (true) {
    const Batch batch = cursor.next_batch(geometry, available, is_end, most_batch_rows_);
    if (batch.rows == 0) {
      return;
    }
    std::uint64_t* totals = totals_.data() + cursor.totals_slot * job_.plan.total_count();
    if (cursor.row == 0) {
      std::fill(totals + fused.first_word(), totals + fused.end_word(), 0);
    }
    compute(pass, cursor, batch, totals);
    cursor.advance(geometry, batch.rows);
    if (cursor.row == 0) {
      complete_totals(pass);
    }
  }
}

} // namespace rowflow::detail
