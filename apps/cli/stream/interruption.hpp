#pragma once

#include "stream/standard_io.hpp"

#include <csignal>
#include <map>

namespace rowflow::cli {

/// While it lives, SIGINT and SIGTERM end the input rather than the program, so that the last rows
/// and statistics come out. The signal takes its course when this is destroyed, or after a short
/// time if the output is stuck. There can be only one.
class Interruption {
public:
  explicit Interruption(const StandardInput& input);
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  [[nodiscard]] static bool happened();

private:
  void handle(int signal, void (*handler)(int));

  std::map<int, struct sigaction> replaced_;
};

} // namespace rowflow::cli
