#include "backends/cuda/engine/engine.hpp"

#include "backends/cuda/cache/kernel_supply.hpp"
#include "backends/cuda/driver/memory.hpp"
#include "backends/cuda/driver/parts.hpp"
#include "backends/engine.hpp"

namespace rowflow::detail {
namespace cuda {
namespace {

class GpuEngine final : public Engine {
public:
  explicit GpuEngine(std::shared_ptr<const Context> context)
      : context_(std::move(context)), copy_stream_(context_->make_stream()),
        importer_(make_importer(context_)) {}

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] const std::string& name() const override { return context_->gpu().name; }
  [[nodiscard]] const Importer* importer() const override { return importer_.get(); }

  Allocation allocate(std::size_t size, Memory memory) override {
    return cuda::allocate(*context_, size, memory);
  }

  void copy(const ConstImageView& from, const ImageView& to) override {
    const Context::Scope scope(*context_);
    copy_now(context_->driver, from, to, copy_stream_.get());
  }

  std::unique_ptr<Executor> prepare(std::shared_ptr<const Graph> graph) override {
    return make_executor(context_, *graph);
  }

  std::unique_ptr<RowExecutor> prepare_rows(const RowJob& job) override {
    return make_row_executor(context_, job);
  }

  std::unique_ptr<ArrayExecutor> prepare_arrays(std::optional<void*> stream) override {
    return make_array_executor(context_, stream);
  }

private:
  std::shared_ptr<const Context> context_;
  Owned<CUstream> copy_stream_;
  std::unique_ptr<Importer> importer_;
};

} // namespace

std::shared_ptr<Engine> try_open_engine(SymbolFinder driver, const DeviceOptions& options,
                                        std::string& why_not) {
  auto context = std::make_shared<const Context>(std::move(driver), options);
  // This is the last chance to fall back. Asked for by name, a warm cache is enough.
  if (options.backend == Backend::automatic && !has_kernel_supply(context->gpu(), why_not)) {
    return nullptr;
  }
  return std::make_shared<GpuEngine>(std::move(context));
}

} // namespace cuda

std::shared_ptr<Engine> try_open_cuda(const DeviceOptions& options, std::string& why_not) {
  cuda::SymbolFinder driver = cuda::try_installed_driver(why_not);
  return driver ? cuda::try_open_engine(std::move(driver), options, why_not) : nullptr;
}

} // namespace rowflow::detail
