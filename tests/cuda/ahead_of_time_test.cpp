// Kernels made ahead of time, on a machine with no NVRTC.

#include "backends/cache/entry_file.hpp"
#include "backends/cuda/arrays/inventory.hpp"
#include "backends/cuda/cache/nvrtc.hpp"
#include "backends/cuda/driver/array_plane.hpp"
#include "common/text.hpp"
#include "cuda/fake_driver.hpp"
#include "cuda/production.hpp"
#include "support/catch.hpp"
#include "support/comparison.hpp"
#include "support/gpu.hpp"
#include "support/random_chain.hpp"

#include <rowflow/rowflow.hpp>

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace rowflow::test {
namespace {

using detail::concat;

constexpr ImageInfo kSmallGray{Format::gray8, 64, 48};

bool can_stream(const Chain& chain, const ImageInfo& info) {
  try {
    const RowStream stream(reference_device(), chain, info);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// Runs the chain from every kind of memory, and as a stream if it can be one.
void use_without_compiling(FakeDriver& driver, const std::string& text, const ImageInfo& info) {
  const Device device = driver.open();
  const Chain chain = Chain::parse(text);
  Filter filter(device, chain, info);
  Image output(device, filter.output_info(), Memory::device);
  for (const Memory memory : {Memory::host, Memory::mapped, Memory::managed, Memory::device}) {
    CHECK(filter.run(Image(device, info, memory), output).launches > 0);
  }
  const detail::cuda::ArrayPlane array;
  ConstImageView arrays{info, Memory::array};
  for (int plane = 0; plane < plane_count(info.format); ++plane) {
    arrays.planes.at(plane) = {reinterpret_cast<const std::uint8_t*>(&array),
                               row_bytes(info, plane)};
  }
  CHECK(filter.run(arrays, output).launches > 0);
  CHECK(filter.compiles() == 0);
  if (!can_stream(chain, info)) {
    return;
  }
  for (const StreamMode mode : {StreamMode::strips, StreamMode::resident}) {
    RowStreamOptions options;
    options.mode = mode;
    RowStream stream(device, chain, info, options);
    driver.launches.clear();
    stream.commit(stream.acquire(info.height).info.height);
    stream.flush();
    CHECK_FALSE(driver.launches.empty());
    CHECK(stream.compiles() == 0);
  }
}

ImageInfo any_frame(Format format, Random& random) {
  const auto side = [&] {
    return random.one_in(2) ? 16 * random.between(1, 40) : random.between(2, 600);
  };
  return {format, side(), side(),
          random.pick({ColorMatrix::bt601, ColorMatrix::bt709, ColorMatrix::bt2020}),
          random.pick({ColorRange::standard, ColorRange::full, ColorRange::limited})};
}

CompileOptions for_fake_gpu() {
  CompileOptions options;
  options.architecture = kFakeArchitecture;
  return options;
}

/// What planning `invert` says, on a GPU that was asked for by name.
std::string refusal_of_invert(const std::string& folder) {
  const Production production(folder);
  FakeDriver driver;
  DeviceOptions options;
  options.backend = Backend::cuda;
  try {
    const Filter filter(driver.open(options), Chain::parse("invert"), kSmallGray);
  } catch (const Error& error) {
    CHECK(error.code() == ErrorCode::unavailable);
    CHECK_THAT(error.what(), mentions("ROWFLOW_NVRTC") &&
                                 mentions("rowflow compile \"invert\" --format gray8 --size 64x48 "
                                          "--arch sm_87 --cuda 11 -o DIR"));
    return error.what();
  }
  return "";
}

template <class Change> void change_each_file(const ScratchFolder& folder, Change change) {
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder.path)) {
    std::string bytes = detail::read_entry(file);
    change(bytes);
    std::ofstream(file, std::ios::binary) << bytes;
  }
}

std::string findings_of(FakeDriver& driver) {
  std::string text;
  for (const Finding& finding : driver.diagnose()) {
    text += concat(finding.ok ? "ok " : "problem ", finding.subject, ": ", finding.detail, '\n');
  }
  return text;
}

template <class Element> ArrayView<Element> view_of(Buffer& buffer, std::size_t side) {
  return {reinterpret_cast<Element*>(buffer.data()), side, side, 0, Memory::device};
}

} // namespace

TEST_CASE("Ahead of time: what is compiled with no driver runs with no NVRTC") {
  const ScratchFolder folder;
  const std::string chain = "invert | histogram";
  const CompileReport made =
      compile_kernels(Chain::parse(chain), Format::gray8, folder.path, for_fake_gpu());
  CHECK(made.kernels == 6);
  CHECK(made.compiled == 6);
  CHECK(compile_kernels(Chain::parse(chain), Format::gray8, folder.path, for_fake_gpu()).compiled ==
        0);

  const Production production(folder.path);
  FakeDriver driver;
  driver.version = 1000 * made.cuda_major;
  use_without_compiling(driver, chain, kSmallGray);
  use_without_compiling(driver, chain, {Format::gray8, 333, 7});
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path), {}) == 6);
  CHECK_FALSE(std::filesystem::exists(production.cache_folder.path));
}

TEST_CASE("Ahead of time: the folder has all that random chains ask for") {
  Random random(9);
  int for_any_size = 0;
  for (int i = 0; i < 200; ++i) {
    const Format format = random.pick(all_formats());
    const ImageInfo info = any_frame(format, random);
    const std::string chain =
        fit_pattern(random_pattern({random.between(1, 5)}, format, random), info, random);
    INFO(chain << " on " << info.width << 'x' << info.height << ' ' << to_string(format));
    const ScratchFolder folder;
    const Production production(folder.path);
    const std::set<std::string> sized = inventory_of(chain, {format, info.width, info.height});
    store_placeholders(folder, sized);
    FakeDriver driver;
    use_without_compiling(driver, chain, info);

    std::set<std::string> unsized;
    try {
      unsized = inventory_of(chain, {format});
    } catch (const Error& error) {
      CHECK_THAT(error.what(), mentions("depends on the size"));
      continue;
    }
    ++for_any_size;
    CHECK(std::includes(unsized.begin(), unsized.end(), sized.begin(), sized.end()));
  }
  CHECK(for_any_size > 80);
}

TEST_CASE("Ahead of time: a mosaic may have any pattern and any bits") {
  for (const char* chain : {"debayer | convert(nv12)", "debayer(shift=4)"}) {
    const ScratchFolder folder;
    const Production production(folder.path);
    store_placeholders(folder, inventory_of(chain, {Format::gray16}));
    FakeDriver driver;
    ImageInfo info{Format::gray16, 64, 48};
    info.mosaic = Mosaic::gbrg;
    for (const int bits : {0, 10, 12}) {
      info.bits = bits;
      use_without_compiling(driver, chain, info);
    }
  }
}

TEST_CASE("Ahead of time: a size is needed only before a resize") {
  for (const std::string stage :
       {"crop(0, 0, 8, 8)", "profile(rows)", "measure(region=[0 0 8 8])"}) {
    CHECK_THROWS_WITH(inventory_of("blur | " + stage, {Format::gray8}),
                      mentions(stage + " depends on the size"));
    CHECK_FALSE(inventory_of("resize(64, 64) | " + stage, {Format::gray8}).empty());
  }
}

TEST_CASE("Ahead of time: the folder has all that the array functions ask for") {
  const ScratchFolder folder;
  store_placeholders(folder, detail::cuda::kernels_of_array_functions());
  const Production production(folder.path);
  FakeDriver driver;
  const Device device = driver.open();
  Arrays arrays(device);
  Buffer a(device, 1 << 21, Memory::device);
  Buffer b(device, 1 << 21, Memory::device);
  for (const std::size_t side : {8, 250, 512}) { // For each kind of counter.
    const auto counts = view_of<std::uint32_t>(b, side);
    arrays.histogram(view_of<std::uint32_t>(a, 8), counts);
    arrays.histogram(view_of<std::uint32_t>(a, 8), view_of<std::uint8_t>(b, side));
    arrays.joint_histogram(view_of<std::uint8_t>(a, 8), view_of<std::uint8_t>(a, 8),
                           view_of<std::uint32_t>(b, std::min<std::size_t>(side, 256)));
    arrays.joint_histogram(view_of<std::uint16_t>(a, 8), view_of<std::uint16_t>(a, 8), counts);
  }
  arrays.sum(view_of<std::int32_t>(a, 8));
  arrays.sum(view_of<float>(a, 8));
  arrays.sum(view_of<double>(a, 8));
  arrays.dot(view_of<float>(a, 8), view_of<float>(b, 8));
  arrays.dot(view_of<double>(a, 8), view_of<double>(b, 8));
  arrays.transpose(view_of<std::uint8_t>(a, 8), view_of<std::uint8_t>(b, 8));
  arrays.transpose(view_of<std::uint16_t>(a, 8), view_of<std::uint16_t>(b, 8));
  arrays.transpose(view_of<float>(a, 8), view_of<float>(b, 8));
  arrays.transpose(view_of<double>(a, 8), view_of<double>(b, 8));
  for (const Format format : {Format::gray8, Format::gray16, Format::grayf32}) {
    const Image image(device, {format, 8, 8}, Memory::device);
    arrays.compare(image, image);
  }
  CHECK(driver.launches.size() == 36);
}

TEST_CASE("Ahead of time: a kernel of no use is explained, or with NVRTC compiled") {
  const ScratchFolder folder;
  const std::set<std::string> sources = inventory_of("invert", kSmallGray);
  std::string cause;
  SECTION("no folder") { cause = "cannot be read (No such file"; }
  SECTION("another chain") {
    store_placeholders(folder, inventory_of("blur", kSmallGray));
    cause = " lacks sm_87-";
  }
  SECTION("another GPU") {
    store_placeholders(folder, sources, 11040, 72);
    cause = "has no kernels for sm_87, only for sm_72";
  }
  SECTION("a newer CUDA") {
    store_placeholders(folder, sources, 12060);
    cause = "made by NVRTC 12.6, and the driver runs only CUDA 11";
  }
  SECTION("damage") {
    store_placeholders(folder, sources);
    const std::size_t kept = GENERATE(0, 20, 200);
    change_each_file(folder, [&](std::string& bytes) { bytes.resize(kept); });
    cause = "is damaged";
  }
  SECTION("another release") {
    // Its text for the same chain may be other text.
    store_placeholders(folder, GENERATE(true, false) ? sources : std::set<std::string>{"other"});
    change_each_file(folder, [](std::string& bytes) {
      const std::string rest = " 0.0.1" + bytes.substr(bytes.find('+'));
      bytes = detail::digest(rest) + rest;
    });
    cause = "made by Rowflow 0.0.1+";
  }
  CHECK_THAT(refusal_of_invert(folder.path), mentions(cause));

  Production production(folder.path);
  production.no_nvrtc.reset();
  FakeDriver driver;
  CHECK(Filter(driver.open(), Chain::parse("invert"), {Format::gray8, 63, 48}).compiles() == 1);
}

TEST_CASE("Ahead of time: the chain in the error has the kernels that were missing") {
  const ScratchFolder folder;
  store_placeholders(folder, {"any"});
  const Production production(folder.path);
  FakeDriver driver;
  // These are planned as other steps than were written.
  for (const char* chain : {"open(5) | tensor", "convert(rgb) | white_balance | rotate(90)"}) {
    const ImageInfo info{Format::nv12, 64, 48};
    std::string message;
    try {
      const Filter filter(driver.open(), Chain::parse(chain), info);
    } catch (const Error& error) {
      message = error.what();
    }
    const std::size_t start = message.find('"') + 1;
    REQUIRE(start > 0);
    CHECK(inventory_of(message.substr(start, message.rfind('"') - start), info) ==
          inventory_of(chain, info));
  }
}

TEST_CASE("Ahead of time: with no folder and no NVRTC, the error names both") {
  CHECK_THAT(refusal_of_invert(""), mentions("set ROWFLOW_KERNEL_DIR"));
}

TEST_CASE("Ahead of time: auto passes over a GPU that has neither kernels nor NVRTC") {
  const ScratchFolder folder;
  store_placeholders(folder, {"any"}, 12060);
  const Production production(folder.path);
  FakeDriver driver;
  CHECK_THROWS_WITH(driver.open(), mentions("ROWFLOW_NVRTC") && mentions("made by NVRTC 12.6"));
  driver.version = 12020;
  CHECK(driver.open().backend() == Backend::cuda);
}

TEST_CASE("Ahead of time: the diagnosis judges the folder, and then does not miss NVRTC") {
  const ScratchFolder folder;
  store_placeholders(folder, {"one", "two"}, 12060);
  const Production production(folder.path);
  FakeDriver driver;
  CHECK_THAT(findings_of(driver), mentions("problem Kernels made ahead of time: ") &&
                                      mentions("--arch sm_87 --cuda 11") &&
                                      mentions("problem NVRTC"));
  driver.version = 13000;
  CHECK_THAT(findings_of(driver), mentions("has 2 for sm_87") && !mentions("problem"));
}

TEST_CASE("Ahead of time: compiling again mends a damaged file") {
  const ScratchFolder folder;
  const auto compile = [&] {
    return compile_kernels(Chain::parse("transpose"), Format::gray8, folder.path, for_fake_gpu());
  };
  REQUIRE(compile().compiled == 1);
  change_each_file(folder, [](std::string& bytes) { bytes.back() ^= 1; });
  CHECK(compile().compiled == 1);
  CHECK(compile().compiled == 0);
}

TEST_CASE("cuda: Kernels made ahead of time give the reference's bytes", "[gpu]") {
  const std::optional<Device> gpu = open_gpu();
  if (!gpu) {
    return;
  }
  const detail::cuda::GpuInfo info =
      detail::cuda::Context(detail::cuda::installed_driver(), {}).gpu();
  CompileOptions options;
  options.architecture = info.architecture;
  options.cuda_major = info.cuda_major;
  Random random(5);
  for (const auto& [format, chain] : {std::pair(Format::gray8, "blur | sobel | threshold(40)"),
                                      {Format::nv12, "gaussian(5) | histogram | rotate(90)"},
                                      {Format::rgb, "resize(96, 50) | median | gray | measure"},
                                      {Format::gray16, "autolevel | canny(9, 99) | pixelate(4)"}}) {
    const ScratchFolder folder;
    compile_kernels(Chain::parse(chain), format, folder.path, options);
    const Production production(folder.path);
    const Device device = Device::open();
    REQUIRE(device.backend() == Backend::cuda);
    const std::string faults =
        faults_of({device}, chain, format, {{{640, 480}, {333, 77}}}, random);
    INFO(faults);
    CHECK(faults.empty());
  }
}

} // namespace rowflow::test
