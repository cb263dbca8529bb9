#pragma once

#include "backends/row_executor.hpp"
#include "rows/waiting.hpp"

#include <deque>
#include <exception>
#include <memory>
#include <optional>

namespace rowflow::detail {

/// What a stream's producer and consumer share. Each counter has one writer.
class Exchange {
public:
  Exchange(Engine& engine, RowPlan plan);

  /// Calls the executor. If that fails, the other side must not wait for ever.
  template <class Call> void guarded(const Call& call) {
    try {
      call(*executor);
    } catch (...) {
      stop(std::current_exception());
      throw;
    }
  }

  /// With no failure, it is a cancellation.
  void stop(const std::exception_ptr& failure = nullptr);
  void resume();
  [[nodiscard]] bool is_stopped() const { return is_stopped_; }
  /// False once cancelled. Throws after a failure.
  [[nodiscard]] bool is_running() const;

  void add_flush(Position end);
  /// The first that the consumer has not passed.
  [[nodiscard]] std::optional<Position> next_flush() const;
  void pass_flush();

  RowJob job;
  std::unique_ptr<RowExecutor> executor;
  /// How long a side spins for the other before it sleeps.
  std::chrono::nanoseconds spin;

  static constexpr std::size_t kCacheLine = 64;
  /// Where the output will end if no more rows come.
  alignas(kCacheLine) std::atomic<Position> promised{kernels::kFirstPosition};
  alignas(kCacheLine) std::atomic<Position> released{kernels::kFirstPosition};
  std::atomic<std::uint32_t> frames_taken{0};
  alignas(kCacheLine) Doorbell for_producer;
  Doorbell for_consumer;

private:
  std::atomic<bool> is_stopped_{false};
  std::atomic<bool> has_flush_{false};
  mutable std::mutex mutex_; ///< For the two below, which rows that flow never touch.
  std::exception_ptr failure_;
  std::deque<Position> flushes_;
};

} // namespace rowflow::detail
