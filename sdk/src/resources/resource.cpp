#include "resources/resource.hpp"

#include "common/text.hpp"
#include "resources/document.hpp"
#include "resources/pixel_map.hpp"
#include "resources/text_file.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>

namespace rowflow::detail {
namespace {

/// A map of 16K video in double precision.
constexpr std::uintmax_t kMostMapBytes = std::uintmax_t{1} << 31;

std::string read_map_file(const std::string& path) {
  const auto first_bytes = [&](std::uintmax_t count) {
    std::string bytes(count, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), bytes.size())) {
      fail(ErrorCode::file, std::generic_category().message(errno));
    }
    return bytes;
  };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) {
    fail(ErrorCode::file, error.message());
  }
  // A wrong name, such as a video's, must not fill a board's memory.
  if (size > kMostMapBytes) {
    fail(ErrorCode::file, "it is too large, with ", size, " bytes. A map may have ",
         kMostMapBytes >> 30, " GiB");
  }
  check_map(first_bytes(std::min<std::uintmax_t>(size, kNpyStartBytes)), size);
  return first_bytes(size);
}

std::string read_file(const std::string& path, Contents contents) try {
  if (contents == Contents::map) {
    return read_map_file(path);
  }
  std::string bytes = read_text_file(path);
  // An archive may hold maps beside its calibration, and so be as large as they are.
  if (contents == Contents::calibration && bytes.size() > kMostTextMebibytes << 20 &&
      starts_with(bytes, kZipMagic)) {
    return read_map_file(path);
  }
  return bytes;
} catch (const Error& error) {
  fail(error.code(), "cannot read '", path, "': ", error.what());
}

/// The decoders measure and seek, so they need a real file.
OpenFile in_memory(const std::string& bytes) {
  OpenFile file(fdopen(memfd_create("rowflow-picture", MFD_CLOEXEC), "w+b"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fseek(file.get(), 0, SEEK_SET) != 0) {
    fail(ErrorCode::out_of_memory, std::generic_category().message(errno));
  }
  return file;
}

} // namespace

std::optional<std::string> Resource::path() const {
  return resolver_ ? std::nullopt
                   : std::optional((std::filesystem::path(folder_) / name_).native());
}

std::shared_ptr<const std::string> Resource::bytes(Contents contents) {
  const std::lock_guard lock(mutex_);
  if (!bytes_) {
    bytes_ = std::make_shared<const std::string>(resolver_ ? resolver_(name_)
                                                           : read_file(*path(), contents));
  }
  return bytes_;
}

std::shared_ptr<const Picture> Resource::picture() {
  const std::lock_guard lock(mutex_);
  if (picture_) {
    return picture_;
  }
  const std::string place = path().value_or(name_);
  const std::string resolved = resolver_ ? resolver_(name_) : "";
  try {
    OpenFile file = resolver_ ? in_memory(resolved) : OpenFile(std::fopen(place.c_str(), "rbe"));
    if (!file) {
      fail(ErrorCode::file, std::generic_category().message(errno));
    }
    return picture_ = std::make_shared<const Picture>(read_picture(std::move(file)));
  } catch (const Error& error) {
    fail(error.code() == ErrorCode::invalid_argument ? ErrorCode::file : error.code(),
         "cannot read '", place, "': ", error.what());
  }
}

} // namespace rowflow::detail
