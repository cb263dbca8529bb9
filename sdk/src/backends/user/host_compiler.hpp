#pragma once

#include <string>
#include <vector>

namespace rowflow::detail {

/// The machine's C++ compiler: the words of $CXX, or `c++`. It is started with no shell. Each call
/// throws `ErrorCode::unavailable` if it cannot be.
class HostCompiler {
public:
  struct Result {
    std::string library; ///< The bytes of a shared object. Empty if it failed.
    std::string log;
  };

  HostCompiler();

  /// Its command and its version.
  [[nodiscard]] std::string describe() const;
  /// All besides the source that decides what it makes.
  [[nodiscard]] std::string identity() const;
  [[nodiscard]] Result compile(const std::string& source) const;

private:
  /// Whether it succeeded. `log` gets all that it printed.
  bool run(const std::vector<std::string>& arguments, const std::string& input,
           std::string& log) const;

  std::vector<std::string> command_;
  std::string version_;
};

} // namespace rowflow::detail
