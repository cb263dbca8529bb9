#pragma once

#include "backends/user/memory_file.hpp"
#include "backends/user/prelude/row.hpp"
#include "resources/user_function.hpp"

#include <memory>
#include <string>
#include <string_view>

namespace rowflow::detail {

/// The whole text of a shared object that runs the function on frames of 1 or 3 channels.
std::string library_source(const UserFunction& function, int channels);

/// Such an object, loaded. It comes from memory and not from the cache's folder, so the bytes that
/// run are those that were checked, and a folder from which nothing may run does no harm.
class UserLibrary {
public:
  /// Throws `ErrorCode::unavailable`.
  explicit UserLibrary(std::string_view bytes);

  void fill_row(const UserRow& row, float* out) const { fill_row_(&row, out); }

private:
  struct Unload {
    void operator()(void* handle) const;
  };

  MemoryFile file_; ///< The loader knows a library by its path, so that must stay taken.
  std::unique_ptr<void, Unload> handle_;
  void (*fill_row_)(const UserRow* row, float* out) = nullptr;
};

} // namespace rowflow::detail
