#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace rowflow::test {

struct FuzzTarget {
  /// Throws rowflow::Error to refuse the input. Anything else that it throws is a finding.
  void (*take)(const std::string& input);
  /// Inputs that it does not refuse.
  std::vector<std::string> seeds;
};

FuzzTarget chain_target();
FuzzTarget netpbm_target();
FuzzTarget tiff_target();
FuzzTarget bmp_target();
FuzzTarget npy_target();
FuzzTarget table_target();
FuzzTarget map_target();
FuzzTarget calibration_target();
FuzzTarget code_target();
FuzzTarget rtp_target();

/// By name.
const std::map<std::string, FuzzTarget>& fuzz_targets();

inline void require_that(bool holds, const std::string& otherwise) {
  if (!holds) {
    throw std::logic_error(otherwise);
  }
}

} // namespace rowflow::test
