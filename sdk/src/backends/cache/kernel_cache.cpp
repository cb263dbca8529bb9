#include "backends/cache/kernel_cache.hpp"

#include "backends/cache/entry_file.hpp"
#include "common/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <map>

namespace rowflow::detail {
namespace {

namespace fs = std::filesystem;

/// An entry, or the draft that a killed process left. The folder may hold a user's files too.
bool is_cache_file(const std::string& name) {
  const std::string_view extension = kEntryExtension;
  return name.find_first_not_of("0123456789abcdef") == kDigestLength &&
         name.compare(kDigestLength, extension.size(), extension) == 0;
}

} // namespace

fs::path KernelCache::default_folder() {
  if (fs::path named = path_in_variable("ROWFLOW_CACHE_DIR"); !named.empty()) {
    return named;
  }
  if (const fs::path caches = path_in_variable("XDG_CACHE_HOME"); caches.is_absolute()) {
    return caches / "rowflow";
  }
  const fs::path home = path_in_variable("HOME");
  return home.empty() ? home : home / ".cache" / "rowflow";
}

fs::path KernelCache::file_for(const std::string& key) const {
  return folder_ / (digest(key) + kEntryExtension);
}

// An entry is the key, the code's digest and the code.
std::optional<std::string> KernelCache::find(const std::string& key) const {
  if (folder_.empty()) {
    return std::nullopt;
  }
  const fs::path file = file_for(key);
  const std::string entry = read_trusted_entry(file);
  if (entry.size() <= key.size() + kDigestLength) {
    return std::nullopt;
  }
  std::string code = entry.substr(key.size() + kDigestLength);
  if (entry.compare(0, key.size() + kDigestLength, key + digest(code)) != 0) {
    return std::nullopt;
  }
  utimensat(AT_FDCWD, file.c_str(), nullptr, AT_SYMLINK_NOFOLLOW); // Used now.
  return code;
}

bool KernelCache::store(const std::string& key, const std::string& code) const {
  if (folder_.empty()) {
    return false;
  }
  std::error_code error;
  if (fs::create_directories(folder_, error)) {
    fs::permissions(folder_, fs::perms::owner_all, error);
  }
  const fs::path file = file_for(key);
  error = write_entry(file, key + digest(code) + code);
  trim_around(file);
  return !error;
}

// A board with no battery starts in 1970, so the newest entry may look the oldest.
void KernelCache::trim_around(const fs::path& kept) const {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  std::error_code error;
  std::error_code ignored; // Other processes may be trimming too.
  for (const fs::path& file : list_folder(folder_, error)) {
    if (is_cache_file(file.filename())) {
      newest_first.emplace(
          file == kept ? fs::file_time_type::max() : fs::last_write_time(file, ignored), file);
    }
  }
  std::uintmax_t bytes = 0;
  for (const auto& [used, file] : newest_first) {
    const std::uintmax_t size = fs::file_size(file, error);
    bytes += error ? 0 : size;
    if (bytes > most_bytes_) {
      fs::remove(file, ignored);
    }
  }
}

} // namespace rowflow::detail
