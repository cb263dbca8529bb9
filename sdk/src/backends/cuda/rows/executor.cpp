#include "backends/cuda/driver/parts.hpp"
#include "backends/cuda/rows/passes.hpp"

#include <atomic>
#include <mutex>

namespace rowflow::detail::cuda {
namespace {

/// What both modes do alike.
class GpuRows : public RowExecutor {
public:
  GpuRows(std::shared_ptr<const Context> context, const RowJob& job, std::size_t streams)
      : context_(std::move(context)), streams_(make_streams(streams)),
        passes_(*context_, job, streams_.front().get()) {}

  /// The kernels must be gone before their rings are.
  ~GpuRows() override {
    try {
      const Context::Scope scope(*context_);
      wait_for_kernels();
    } catch (const std::exception&) {
      // After a GPU fault nothing is running.
    }
  }

  [[nodiscard]] Position finished() const final { return passes_.finished(); }
  [[nodiscard]] const std::uint64_t* totals(int totals_slot) const final {
    return passes_.totals(totals_slot);
  }
  [[nodiscard]] int compiles() const final { return passes_.compiles(); }

  void check() const final {
    const Context::Scope scope(*context_);
    const auto& query = context_->driver.query_stream;
    for (const Owned<CUstream>& stream : streams_) {
      if (const CUresult status = query.unchecked(stream.get()); status != CUDA_ERROR_NOT_READY) {
        query.check(status);
      }
    }
  }

protected:
  void wait_for_kernels() const {
    for (const Owned<CUstream>& stream : streams_) {
      context_->driver.wait_for_stream(stream.get());
    }
  }

  /// No kernel may be polling: it would take the image's end for more of its rows.
  void finish_image(Position end, int rows) const {
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
      passes_.launch(pass, {end, true, false, 0}, rows, streams_.front().get());
    }
    context_->driver.wait_for_stream(streams_.front().get());
  }

  std::shared_ptr<const Context> context_;
  std::vector<Owned<CUstream>> streams_;
  RowPasses passes_;
  std::mutex launching_; ///< Both sides of a stream may launch.

private:
  /// They do not hold up the application's work on CUDA's default stream, nor wait for it.
  [[nodiscard]] std::vector<Owned<CUstream>> make_streams(std::size_t count) const {
    std::vector<Owned<CUstream>> streams(count);
    for (Owned<CUstream>& stream : streams) {
      stream = context_->make_stream(CU_STREAM_NON_BLOCKING);
    }
    return streams;
  }
};

/// Launches each pass that has new rows. While the GPU is behind, commits gather into one batch, or
/// small ones would fill the queue with launches that each cost more than their rows.
class StripRows final : public GpuRows {
public:
  StripRows(std::shared_ptr<const Context> context, const RowJob& job)
      : GpuRows(std::move(context), job, 1), due_(passes_.size() + 1, kernels::kFirstPosition),
        queued_(due_) {}

  void feed(const Forecast& forecast) override {
    const std::lock_guard lock(launching_);
    for (std::size_t ring = 0; ring < due_.size(); ++ring) {
      due_[ring] = forecast.reaching(ring);
    }
    launch_due_rows();
  }

  void keep_running() override {
    if (has_held_back_.load(std::memory_order_relaxed)) {
      const std::lock_guard lock(launching_);
      launch_due_rows();
    }
  }

  void end_image(Position end) override {
    const std::lock_guard lock(launching_);
    const Context::Scope scope(*context_);
    finish_image(end, rows_between(queued_.back(), end));
    previous_end_ = finished();
    due_.assign(due_.size(), previous_end_);
    queued_ = due_;
  }

private:
  /// One batch may wait behind the one that runs, so that the GPU need not idle between them.
  void launch_due_rows() {
    const bool is_behind = rows_between(finished(), previous_end_) > 0;
    has_held_back_.store(is_behind, std::memory_order_relaxed);
    if (is_behind || due_ == queued_) {
      return;
    }
    const Context::Scope scope(*context_);
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
      if (const int rows = rows_between(queued_[pass + 1], due_[pass + 1]); rows > 0) {
        passes_.launch(pass, {due_[pass], false, false, 0}, rows, streams_.front().get());
      }
    }
    previous_end_ = queued_.back();
    queued_ = due_;
  }

  std::atomic<bool> has_held_back_{false};
  std::vector<Position> due_;    ///< Where each ring's rows end once all commits are worked off.
  std::vector<Position> queued_; ///< The same for the launches so far.
  Position previous_end_ = kernels::kFirstPosition; ///< Of the output, before the latest batch.
};

/// Keeps a kernel polling for each pass. A kernel leaves when it likes, and whichever side of the
/// stream first finds it gone launches the next visit.
class ResidentRows final : public GpuRows {
public:
  ResidentRows(std::shared_ptr<const Context> context, const RowJob& job)
      : GpuRows(std::move(context), job, job.plan.passes.size()), visits_(passes_.size()) {}

  ~ResidentRows() override { dismiss(); }

  void feed(const Forecast& forecast) override {
    passes_.set_committed(forecast.reaching(0));
    keep_running();
  }

  void keep_running() override {
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
      if (needs_visit(pass)) {
        visit(pass);
      }
    }
  }

  void end_image(Position end) override {
    const std::lock_guard lock(launching_);
    const Context::Scope scope(*context_);
    dismiss();
    wait_for_kernels();
    finish_image(end, 0);
  }

private:
  static constexpr kernels::u32 kNoVisit = 0;

  [[nodiscard]] bool needs_visit(std::size_t pass) const {
    const kernels::u32 current = visits_[pass].load(std::memory_order_relaxed);
    return current == kNoVisit || passes_.any_block_left(pass, current);
  }

  /// Blocks of the last visit that are still there take its number as their dismissal.
  void visit(std::size_t pass) {
    const std::unique_lock lock(launching_, std::try_to_lock);
    if (lock && needs_visit(pass)) {
      latest_visit_ = latest_visit_ + 1 == kNoVisit ? kNoVisit + 1 : latest_visit_ + 1;
      const Context::Scope scope(*context_);
      passes_.set_visit(pass, latest_visit_);
      passes_.launch(pass, {0, false, true, latest_visit_}, 0, streams_[pass].get());
      visits_[pass].store(latest_visit_, std::memory_order_relaxed);
    }
  }

  void dismiss() {
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
      passes_.set_visit(pass, kNoVisit);
      visits_[pass].store(kNoVisit, std::memory_order_relaxed);
    }
  }

  kernels::u32 latest_visit_ = kNoVisit;
  std::vector<std::atomic<kernels::u32>> visits_; ///< Each pass's current one.
};

} // namespace

std::unique_ptr<RowExecutor> make_row_executor(std::shared_ptr<const Context> context,
                                               const RowJob& job) {
  if (job.plan.mode == StreamMode::resident) {
    return std::make_unique<ResidentRows>(std::move(context), job);
  }
  return std::make_unique<StripRows>(std::move(context), job);
}

} // namespace rowflow::detail::cuda
