// What the back end asks of the driver, seen through the loader. Needs no GPU.

#include "backends/cuda/cache/nvrtc.hpp"
#include "cuda/fake_driver.hpp"
#include "cuda/production.hpp"
#include "sdk/checks.hpp"

#include <rowflow/rowflow.hpp>

#include <algorithm>

namespace rowflow::test {
namespace {

constexpr ImageInfo kInfo{Format::nv12, 34, 18};
constexpr const char* kChain = "invert | histogram";

using Calls = std::vector<std::string>;
using Starts = std::set<const std::uint8_t*>;

const std::uint8_t* start_of(const Image& image) { return image.view().planes[0].data; }

} // namespace

TEST_CASE("Managed memory is attached to the filter's stream before its kernel starts") {
  FakeDriver driver;
  const Device device = driver.open();
  Image input(device, {Format::nv12, 64, 64}, Memory::managed);
  Image output(device, kInfo, Memory::managed);
  const Image bystander(device, kInfo, Memory::managed);
  const ConstImageView part = region(input.view(), {10, 10, kInfo.width, kInfo.height});
  const Starts both{start_of(input), start_of(output)};

  Filter first(device, Chain::parse(kChain), kInfo);
  Filter second(device, Chain::parse(kChain), kInfo);
  first.run(part, output);
  second.run(part, output);
  first.run(part, output);
  int callers_stream = 0;
  first.submit(part, output, SubmitOptions().on_stream(&callers_stream)).wait();

  REQUIRE(driver.launches.size() == 4);
  for (const FakeDriver::Launch& launch : driver.launches) {
    CHECK(launch.attached == both);
  }
  CHECK(driver.launches[0].stream != driver.launches[1].stream);
  CHECK(driver.launches[3].stream == static_cast<void*>(&callers_stream));
  CHECK(driver.blocks.at(start_of(bystander)).attachment == CU_MEM_ATTACH_HOST);

  first.submit(part, output, SubmitOptions().on_stream(nullptr)).wait();
  CHECK(driver.blocks.at(start_of(output)).attachment == CU_MEM_ATTACH_GLOBAL);
}

TEST_CASE("A frame in device memory costs one launch and one event") {
  FakeDriver driver;
  const Device device = driver.open();
  Filter filter(device, Chain::parse(kChain), kInfo);
  Image input(device, kInfo, Memory::device);
  Image output(device, kInfo, Memory::device);
  driver.calls.clear();
  filter.run(input, output);
  CHECK(driver.calls == Calls{"launch", "record", "wait for event"});
}

TEST_CASE("Only the first frame in host memory allocates") {
  FakeDriver driver;
  const Device device = driver.open();
  Filter filter(device, Chain::parse(kChain), kInfo);
  Image input(device, kInfo, Memory::host);
  Image output(device, kInfo, Memory::host);
  filter.run(input, output);
  driver.calls.clear();
  CHECK(filter.run(input, output).copies == 2);
  CHECK(std::count(driver.calls.begin(), driver.calls.end(), "allocate") == 0);
}

TEST_CASE("A GPU that reads pageable memory neither copies nor pins it") {
  FakeDriver driver;
  driver.reads_pageable = true;
  const Device device = driver.open();
  Filter filter(device, Chain::parse(kChain), kInfo);
  Image input(device, kInfo, Memory::host);
  Image output(device, kInfo, Memory::host);
  driver.calls.clear();
  CHECK(Registration(device, input.view().planes[0].data, 64).memory() == Memory::host);
  CHECK(filter.run(input, output).copies == 0);
  CHECK(driver.calls == Calls{"launch", "record", "wait for event"});
}

TEST_CASE("Memory that is called mapped but is not is copied") {
  FakeDriver driver;
  const Device device = driver.open();
  Filter filter(device, Chain::parse(kChain), kInfo);
  Image input(device, kInfo, Memory::host);
  Image output(device, kInfo, Memory::mapped);
  ConstImageView mislabelled = input;
  mislabelled.memory = Memory::mapped;
  CHECK(filter.run(mislabelled, output).copies == 1);
}

TEST_CASE("Pinned memory goes back at once, and running out of it is an error that passes") {
  FakeDriver driver;
  const Device device = driver.open();
  const auto pinned = [&] { return Image(device, {Format::gray8, 1920, 1080}, Memory::mapped); };
  for (int round = 0; round < 2000; ++round) {
    pinned();
  }
  CHECK(driver.blocks.empty());

  driver.fault = CUDA_ERROR_OUT_OF_MEMORY;
  driver.failing_call = driver.calls.size();
  CHECK_REFUSED(pinned(), out_of_memory, "mapped memory");
  const Image next = pinned();
  CHECK(driver.blocks.at(start_of(next)).is_pinned);
}

TEST_CASE("The error that CUDA gives a forked child names the fork") {
  FakeDriver driver;
  driver.fault = CUDA_ERROR_NOT_INITIALIZED;
  driver.failing_call = 0;
  CHECK_REFUSED(driver.open(), unavailable, "fork before opening a device");
}

TEST_CASE("A caller's context is borrowed and never released") {
  FakeDriver driver;
  DeviceOptions options;
  options.cuda_context = &driver;
  CHECK(driver.open(options).name() == "Fake Orin");
  CHECK(std::count(driver.calls.begin(), driver.calls.end(), "retain") == 0);
  CHECK(driver.live_handles == 0);
}

TEST_CASE("An old driver, no GPU and a wrong index each get their own message") {
  FakeDriver driver;
  DeviceOptions second;
  second.index = 1;
  CHECK_THROWS_WITH(driver.open(second), mentions("there is no GPU 1"));
  driver.gpus = 0;
  CHECK_THROWS_WITH(driver.open(), mentions("no GPU"));
  driver.version = 10020;
  CHECK_THROWS_WITH(driver.open(), mentions("runs CUDA 10.2. Install one that runs 11.4"));
}

TEST_CASE("No driver and an empty CUDA_VISIBLE_DEVICES each get their own message") {
  {
    const ScopedVariable no_driver("ROWFLOW_CUDA_DRIVER", "./none");
    CHECK_REFUSED(detail::cuda::installed_driver(), unavailable, "there is no NVIDIA driver");
  }
  const ScopedVariable no_devices("CUDA_VISIBLE_DEVICES", "");
  FakeDriver driver;
  driver.fault = CUDA_ERROR_NO_DEVICE;
  driver.failing_call = 0;
  CHECK_REFUSED(driver.open(), unavailable, "CUDA_VISIBLE_DEVICES is ''. Unset it");
}

TEST_CASE("No NVRTC and a driver older than NVRTC each get their own message") {
  using detail::cuda::Compiler;
  constexpr int kBeforeAny = detail::cuda::kOldestCudaMajor - 1;
  const std::string installed = Compiler(detail::cuda::newest_usable_major()).describe();
  const std::size_t name = installed.find('(') + 1;

  const ScopedVariable unnamed("ROWFLOW_NVRTC", std::nullopt);
  CHECK_REFUSED(Compiler(kBeforeAny), unavailable, "such as cuda-nvrtc-11-4, or set");
  const ScopedVariable named("ROWFLOW_NVRTC", installed.substr(name, installed.size() - name - 1));
  CHECK_REFUSED(Compiler(kBeforeAny).require_support(kFakeArchitecture), unavailable,
                "is newer than the driver, which runs CUDA 10. Update the driver");
}

} // namespace rowflow::test
