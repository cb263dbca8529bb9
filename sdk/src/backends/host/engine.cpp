#include "backends/host/engine.hpp"

#include "arrays/executor.hpp"
#include "common/text.hpp"
#include "image/views.hpp"
#include "schedule/buffers.hpp"

#include <cstdlib>
#include <cstring>

namespace rowflow::detail {

void require_cpu_access(Memory memory) {
  if (!cpu_can_touch(memory)) {
    fail(ErrorCode::invalid_argument,
         "a CPU back end cannot touch device memory; use the cuda back end, or bring the data to "
         "the host with rowflow::copy on the cuda device");
  }
}

void require_no_user_code(const Steps& steps) {
  for (const Step& step : steps) {
    if (step.as_user_call() != nullptr) {
      fail(ErrorCode::unavailable, step.stage.to_string(),
           " is CUDA code, so it runs only on the cuda back end. `rowflow doctor` tells whether "
           "this machine has that, and `rowflow compile` checks the code with no GPU.");
    }
  }
}

Allocation HostEngine::allocate(std::size_t size, Memory /*memory*/) { return allocate_host(size); }

void HostEngine::copy(const ConstImageView& from, const ImageView& to) {
  require_cpu_access(from.memory);
  require_cpu_access(to.memory);
  copy_on_cpu(from, to);
}

std::unique_ptr<ArrayExecutor> HostEngine::prepare_arrays(std::optional<void*> /*stream*/) {
  return make_reference_arrays();
}

struct HostExecutor::FinishedFrame final : Frame {
  [[nodiscard]] bool ready() override { return true; }
  void finish() override {}
  [[nodiscard]] bool owes_output() const override { return false; }
  [[nodiscard]] const std::uint64_t* totals() const override { return counted.data(); }

  std::vector<std::uint64_t> counted;
};

// calloc touches no page, and the host leaves some of the workspace unused.
HostExecutor::HostExecutor(const Steps& steps)
    : workspace_(static_cast<std::uint8_t*>(std::calloc(workspace_bytes(steps) + 1, 1)), std::free),
      learned_parts_(learned_parts(steps)) {
  require_no_user_code(steps);
  if (!workspace_) {
    fail(ErrorCode::out_of_memory, "cannot allocate ", workspace_bytes(steps), " bytes");
  }
}

void HostExecutor::forget() {
  for (const std::size_t part : learned_parts_) {
    std::memset(workspace() + part, 0, kLearnedBytes);
  }
}

std::shared_ptr<Frame> HostExecutor::submit(const Job& job) {
  require_cpu_access(job.input.memory);
  if (job.output) {
    require_cpu_access(job.output->memory);
  }
  const auto frame = spare_frame(frames_, [] { return std::make_shared<FinishedFrame>(); });
  run(job, frame->counted);
  return frame;
}

} // namespace rowflow::detail
