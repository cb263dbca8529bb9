#pragma once

#include "support/catch.hpp"

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>

namespace rowflow::test {

/// The folder that ROWFLOW_TEST_IMAGES names, if it holds `file`. Else the case is skipped and must
/// return.
inline std::optional<std::filesystem::path> real_files_with(const std::string& file) {
  const char* folder = std::getenv("ROWFLOW_TEST_IMAGES");
  if (folder == nullptr || !std::filesystem::exists(std::filesystem::path(folder) / file)) {
    skip("ROWFLOW_TEST_IMAGES does not name a folder with " + file + " and the others");
    return std::nullopt;
  }
  return folder;
}

} // namespace rowflow::test
