#include "common/commands.hpp"
#include "common/text.hpp"
#include "run/verify.hpp"

#include <rowflow/rowflow.hpp>

#include <algorithm>
#include <cstdlib>
#include <random>

namespace rowflow::cli {
namespace {

constexpr const char* kTrialChain = "blur | sobel | histogram | threshold(40)";
constexpr ImageInfo kTrialFrame{Format::gray8, 320, 240};

/// A machine with only kernels made ahead of time need not have the trial's. Empty if it has them.
std::string why_no_trial(const Device& device) {
  if (std::getenv("ROWFLOW_KERNEL_DIR") == nullptr) {
    return "";
  }
  try {
    const Filter filter(device, Chain::parse(kTrialChain), kTrialFrame);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::unavailable) {
      return error.what();
    }
  }
  return "";
}

/// A driver and a compiler that both load may still be unable to work together.
Finding try_a_chain(const Device& device) {
  try {
    const ImageInfo& info = kTrialFrame;
    Image input(device, info);
    std::minstd_rand random;
    for (int y = 0; y < info.height; ++y) {
      std::generate_n(input.view().planes[0].row(y), info.width, [&] { return random() % 64; });
    }
    Filter filter(device, Chain::parse(kTrialChain), info);
    Image output(device, filter.output_info());
    Statistics statistics;
    filter.run(input, output, statistics);
    Filter reference(Device::open(Backend::reference), filter.chain(), info);
    verify(reference, input, output, statistics);
    return {"trial run", true, concat('\'', kTrialChain, "' equals the reference")};
  } catch (const std::exception& error) {
    return {"trial run", false, error.what()};
  }
}

void print(const Finding& finding) {
  std::cout << (finding.ok ? "  ok       " : "  problem  ") << finding.subject << ": "
            << finding.detail << '\n';
}

} // namespace

int doctor_command() {
  std::cout << "Rowflow " << version() << '\n';
  for (const Finding& finding : diagnose()) {
    print(finding);
  }
  const Device device = Device::open();
  if (const std::string reason = why_no_trial(device); !reason.empty()) {
    std::cout << "  skipped  trial run: " << reason << '\n'
              << "Only chains that were compiled ahead of time will run on " << describe(device)
              << ".\n";
    return kSuccess;
  }
  if (device.backend() != Backend::reference) {
    const Finding trial = try_a_chain(device);
    print(trial);
    if (!trial.ok) {
      std::cout << "Chains fail on " << describe(device) << ". Until that is fixed, choose the "
                << (device.backend() == Backend::cuda ? "cpu" : "reference") << " back end.\n";
      return kFailure;
    }
  }
  std::cout << "Chains will run on " << describe(device) << ".\n";
  return kSuccess;
}

} // namespace rowflow::cli
