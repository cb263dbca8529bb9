#include "backends/user/memory_file.hpp"

#include "common/text.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace rowflow::detail {

MemoryFile::MemoryFile(std::string_view bytes)
    : file_(fdopen(memfd_create("rowflow-custom", MFD_CLOEXEC), "w+b")) {
  if (!file_ || std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
      std::fseek(file_.get(), 0, SEEK_SET) != 0) {
    fail(ErrorCode::unavailable,
         "cannot make a file in memory: ", std::generic_category().message(errno));
  }
}

// With the process's number, since a debugger would open its own descriptor for /proc/self.
std::string MemoryFile::path() const {
  std::error_code ignored; // Opening the path then fails.
  return concat("/proc/", std::filesystem::read_symlink("/proc/self", ignored).native(), "/fd/",
                descriptor());
}

} // namespace rowflow::detail
