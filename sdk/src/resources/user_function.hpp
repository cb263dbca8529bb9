#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow::detail {

inline constexpr int kMaxUserRadius = 7;
inline constexpr std::size_t kMaxUserParameters = 16;

struct UserParameter {
  std::string name;
  bool is_integer = false;
  std::optional<double> default_value{};
};

/// The file of a `custom` stage, and what planning must know of its `filter` with no compiler.
struct UserFunction {
  std::string text; ///< Line for line, less the toolkit's headers, which NVRTC has built in.
  int radius = 0;
  bool takes_reference = false;
  std::vector<UserParameter> parameters;
  std::vector<std::string> macros; ///< Those that it defines.
  /// It names a function whose last bits differ between a GPU and a CPU.
  bool approximates = false;
};

/// Throws `ErrorCode::file`, with the line.
UserFunction parse_user_function(std::string_view bytes);

} // namespace rowflow::detail
