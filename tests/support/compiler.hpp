#pragma once

#include "support/catch.hpp"

#include <rowflow/device.hpp>

#include <sys/utsname.h>

#include <cstdlib>
#include <string>

namespace rowflow::test {

/// Whether there is a C++ compiler for this process, as there is not under an emulator. Rowflow is
/// not asked, so that no fault of its own can have a case skipped.
inline bool has_compiler() {
  static const bool is_there = [] {
    utsname system{};
    uname(&system);
    const std::string command =
        std::string("${CXX:-c++} -dumpmachine 2>/dev/null | grep -q ^") + system.machine;
    return std::system(command.c_str()) == 0;
  }();
  return is_there;
}

/// If not, the case is skipped and must return.
inline bool can_run_custom(Backend backend = Backend::cpu) {
  if (backend != Backend::cuda && !has_compiler()) {
    skip("there is no C++ compiler for this processor");
    return false;
  }
  return true;
}

} // namespace rowflow::test
