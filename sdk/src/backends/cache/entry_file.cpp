#include "backends/cache/entry_file.hpp"

#include "common/open_file.hpp"
#include "common/text.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <random>

namespace rowflow::detail {
namespace {

OpenFile open_stream(const std::filesystem::path& file, int flags, const char* mode) {
  // Not fopen's 0666, which Ubuntu's umask would leave writable for the group.
  const int descriptor = open(file.c_str(), flags | O_CLOEXEC, 0644);
  return OpenFile(descriptor >= 0 ? fdopen(descriptor, mode) : nullptr);
}

/// Null for anything else, and with no wait on a pipe.
OpenFile open_plain_file(const std::filesystem::path& file, int flags, struct stat& status) {
  OpenFile stream = open_stream(file, O_RDONLY | O_NONBLOCK | flags, "rb");
  const bool is_plain =
      stream && fstat(fileno(stream.get()), &status) == 0 && S_ISREG(status.st_mode);
  return is_plain ? std::move(stream) : nullptr;
}

std::string read_whole(const OpenFile& stream, const struct stat& status) {
  std::string bytes(status.st_size, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stream.get()));
  return bytes;
}

} // namespace

std::filesystem::path path_in_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder,
                                               std::error_code& error) {
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
  std::vector<std::filesystem::path> files;
  while (stream) {
    errno = 0;
    const dirent* entry = readdir(stream.get());
    if (entry == nullptr) {
      break;
    }
    if (const std::string_view name = entry->d_name; name != "." && name != "..") {
      files.push_back(folder / name);
    }
  }
  error.assign(errno, std::generic_category());
  return files;
}

std::string read_entry(const std::filesystem::path& file) {
  struct stat status {};
  const OpenFile stream = open_plain_file(file, 0, status);
  return stream ? read_whole(stream, status) : "";
}

std::string read_trusted_entry(const std::filesystem::path& file) {
  struct stat status {};
  const OpenFile stream = open_plain_file(file, O_NOFOLLOW, status);
  const bool is_trusted = stream && (status.st_uid == geteuid() || status.st_uid == 0) &&
                          (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
  return is_trusted ? read_whole(stream, status) : "";
}

std::error_code write_entry(const std::filesystem::path& file, std::string_view bytes) {
  const std::string draft = concat(file.native(), '.', std::random_device()());
  OpenFile stream = open_stream(draft, O_WRONLY | O_CREAT | O_EXCL, "wb");
  if (stream && std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) == bytes.size() &&
      std::fclose(stream.release()) == 0 && std::rename(draft.c_str(), file.c_str()) == 0) {
    return {};
  }
  const std::error_code error(errno, std::generic_category());
  unlink(draft.c_str());
  return error;
}

} // namespace rowflow::detail
