#include "backends/host/engine.hpp"

#include "arrays/executor.hpp"
#include "common/text.hpp"
#include "image/views.hpp"

#include <cstdlib>
#include <cstring>

namespace rowflow::detail {
namespace {

Allocation allocate_buffer(const BufferPlan::Buffer& buffer) {
  if (!buffer.is_kept) {
    return allocate_host(buffer.bytes);
  }
  // calloc touches no page, and the host leaves a part of some states unused.
  Allocation zeros{{static_cast<std::uint8_t*>(std::calloc(buffer.bytes, 1)), std::free}};
  if (!zeros.bytes) {
    fail(ErrorCode::out_of_memory, "cannot allocate ", buffer.bytes, " bytes");
  }
  return zeros;
}

} // namespace

void require_cpu_access(Memory memory) {
  if (!cpu_can_touch(memory)) {
    fail(ErrorCode::invalid_argument,
         "a CPU back end cannot touch device memory; use the cuda back end, or bring the data to "
         "the host with rowflow::copy on the cuda device");
  }
}

void read_fields(const Node& node, const std::uint64_t* totals, const Buffers& buffers) {
  auto* value = reinterpret_cast<float*>(buffers.address(*node.output));
  for (const kernels::Field& field : node.as<ReadFields>()->fields) {
    *value++ = static_cast<float>(field.of<HostMaths>(totals + node.input->first_word));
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

HostExecutor::HostExecutor(const Graph& graph, BufferPlan plan)
    : user_code_(graph), buffers_(std::move(plan), allocate_buffer),
      total_words_(graph.total_words()) {
  for (const Node& node : graph.nodes) {
    if (node.state != nullptr) {
      states_.push_back(buffers_.address(*node.state));
    }
  }
}

void HostExecutor::forget() {
  for (std::uint8_t* state : states_) {
    std::memset(state, 0, kStateHeaderBytes);
  }
}

std::shared_ptr<Frame> HostExecutor::submit(const Job& job) {
  for (const std::optional<ConstImageView>& input : job.inputs) {
    require_cpu_access(input ? input->memory : Memory::host);
  }
  for (const std::optional<ImageView>& output : job.outputs) {
    require_cpu_access(output ? output->memory : Memory::host);
  }
  const auto frame = spare_frame(frames_, [] { return std::make_shared<FinishedFrame>(); });
  frame->counted.assign(total_words_, 0);
  run(job, frame->counted.data());
  return frame;
}

} // namespace rowflow::detail
