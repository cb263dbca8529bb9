// Each call of the driver and of NVRTC made to fail in turn, through the loader. Needs no GPU.

#include "common/library.hpp"
#include "cuda/fake_driver.hpp"
#include "cuda/fake_nvrtc.hpp"
#include "cuda/production.hpp"
#include "sdk/checks.hpp"

#include <rowflow/rowflow.hpp>
#include <rowflow/surface.hpp>

#include <unistd.h>

#include <cstdio>

namespace rowflow::test {
namespace {

constexpr ImageInfo kSmall{Format::nv12, 34, 18};

void use_everything(FakeDriver& driver, std::optional<Device>& kept) {
  const Device& device = kept ? *kept : kept.emplace(driver.open());
  Filter filter(device, Chain::parse("invert | histogram"), kSmall);
  Image host(device, kSmall, Memory::host);
  Image managed(device, kSmall, Memory::managed);
  Image on_gpu(device, kSmall, Memory::device);
  copy(device, managed, on_gpu);
  filter.run(on_gpu, host);
  filter.submit(host, managed, SubmitOptions().on_stream(&driver)).wait();
}

/// Gives `use` a new driver for each call that it makes, with that call failing. It returns whether
/// it met the fault in some other way than as an error.
template <class Use> void fail_each_call(const Use& use) {
  for (std::size_t failing = 0;; ++failing) {
    CAPTURE(failing);
    FakeDriver driver;
    driver.version = 13000;
    bool is_done = false;
    try {
      const Device device = driver.open();
      driver.failing_call = driver.calls.size() + failing;
      is_done = !use(driver, device);
    } catch (const Error& error) {
      REQUIRE_THAT(error.what(), mentions("a made-up fault"));
    }
    CHECK((driver.live_handles == 0 && driver.blocks.empty() && driver.context_depth == 0));
    if (is_done) {
      CHECK(failing > 0);
      return;
    }
  }
}

} // namespace

TEST_CASE(
    "Whichever driver call fails, the error names it, nothing leaks, and the device goes on") {
  std::size_t calls = 0;
  {
    FakeDriver driver;
    std::optional<Device> device;
    use_everything(driver, device);
    calls = driver.calls.size();
    CHECK(driver.calls_with_no_context == 0);
  }
  // The last is the filter's destructor waiting for its frames, which cannot throw.
  for (std::size_t failing = 0; failing < calls; ++failing) {
    FakeDriver driver;
    std::optional<Device> device;
    driver.failing_call = failing;
    CAPTURE(failing);
    if (failing + 1 < calls) {
      CHECK_THROWS_WITH(use_everything(driver, device), mentions("failed: a made-up fault"));
    } else {
      CHECK_NOTHROW(use_everything(driver, device));
    }
    driver.launches.clear();
    use_everything(driver, device);
    CHECK(driver.launches.size() == 2);

    device.reset();
    CHECK(driver.live_handles == 0);
    CHECK(driver.blocks.empty());
    CHECK(driver.context_depth == 0);
  }
}

TEST_CASE("Whichever driver call of a chain with tables, turns and sequels fails, nothing leaks") {
  const std::string chain = "gamma(2.2) | resize(32, 16) | rotate(90) | motion | clahe(tiles=2) | "
                            "canny(9, 99) | pixelate(4) | measure";
  const ImageInfo info{Format::gray8, 64, 48};
  const ScratchFolder folder;
  store_placeholders(folder, inventory_of(chain, info));
  const Production production(folder.path);
  fail_each_call([&](const FakeDriver& driver, const Device& device) {
    const Image input(device, info, Memory::device);
    Filter filter(device, Chain::parse(chain), info);
    Image output(device, filter.output_info(), Memory::device);
    filter.run(input, output);
    CHECK(driver.calls.size() == driver.failing_call); // No earlier fault went unreported.
    return false;
  });
}

TEST_CASE("Whichever driver call of an import fails, nothing leaks") {
  const ImageInfo info{Format::gray8, FakeDriver::kSide, FakeDriver::kSide};
  std::vector<std::uint8_t> bytes(std::size_t{FakeDriver::kSide} * FakeDriver::kSide);
  fail_each_call([&](const FakeDriver& driver, const Device& device) {
    const Registration pinned(device, bytes.data(), bytes.size());
    const Surface image = Surface::from_egl_image(device, bytes.data(), info);
    const Surface array = Surface::from_cuda_arrays(device, info, {bytes.data()});
    CHECK(driver.calls.size() == driver.failing_call);
    return false;
  });
}

TEST_CASE("Whichever driver call of a dma-buf's import fails, it comes by another route") {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  REQUIRE(ftruncate(fileno(file.get()), 64) == 0);
  fail_each_call([&](const FakeDriver& driver, const Device& device) {
    const Surface surface =
        Surface::from_dmabuf(device, {Format::gray8, 8, 8}, {{{fileno(file.get()), 0, 8}}});
    const bool has_failed = driver.calls.size() > driver.failing_call;
    CHECK(surface.memory() == (has_failed ? Memory::mapped : Memory::device));
    return has_failed;
  });
}

TEST_CASE(
    "Whenever the context cannot be entered, the thread's own is kept and the device goes on") {
  for (int failing = 0;; ++failing) {
    CAPTURE(failing);
    FakeDriver driver;
    std::optional<Device> device;
    driver.failing_push = failing;
    bool is_outside_deleter = false;
    try {
      use_everything(driver, device);
    } catch (const Error& error) {
      is_outside_deleter = true;
      REQUIRE_THAT(error.what(), mentions("a made-up fault"));
    }
    CHECK((driver.context_depth == 0 && driver.calls_with_no_context == 0));
    if (driver.pushes <= failing) {
      break;
    }
    driver.launches.clear();
    use_everything(driver, device);
    CHECK(driver.launches.size() == 2);
    device.reset();
    if (is_outside_deleter) {
      CHECK((driver.live_handles == 0 && driver.blocks.empty()));
    }
  }
}

TEST_CASE("Whichever call of NVRTC fails, the error names it, and a new filter works") {
  const std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe").parent_path() /
                                     "../lib/stand-ins/libfake-nvrtc.so";
  const detail::SharedLibrary library({path});
  FakeNvrtc& nvrtc = *static_cast<FakeNvrtc*>(library.find("fake_nvrtc"));
  const ScopedVariable named("ROWFLOW_NVRTC", path);
  for (int failing = 0;; ++failing) {
    CAPTURE(failing);
    const ScratchFolder empty;
    const ScopedVariable cache("ROWFLOW_CACHE_DIR", empty.path);
    FakeDriver driver;
    const Device device = driver.open();
    const auto plan = [&] { return Filter(device, Chain::parse("invert"), kSmall); };
    nvrtc.calls = 0;
    nvrtc.failing_call = failing;
    try {
      plan();
      CHECK((failing > 0 && nvrtc.calls == failing));
      nvrtc.failing_call = -1;
      break;
    } catch (const Error& error) {
      REQUIRE_THAT(error.what(), mentions("NVRTC") && mentions("a made-up fault"));
      CHECK(error.code() == ErrorCode::out_of_memory);
    }
    CHECK(nvrtc.programs == 0);
    CHECK_NOTHROW(plan());
  }
}

} // namespace rowflow::test
