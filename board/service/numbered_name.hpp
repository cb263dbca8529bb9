#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace rowflow::service {

/// Whether it is a file that holds something. A start that failed leaves an empty one, which the
/// next may use.
bool is_recording(const std::filesystem::path& path);

/// The recordings that one name's series has on disk.
struct Footage {
  int files = 0;
  std::uintmax_t bytes = 0;
  int next_number = 0; ///< After the highest, so that numbers stay in the order of time.
};

/// A series of file names.
class NumberedName {
public:
  /// From a `location` with a printf conversion, such as `edges-%02d.mov`. One with none is plain.
  /// Throws for any conversion but a single one of an int.
  static NumberedName from_pattern(const std::string& pattern);
  /// `edges.mov`, then `edges.1.mov` and so on.
  static NumberedName from_plain(const std::filesystem::path& name);

  [[nodiscard]] std::string operator()(int number) const;
  [[nodiscard]] bool is_plain() const { return !plain_.empty(); }
  /// The deepest one that holds the whole series.
  [[nodiscard]] std::filesystem::path folder() const;
  [[nodiscard]] Footage find_footage() const;

private:
  std::string prefix_;
  std::string conversion_;
  std::string suffix_;
  std::string plain_; ///< The name for 0, if that has no number.
};

} // namespace rowflow::service
