#include "io/output_file.hpp"

#include "common/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

namespace rowflow::detail::io {
namespace {

namespace fs = std::filesystem;

/// The file that `path` leads to, so that a symbolic link stays one. A rename would replace a
/// pipe, a read-only file or a link to nothing without complaint, so those are refused here.
fs::path replaceable_target(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    fail(ErrorCode::file, "it exists and is not a regular file");
  }
  fs::path target = fs::canonical(path, error);
  if (error) {
    if (fs::is_symlink(path, error)) {
      fail(ErrorCode::file, "it is a symbolic link that leads to no file");
    }
    return path;
  }
  if (access(target.c_str(), W_OK) != 0) {
    fail_with_errno();
  }
  return target;
}

/// As `rename`, but fails with EEXIST if the name is taken.
int rename_to_new(const char* from, const char* to) {
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) {
    return 0;
  }
  // NFS and FUSE lack the flag, and FAT has no hard links, so an empty file claims the name.
  if (errno == EEXIST || !OpenFile(std::fopen(to, "wxe"))) {
    return -1;
  }
  return std::rename(from, to);
}

// mkstemp would make the file private, whatever the user's umask.
std::string temporary_name() {
  std::random_device random;
  return concat(".rowflow-", random(), '-', random(), ".tmp");
}

} // namespace

OutputFile::OutputFile(const std::string& path, IfExists if_exists)
    : if_exists_(if_exists),
      target_(if_exists == IfExists::replace ? replaceable_target(path) : fs::path(path)),
      temporary_(target_.parent_path() / temporary_name()),
      stream_(std::fopen(temporary_.c_str(), "wbxe")) {
  if (!stream_) {
    fail_with_errno();
  }
  struct stat older {};
  if (stat(target_.c_str(), &older) == 0) {
    // Unchecked, because FAT and some shares have no permissions to keep.
    fchmod(fileno(stream()), older.st_mode & ACCESSPERMS);
  }
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) {
    unlink(temporary_.c_str());
  }
}

void OutputFile::write(const void* data, std::size_t size) {
  if (std::fwrite(data, 1, size, stream()) != size) {
    fail_with_errno();
  }
}

void OutputFile::commit() {
  const auto move = if_exists_ == IfExists::replace ? std::rename : rename_to_new;
  if (std::fflush(stream()) != 0 || fsync(fileno(stream())) != 0 ||
      std::fclose(stream_.release()) != 0 || move(temporary_.c_str(), target_.c_str()) != 0) {
    fail_with_errno();
  }
  temporary_.clear();
}

} // namespace rowflow::detail::io
