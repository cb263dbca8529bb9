#include "backends/cpu/budget.hpp"
#include "backends/cpu/engine.hpp"
#include "backends/cpu/standalone.hpp"
#include "backends/host/engine.hpp"
#include "image/views.hpp"

namespace rowflow::detail::cpu {
namespace {

class CpuExecutor final : public HostExecutor {
public:
  CpuExecutor(const Settings& settings, const Steps& steps)
      : HostExecutor(steps), settings_(settings) {
    const std::vector<Trip> trips = split_into_trips(steps);
    std::size_t bytes = 0;
    for (auto trip = trips.begin(); trip + 1 != trips.end(); ++trip) {
      bytes = std::max(bytes, trip->writes ? storage_bytes(trip->pass.back().output) : 0);
    }
    std::size_t written = 0;
    for (auto trip = trips.begin(); trip + 1 != trips.end(); ++trip) {
      between_.emplace_back();
      if (trip->writes) {
        Allocation& frame = frames_[written++ % frames_.size()];
        if (!frame.bytes) {
          frame = allocate_host(bytes);
        }
        between_.back() = lay_out(trip->pass.back().output, Memory::host, frame.bytes.get());
      }
    }
    plan(steps);
  }

  void set_levels(std::shared_ptr<const Steps> steps) override { plan(*steps); }

private:
  struct Planned {
    std::unique_ptr<Runner> runner;
    int rows;
    Sequel sequel;
  };

  /// Levels decide how point stages fold, so other levels make other stages.
  void plan(const Steps& steps) {
    auto kept = std::make_unique<const Steps>(steps);
    std::vector<Planned> passes;
    for (const Trip& trip : split_into_trips(steps)) {
      const int rows = trip.pass.back().extent().height;
      passes.push_back({std::make_unique<Runner>(settings_, trip.pass), rows,
                        sequel_of(*settings_.kernels, *kept, trip.last_step, workspace())});
    }
    passes_ = std::move(passes);
    steps_ = std::move(kept);
  }

  void run(const Job& job, std::vector<std::uint64_t>& totals) override {
    totals.assign(steps_->back().end_total, 0);
    Work work;
    work.input = job.input;
    work.totals = totals.data();
    work.workspace = workspace();
    for (std::size_t i = 0; i < passes_.size(); ++i) {
      work.output = i < between_.size() ? between_[i] : job.output;
      work.bottom = passes_[i].rows;
      work.is_in_place = work.output && work.output->planes[0].data == work.input.planes[0].data;
      passes_[i].runner->run(work);
      passes_[i].runner->flush();
      if (passes_[i].sequel) {
        passes_[i].sequel(work.output, job.regions);
      }
      work.input = work.output ? ConstImageView(*work.output) : work.input;
    }
  }

  Settings settings_;
  std::unique_ptr<const Steps> steps_;
  std::array<Allocation, 2> frames_; ///< Written in turn.
  /// What each pass writes for the next. Nothing if the next can read the pass's own input.
  std::vector<std::optional<ImageView>> between_;
  std::vector<Planned> passes_;
};

} // namespace

std::unique_ptr<Executor> make_executor(const Settings& settings, const Steps& steps) {
  return std::make_unique<CpuExecutor>(settings, steps);
}

} // namespace rowflow::detail::cpu
