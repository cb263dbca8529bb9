// Tries, on a board, each call that only a board can answer.

#include "backends/engine.hpp"
#include "common/text.hpp"
#include "image/layout.hpp"
#include "import/nvmm_library.hpp"

#include <rowflow/surface.hpp>

#include <algorithm>
#include <filesystem>
#include <random>

namespace rowflow::detail {
namespace {

constexpr const char* kChain = "flip(horizontal) | blur"; // It moves every byte of every plane.
constexpr int kTrialWidth = 642;
constexpr int kTrialHeight = 362;
/// With other pixels the second time, to show that a kept registration does not go stale.
constexpr int kFrames = 2;

class Trials {
public:
  explicit Trials(const Device& device) : device_(device) {}

  std::string pitch_linear() {
    for (const Format format : {Format::nv12, Format::i420}) {
      const NvmmBuffer input({format, kTrialWidth, kTrialHeight});
      const NvmmBuffer output({format, kTrialWidth, kTrialHeight});
      const Surface from = Surface::from_nvmm(device_, input.get());
      Surface to = Surface::from_nvmm(device_, output.get());
      for (int frame = 0; frame < kFrames; ++frame) {
        const Image pixels = fill(input.get(), from.info());
        Filter(device_, chain_, from.info()).run(from.read(), to.write());
        Image result(cpu_, to.info());
        if (to.memory() == Memory::device && is_surface_array()) {
          copy(cpu_, Surface::from_nvmm(cpu_, output.get()).read(), result);
        } else {
          copy(device_, to.read(), result);
        }
        require_right(pixels, result);
      }
    }
    return "read and written in place";
  }

  std::string block_linear() {
    const ImageInfo info{Format::nv12, kTrialWidth, kTrialHeight};
    const nvmm::OwnBatch batch = nvmm::create(info, nvmm::Tiling::block_linear, 0);
    const Surface from = Surface::from_nvmm(device_, batch.get());
    for (int frame = 0; frame < kFrames; ++frame) {
      filter_and_check(fill(batch.get(), info), from);
    }
    return "read in place";
  }

  std::string dmabuf() {
    const ImageInfo info{Format::nv12, kTrialWidth, kTrialHeight};
    const nvmm::OwnBatch batch = nvmm::create(info, nvmm::Tiling::pitch_linear, 0);
    const nvmm::Frame& layout = *batch->frames;
    const auto plane = [&](int index) {
      return DmabufPlane{static_cast<int>(layout.descriptor), layout.offsets[index],
                         layout.pitches[index]};
    };
    const Surface from = Surface::from_dmabuf(device_, info, {plane(0), plane(1)});
    std::uint32_t copies = 0;
    for (int frame = 0; frame < kFrames; ++frame) {
      copies += filter_and_check(fill(batch.get(), info), from).copies;
    }
    return from.memory() == Memory::device ? "imported"
           : copies == 0                   ? "mapped, and read in place"
                                           : "mapped, and copied for each frame";
  }

  static bool is_surface_array() {
    const nvmm::OwnBatch made = nvmm::create({Format::nv12, 64, 64}, nvmm::Tiling::pitch_linear, 0);
    return nvmm::storage_of(*made) != nvmm::Storage::cuda_device;
  }

private:
  /// With noise, by NVIDIA's own call, so that two of our mistakes cannot cancel.
  Image fill(void* surface, const ImageInfo& info) {
    Image pixels(cpu_, info);
    auto* batch = static_cast<nvmm::Batch*>(surface);
    int (*write_plane)(std::uint8_t*, unsigned, unsigned, unsigned, unsigned, nvmm::Batch*) =
        nullptr;
    nvmm::library().shared.bind(write_plane, "Raw2NvBufSurface");
    for (int plane = 0; plane < plane_count(info.format); ++plane) {
      const std::size_t row = row_bytes(info, plane);
      std::vector<std::uint8_t> bytes(row * plane_height(info, plane));
      std::generate(bytes.begin(), bytes.end(), std::ref(random_));
      for (int y = 0; y < plane_height(info, plane); ++y) {
        std::copy_n(&bytes[y * row], row, pixels.view().planes.at(plane).row(y));
      }
      nvmm::Library::check(write_plane(bytes.data(), 0, plane, batch->frames->widths[plane],
                                       batch->frames->heights[plane], batch),
                           "Raw2NvBufSurface");
    }
    return pixels;
  }

  RunReport filter_and_check(const Image& pixels, const Surface& from) const {
    Image result(device_, from.info());
    const RunReport report = Filter(device_, chain_, from.info()).run(from.read(), result);
    require_right(pixels, result);
    return report;
  }

  void require_right(const Image& pixels, const Image& result) const {
    const ImageInfo& info = pixels.info();
    Image right(cpu_, info);
    Filter(cpu_, chain_, info).run(pixels, right);
    for (int plane = 0; plane < plane_count(info.format); ++plane) {
      for (int y = 0; y < plane_height(info, plane); ++y) {
        const std::uint8_t* row = right.view().planes.at(plane).row(y);
        if (!std::equal(row, row + row_bytes(info, plane), result.view().planes.at(plane).row(y))) {
          fail(ErrorCode::internal, "wrong pixels in row ", y, " of plane ", plane, " of ",
               describe(info), ". Keep such frames from Rowflow, and report this.");
        }
      }
    }
  }

  const Device& device_;
  Device cpu_ = Device::open(Backend::reference);
  Chain chain_ = Chain::parse(kChain);
  std::minstd_rand random_;
};

} // namespace

std::vector<Finding> diagnose_nvmm() {
  std::error_code ignored;
  if (!NvmmBuffer::is_available() && !std::filesystem::exists("/etc/nv_tegra_release", ignored)) {
    return {};
  }
  std::vector<Finding> findings{look_at("NVMM", [] {
    return concat(nvmm::library().shared.name(), ", with surfaces of ", NvmmBuffer::struct_size(),
                  " bytes in ", Trials::is_surface_array() ? "surface arrays" : "CUDA memory");
  })};
  if (!findings.front().ok) {
    return findings;
  }
  const Device device = Device::open();
  Trials trials(device);
  findings.push_back(look_at("NVMM, pitch-linear", [&] { return trials.pitch_linear(); }));
  if (Trials::is_surface_array()) {
    findings.push_back(look_at("NVMM, block-linear", [&] { return trials.block_linear(); }));
    findings.push_back(look_at("dma-buf", [&] { return trials.dmabuf(); }));
  }
  return findings;
}

} // namespace rowflow::detail
