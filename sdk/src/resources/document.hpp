#pragma once

#include <string>
#include <vector>

namespace rowflow::detail {

/// A value under a key, the same from YAML, JSON and XML. Lists within lists are flattened.
struct Entry {
  struct Word {
    std::string text;
    int line = 0;
  };

  std::string key;
  int line = 0;
  std::vector<Word> words;    ///< A scalar, or those of a list.
  std::vector<Entry> members; ///< Of a map. A map in a list is a member with the key kListItem.
};

inline constexpr const char* kListItem = "_";

/// Keeps recursion over a document within any thread's stack.
inline constexpr int kDeepestNesting = 32;

/// YAML or JSON, with OpenCV's departures from both. Of several messages, the first. Throws
/// ErrorCode::file.
Entry parse_yaml(const std::string& text);

/// The XML that OpenCV writes: elements, comments and words, with no entities expanded. Throws
/// ErrorCode::file.
Entry parse_xml(const std::string& text);

} // namespace rowflow::detail
