#pragma once

#include "common/open_file.hpp"

#include <string>
#include <string_view>

namespace rowflow::detail {

/// A file that is in no folder, so no other user can change it and nothing is left of it.
class MemoryFile {
public:
  /// Throws `ErrorCode::unavailable`.
  explicit MemoryFile(std::string_view bytes = "");

  [[nodiscard]] int descriptor() const { return fileno(file_.get()); }
  /// No other file of this process has it while this one lives.
  [[nodiscard]] std::string path() const;

private:
  OpenFile file_;
};

} // namespace rowflow::detail
