// What the cpu back end takes of the machine.

#include "backends/cpu/workers.hpp"
#include "common/text.hpp"
#include "sdk/checks.hpp"
#include "support/child_process.hpp"

#include <malloc.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <random>
#include <thread>

namespace rowflow::test {
namespace {

constexpr const char* kEdges = "blur | sobel | threshold(40)";

auto heap() {
#if __GLIBC_PREREQ(2, 33)
  return mallinfo2();
#else
  return mallinfo();
#endif
}

/// 0 where a sanitizer has taken over the heap.
std::size_t heap_bytes() { return heap().uordblks + heap().hblkhd; }

bool can_weigh_heap() {
  if (heap_bytes() == 0) {
    skip("a sanitizer keeps the heap");
  }
  return heap_bytes() > 0;
}

/// Whether the process soon spends a fifth of a second on next to nothing. A worker yields some
/// hundred times before it sleeps, and on a busy machine each of those takes a time slice.
bool falls_idle() {
  for (int attempt = 0; attempt < 50; ++attempt) {
    const std::clock_t before = std::clock(); // The processor time of all threads.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    if (std::clock() - before < CLOCKS_PER_SEC / 1000) {
      return true;
    }
  }
  return false;
}

struct BusyFilter {
  void run() { filter.run(input, output); }

  Random random{1};
  Image input = make_image({Format::gray8, 1280, 720}, Content::noise, random);
  Device device = open_cpu(4);
  Filter filter{device, Chain::parse(kEdges), input.info()};
  Image output{device, input.info()};
};

} // namespace

TEST_CASE("the thread count is checked, and shows in the device's name", "[cpu]") {
  CHECK(open_cpu(1).backend() == Backend::cpu);
  CHECK_THAT(open_cpu(1).name(), mentions(", 1 thread"));
  CHECK_THAT(open_cpu(0).name(),
             mentions(detail::concat(", ", detail::cpu::available_cores(), " thread")));
  CHECK(open_cpu(kMaxThreads).name() == open_cpu(0).name());
  CHECK_REFUSED(open_cpu(-1), invalid_argument, "give 1 to 1024, or 0");
  CHECK_REFUSED(open_cpu(kMaxThreads + 1), invalid_argument, "cannot use 1025 threads");
}

TEST_CASE("the widest instruction set is chosen", "[cpu]") {
  REQUIRE_FALSE(cpu_devices().empty());
  CHECK(open_cpu(1).name() == cpu_devices().front().name());
}

TEST_CASE("working memory grows with the width and not with the height", "[cpu]") {
  if (!can_weigh_heap()) {
    return;
  }
  const Device cpu = open_cpu(1);
  const auto chain = Chain::parse(
      GENERATE(as<std::string>(), kEdges,
               "box(31) | median(5) | histogram | flip(vertical) | convert(rgba) | close | gray"));
  const auto planned_bytes = [&](int width, int height) {
    const std::size_t before = heap_bytes();
    const Filter filter(cpu, chain, {Format::nv12, width, height});
    return static_cast<double>(heap_bytes() - before);
  };
  planned_bytes(64, 64); // What is made once.
  const double usual = planned_bytes(1920, 1080);
  CHECK(usual < 0.5 * 1920 * 1080);
  CHECK(planned_bytes(1920, kMaxSide) < 1.1 * usual);
  CHECK(planned_bytes(19200, 1080) > 3 * usual);
  CHECK(planned_bytes(19200, 1080) < 10 * usual);
}

TEST_CASE("no ring is taller than its frame, and turns share two frames", "[cpu]") {
  if (!can_weigh_heap()) {
    return;
  }
  const auto planned_bytes = [&](const std::string& stage, int times, const ImageInfo& info) {
    const Chain chain = Chain::parse(detail::join(std::vector(times, stage), " | "));
    const std::size_t before = heap_bytes();
    const Filter filter(open_cpu(1), chain, info);
    return heap_bytes() - before;
  };
  // In rows, and then in frames.
  CHECK(planned_bytes("erode(31)", 8, {Format::rgba, 10000, 1}) / 40000 < 80);
  CHECK(planned_bytes("transpose", 16, {Format::gray8, 4000, 4000}) / 16'000'000 == 2);
}

TEST_CASE("balancing a mosaic's colours keeps no frame of RGB", "[cpu]") {
  if (!can_weigh_heap()) {
    return;
  }
  const Chain chain = Chain::parse("debayer(rggb, black=4) | white_balance(auto)");
  const std::size_t before = heap_bytes();
  const Filter filter(open_cpu(1), chain, {Format::gray8, 2000, 2000});
  CHECK(heap_bytes() - before < 1'000'000);
}

TEST_CASE("running takes no more memory than planning did", "[cpu]") {
  if (!can_weigh_heap()) {
    return;
  }
  const Device cpu = open_cpu(1);
  Random random(1);
  const Image input = make_image({Format::i420, 640, 480}, Content::noise, random);
  Filter filter(cpu, Chain::parse("box(9) | rotate(90) | convert(rgb) | sobel"), input.info());
  Image output(cpu, filter.output_info());
  const std::size_t before = heap_bytes();
  for (int frame = 0; frame < 20; ++frame) {
    filter.run(input, output);
  }
  CHECK(heap_bytes() <= before + 1024);
}

TEST_CASE("frames that come and go fill the holes that they leave", "[cpu]") {
  if (!can_weigh_heap()) {
    return;
  }
  const auto footprint = [] { return static_cast<double>(heap().arena + heap().hblkhd); };
  const int height = GENERATE(360, 2160);
  const Device cpu = open_cpu(1);
  const double before = footprint();
  std::minstd_rand random(1);
  std::array<std::optional<Image>, 6> frames;
  std::vector<std::string> clutter(3000); // What a program allocates between them.
  for (int turn = 0; turn < 2000; ++turn) {
    frames[random() % frames.size()].emplace(
        cpu, ImageInfo{Format::gray8, 1280 * static_cast<int>(1 + random() % 3), height});
    for (int i = 0; i < 30; ++i) {
      clutter[random() % clutter.size()] = std::string(random() % 200, ' ');
    }
  }
  CHECK(footprint() - before < 3.0 * frames.size() * 3840 * height);
}

TEST_CASE("idle workers sleep", "[cpu]") {
  BusyFilter busy;
  busy.run();
  CHECK(falls_idle());
}

TEST_CASE("a child process that is forked before first use can filter", "[cpu]") {
  if (std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}) > 1) {
    skip("this process has started threads already");
    return;
  }
  ChildProcess child([] {
    const Image ramp = make_image({Format::gray8, 512, 512}, {0, 5, 250, 255});
    return filtered(open_cpu(4), Chain::parse("invert"), ramp) ==
           samples_of(make_image(ramp.info(), {255, 250, 5, 0}));
  });
  CHECK(child.wait() == 0);
}

TEST_CASE("a child process can go on with its parent's filter", "[cpu]") {
  BusyFilter busy;
  busy.run();
  REQUIRE(falls_idle());
  const Image right = run_reference(kEdges, busy.input);
  ChildProcess child([&] {
    *busy.output.view().planes[0].row(700) ^= 1;
    busy.run();
    return differences(busy.output, right).empty();
  });
  CHECK(child.wait() == 0);
}

} // namespace rowflow::test
