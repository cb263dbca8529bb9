// Each allocation of each public call fails in turn.

#include "exhaustion/calibration.hpp"
#include "exhaustion/failing_new.hpp"
#include "resources/archives.hpp"
#include "support/catch.hpp"
#include "support/child_process.hpp"
#include "support/compiler.hpp"
#include "support/scoped_variable.hpp"

#include <rowflow/io.hpp>
#include <rowflow/rowflow.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <numeric>

namespace rowflow::test {
namespace {

constexpr int kSide = 64;
constexpr ImageInfo kGray{Format::gray8, kSide, kSide};
constexpr ImageInfo kNoFrame{Format::gray8, -1, -1};

// A call gives a digest of its result, which takes no allocation of the test's own.

std::size_t digest(std::string_view text) { return std::hash<std::string_view>()(text); }

std::size_t digest(const ConstImageView& image) {
  std::size_t sum = 0;
  for (int y = 0; y < image.info.height; ++y) {
    const auto* row = reinterpret_cast<const char*>(image.planes[0].row(y));
    sum = 31 * sum + digest(std::string_view(row, row_bytes(image.info)));
  }
  return sum;
}

/// The digest of the result or of the refusal, or nothing for `out_of_memory`.
template <class Call> std::optional<std::size_t> outcome_of(const Call& call) {
  try {
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
      return 0;
    } else {
      return static_cast<std::size_t>(call());
    }
  } catch (const Error& error) {
    return error.code() == ErrorCode::out_of_memory ? std::nullopt
                                                    : std::optional(digest(error.what()));
  }
}

/// Whether each failure gives `out_of_memory` or the usual outcome. Anything else that is thrown
/// ends the process.
template <class Call> bool survives_each_failure(const Call& call) {
  constexpr std::int64_t kForGood = INT64_MAX;
  std::vector<std::optional<std::size_t>> outcomes;
  for (const std::int64_t failures : {std::int64_t{1}, kForGood}) {
    bool has_failed = true;
    for (std::int64_t successes = 0; has_failed; ++successes) {
      std::optional<std::size_t> outcome;
      {
        const FailingNew failing(successes, failures);
        outcome = outcome_of(call);
        has_failed = failing.has_failed();
      }
      outcomes.push_back(outcome);
    }
  }
  const std::optional<std::size_t> usual = outcome_of(call);
  const auto refused = std::count(outcomes.begin(), outcomes.end(), std::nullopt);
  const auto right = std::count(outcomes.begin(), outcomes.end(), usual);
  if (usual && refused > 0 && refused + right == static_cast<std::ptrdiff_t>(outcomes.size())) {
    return true;
  }
  std::cerr << "of " << outcomes.size() << " calls, " << refused << " were out of memory and "
            << right << " were right\n";
  return false;
}

template <class Call> int sweep(const Call& call) {
  return ChildProcess([&] { return survives_each_failure(call); }).wait();
}

#define CHECK_SWEEP(...) CHECK(sweep([&] { return __VA_ARGS__; }) == 0)

Image ramp(const Device& device, const ImageInfo& info) {
  Image image(device, info);
  for (int y = 0; y < info.height; ++y) {
    std::uint8_t* row = image.view().planes[0].row(y);
    std::iota(row, row + row_bytes(info), static_cast<std::uint8_t>(y));
  }
  return image;
}

struct ScratchFile {
  explicit ScratchFile(const std::string& name)
      : path(std::filesystem::temp_directory_path() /
             ("rowflow-" + std::to_string(getpid()) + '-' + name)) {}
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { unlink(path.c_str()); }

  std::string path;
};

} // namespace

TEST_CASE("names, formats and descriptions survive each failed allocation") {
  CHECK_SWEEP(all_formats().size());
  CHECK_SWEEP(all_operators().size());
  CHECK_SWEEP(digest(describe_operator("resize").parameters.at(0).accepts));
  CHECK_SWEEP(parse_backend("none"));
  CHECK_SWEEP(parse_format("none"));
  CHECK_SWEEP(parse_stream_mode("none"));
  CHECK_SWEEP(digest(to_string(Backend{99})));
  CHECK_SWEEP(digest(to_string(Format{99})));
  CHECK_SWEEP(digest(to_string(Memory{99})));
  CHECK_SWEEP(digest(to_string(Mosaic{99})));
  CHECK_SWEEP(digest(to_string(StreamMode{99})));
  CHECK_SWEEP(plane_count(Format{99}));
  CHECK_SWEEP(sample_size(Format{99}));
  CHECK_SWEEP(plane_height({Format{99}, 1, 1}, 0));
  CHECK_SWEEP(row_bytes({Format{99}, 1, 1}));
  CHECK_SWEEP(validate(kNoFrame));
  CHECK_SWEEP(tensor_view({}, nullptr, Memory::host).info.width);
}

TEST_CASE("chains survive each failed allocation") {
  constexpr const char* kText = "gaussian(5) | resize(32, 16) | threshold(100) | histogram";
  const Chain chain = Chain::parse(kText);
  const Chain tensor = Chain::parse("tensor");
  Chain other = chain;
  CHECK_SWEEP(digest(Chain::parse(kText).to_string()));
  CHECK_SWEEP(Chain::parse("gausian(5)").size());
  CHECK_SWEEP(Chain(chain).size());
  CHECK_SWEEP((other = chain).size());
  CHECK_SWEEP(chain.then(chain).size());
  const char* const graph_text =
      "r = input(right) | measure; expr('v - r + r.mean * k', k=2) | output(d)";
  CHECK_SWEEP(Chain::parse(graph_text).size());
  const Chain graph = Chain::parse(graph_text);
  CHECK_SWEEP(graph.inputs().size());
  CHECK_SWEEP(graph.outputs().size());
  CHECK_SWEEP(chain.then(graph).size());
  CHECK_SWEEP(
      graph.with_input("right", {Format::rgb, 4, 4}).output_info({Format::gray8, 4, 4}, "d").width);
  CHECK_SWEEP(chain.has("a name that no operator has"));
  CHECK_SWEEP(chain.has_before("a name that no operator has"));
  CHECK_SWEEP(chain.has_after("a name that no operator has"));
  CHECK_SWEEP(chain.anchored(kGray).size());
  const Chain lens = Chain::parse("undistort(lens.yaml)", square_calibration(kSide));
  CHECK_SWEEP(RegionMap(lens, kGray).to_output({8, 8, 16, 16}).value().width);
  const Chain table = Chain::parse("lut(table.txt)");
  CHECK_SWEEP(digest(table.files().at(0)));
  CHECK_SWEEP(chain.output_info(kGray).width);
  CHECK_SWEEP(tensor.tensor_info(kGray).value().width);
  CHECK_SWEEP(digest(explain(chain, kGray).back().stages));
}

TEST_CASE("devices, memory and imports survive each failed allocation") {
  const Device device = Device::open(Backend::cpu);
  Image image = ramp(device, kGray);
  const Image smaller(device, {Format::gray8, 2, 2});
  CHECK_SWEEP(digest(Device::open(Backend::cpu).name()));
  CHECK_SWEEP(Device::open(Backend::reference).backend());
  CHECK_SWEEP(Buffer(device, 100, Memory::host).size());
  CHECK_SWEEP(Image(device, kGray).info().width);
  CHECK_SWEEP(copy(device, smaller, image));
  CHECK_SWEEP(region(image.view(), {-1, -1, 0, 0}).info.width);
  CHECK_SWEEP(region(smaller.view(), {-1, -1, 0, 0}).info.width);
  CHECK_SWEEP(Registration(device, image.view().planes[0].data, kSide).memory());
  CHECK_SWEEP(Surface::from_nvmm(device, nullptr).memory());
  CHECK_SWEEP(Surface::from_egl_image(device, nullptr, kGray).memory());
  CHECK_SWEEP(Surface::from_cuda_arrays(device, kGray, {}).memory());
  CHECK_SWEEP(NvmmBuffer(kNoFrame).get() != nullptr);

  const int file = memfd_create("frame", MFD_CLOEXEC);
  REQUIRE(ftruncate(file, kSide * kSide) == 0);
  CHECK_SWEEP(digest(Surface::from_dmabuf(device, kGray, {DmabufPlane{file, 0, kSide}}).read()));
  close(file);
}

TEST_CASE("custom code survives each failed allocation, and its later frames make none") {
  if (!can_run_custom()) {
    return;
  }
  const Chain chain = Chain::parse("custom(a.cu)", [](const std::string& /*name*/) {
    return "float filter(Window<1> in) { return in(1, -1, 2); }";
  });
  for (const Backend backend : {Backend::reference, Backend::cpu}) {
    const Device device = Device::open(DeviceOptions{backend, 0, nullptr, 1});
    const Image input = ramp(device, {Format::rgba, kSide, kSide});
    Image output(device, input.info());
    Filter filter(device, chain, input.info());
    CHECK_SWEEP(Filter(device, chain, input.info()).compiles());
    filter.run(input, output);
    const bool allocates = [&] {
      const FailingNew failing(0, 1);
      filter.run(input, output);
      return failing.has_failed();
    }();
    CHECK_FALSE(allocates);
  }
}

TEST_CASE("a machine with no driver is judged the same after each failed allocation") {
  const ScopedVariable no_driver("ROWFLOW_CUDA_DRIVER", "./none");
  const ScopedVariable no_nvrtc("ROWFLOW_NVRTC", "./none");
  const ScopedVariable no_compiler("CXX", "./none");
  const Chain chain = Chain::parse("invert");
  const std::string folder = "none";
  CHECK_SWEEP(digest(Device::open().name()));
  CHECK_SWEEP(digest(diagnose().at(0).detail));
  CHECK_SWEEP(compile_kernels(chain, Format::gray8, folder, {}).kernels);
}

TEST_CASE("filters survive each failed allocation") {
  const Device device = Device::open(GENERATE(Backend::cpu, Backend::reference));
  const Image input = ramp(device, kGray);
  Image output(device, kGray);
  const std::string text = GENERATE("blur | sobel | histogram", "equalize | median | measure",
                                    "undistort(lens.yaml)", "motion | canny(10, 20)");
  CAPTURE(device.name(), text);
  const Resolver lens = square_calibration(kSide);
  CHECK(sweep([&] {
          Filter filter(device, Chain::parse(text, lens), kGray);
          Statistics statistics;
          filter.expect(Memory::host);
          filter.submit(input, output).wait(statistics);
          filter.reset();
          filter.run(input, output);
          return digest(output) + statistics.size();
        }) == 0);
}

TEST_CASE("a filter and its statistics stay usable after each failed allocation") {
  DeviceOptions options;
  options.backend = Backend::cpu;
  options.threads = 1; // Another case needs a process that has started no workers.
  const Device device = Device::open(options);
  const Image input = ramp(device, kGray);
  Image output(device, kGray);
  const Chain chain = Chain::parse("threshold(100) | measure");
  Filter filter(device, chain, kGray);
  const auto run = [&] {
    Statistics fresh;
    filter.run(input, output, fresh);
    return digest(output);
  };
  const std::string level = describe_operator("threshold").parameters.at(0).name;
  CHECK_SWEEP(filter.set("threshold", level, 50), run());
  CHECK_SWEEP(filter.set(0, level, 60), run());
  CHECK_SWEEP(filter.set_levels(chain), run());

  Statistics statistics;
  CHECK_SWEEP(filter.run(input, statistics).copies);
  filter.run(input, output, statistics);
  const Statistic& measured = statistics.at("measure");
  Statistic copied = measured;
  Statistics assigned;
  CHECK_SWEEP(Statistics(statistics) == statistics);
  CHECK_SWEEP((assigned = statistics) == statistics);
  CHECK_SWEEP(Statistic(measured) == measured);
  CHECK_SWEEP((copied = measured) == measured);
  CHECK_SWEEP(statistics.at("none").channels());
  CHECK_SWEEP(measured.value("none"));
  CHECK_SWEEP(measured.values(9).size());
  CHECK_SWEEP(measured.integers().size());
}

TEST_CASE("row streams survive each failed allocation") {
  const Device device = Device::open(GENERATE(Backend::cpu, Backend::reference));
  const Chain chain = Chain::parse("blur | histogram");
  CHECK(sweep([&] {
          RowStream stream(device, chain, kGray);
          const ImageView row = stream.acquire();
          std::memset(row.planes[0].data, 7, kSide);
          stream.commit(1);
          stream.flush();
          const std::size_t result = digest(stream.take().view) + stream.statistics().size();
          stream.reset();
          return result;
        }) == 0);
}

TEST_CASE("array functions survive each failed allocation") {
  const Device device = Device::open(Backend::cpu);
  Arrays arrays(device);
  const Image image = ramp(device, kGray);
  const Image smaller(device, {Format::gray8, 2, 2});
  CHECK_SWEEP(Arrays(device).compare(image, image).samples);
  CHECK_SWEEP(arrays.compare(image, smaller).samples);

  // Each is refused, since it is null, and the message takes memory.
  const auto null = [](auto element) { return ArrayView<decltype(element)>{nullptr, 4}; };
  const auto input = [](auto element) { return ArrayView<const decltype(element)>{nullptr, 4}; };
  CHECK_SWEEP(arrays.sum(input(1)));
  CHECK_SWEEP(arrays.sum(input(1.0F)));
  CHECK_SWEEP(arrays.sum(input(1.0)));
  CHECK_SWEEP(arrays.dot(input(1.0F), input(1.0F)));
  CHECK_SWEEP(arrays.dot(input(1.0), input(1.0)));
  CHECK_SWEEP(arrays.histogram(input(1U), null(1U)));
  CHECK_SWEEP(arrays.histogram(input(1U), null(std::uint8_t{})));
  CHECK_SWEEP(arrays.joint_histogram(input(std::uint8_t{}), input(std::uint8_t{}), null(1U)));
  CHECK_SWEEP(arrays.joint_histogram(input(std::uint16_t{}), input(std::uint16_t{}), null(1U)));
  CHECK_SWEEP(arrays.transpose(input(1), null(1)));
}

TEST_CASE("files survive each failed allocation") {
  const Device device = Device::open(Backend::cpu);
  const Image image = ramp(device, kGray);
  const ScratchFile file(
      GENERATE("picture.png", "picture.jpg", "picture.pgm", "picture.tiff", "picture.npy"));
  CAPTURE(file.path);
  CHECK_SWEEP(save(image, file.path), digest(load(device, file.path)));

  const std::string text = "flatfield(" + file.path + ')';
  Image output(device, kGray);
  CHECK_SWEEP(Filter(device, Chain::parse(text), kGray).run(image, output), digest(output));

  const TensorInfo tensor{TensorLayout::chw, TensorType::f32, 1, 2, 2};
  std::array<float, 4> elements{};
  CHECK_SWEEP(save_tensor(tensor, tensor_view(tensor, elements.data(), Memory::host), file.path));
}

TEST_CASE("XML and chain files survive each failed allocation") {
  const ScratchFile lens("lens.xml");
  const ScratchFile chain("lens.chain");
  std::ofstream(lens.path) << "<a><K>64 0 32 0 64 32 0 0 1</K><D>-0.25 0.05 0 0 0</D>"
                           << GENERATE("</a>", "</b>");
  std::ofstream(chain.path) << "undistort('" << lens.path << "')";
  const std::string text = '@' + chain.path;
  CHECK_SWEEP(RegionMap(Chain::parse(text), kGray).to_output({8, 8, 16, 16}).value().width);
}

TEST_CASE("archives survive each failed allocation") {
  const std::string file =
      GENERATE(gzipped("K: [64, 0, 32, 0, 64, 32, 0, 0, 1]\nD: [-0.25, 0, 0, 0, 0]"),
               npz_of({{"K", npy_of<double>("(9,)", {64, 0, 32, 0, 64, 32, 0, 0, 1})},
                       {"D", npy_of<double>("(5,)", {-0.25, 0, 0, 0, 0})}}));
  const Resolver resolver = [&](const std::string& /*name*/) { return std::string(file); };
  CHECK_SWEEP(RegionMap(Chain::parse("undistort(lens)", resolver), kGray)
                  .to_output({8, 8, 16, 16})
                  .value()
                  .width);
}

TEST_CASE("a table is read whole or not at all, whichever allocation fails") {
  const Device device = Device::open(Backend::cpu);
  const Image image = ramp(device, kGray);
  Image output(device, kGray);
  std::string table = "# A line so long that reading it takes memory.\n";
  for (int level = 255; level >= 0; --level) {
    table += std::to_string(level) + '\n';
  }
  const Resolver resolver = [&](const std::string& /*name*/) { return table; };
  CHECK_SWEEP(Filter(device, Chain::parse("lut(table.txt)", resolver), kGray).run(image, output),
              digest(output));
}

} // namespace rowflow::test
