// CUDA arrays as the source of a pass, against the reference.

#include "common/text.hpp"
#include "image/layout.hpp"
#include "stand_ins/board.hpp"
#include "support/catch.hpp"
#include "support/comparison.hpp"
#include "support/gpu.hpp"
#include "support/random_chain.hpp"
#include "support/resources.hpp"

#include <rowflow/surface.hpp>

namespace rowflow::test {
namespace {

using Chains = std::vector<std::pair<Format, std::string>>;

/// A frame in arrays of exactly its size, whose elements are its pixels where CUDA has such.
class ArrayFrame {
public:
  ArrayFrame(const Device& device, const ConstImageView& pixels) {
    const stand_in::OnGpu gpu;
    const ImageInfo& info = pixels.info;
    for (int plane = 0; plane < plane_count(info.format); ++plane) {
      const int sample = sample_size(info.format);
      const unsigned samples = row_bytes({info.format, 1, 1}, plane) / sample;
      const unsigned channels = samples == 3 ? 1 : samples;
      const CUDA_ARRAY3D_DESCRIPTOR shape{row_bytes(info, plane) / (sample * channels),
                                          static_cast<std::size_t>(plane_height(info, plane)),
                                          0,
                                          sample == 1   ? CU_AD_FORMAT_UNSIGNED_INT8
                                          : sample == 2 ? CU_AD_FORMAT_UNSIGNED_INT16
                                                        : CU_AD_FORMAT_FLOAT,
                                          channels,
                                          CUDA_ARRAY3D_SURFACE_LDST};
      CUDA_MEMCPY2D upload{};
      REQUIRE(REAL(cuArray3DCreate)(&upload.dstArray, &shape) == CUDA_SUCCESS);
      arrays.at(plane) = upload.dstArray;
      upload.dstMemoryType = CU_MEMORYTYPE_ARRAY;
      upload.srcMemoryType = CU_MEMORYTYPE_HOST;
      upload.srcHost = pixels.planes.at(plane).data;
      upload.srcPitch = pixels.planes.at(plane).pitch;
      upload.WidthInBytes = row_bytes(info, plane);
      upload.Height = shape.Height;
      REQUIRE(REAL(cuMemcpy2D)(&upload) == CUDA_SUCCESS);
    }
    surface = Surface::from_cuda_arrays(device, info, arrays);
  }
  ArrayFrame(const ArrayFrame&) = delete;
  ArrayFrame& operator=(const ArrayFrame&) = delete;

  ~ArrayFrame() {
    surface.reset();
    const stand_in::OnGpu gpu;
    for (void* array : arrays) {
      if (array != nullptr) {
        REAL(cuArrayDestroy)(static_cast<CUarray>(array));
      }
    }
  }

  std::array<void*, kMaxPlanes> arrays{};
  std::optional<Surface> surface;
};

bool starts_by_turning(const std::string& chain) {
  for (const std::string& stage : stages_of(chain)) {
    if (const Chain alone = Chain::parse(stage); alone.effect() != Effect::none) {
      return alone.swaps_axes();
    }
  }
  return false;
}

void compare(const Chains& chains) {
  const std::optional<Device> gpu = open_gpu();
  if (!gpu) {
    return;
  }
  Random random(1);
  for (const auto& [format, pattern] : chains) {
    for (const Size size : {Size{1, 1}, {2, 9}, {33, 17}, {64, 38}, {302, 45}, {1056, 70}}) {
      const ImageInfo info{format, size.width, size.height};
      const std::string chain = fit_pattern(pattern, info, random);
      INFO(detail::concat(chain, " on ", detail::describe(info)));
      const Image pixels = make_image(info, Content::mixed, random);
      Statistics right_statistics;
      const Image right = run_reference(chain, pixels, right_statistics);

      const ArrayFrame input(*gpu, pixels);
      Filter filter(*gpu, Chain::parse(chain), info);
      Image output(*gpu, filter.output_info());
      Statistics statistics;
      const RunReport report = filter.run(input.surface->read(), output, statistics);
      const std::string faults = differences(output, right, tolerance_of(chain, pixels)) +
                                 differences(statistics, right_statistics);
      INFO(faults);
      CHECK(faults.empty());
      CHECK(report.copies == (starts_by_turning(chain) ? 1 : 0));
    }
  }
}

/// Every fourth format from `first`.
Chains random_chains(std::size_t first) {
  Random random(first + 1);
  const std::vector<Format> formats = all_formats();
  Chains chains;
  for (std::size_t i = first; i < formats.size(); i += 4) {
    chains.emplace_back(formats[i], random_pattern({3, {}, 7}, formats[i], random));
  }
  return chains;
}

} // namespace

TEST_CASE("Arrays: crops and flips of planes and of packed chroma", "[gpu]") {
  compare({{Format::nv12, "crop(?) | flip(horizontal) | blur"},
           {Format::i420, "flip(vertical) | crop(?) | sharpen"},
           {Format::yuy2, "flip(horizontal) | crop(?) | box(5)"},
           {Format::rgb, "crop(?) | flip(horizontal) | invert"}});
}

TEST_CASE("Arrays: conversions", "[gpu]") {
  compare({{Format::nv12, "blur | convert(bgra)"},
           {Format::i420, "flip(horizontal) | convert(rgb)"},
           {Format::uyvy, "convert(nv12)"},
           {Format::rgba, "crop(?) | convert(i420)"}});
}

TEST_CASE("Arrays: resizes, remaps and mosaics", "[gpu]") {
  compare({{Format::nv12, "resize(64, 64, fit=letterbox) | tensor"},
           {Format::nv12, "undistort(" + sample_file("camera.yaml") + ", made_for=frame)"},
           {Format::yuy2, "resize(50, 20, method=area)"},
           {Format::rgba, "resize(48, 20, method=nearest)"},
           {Format::rgba, "gray | resize(48, 20)"},
           {Format::gray16, "debayer(rggb) | white_balance"}});
}

TEST_CASE("Arrays: counts, edges and blocks", "[gpu]") {
  compare({{Format::nv12, "histogram | clahe"},
           {Format::nv12, "canny(90, 400) | dilate"},
           {Format::nv12, "pixelate(6, [?])"}});
}

TEST_CASE("Arrays: statistics, several passes, and a turn", "[gpu][sanitizer]") {
  compare({{Format::nv12, "blur | sobel | histogram | threshold(40)"},
           {Format::gray8, "measure | crop(?) | median"},
           {Format::nv12, "histogram | rotate(90) | blur"},
           {Format::gray16, "blur | transpose"}});
}

TEST_CASE("Arrays: random chains on every fourth format from 0", "[gpu]") {
  compare(random_chains(0));
}
TEST_CASE("Arrays: random chains on every fourth format from 1", "[gpu]") {
  compare(random_chains(1));
}
TEST_CASE("Arrays: random chains on every fourth format from 2", "[gpu]") {
  compare(random_chains(2));
}
TEST_CASE("Arrays: random chains on every fourth format from 3", "[gpu]") {
  compare(random_chains(3));
}

TEST_CASE("Arrays take new levels, whether set before their kernels or after", "[gpu]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    const Image pixels = make_image({Format::gray8, 64, 8}, {10});
    const ArrayFrame input(*gpu, pixels);
    Filter filter(*gpu, Chain::parse("add(1)"), pixels.info());
    Image output(*gpu, pixels.info());
    for (const int level : {2, 3}) {
      filter.set("add", "value", level);
      filter.run(input.surface->read(), output);
      CHECK(samples_of(output) == Samples(64 * 8, 10 + level));
    }
  }
}

TEST_CASE("What cannot be done with arrays is refused", "[gpu]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    constexpr ImageInfo kInfo{Format::gray8, 64, 8};
    Image image = make_image(kInfo, {10});
    const ArrayFrame frame(*gpu, image);
    const Lease lease = frame.surface->read();
    CHECK_THROWS_WITH(region(lease.view(), {0, 0, 4, 4}), mentions("cannot be a CUDA array"));
    CHECK_THROWS_WITH(Image(*gpu, kInfo, Memory::array), mentions("cannot be a CUDA array"));
    CHECK_THROWS_WITH(Filter(reference_device(), Chain::parse("blur"), kInfo).run(lease, image),
                      mentions("use the cuda back end"));
    CHECK_THROWS_WITH(Surface::from_cuda_arrays(*gpu, {Format::gray8, 65, 8}, frame.arrays),
                      mentions("8 rows of 64 bytes"));
    CHECK_THROWS_WITH(Surface::from_cuda_arrays(*gpu, {Format::nv12, 64, 8}, frame.arrays),
                      mentions("cannot be plane 1"));
  }
}

} // namespace rowflow::test
