// Calls in a process whose address space is capped, as by `ulimit -v`.

#include "exhaustion/calibration.hpp"
#include "support/catch.hpp"
#include "support/child_process.hpp"

#include <rowflow/rowflow.hpp>

#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace rowflow::test {
namespace {

constexpr rlim_t kMegabyte = 1 << 20;

/// Leaves this process `room` bytes more than it has.
void cap_address_space(rlim_t room) {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * sysconf(_SC_PAGESIZE) + room, RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
}

void lift_cap() {
  const rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
}

/// Any other exception ends the child.
template <class Call> bool runs_out(rlim_t room, std::string_view cause, const Call& call) {
  cap_address_space(room);
  try {
    call();
  } catch (const Error& error) {
    lift_cap();
    std::cerr << error.what() << '\n';
    return error.code() == ErrorCode::out_of_memory &&
           std::string_view(error.what()).find(cause) != std::string_view::npos;
  }
  return false;
}

} // namespace

TEST_CASE("undistort at 8000x8000 under a cap of 400 MB is out of memory") {
  const Backend backend = GENERATE(Backend::cpu, Backend::reference);
  ChildProcess child([&] {
    const Device device = Device::open(backend);
    const Chain chain = Chain::parse("undistort(lens.yaml)", square_calibration(8000));
    return runs_out(400 * kMegabyte, "memory", [&] {
      const Image input(device, {Format::gray8, 8000, 8000});
      Image output(device, input.info());
      Filter(device, chain, input.info()).run(input, output);
    });
  });
  CHECK(child.wait() == 0);
}

TEST_CASE("with no room for a worker's stack a frame is out of memory, and later runs") {
  if (Device::open(Backend::cpu).name().find(", 1 thread") != std::string::npos) {
    return skip("one core needs no workers");
  }
  ChildProcess child([] {
    const Device device = Device::open(Backend::cpu);
    const Image input(device, {Format::gray8, 1920, 1080});
    Image output(device, input.info());
    Filter filter(device, Chain::parse("blur"), input.info());
    const bool is_refused = runs_out(2 * kMegabyte, "thread", [&] { filter.run(input, output); });
    filter.run(input, output);
    return is_refused;
  });
  CHECK(child.wait() == 0);
}

TEST_CASE("with no room for a compiler's thread, compiling is out of memory") {
  const std::vector<Finding> findings = diagnose();
  if (std::none_of(findings.begin(), findings.end(),
                   [](const Finding& each) { return each.subject == "NVRTC" && each.ok; })) {
    return skip("there is no NVRTC");
  }
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("rowflow-exhaustion-" + std::to_string(getpid()));
  ChildProcess child([&] {
    CompileOptions options;
    options.architecture = 87;
    const Chain chain = Chain::parse("invert");
    return runs_out(kMegabyte, "thread",
                    [&] { compile_kernels(chain, Format::gray8, folder, options); });
  });
  CHECK(child.wait() == 0);
  std::filesystem::remove_all(folder);
}

} // namespace rowflow::test
