#include "rows/exchange.hpp"

namespace rowflow::detail {
namespace {

using namespace std::chrono_literals;

/// Waking from a sleep takes longer than a resident kernel takes for a row.
std::chrono::nanoseconds spin_for(Backend backend, StreamMode mode) {
  return backend == Backend::cuda && mode == StreamMode::resident ? 2ms : 20us;
}

} // namespace

Exchange::Exchange(Engine& engine, RowPlan plan)
    : job(engine, std::move(plan)), executor(engine.prepare_rows(job)),
      spin(spin_for(engine.backend(), job.plan.mode)) {}

void Exchange::stop(const std::exception_ptr& failure) {
  {
    const std::lock_guard lock(mutex_);
    failure_ = failure_ ? failure_ : failure;
    is_stopped_ = true;
  }
  for_producer.ring();
  for_consumer.ring();
}

void Exchange::resume() {
  const std::lock_guard lock(mutex_);
  is_stopped_ = failure_ != nullptr;
}

bool Exchange::is_running() const {
  if (!is_stopped_) {
    return true;
  }
  const std::lock_guard lock(mutex_);
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  return false;
}

void Exchange::add_flush(Position end) {
  const std::lock_guard lock(mutex_);
  flushes_.push_back(end);
  has_flush_ = true;
}

std::optional<Position> Exchange::next_flush() const {
  if (!has_flush_) {
    return std::nullopt;
  }
  const std::lock_guard lock(mutex_);
  return flushes_.front();
}

void Exchange::pass_flush() {
  const std::lock_guard lock(mutex_);
  flushes_.pop_front();
  has_flush_ = !flushes_.empty();
}

} // namespace rowflow::detail
