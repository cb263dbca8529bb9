#include "backends/cuda/run/tables.hpp"

namespace rowflow::detail::cuda {

namespace {

void write(const Context& context, const void* bytes, std::size_t size, const Allocation& on_gpu) {
  // A stream of its own, so as to wait for no one's frames.
  const Owned<CUstream> stream = context.make_stream(CU_STREAM_NON_BLOCKING);
  const Context::Scope scope(context);
  context.driver.bind<CUdeviceptr, const void*, std::size_t, CUstream>("cuMemcpyHtoDAsync_v2")(
      device_address(on_gpu.bytes.get()), bytes, size, stream.get());
  context.driver.wait_for_stream(stream.get());
}

} // namespace

Allocation upload(const Context& context, const void* bytes, std::size_t size) {
  Allocation on_gpu = allocate(context, size, Memory::device);
  write(context, bytes, size, on_gpu);
  return on_gpu;
}

void Tables::bind(const Context& context, Program& program) {
  for (const auto& [stage, bytes] : program.tables) {
    Table& table = of_stage_[stage];
    if (!table.bytes) {
      table.on_gpu = upload(context, bytes->data(), bytes->size());
    } else if (table.bytes != bytes && *table.bytes != *bytes) {
      // In place, because a captured graph holds the address. A stage's table keeps its size.
      write(context, bytes->data(), bytes->size(), table.on_gpu);
    }
    table.bytes = bytes;
    program.point_at(stage, table.on_gpu.bytes.get());
  }
}

} // namespace rowflow::detail::cuda
