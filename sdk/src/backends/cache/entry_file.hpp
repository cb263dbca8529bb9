#pragma once

#include "common/text.hpp"

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

// What the cache and the folder of kernels made ahead of time do alike with their files.

namespace rowflow::detail {

inline constexpr const char* kEntryExtension = ".kernel";

/// Empty if the variable is not set.
std::filesystem::path path_in_variable(const char* name);

/// Not `directory_iterator`, which in libstdc++ 12 ends the process if it cannot allocate.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder,
                                               std::error_code& error);

/// Empty if the file cannot be read.
std::string read_entry(const std::filesystem::path& file);
/// Empty also unless only this user or root can have written it. An entry is code, and anyone can
/// compute a digest.
std::string read_trusted_entry(const std::filesystem::path& file);
/// The file appears whole or not at all. Until then its name has a further extension.
std::error_code write_entry(const std::filesystem::path& file, std::string_view bytes);

} // namespace rowflow::detail
