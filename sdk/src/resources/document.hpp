#pragma once

#include "resources/number_array.hpp"
#include "resources/pixel_map.hpp"
#include "resources/text_file.hpp"

#include <optional>
#include <string>
#include <vector>

namespace rowflow::detail {

/// A value under a key, the same from every form of file. Lists within lists are flattened.
struct Entry {
  /// It may be a run of many numbers, so that a map's millions take no more room than their text.
  struct Word {
    std::string text;
    int line = 0;
  };

  std::string key;
  int line = 0;                 ///< 0 in a file that has no lines.
  std::vector<Word> words{};    ///< A scalar, or those of a list.
  std::vector<Entry> members{}; ///< Of a map. A map in a list is a member with the key kListItem.
  std::shared_ptr<const StoredArray> array{}; ///< NumPy's numbers, in place of words.

  [[nodiscard]] const Entry* member(std::string_view name) const;
};

inline constexpr const char* kListItem = "_";

/// Keeps recursion over a document within any thread's stack.
inline constexpr int kDeepestNesting = 32;

/// For text and archives that hold maps. A pair of 4K maps in XML has about 250.
inline constexpr std::size_t kMostDocumentMebibytes = 512;

/// OpenCV's Base64 begins with a type such as 1d, padded with spaces, which read so.
inline constexpr std::string_view kBase64Padding = "ICAgICAg";

inline constexpr std::string_view kZipMagic = "PK\3\4";
inline constexpr std::string_view kGzipMagic = "\x1f\x8b";

// All of these throw ErrorCode::file.

/// The members of a stage's file, and then those of its second file. Each is in any of the forms
/// below, or is such text in gzip. A .npy file, or text of bare numbers, is a member with no key.
Entry parse_documents(const MapSource& source, std::size_t most_mebibytes);

/// YAML or JSON, with OpenCV's departures from both. Of several messages, the first.
Entry parse_yaml(const std::string& text);

/// The XML that OpenCV writes: elements, comments and words, with no entities expanded.
Entry parse_xml(std::string_view text);

/// Sections of `key = value` lines, or of ROS's keys with their numbers on the lines below.
Entry parse_ini(const std::string& text);

/// NumPy's archive of arrays.
Entry parse_npz(const SharedBytes& bytes);

/// The contents of a gzip file. It stops once they have more than `most_bytes`.
std::string gunzip(std::string_view bytes, std::size_t most_bytes);

template <class... Parts> [[noreturn]] void fail_at(const Entry& entry, const Parts&... parts) {
  fail_at_line(entry.line, excerpt(entry.key), ' ', parts...);
}

/// Its words, with spaces between them.
std::string text_of(const Entry& entry);

/// Whether it is a list, or a matrix with rows, cols and data, and not a group of other values.
bool is_value(const Entry& entry);

/// How many numbers `numbers_of` would give if they are all sound.
std::uint64_t count_of(const Entry& entry);

/// The finite numbers of a small value.
std::vector<double> numbers_of(const Entry& entry);

/// NumPy's array, or OpenCV's matrix with its channels as a last axis. `entry` must outlive it.
std::optional<StoredArray> array_of(const Entry& entry);

} // namespace rowflow::detail
