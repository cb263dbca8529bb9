#include "resources/document.hpp"
#include "resources/text_file.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>

namespace rowflow::detail {
namespace {

/// Drops OpenCV's // comments from JSON, and adds the space that it leaves out of `key:[`.
std::string standard_line(std::string_view line, bool is_json) {
  std::string result;
  bool is_in_string = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view next_two = line.substr(at, 2);
    if (is_json && !is_in_string && next_two == "//") {
      break;
    }
    result += line[at];
    if (line[at] == '"') {
      is_in_string = !is_in_string;
    } else if (is_in_string && line[at] == '\\' && next_two.size() == 2) {
      result += line[++at];
    } else if (!is_in_string && (next_two == ":[" || next_two == ":{")) {
      result += ' ';
    }
  }
  return result;
}

/// Every line keeps its number.
std::string standard_yaml(const std::string& text) {
  const std::size_t start = text.find_first_not_of(" \t\n");
  const bool is_json = start != std::string::npos && (text[start] == '{' || text[start] == '/');
  bool is_from_opencv = false;
  std::string result;
  std::istringstream lines = text_stream(text);
  for (std::string line; std::getline(lines, line); result += '\n') {
    const std::string_view content =
        std::string_view(line).substr(std::min(line.find_first_not_of(' '), line.size()));
    // OpenCV's directive is not YAML, and yaml-cpp would read a real one by the locale.
    const bool is_directive = starts_with(content, "%YAML");
    is_from_opencv = is_from_opencv || is_directive;
    // OpenCV appends to a file in a further document, and reads them all as one.
    if (!is_directive && !(is_from_opencv && (content == "---" || content == "..."))) {
      result += standard_line(line, is_json);
    }
  }
  return result;
}

int line_of(const YAML::Node& node) { return node.Mark().line + 1; }

/// Aliases can make a short text endless, so each value spends some of `budget`.
void add(const YAML::Node& node, Entry& entry, int depth, std::ptrdiff_t& budget) {
  budget -= 1 + (node.IsScalar() ? node.Scalar().size() : 0);
  if (depth > kDeepestNesting || budget < 0) {
    fail_at_line(line_of(node), "values are nested too deeply, or repeated too often by aliases");
  }
  if (node.IsScalar()) {
    entry.words.push_back({node.Scalar(), line_of(node)});
  } else if (node.IsMap()) {
    for (const auto& member : node) {
      entry.members.push_back({member.first.Scalar(), line_of(member.first), {}, {}});
      budget -= member.first.Scalar().size();
      add(member.second, entry.members.back(), depth + 1, budget);
    }
  } else if (node.IsSequence()) {
    for (const YAML::Node& item : node) {
      if (item.IsNull()) {
        entry.words.push_back({"null", line_of(item)});
      } else if (item.IsMap()) {
        entry.members.push_back({kListItem, line_of(item), {}, {}});
      }
      add(item, item.IsMap() ? entry.members.back() : entry, depth + 1, budget);
    }
  }
}

std::string_view likely_cure(const std::string& text) {
  if (text.find("!!python/object") != std::string::npos) {
    return ". From Python, save an array's tolist().";
  }
  return text.find(":\n\t") != std::string::npos ? ". Indent with spaces, not tabs." : "";
}

} // namespace

Entry parse_yaml(const std::string& text) {
  constexpr std::ptrdiff_t kRoomForAliases = 1 << 20;
  try {
    Entry root;
    std::ptrdiff_t budget = kRoomForAliases + text.size();
    add(YAML::Load(standard_yaml(text)), root, 0, budget);
    return root;
  } catch (const YAML::Exception& error) {
    // Some of yaml-cpp's messages end in a byte of the file.
    std::string cause = error.msg;
    std::replace_if(
        cause.begin(), cause.end(), [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
    fail_at_line(error.mark.line + 1, "this is not valid YAML or JSON (", cause, ')',
                 likely_cure(text));
  }
}

} // namespace rowflow::detail
