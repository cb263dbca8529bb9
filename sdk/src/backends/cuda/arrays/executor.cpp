#include "arrays/comparison.hpp"
#include "backends/cuda/arrays/bin_counter.hpp"
#include "backends/cuda/arrays/inventory.hpp"
#include "backends/cuda/arrays/staging.hpp"
#include "backends/cuda/arrays/sweep.hpp"
#include "backends/cuda/arrays/transposer.hpp"
#include "backends/cuda/driver/parts.hpp"
#include "image/allocation.hpp"

#include <algorithm>
#include <numeric>

namespace rowflow::detail::cuda {
namespace {

namespace arrays = kernels::arrays;

/// The most that a block hands in.
constexpr std::size_t kPartBytes = sizeof(arrays::Differences<double>);

class GpuArrays final : public ArrayExecutor {
public:
  GpuArrays(std::shared_ptr<const Context> context, std::optional<void*> stream)
      : context_(std::move(context)), own_stream_(stream ? nullptr : context_->make_stream()),
        stream_(stream ? static_cast<CUstream>(*stream) : own_stream_.get()),
        parts_(allocate(*context_, kMaxPlanes * context_->gpu().multiprocessors * kPartBytes,
                        Memory::mapped)),
        staging_(*context_, stream_), kernels_(*context_), counter_(*context_, stream_) {
    const Context::Scope scope(*context_);
    parts_on_gpu_ = mapped_address(context_->driver, parts_.bytes.get());
  }

  void histogram(const Array& ids, const Array& counts) override {
    const Context::Scope scope(*context_);
    begin(Parts::outside_ids);
    const Array input = staging_.take_input(ids);
    part_count_ = context_->gpu().multiprocessors;
    std::fill_n(parts<std::uint32_t>(), part_count_, 0);
    counter_.queue(plan_sweep(input, input), ids.element_bytes, staging_.take_output(counts),
                   reinterpret_cast<std::uint32_t*>(parts_on_gpu_));
  }

  void joint_histogram(const Array& x, const Array& y, const Array& counts) override {
    const Context::Scope scope(*context_);
    begin(Parts::none);
    const arrays::Sweep sweep = sweep_over(x, y);
    counter_.queue(sweep, x.element_bytes, staging_.take_output(counts), nullptr);
  }

  void sum(const Array& values) override {
    const Context::Scope scope(*context_);
    begin(values.is_float ? Parts::real_sums : Parts::integer_sums);
    const Array input = staging_.take_input(values);
    queue_sum(plan_sweep(input, input),
              kSumKernels[values.is_float ? values.element_bytes / sizeof(float) : 0]);
  }

  void dot(const Array& a, const Array& b) override {
    const Context::Scope scope(*context_);
    begin(Parts::real_sums);
    queue_sum(sweep_over(a, b), kDotKernels[a.element_bytes == sizeof(float) ? 0 : 1]);
  }

  void transpose(const Array& from, const Array& to) override {
    const Context::Scope scope(*context_);
    begin(Parts::none);
    if (from.size() == 0) {
      return;
    }
    const Transposer& transposer =
        transposers_.try_emplace(from.element_bytes, *context_, from.element_bytes).first->second;
    const Array source = staging_.take_input(from);
    const Array sink = staging_.take_output(to);
    transposer.queue(source.data, source.pitch, sink.data, sink.pitch, source.width, source.height,
                     stream_);
  }

  void compare(const ConstImageView& a, const ConstImageView& b) override {
    const Context::Scope scope(*context_);
    const int bytes = sample_size(a.info.format);
    begin(bytes == sizeof(float) ? Parts::real_differences : Parts::integer_differences);
    compared_ = a.info;
    const ArrayKernel& kernel =
        kernels_.get("compare", kCompareKernels[bytes / 2], arrays::kSweepThreads);
    const Filler filler(a.info);
    for (int plane = 0; plane < plane_count(a.info.format); ++plane) {
      const arrays::CompareLaunch launch{
          sweep_over(as_array(a, plane), as_array(b, plane), filler.spare_luma.has_value()),
          parts_on_gpu_ + part_count_ * kPartBytes, filler.every_fourth ? 0x00ffffffU : ~0U,
          static_cast<kernels::u32>(filler.spare_luma.value_or(~0U))};
      const unsigned blocks = sweep_blocks(launch.sweep, context_->gpu());
      kernel.queue(launch, blocks, stream_);
      part_count_ += blocks;
    }
  }

  ArrayResult finish() override {
    const Context::Scope scope(*context_);
    context_->driver.wait_for_stream(stream_);
    staging_.deliver();
    switch (kind_) {
    case Parts::outside_ids:
      return {total<std::uint32_t>()};
    case Parts::integer_sums:
      return {total<std::int64_t>()};
    case Parts::real_sums:
      return {0, total<double>()};
    case Parts::integer_differences:
      return {0, 0, difference<kernels::u64>()};
    case Parts::real_differences:
      return {0, 0, difference<double>()};
    case Parts::none:
      break;
    }
    return {};
  }

private:
  /// What each block of the latest call hands in, for `finish` to combine.
  enum class Parts {
    none,
    outside_ids,
    integer_sums,
    real_sums,
    integer_differences,
    real_differences
  };

  void begin(Parts kind) {
    staging_.begin();
    kind_ = kind;
    part_count_ = 0;
  }

  arrays::Sweep sweep_over(const Array& a, const Array& b, bool needs_columns = false) {
    const Array first = staging_.take_input(a);
    return plan_sweep(first, staging_.take_input(b), needs_columns);
  }

  void queue_sum(const arrays::Sweep& sweep, std::string_view type) {
    part_count_ = sweep_blocks(sweep, context_->gpu());
    kernels_.get("sum", type, arrays::kSweepThreads)
        .queue(arrays::SumLaunch{sweep, parts_on_gpu_}, part_count_, stream_);
  }

  template <class Part> [[nodiscard]] Part* parts() const {
    return reinterpret_cast<Part*>(parts_.bytes.get());
  }

  template <class Part> [[nodiscard]] Part total() const {
    return std::accumulate(parts<Part>(), parts<Part>() + part_count_, Part{0});
  }

  template <class Number> [[nodiscard]] Difference difference() const {
    DifferenceTotals totals;
    for (std::size_t i = 0; i < part_count_; ++i) {
      const auto& part = parts<arrays::Differences<Number>>()[i];
      totals.add({static_cast<std::uint64_t>(part.count), static_cast<double>(part.largest),
                  static_cast<long double>(part.sum),
                  static_cast<long double>(part.sum_of_squares)});
    }
    return totals.summary(compared_);
  }

  std::shared_ptr<const Context> context_;
  Owned<CUstream> own_stream_;
  CUstream stream_;
  Allocation parts_;
  std::uint8_t* parts_on_gpu_ = nullptr;
  Staging staging_;
  ArrayKernels kernels_;
  BinCounter counter_;
  std::map<std::size_t, Transposer> transposers_;

  Parts kind_ = Parts::none;
  std::size_t part_count_ = 0;
  ImageInfo compared_;
};

} // namespace

std::unique_ptr<ArrayExecutor> make_array_executor(std::shared_ptr<const Context> context,
                                                   std::optional<void*> stream) {
  return std::make_unique<GpuArrays>(std::move(context), stream);
}

} // namespace rowflow::detail::cuda
