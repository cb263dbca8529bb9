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
    std::vector<const Value*> loads = pass.loads();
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
    make_constants();
  }

  void make_constants() {
    const Graph& graph = *passes_.front().pass.graph;
    std::string constants = constants_of(graph);
    if (constants == constants_) {
      return;
    }
    constants_.clear();
    for (const Value* painted : graph.paintings()) {
      painted->painting->paint(buffers().view(*painted));
    }
    for (const Built& built : passes_) {
      if (built.pass.is_constant()) {
        run(built, {}, nullptr);
      }
    }
    constants_ = std::move(constants);
  }

  void run(const Job& job, std::uint64_t* totals) override {
    for (const Built& built : passes_) {
      if (!built.pass.is_constant()) {
        run(built, job, totals);
      }
    }
  }

  void run(const Built& built, const Job& job, std::uint64_t* totals) const {
    Work work;
    work.totals = totals;
    work.output = buffers().target_of(built.pass, job);
    if (built.standalone) {
      return built.standalone(work, job.regions);
    }
    work.input = buffers().view_of(built.pass.source(), job);
    for (std::size_t i = 0; i < built.loads.size(); ++i) {
      work.loads.at(i) = buffers().view_of(*built.loads[i], job);
    }
    work.bottom = built.pass.extent().height;
    work.is_in_place = work.output && work.output->planes[0].data == work.input.planes[0].data;
    built.runner->run(work);
    built.runner->flush();
  }

  Settings settings_;
  std::vector<Built> passes_;
  std::string constants_; ///< Of the graph whose constant images the buffers hold.
};

} // namespace

std::unique_ptr<Executor> make_executor(const Settings& settings, const Graph& graph) {
  return std::make_unique<CpuExecutor>(settings, partition(graph, budget()));
}

} // namespace rowflow::detail::cpu
