#include "resources/document.hpp"
#include "resources/text_file.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>

namespace rowflow::detail {
namespace {

/// yaml-cpp takes microseconds and hundreds of bytes for each number, and a map has millions. So a
/// long run of numbers or of Base64 is set aside, and a marker stands in its place.
class LongRuns {
public:
  /// Every line keeps its number. `text` must outlive this.
  std::string set_aside(std::string_view text) {
    constexpr std::size_t kShortest = 4096;
    std::string rest;
    std::size_t copied = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const Run run = text[at] == '[' ? list_at(text, at) : base64_at(text, at);
      if (run.is_whole && run.start >= copied && run.end >= run.start + kShortest) {
        runs_.push_back(text.substr(run.start, run.end - run.start));
        rest += concat(text.substr(copied, run.start - copied), kMarker, runs_.size() - 1);
        rest.append(std::count(runs_.back().begin(), runs_.back().end(), '\n'), '\n');
        copied = run.end;
      }
      at = std::max(at + 1, run.end) - 1;
    }
    check_text_size(rest.size() + text.size() - copied);
    return rest.append(text.substr(copied));
  }

  /// The run that a scalar stands for, or else the scalar.
  [[nodiscard]] std::string_view restored(std::string_view scalar) const {
    std::size_t index = runs_.size();
    if (const std::size_t at = scalar.find(kMarker); at != std::string_view::npos) {
      std::from_chars(scalar.data() + at + kMarker.size(), scalar.data() + scalar.size(), index);
    }
    return index < runs_.size() ? runs_[index] : scalar;
  }

private:
  static constexpr std::string_view kMarker = "rowflow_run_";

  struct Run {
    std::size_t start;
    std::size_t end;
    bool is_whole;
  };

  static Run list_at(std::string_view text, std::size_t at) {
    const std::size_t end =
        std::min(text.find_first_not_of("0123456789., \n-+eE\tNanIf", at + 1), text.size());
    return {at + 1, end, text.substr(end, 1) == "]"};
  }

  /// It ends at a quote in JSON, and at a comment or before the line of the next key in YAML.
  static Run base64_at(std::string_view text, std::size_t at) {
    if (text[at] != kBase64Padding.front() || !starts_with(text.substr(at), kBase64Padding)) {
      return {at, at, false};
    }
    const auto is_other = [](char c) {
      return !is_ascii_letter(c) && !is_digit(c) && c != '+' && c != '/' && c != '=' && c != ' ' &&
             c != '\n';
    };
    // The type comes before the padding, in a group of four digits.
    const std::size_t start = at - std::min<std::size_t>(at, 4);
    const std::size_t end = std::find_if(text.begin() + at, text.end(), is_other) - text.begin();
    if (end == text.size() || text[end] == '"' || text[end] == '#') {
      return {start, end, true};
    }
    const std::size_t last = text.substr(at, end - at).rfind('\n');
    return {start, last != std::string_view::npos ? at + last : end,
            last != std::string_view::npos};
  }

  std::vector<std::string_view> runs_;
};

/// Turns OpenCV's YAML and JSON, and Python's JSON, into what yaml-cpp reads.
class YamlDialect {
public:
  explicit YamlDialect(bool is_json) : is_json_(is_json) {}

  std::string standard_line(std::string_view line, bool is_from_opencv) {
    std::string result;
    bool is_in_string = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
      const std::string_view next_two = line.substr(at, 2);
      if (is_json_ && !is_in_string && (is_in_comment_ || next_two == "/*")) {
        const bool is_mark = next_two == (is_in_comment_ ? "*/" : "/*");
        is_in_comment_ = is_in_comment_ != is_mark;
        at += is_mark ? 1 : 0;
        continue;
      }
      if (is_json_ && !is_in_string && next_two == "//") {
        break;
      }
      result += line[at];
      if (line[at] == '"') {
        is_in_string = !is_in_string;
      } else if (is_in_string && line[at] == '\\' && next_two.size() == 2) {
        at += add_escape(line.substr(at + 1), result);
      } else if (!is_in_string && lacks_space(line, at, is_from_opencv)) {
        result += ' ';
      }
    }
    return result;
  }

private:
  /// JSON writes a character beyond 16 bits as two surrogates, which YAML forbids. Gives the length
  /// of the escape, which comes with no backslash.
  static std::size_t add_escape(std::string_view rest, std::string& result) {
    const auto unit = [&](std::size_t at) {
      const std::string_view escape = rest.substr(std::min(at, rest.size()), 5);
      unsigned value = 0;
      if (escape.size() == 5 && escape.front() == 'u') {
        std::from_chars(escape.data() + 1, escape.data() + 5, value, 16);
      }
      return value;
    };
    if (unit(0) >> 11 != 0xd800 >> 11) {
      result += rest.front();
      return 1;
    }
    const bool is_pair = unit(0) < 0xdc00 && unit(6) >> 10 == 0xdc00 >> 10 && rest[5] == '\\';
    result += concat('U', std::hex, std::setfill('0'), std::setw(8),
                     is_pair ? 0x10000 + ((unit(0) & 0x3ff) << 10) + (unit(6) & 0x3ff) : 0xfffd);
    return is_pair ? 11 : 5;
  }

  /// OpenCV writes `data:[ 1 ]` and `{ width:640 }`, and reads any key with no space after it.
  static bool lacks_space(std::string_view line, std::size_t at, bool is_from_opencv) {
    if (line[at] != ':' || at + 1 == line.size() || line[at + 1] == ' ') {
      return false;
    }
    std::size_t key = at;
    while (key > 0 && (is_ascii_letter(line[key - 1]) || is_digit(line[key - 1]) ||
                       line[key - 1] == '_' || line[key - 1] == '.')) {
      --key;
    }
    const std::size_t before = line.substr(0, key).find_last_not_of(' ');
    const bool is_key = is_ascii_letter(line[key]) && (before == std::string_view::npos ||
                                                       line[before] == '{' || line[before] == ',');
    return line[at + 1] == '[' || line[at + 1] == '{' || (is_from_opencv && is_key);
  }

  bool is_json_;
  bool is_in_comment_ = false;
};

/// Every line keeps its number.
std::string standard_yaml(const std::string& text) {
  const std::size_t start = text.find_first_not_of(" \t\n");
  const bool is_json = start != std::string::npos && (text[start] == '{' || text[start] == '/');
  YamlDialect dialect(is_json);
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
      result += dialect.standard_line(line, is_from_opencv);
    }
  }
  return result;
}

int line_of(const YAML::Node& node) { return node.Mark().line + 1; }

/// Aliases can make a short text endless, so each value spends some of this.
struct AliasBudget {
  std::size_t values;
  std::size_t bytes;

  void spend(const YAML::Node& node, std::string_view text, int depth) {
    if (depth > kDeepestNesting || values == 0 || bytes < text.size()) {
      fail_at_line(line_of(node), "values are nested too deeply, or repeated too often by aliases");
    }
    --values;
    bytes -= text.size();
  }
};

void add(const YAML::Node& node, Entry& entry, int depth, const LongRuns& runs,
         AliasBudget& budget) {
  const std::string_view scalar =
      node.IsScalar() ? runs.restored(node.Scalar()) : std::string_view();
  budget.spend(node, scalar, depth);
  if (node.IsScalar()) {
    entry.words.push_back({std::string(scalar), line_of(node)});
  } else if (node.IsMap()) {
    for (const auto& member : node) {
      entry.members.push_back({member.first.Scalar(), line_of(member.first)});
      budget.spend(member.first, member.first.Scalar(), depth);
      add(member.second, entry.members.back(), depth + 1, runs, budget);
    }
  } else if (node.IsSequence()) {
    for (const YAML::Node& item : node) {
      if (item.IsNull()) {
        entry.words.push_back({"null", line_of(item)});
      } else if (item.IsMap()) {
        entry.members.push_back({kListItem, line_of(item)});
      }
      add(item, item.IsMap() ? entry.members.back() : entry, depth + 1, runs, budget);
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
  constexpr std::size_t kRoomForAliases = 1 << 20;
  try {
    Entry root;
    LongRuns runs;
    const std::string rest = runs.set_aside(text);
    AliasBudget budget{kRoomForAliases + rest.size(), kRoomForAliases + text.size()};
    add(YAML::Load(standard_yaml(rest)), root, 0, runs, budget);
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
