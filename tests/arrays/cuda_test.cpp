// The cuda back end's own parts: what it asks of the driver, its kernels, and the transposer.

#include "arrays/padded_array.hpp"
#include "backends/cuda/arrays/transposer.hpp"
#include "common/text.hpp"
#include "cuda/compile.hpp"
#include "cuda/fake_driver.hpp"

namespace rowflow::test {
namespace {

using detail::cuda::Context;
using Calls = std::vector<std::string>;
using Elements = std::vector<std::uint8_t>;

template <class Element> ArrayView<Element> square_in(Buffer& buffer) {
  return {reinterpret_cast<Element*>(buffer.data()), 8, 8, 0, buffer.memory()};
}

void count_and_sum(Arrays& arrays, Buffer& input, Buffer& output) {
  arrays.histogram(square_in<std::uint32_t>(input), square_in<std::uint8_t>(output));
  arrays.sum(square_in<std::int32_t>(input));
}

void check_quarter_turns(const Device& device, const Context& context, std::size_t size,
                         int count) {
  const detail::cuda::Transposer transposer(context, size);
  const auto stream = context.make_stream();
  Random random(size);
  for (int i = 0; i < count; ++i) {
    const auto [width, height] = any_extent(random);
    const bool clockwise = random.one_in(2);
    const Elements bytes =
        drawn<std::uint8_t>(width * height * size, [&] { return random.between(0, 250); });
    Elements expected(bytes.size());
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t x = 0; x < width; ++x) {
        const std::size_t to =
            clockwise ? x * height + height - 1 - y : (width - 1 - x) * height + y;
        std::copy_n(&bytes[(y * width + x) * size], size, &expected[to * size]);
      }
    }
    Placing first = Placing::any(width * size, 1, random);
    Placing second = Placing::any(height * size, 1, random);
    first.memory = second.memory = Memory::device;
    INFO(size << " bytes, " << width << 'x' << height << "; " << first << "; " << second);
    const PaddedArray<std::uint8_t> from(device, width * size, height, first, bytes);
    const PaddedArray<std::uint8_t> to(device, height * size, width, second);

    const auto source_pitch = static_cast<std::ptrdiff_t>(from.view().pitch);
    const auto sink_pitch = static_cast<std::ptrdiff_t>(to.view().pitch);
    const Context::Scope scope(context);
    transposer.queue(from.view().data + (clockwise ? (height - 1) * source_pitch : 0),
                     clockwise ? -source_pitch : source_pitch,
                     to.view().data + (clockwise ? 0 : (width - 1) * sink_pitch),
                     clockwise ? sink_pitch : -sink_pitch, width, height, stream.get());
    context.driver.wait_for_stream(stream.get());
    CHECK(first_difference(to.read(), expected) == -1);
  }
}

void compile_all(const char* header, const std::vector<std::string>& types) {
  for (const std::string& type : types) {
    for (const int architecture : {kOrin, kHopper}) {
      CHECK_NOTHROW(
          compile_strictly(detail::cuda::array_kernel_source(header, type), architecture));
    }
  }
}

} // namespace

TEST_CASE("A repeated array call only launches, and waits for its own stream") {
  FakeDriver driver;
  const Device device = driver.open();
  int stream = 0;
  Arrays arrays(device, SubmitOptions().on_stream(&stream));
  for (const Memory memory : {Memory::device, Memory::host}) {
    Buffer input(device, 256, memory);
    Buffer output(device, 256, memory);
    count_and_sum(arrays, input, output);
    driver.calls.clear();
    count_and_sum(arrays, input, output);
    Calls& calls = driver.calls;
    calls.erase(std::remove(calls.begin(), calls.end(), "mapping"), calls.end());
    CHECK(calls == Calls{"launch", "launch", "wait for stream", "launch", "wait for stream"});
  }
  for (const FakeDriver::Launch& launch : driver.launches) {
    CHECK(static_cast<void*>(launch.stream) == &stream);
  }
}

TEST_CASE("Managed arrays are attached to the stream before a kernel starts") {
  FakeDriver driver;
  const Device device = driver.open();
  Buffer input(device, 256, Memory::managed);
  Buffer output(device, 256, Memory::managed);
  Arrays arrays(device);
  count_and_sum(arrays, input, output);
  CHECK(driver.launches.front().attached ==
        std::set<const std::uint8_t*>{input.data(), output.data()});
}

TEST_CASE("Counters are cleared again after a histogram that failed half way") {
  FakeDriver driver;
  const Device device = driver.open();
  Buffer input(device, 256, Memory::device);
  Buffer output(device, 256, Memory::device);
  Arrays arrays(device);
  count_and_sum(arrays, input, output);
  driver.failing_call = driver.calls.size() + 1;
  CHECK_REFUSED(count_and_sum(arrays, input, output), device_failure, "cuLaunchKernel");
  driver.failing_call = SIZE_MAX;
  driver.calls.clear();
  count_and_sum(arrays, input, output);
  CHECK(driver.calls.front() == "fill");
}

TEST_CASE("Whichever driver call of an array function fails, nothing leaks") {
  for (std::size_t failing = 0;; ++failing) {
    FakeDriver driver;
    bool failed = false;
    try {
      const Device device = driver.open();
      Buffer input(device, 256, Memory::host);
      Buffer output(device, 256, Memory::host);
      driver.failing_call = driver.calls.size() + failing;
      Arrays arrays(device);
      count_and_sum(arrays, input, output);
    } catch (const Error& error) {
      failed = true;
      CHECK_THAT(error.what(), mentions("a made-up fault"));
    }
    INFO("call " << failing);
    CHECK(driver.live_handles == 0);
    CHECK(driver.blocks.empty());
    CHECK(driver.context_depth == 0);
    CHECK(driver.calls_with_no_context == 0);
    if (!failed) {
      CHECK(failing > 10);
      break;
    }
  }
}

TEST_CASE("The transposes compile with no spills") {
  for (const int size : {1, 2, 3, 4, 6, 8}) {
    compile_all("transpose", {detail::concat("Transpose<", size, '>')});
  }
}

TEST_CASE("The sums and comparisons compile with no spills") {
  compile_all(
      "sum", {"Sum<int, 1>", "Sum<float, 1>", "Sum<double, 1>", "Sum<float, 2>", "Sum<double, 2>"});
  compile_all("compare", {"Compare<u8>", "Compare<u16>", "Compare<float>"});
}

TEST_CASE("The histograms of arrays compile with no spills") {
  compile_all("bins", {"ClearBins", "DeliverBins<u8>", "DeliverBins<u32>"});
  for (const char* element : {"u8", "u16", "u32"}) {
    for (const char* counters : {"WideCounters", "NarrowCounters", "CachedCounters"}) {
      compile_all("count", {detail::concat("CountBins<", element, ", ", counters, '>')});
    }
  }
}

TEST_CASE("cuda: Negative pitches give the quarter turns, for every element size", "[gpu]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    const auto context =
        std::make_shared<const Context>(detail::cuda::installed_driver(), DeviceOptions());
    for (const std::size_t size : {1, 2, 3, 4, 6, 8}) {
      check_quarter_turns(*gpu, *context, size, size % 3 == 0 ? 30 : 8);
    }
  }
}

} // namespace rowflow::test
