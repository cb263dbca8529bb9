#include "backends/cpu/engine.hpp"
#include "backends/cpu/lowering.hpp"
#include "backends/host/engine.hpp"

namespace rowflow::detail::cpu {
namespace {

class CpuExecutor final : public HostExecutor {
public:
  CpuExecutor(const Settings& settings, std::vector<Pass> passes)
      : HostExecutor(*passes.front().graph, plan_buffers(passes)), settings_(settings) {
    build(std::move(passes));
  }

  /// Parameters decide how point stages fold, so other parameters make other stages.
  void set_parameters(std::shared_ptr<const Graph> graph) override {
    build(partition(*graph, budget()));
  }

private:
  struct Built {
    Pass pass;
    std::unique_ptr<Runner> runner; ///< One of these two.
    Standalone standalone;
  };

  void build(std::vector<Pass> passes) {
    std::vector<Built> built;
    for (Pass& pass : passes) {
      Built& next = built.emplace_back(Built{std::move(pass), nullptr, nullptr});
      if (next.pass.front().has(kStandalone)) {
        next.standalone = lower_standalone(*settings_.kernels, next.pass.front(), buffers());
      } else {
        next.runner = std::make_unique<Runner>(settings_, next.pass, &buffers());
      }
    }
    passes_ = std::move(built);
  }

  void run(const Job& job, std::uint64_t* totals) override {
    Work work;
    work.totals = totals;
    for (const auto& [pass, runner, standalone] : passes_) {
      work.output = buffers().target_of(pass, job.output);
      if (standalone) {
        standalone(work.output, job.regions);
        continue;
      }
      work.input = buffers().source_of(pass, job.input);
      work.bottom = pass.extent().height;
      work.is_in_place = work.output && work.output->planes[0].data == work.input.planes[0].data;
      runner->run(work);
      runner->flush();
    }
  }

  Settings settings_;
  std::vector<Built> passes_;
};

} // namespace

std::unique_ptr<Executor> make_executor(const Settings& settings, const Graph& graph) {
  return std::make_unique<CpuExecutor>(settings, partition(graph, budget()));
}

} // namespace rowflow::detail::cpu
