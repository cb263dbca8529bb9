// NvBufSurface in the SDK, against the stand-in library.

#include "import/nvmm_library.hpp"
#include "stand_ins/jetson.hpp"
#include "support/images.hpp"

#include <rowflow/surface.hpp>

#include <algorithm>

namespace rowflow::test {
namespace {

using stand_in::board;
using stand_in::MemoryType;

constexpr const char* kChain = "flip(horizontal) | blur";
constexpr ImageInfo kInfo{Format::nv12, 322, 50};

StandInSurface make(const ImageInfo& info, bool is_block_linear = false,
                    MemoryType memory = MemoryType::surface_array) {
  return {stand_in::make_surface(
              {color_format_of(info.format), info.width, info.height, is_block_linear, memory}),
          stand_in::destroy_surface};
}

/// Puts noise in a surface as a camera would, and returns it.
Image capture(void* surface, const ImageInfo& info, Random& random) {
  Image pixels = make_image(info, Content::noise, random);
  for (int plane = 0; plane < plane_count(info.format); ++plane) {
    std::vector<std::uint8_t> bytes;
    for (int y = 0; y < plane_height(info, plane); ++y) {
      const std::uint8_t* row = pixels.view().planes.at(plane).row(y);
      bytes.insert(bytes.end(), row, row + row_bytes(info, plane));
    }
    stand_in::write_plane(surface, plane, bytes.data());
  }
  return pixels;
}

Image encode(void* surface, const ImageInfo& info) {
  Image pixels(reference_device(), info);
  for (int plane = 0; plane < plane_count(info.format); ++plane) {
    const std::vector<std::uint8_t> bytes = stand_in::read_plane(surface, plane);
    const std::size_t row = row_bytes(info, plane);
    for (int y = 0; y < plane_height(info, plane); ++y) {
      std::copy_n(&bytes.at(y * row), row, pixels.view().planes.at(plane).row(y));
    }
  }
  return pixels;
}

void check_frames(const Device& device, void* input, const ImageInfo& info, int copies = 0) {
  Random random(1);
  const NvmmBuffer output(info);
  const Surface from = Surface::from_nvmm(device, input);
  Surface to = Surface::from_nvmm(device, output.get());
  Filter filter(device, Chain::parse(kChain), from.info());
  const int registrations = board().registrations_made;
  for (int frame = 0; frame < 3; ++frame) {
    const Image pixels = capture(input, info, random);
    CHECK(static_cast<int>(filter.run(from.read(), to.write()).copies) == copies);
    CHECK(differences(encode(output.get(), info), run_reference(kChain, pixels)).empty());
  }
  CHECK(board().registrations_made == registrations);
}

} // namespace

JETSON_CASE("Pitch-linear surfaces are filtered where they lie") {
  const ImageInfo info{GENERATE(Format::gray8, Format::nv12, Format::i420, Format::yuy2,
                                Format::rgba, Format::nv16, Format::nv24, Format::p010),
                       GENERATE(322, 640), 50};
  CAPTURE(to_string(info.format), info.width);
  check_frames(jetson.device(), make(info).get(), info);
  CHECK(board().registrations_made == (backend == Backend::cuda ? 2 : 0));
}

JETSON_CASE("A block-linear surface is read by the GPU, and refused by the CPU") {
  const ImageInfo info{
      GENERATE(Format::nv12, Format::i420, Format::bgrx, Format::nv24, Format::p010),
      GENERATE(322, 640), 50};
  const StandInSurface input = make(info, true);
  if (backend == Backend::cuda) {
    check_frames(jetson.device(), input.get(), info);
    Surface surface = Surface::from_nvmm(jetson.device(), input.get());
    CHECK(surface.memory() == Memory::array);
    CHECK_THROWS_WITH(surface.write(), mentions("can only be read"));
  } else {
    CHECK_THROWS_WITH(Surface::from_nvmm(jetson.device(), input.get()),
                      mentions("bl-output=false"));
  }
}

JETSON_CASE("Surfaces in CUDA and system memory are reached by their pointer") {
  const bool on_gpu = backend == Backend::cuda;
  check_frames(jetson.device(), make(kInfo, false, MemoryType::system).get(), kInfo,
               on_gpu ? 1 : 0);
  const StandInSurface on_device = make(kInfo, false, MemoryType::cuda_device);
  if (on_gpu) {
    check_frames(jetson.device(), on_device.get(), kInfo);
    CHECK_FALSE(Surface::from_nvmm(jetson.device(), on_device.get()).is_registered());
  } else {
    CHECK_THROWS_WITH(Surface::from_nvmm(jetson.device(), on_device.get()),
                      mentions("only the cuda"));
  }
}

JETSON_CASE("A mapping or an EGLImage that someone else made is left to them") {
  const StandInSurface input = make(kInfo);
  auto* batch = static_cast<detail::nvmm::Batch*>(input.get());
  const detail::nvmm::Library& library = detail::nvmm::library();
  library.map(batch, 0, -1, 0);
  library.map_egl_image(batch, 0);
  check_frames(jetson.device(), input.get(), kInfo);
  library.unmap(batch, 0, -1);
  library.unmap_egl_image(batch, 0);
}

TEST_CASE("A mapping that someone else undoes is made again") {
  const Jetson jetson(Backend::cpu);
  Random random(1);
  const StandInSurface input = make(kInfo);
  const Surface surface = Surface::from_nvmm(jetson.device(), input.get());
  detail::nvmm::library().unmap(static_cast<detail::nvmm::Batch*>(input.get()), 0, -1);
  const Image pixels = capture(input.get(), kInfo, random);
  CHECK(differences(surface.read(), pixels).empty());
}

TEST_CASE("An EGLImage is read with the pitches of its planes", "[gpu]") {
  if (const Jetson jetson{Backend::cuda}) {
    Random random(1);
    const StandInSurface input = make(kInfo, GENERATE(false, true));
    const Image pixels = capture(input.get(), kInfo, random);
    auto* batch = static_cast<detail::nvmm::Batch*>(input.get());
    detail::nvmm::library().map_egl_image(batch, 0);
    const auto import = [&](const ImageInfo& info, std::size_t chroma_pitch) {
      return Surface::from_egl_image(jetson.device(), batch->frames->egl_image, info,
                                     {0, chroma_pitch});
    };
    Image read(reference_device(), kInfo);
    copy(jetson.device(), import(kInfo, batch->frames->pitches[1]).read(), read);
    CHECK(differences(read, pixels).empty());
    CHECK_THROWS_WITH(import({Format::i420, 322, 50}, 512), mentions("in 2 planes"));
    CHECK_THROWS_WITH(import({Format::nv12, 324, 50}, 512), mentions("cannot be 324x50"));
    detail::nvmm::library().unmap_egl_image(batch, 0);
  }
}

TEST_CASE("Our own surfaces are what a Jetson's encoder takes") {
  const Jetson jetson(Backend::cpu);
  const auto [matrix, range, color_format] = GENERATE(table<ColorMatrix, ColorRange, int>({
      {ColorMatrix::bt601, ColorRange::standard, 6},
      {ColorMatrix::bt601, ColorRange::full, 7},
      {ColorMatrix::bt709, ColorRange::limited, 33},
      {ColorMatrix::bt709, ColorRange::full, 34},
      {ColorMatrix::bt2020, ColorRange::limited, 36},
  }));
  const NvmmBuffer buffer({Format::nv12, 64, 48, matrix, range});
  const stand_in::SurfaceShape shape = stand_in::shape_of(buffer.get());
  CHECK(shape.color_format == color_format);
  CHECK(shape.memory == MemoryType::usual);
  CHECK(stand_in::memory_of(buffer.get()) == MemoryType::surface_array);
  CHECK_FALSE(shape.is_block_linear);
  CHECK(static_cast<detail::nvmm::Batch*>(buffer.get())->filled == 1);
  CHECK(NvmmBuffer::struct_size() == stand_in::struct_size());
  CHECK(Surface::from_nvmm(jetson.device(), buffer.get()).info().matrix == matrix);
}

TEST_CASE("Semi-planar and 10-bit surfaces have NVIDIA's value for each matrix and range") {
  const Jetson jetson(Backend::cpu);
  const auto [format, values] = GENERATE(table<Format, std::vector<int>>({
      {Format::p010, {29, 37, 38, 39, 40}},
      {Format::nv16, {50, 54, 56, 58, 94}},
      {Format::nv24, {52, 55, 57, 59, 104}},
  }));
  for (int i = 0; i < 5; ++i) {
    const ImageInfo info{format, 64, 48, static_cast<ColorMatrix>(i / 2),
                         i % 2 != 0 ? ColorRange::full : ColorRange::standard};
    CAPTURE(values[i]);
    const bool has_value = values[i] <= 87 || stand_in::jetpack() == 7;
    CHECK(NvmmBuffer::can_label(info) == has_value);
    if (has_value) {
      const NvmmBuffer buffer(info);
      CHECK(stand_in::shape_of(buffer.get()).color_format == values[i]);
      CHECK(NvmmBuffer::info_of(buffer.get())->matrix == info.matrix);
      CHECK(NvmmBuffer::info_of(buffer.get())->range == info.range);
    }
  }
  CHECK_FALSE(NvmmBuffer::can_hold(Format::i420_10le));
}

TEST_CASE("With the open driver of JetPack 7, our own surfaces are CUDA memory") {
  const Jetson jetson(Backend::cpu);
  board().has_open_driver = true;
  CHECK(stand_in::memory_of(NvmmBuffer(kInfo).get()) ==
        (stand_in::jetpack() == 7 ? MemoryType::cuda_device : MemoryType::surface_array));
}

TEST_CASE("A surface that Rowflow cannot use is refused with the reason") {
  const Jetson jetson(Backend::cpu);
  const auto import = [&](void* surface) { return Surface::from_nvmm(jetson.device(), surface); };
  CHECK_THROWS_WITH(import(nullptr), mentions("holds no frame"));
  constexpr int kTwelveBitNv12 = 30;
  const StandInSurface deep(stand_in::make_surface({kTwelveBitNv12, 64, 48}),
                            stand_in::destroy_surface);
  CHECK_THROWS_WITH(import(deep.get()), mentions("colour format 30"));
  const StandInSurface batch = make(kInfo);
  static_cast<detail::nvmm::Batch*>(batch.get())->filled = 4;
  CHECK_THROWS_WITH(import(batch.get()), mentions("batch of 4"));
  CHECK_THROWS_WITH(NvmmBuffer({Format::grayf32, 4, 4}), mentions("cannot hold grayf32"));
}

TEST_CASE("A format of later releases is probed for once, and refused where it is lacking") {
  const Jetson jetson(Backend::cpu);
  const bool has_gray16 = stand_in::jetpack() == 7;
  CHECK(NvmmBuffer::can_hold(Format::gray16) == has_gray16);
  CHECK(NvmmBuffer::can_hold(Format::gray16) == has_gray16);
  CHECK(NvmmBuffer::can_hold(Format::nv12));
  CHECK(board().surfaces_made + board().surfaces_refused <= 1);
  const ImageInfo info{Format::gray16, 64, 48};
  if (has_gray16) {
    CHECK(stand_in::shape_of(NvmmBuffer(info).get()).color_format == 92);
  } else {
    CHECK_THROWS_WITH(NvmmBuffer(info), mentions("gray16"));
  }
}

JETSON_CASE("A surface of the default memory type is reached, whether it says 0 or what that is") {
  board().keeps_default_type = GENERATE(false, true);
  check_frames(jetson.device(), make(kInfo, false, MemoryType::usual).get(), kInfo);
}

TEST_CASE("A discrete GPU, whose library has no surface arrays, makes our surfaces too") {
  const Jetson jetson(Backend::cpu, Jetson::Gpu::discrete);
  board().keeps_default_type = GENERATE(false, true);
  const NvmmBuffer buffer(kInfo);
  CHECK(stand_in::memory_of(buffer.get()) == MemoryType::cuda_device);
  CHECK_THROWS_WITH(Surface::from_nvmm(jetson.device(), buffer.get()), mentions("only the cuda"));
}

TEST_CASE("A discrete GPU reaches surfaces of the default memory type by their pointer", "[gpu]") {
  if (const Jetson jetson{Backend::cuda, Jetson::Gpu::discrete}) {
    board().keeps_default_type = GENERATE(false, true);
    check_frames(jetson.device(), make(kInfo, false, MemoryType::usual).get(), kInfo);
    CHECK(board().registrations_made == 0);
  }
}

TEST_CASE("A surface that is pointed at another buffer is stale") {
  const Jetson jetson(Backend::cpu);
  const StandInSurface input = make(kInfo);
  const Surface surface = Surface::from_nvmm(jetson.device(), input.get());
  CHECK_FALSE(surface.is_stale());
  ++static_cast<detail::nvmm::Batch*>(input.get())->frames->descriptor;
  CHECK(surface.is_stale());
}

TEST_CASE("The diagnosis tries each route of a board", "[gpu]") {
  if (const Jetson jetson{Backend::cuda}) {
    load_egl_stand_in();
    board().egl_imports_dmabuf = true;
    std::string report;
    for (const Finding& finding : diagnose()) {
      report += finding.subject + (finding.ok ? " ok: " : " fails: ") + finding.detail + '\n';
    }
    CHECK_THAT(report, mentions("pitch-linear ok") && mentions("block-linear ok") &&
                           mentions("dma-buf ok: imported") && !mentions(" fails: "));
  }
}

} // namespace rowflow::test
