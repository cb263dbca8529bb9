#include "backends/engine.hpp"
#include "common/edge.hpp"
#include "graph/report.hpp"

#include <rowflow/filter.hpp>

#include <exception>

namespace rowflow {

Ticket::Ticket(std::shared_ptr<detail::Frame> frame) : frame_(std::move(frame)) {
  frame_->held.store(true, std::memory_order_relaxed);
}

Ticket::Ticket(Ticket&& other) noexcept = default;

Ticket& Ticket::operator=(Ticket&& other) noexcept {
  Ticket taken(std::move(other));
  frame_.swap(taken.frame_);
  return *this;
}

Ticket::~Ticket() {
  if (!frame_) {
    return;
  }
  try {
    if (frame_->owes_output()) {
      frame_->finish();
    }
  } catch (const std::exception&) {
    // Nobody asked for this frame's result. A GPU fault stays, and the next call reports it.
  }
  frame_->held.store(false, std::memory_order_release);
}

bool Ticket::ready() const try { return frame_->ready(); } catch (const std::exception&) {
  detail::rethrow_at_edge();
}

RunReport Ticket::wait() try {
  frame_->finish();
  frame_->graph->check_alarm(frame_->totals());
  return frame_->report;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

RunReport Ticket::wait(Statistics& statistics) try {
  wait();
  detail::read_reports(frame_->graph->reports(), frame_->totals(), statistics);
  return frame_->report;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
