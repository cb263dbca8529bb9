#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace rowflow::detail {

/// Machine code on disk. It is disposable: an entry that is damaged, or that another user could
/// have written, is a miss, and a folder that cannot be written only costs time.
class KernelCache {
public:
  /// ROWFLOW_CACHE_DIR, or `rowflow` in the user's cache folder. Empty if there is neither.
  static std::filesystem::path default_folder();

  explicit KernelCache(std::filesystem::path folder = default_folder(),
                       std::uintmax_t most_bytes = std::uintmax_t{256} << 20)
      : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  [[nodiscard]] std::optional<std::string> find(const std::string& key) const;
  /// The entry appears whole or not at all. Returns whether it did. Those unused for the longest
  /// make room for it.
  bool store(const std::string& key, const std::string& code) const;

  [[nodiscard]] std::filesystem::path file_for(const std::string& key) const;

private:
  void trim_around(const std::filesystem::path& kept) const;

  std::filesystem::path folder_;
  std::uintmax_t most_bytes_;
};

} // namespace rowflow::detail
