#include "backends/cpu/engine.hpp"
#include "backends/host/rows.hpp"
#include "backends/user/user_code.hpp"

namespace rowflow::detail::cpu {
namespace {

/// Works in the rings, and keeps its windows from one batch to the next.
class CpuRows final : public HostRows {
public:
  CpuRows(const Settings& settings, const RowJob& job)
      : HostRows(job, job.plan.ring.depth), user_code_(job.plan.graph()) {
    for (const Pass& pass : job.plan.passes) {
      Work work;
      work.input = job.rings[job.plan.ring_of(pass.source())].all();
      const std::vector<const Value*> loads = pass.loads();
      for (std::size_t i = 0; i < loads.size(); ++i) {
        work.loads.at(i) = job.rings[job.plan.ring_of(*loads[i])].all();
      }
      work.output = job.rings[passes_.size() + 1].all();
      passes_.push_back(
          {std::make_unique<Runner>(settings, pass, nullptr, job.plan.ring.depth), work});
    }
  }

  [[nodiscard]] int compiles() const override { return user_code_.compiles(); }

private:
  struct Running {
    std::unique_ptr<Runner> runner;
    Work work; ///< The latest.
  };

  void compute(std::size_t pass, const Cursor& cursor, const Batch& batch,
               std::uint64_t* totals) override {
    Work& work = passes_[pass].work;
    work.totals = totals;
    work.image += batch.above == 0 ? 1 : 0;
    work.top = batch.above == 0 ? 0 : work.bottom;
    work.bottom = work.top + batch.rows;
    work.origin = work.top - cursor.slot;
    work.frame_top = work.top - cursor.row;
    work.end = work.bottom + batch.below;
    passes_[pass].runner->run(work);
  }

  void complete_totals(std::size_t pass) override { passes_[pass].runner->flush(); }

  UserCode user_code_;
  std::vector<Running> passes_;
};

} // namespace

std::unique_ptr<RowExecutor> make_row_executor(const Settings& settings, const RowJob& job) {
  return std::make_unique<CpuRows>(settings, job);
}

} // namespace rowflow::detail::cpu
