#include "backends/cpu/engine.hpp"

#include "backends/engine.hpp"
#include "backends/host/engine.hpp"
#include "backends/row_executor.hpp"
#include "common/text.hpp"

namespace rowflow::detail {
namespace {

class CpuEngine final : public HostEngine {
public:
  explicit CpuEngine(const cpu::Settings& settings)
      : HostEngine(Backend::cpu, concat(settings.kernels->instruction_set, ", ", settings.threads,
                                        settings.threads == 1 ? " thread" : " threads")),
        settings_(settings) {}

  std::unique_ptr<Executor> prepare(std::shared_ptr<const Graph> graph) override {
    return cpu::make_executor(settings_, *graph);
  }

  std::unique_ptr<RowExecutor> prepare_rows(const RowJob& job) override {
    return cpu::make_row_executor(settings_, job);
  }

private:
  cpu::Settings settings_;
};

} // namespace

std::shared_ptr<Engine> cpu::make_engine(const Settings& settings) {
  return std::make_shared<CpuEngine>(settings);
}

std::shared_ptr<Engine> open_cpu(const DeviceOptions& options) {
  const cpu::Kernels* kernels = cpu::best_kernels();
  if (kernels == nullptr) {
    fail(ErrorCode::unavailable, "it needs NEON, or SSE4.2 with AES, and this processor has "
                                 "neither. Use the reference back end.");
  }
  return cpu::make_engine({kernels, std::min(options.threads > 0 ? options.threads : kMaxThreads,
                                             cpu::available_cores())});
}

} // namespace rowflow::detail
