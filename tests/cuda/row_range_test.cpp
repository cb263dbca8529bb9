// A pass keeps nothing between launches, so any ranges of rows add up to the whole frame.

#include "backends/cuda/cache/cubins.hpp"
#include "backends/cuda/driver/memory.hpp"
#include "backends/cuda/run/launcher.hpp"
#include "graph/report.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"
#include "support/images.hpp"
#include "support/padded_frame.hpp"
#include "support/passes.hpp"

#include <algorithm>

namespace rowflow::test {
namespace {

using namespace detail::cuda;

/// One pass, on a frame that is filled in a range of rows at a time.
class Strips {
public:
  Strips(const Device& gpu, const std::string& chain, const ImageInfo& info)
      : pass_(passes_of(chain, info).at(0)), launcher_(context_, pass_),
        count_(static_cast<int>(pass_.end_word())),
        running_(gpu, (count_ + 1) * sizeof(kernels::u64), Memory::device),
        totals_(gpu, count_ * sizeof(kernels::u64), Memory::mapped) {
    launcher_.load(
        build_kernels(launcher_.sources(), context_->gpu().architecture, detail::KernelCache())
            .of.data());
    const Context::Scope scope(*context_);
    context_->driver.fill(device_address(running_.data()), 0, running_.size(), stream_.get());
  }

  void run(const ConstImageView& input, const ImageView& output, RowRange rows, bool is_last) {
    auto* running = reinterpret_cast<kernels::u64*>(running_.data());
    const Context::Scope scope(*context_);
    launcher_.launch({input, output}, rows,
                     {running, is_last ? reinterpret_cast<kernels::u64*>(totals_.data()) : nullptr,
                      reinterpret_cast<kernels::u32*>(running + count_), count_},
                     stream_.get());
    context_->driver.wait_for_stream(stream_.get());
  }

  [[nodiscard]] Statistics statistics() const {
    Statistics statistics;
    detail::read_reports(pass_.graph->reports(),
                         reinterpret_cast<const std::uint64_t*>(totals_.data()), statistics);
    return statistics;
  }

private:
  std::shared_ptr<const Context> context_ =
      std::make_shared<const Context>(installed_driver(), DeviceOptions());
  Owned<CUstream> stream_ = context_->make_stream();
  detail::Pass pass_;
  Launcher launcher_;
  int count_;
  Buffer running_;
  Buffer totals_;
};

void check_strips(const Device& gpu, const std::string& chain, const ImageInfo& info) {
  CAPTURE(chain, info.width);
  Random random(7);
  const Image source = make_image(info, Content::mixed, random);
  Statistics right_statistics;
  const Image right = run_reference(chain, source, right_statistics);
  const PaddedFrame input(gpu, source, Storage::aligned(info, Memory::device, random));
  const PaddedFrame output(gpu, right.info(),
                           Storage::aligned(right.info(), Memory::device, random));

  // Each range is checked at once, in a frame that is poison elsewhere, and from the bottom up.
  Image expected = make_image(right.info(), Content::flat, random);
  copy(gpu, output.view(), expected);
  Strips strips(gpu, chain, info);
  for (int bottom = right.info().height; bottom > 0;) {
    const int step = info.format == Format::nv12 ? 2 : 1;
    const int top = std::max(bottom - random.pick({1, 2, 3, 19}) * step, 0) / step * step;
    strips.run(input.view(), output.view(), {top, bottom}, top == 0);
    const Rect rows{0, top, right.info().width, bottom - top};
    copy(reference_device(), region(right.view(), rows), region(expected.view(), rows));
    REQUIRE(output.faults(expected).empty());
    bottom = top;
  }
  CHECK(differences(strips.statistics(), right_statistics).empty());
}

} // namespace

TEST_CASE("A launch on a range of rows writes and counts exactly those rows", "[gpu]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    for (const int width : {512, 301}) {
      check_strips(*gpu, "blur | sobel | histogram | threshold(40)", {Format::gray8, width, 77});
      check_strips(*gpu, "flip(vertical) | sharpen(border=reflect)", {Format::nv12, width, 77});
      check_strips(*gpu, "histogram | box(15)", {Format::gray16, width, 77});
    }
  }
}

} // namespace rowflow::test
