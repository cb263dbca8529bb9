// What libFuzzer calls. ROWFLOW_FUZZ names the target, and its seeds go to ROWFLOW_FUZZ_SEEDS.

#include "fuzz/target.hpp"

#include <rowflow/error.hpp>

#include <cstdint>
#include <cstdlib>
#include <fstream>

namespace rowflow::test {

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const std::map<std::string, FuzzTarget> targets{{"chain", chain_target()},
                                                         {"netpbm", netpbm_target()},
                                                         {"table", table_target()},
                                                         {"map", map_target()},
                                                         {"calibration", calibration_target()},
                                                         {"code", code_target()},
                                                         {"rtp", rtp_target()},
                                                         {"tiff", tiff_target()},
                                                         {"bmp", bmp_target()},
                                                         {"npy", npy_target()}};
  return targets;
}

namespace {

const FuzzTarget& chosen_target() {
  static const char* const name = std::getenv("ROWFLOW_FUZZ");
  const auto found = fuzz_targets().find(name != nullptr ? name : "");
  require_that(found != fuzz_targets().end(), "ROWFLOW_FUZZ names no target");
  return found->second;
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const std::vector<std::string>& seeds = chosen_target().seeds;
  if (const char* folder = std::getenv("ROWFLOW_FUZZ_SEEDS")) {
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      std::ofstream(folder + ("/seed-" + std::to_string(i)), std::ios::binary) << seeds[i];
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    chosen_target().take({data, data + size});
  } catch (const Error& error) {
    require_that(error.code() != ErrorCode::internal, error.what());
  }
  return 0;
}

} // namespace rowflow::test
