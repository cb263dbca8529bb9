#pragma once

#include <rowflow/chain.hpp>
#include <rowflow/format.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow {

struct ParameterInfo {
  std::string name;
  std::string accepts;       ///< In words, such as "an odd integer from 1 to 31".
  std::string default_value; ///< Empty if the parameter is required.
  std::string help;
  bool adjustable = false; ///< `Filter::set` can change it, with no compile.
};

struct OperatorInfo {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<ParameterInfo> parameters; ///< In positional order.
  /// Where its picture of YUV differs from its picture of RGB. Empty if it does not.
  std::string on_yuv;
};

ROWFLOW_API std::vector<OperatorInfo> all_operators();

/// Throws, and suggests the nearest name, if there is no such operator.
ROWFLOW_API OperatorInfo describe_operator(std::string_view name);

/// One sweep over the frame: one kernel launch on the GPU.
struct PassInfo {
  std::string stages; ///< The fused stages, as chain text.
  ImageInfo input;
  ImageInfo output;
  std::uint64_t bytes_read = 0;
  std::uint64_t bytes_written = 0;
  std::int32_t radius = 0;      ///< An output row needs this many rows on each side of it.
  bool reorders_rows = false;   ///< The first row out needs the last row in.
  std::int32_t images_read = 1; ///< With `input`.
  /// The output that it writes, if it writes one. The main one has an empty name.
  std::optional<std::string> port{};
};

/// How the `cuda` back end would run a chain. Needs no GPU.
ROWFLOW_API std::vector<PassInfo> explain(const Chain& chain, const ImageInfo& input);

} // namespace rowflow
