#include "numbered_name.hpp"

#include "glib.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <regex>
#include <stdexcept>

namespace rowflow::service {

namespace fs = std::filesystem;

namespace {

int base_of(char conversion) {
  if (conversion == 'x' || conversion == 'X') {
    return 16;
  }
  return conversion == 'o' ? 8 : 10;
}

} // namespace

bool is_recording(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error) && fs::file_size(path, error) > 0;
}

NumberedName NumberedName::from_pattern(const std::string& pattern) {
  const std::regex form("((?:[^%]|%%)*)(?:(%[-+ #0-9.]*)l*([diuoxX])((?:[^%]|%%)*))?");
  std::smatch parts;
  if (!std::regex_match(pattern, parts, form)) {
    throw std::runtime_error("location=" + pattern +
                             " may have one number, such as %06d. Write any other % as %%");
  }
  const auto literal = [&](int part) {
    return std::regex_replace(parts.str(part), std::regex("%%"), "%");
  };
  if (!parts[2].matched) {
    return from_plain(literal(1));
  }
  NumberedName name;
  name.prefix_ = literal(1);
  name.conversion_ = parts.str(2) + parts.str(3);
  name.suffix_ = literal(4);
  return name;
}

NumberedName NumberedName::from_plain(const fs::path& name) {
  NumberedName series;
  series.prefix_ = (name.parent_path() / name.stem()).string() + '.';
  series.conversion_ = "%d";
  series.suffix_ = name.extension();
  series.plain_ = name;
  return series;
}

std::string NumberedName::operator()(int number) const {
  if (number == 0 && is_plain()) {
    return plain_;
  }
  return prefix_ + Text(g_strdup_printf(conversion_.c_str(), number)).get() + suffix_;
}

fs::path NumberedName::folder() const { return fs::path(prefix_).parent_path() / "."; }

Footage NumberedName::find_footage() const {
  // The number may be in a folder's name, so only that part of the path is matched.
  const std::size_t before = fs::path(prefix_).filename().native().size();
  const std::size_t after = std::min(suffix_.find('/'), suffix_.size());
  const fs::path plain_name = fs::path(plain_).filename();
  Footage footage;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder(), error)) {
    const std::string name = entry.path().filename();
    long long number = 0;
    if (name != plain_name && name.size() > before + after) {
      const std::string digits = name.substr(before, name.size() - before - after);
      number = std::strtoll(digits.c_str(), nullptr, base_of(conversion_.back()));
    }
    if (number < 0 || number >= INT_MAX) {
      continue;
    }
    const std::string path = (*this)(static_cast<int>(number));
    const std::size_t start = prefix_.size() - before;
    if (path.substr(start, path.find('/', start) - start) == name && is_recording(path)) {
      ++footage.files;
      footage.bytes += fs::file_size(path, error);
      footage.next_number = std::max(footage.next_number, static_cast<int>(number) + 1);
    }
  }
  // An unmounted disk is for the sink to report, but a folder that cannot be listed may be full of
  // recordings.
  if (error && error != std::errc::no_such_file_or_directory) {
    throw fs::filesystem_error("cannot look for earlier recordings", folder(), error);
  }
  return footage;
}

} // namespace rowflow::service
