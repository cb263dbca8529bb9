#pragma once

#include "support/resources.hpp"

namespace rowflow::test {

inline const std::string kNetworkJob =
    "resize(640, 640, fit=letterbox, fill=114) | tensor([0.485 0.456 0.406], [0.229 0.224 0.225])";

inline const std::string kRawJob =
    "debayer(grbg, black=4) | white_balance(auto) | "
    "color_matrix([1.6 -0.4 -0.2; -0.3 1.5 -0.2; 0 -0.5 1.5]) | gamma(2.2) | convert(nv12)";

/// Such as `remap` with `map.npy`, at any size of frame.
inline std::string with_file(const std::string& op, std::string_view name) {
  return op + '(' + sample_file(name) + (op == "lut" ? ")" : ", made_for=frame)");
}

} // namespace rowflow::test
