#include "resources/document.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

std::string_view first_line_of_substance(std::string_view text) {
  for (std::size_t at = text.find_first_not_of(" \t\n"); at != std::string_view::npos;) {
    const std::size_t end = text.find('\n', at);
    if (text[at] != '#' && text[at] != ';') {
      return text.substr(at, end - at);
    }
    at = text.find_first_not_of(" \t\n", end);
  }
  return {};
}

/// It begins with `[section]` or with `key = value`.
bool begins_ini(std::string_view line) {
  const std::size_t mark = line.find_first_of("=:{#/");
  return (starts_with(line, "[") && line.find(']') != std::string_view::npos &&
          line.find_first_not_of("[] \t") == line.find_first_not_of("[] \t0123456789+-.{\"")) ||
         (mark != std::string_view::npos && line[mark] == '=');
}

void refuse_foreign_form(std::string_view bytes) {
  if (bytes.size() > 1 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5) {
    fail(ErrorCode::file, "it is a Python pickle. Save its arrays with numpy.savez.");
  }
  if (starts_with(bytes, "MATLAB ")) {
    fail(ErrorCode::file, "it is a MATLAB file. Save its values as JSON, in OpenCV's convention.");
  }
}

Entry with_one_member(Entry member) {
  Entry root;
  root.members.push_back(std::move(member));
  return root;
}

Entry parse_text_document(const std::string& text) {
  const std::string_view line = first_line_of_substance(text);
  if (line.empty()) {
    fail(ErrorCode::file, "the file is empty");
  }
  if (line.front() == '<') {
    Entry root = parse_xml(text);
    // The outermost element only wraps the others, and names no camera.
    return root.members.size() == 1 && !is_value(root.members[0]) ? std::move(root.members[0])
                                                                  : std::move(root);
  }
  if (begins_ini(line)) {
    return parse_ini(text);
  }
  if (line.find_first_not_of("0123456789+-.eE,;[] \t") == std::string_view::npos &&
      line.find_first_of("0123456789") != std::string_view::npos) {
    const auto start = static_cast<std::size_t>(line.data() - text.data());
    const int number = 1 + std::count(text.data(), line.data(), '\n');
    return with_one_member({"", number, {{text.substr(start), number}}});
  }
  return parse_yaml(text);
}

Entry parse_document(const SharedBytes& bytes, std::size_t most_mebibytes) {
  if (starts_with(*bytes, kZipMagic)) {
    return parse_npz(bytes);
  }
  if (starts_with(*bytes, kNpyMagic)) {
    const NpyHeader header = parse_npy_header(*bytes);
    Entry entry;
    entry.array = std::make_shared<const StoredArray>(StoredArray{
        header.type, header.shape, [header, bytes] { return NumberArray(header, bytes); }});
    return with_one_member(std::move(entry));
  }
  refuse_foreign_form(*bytes);
  const std::string text = starts_with(*bytes, kGzipMagic)
                               ? plain_text(gunzip(*bytes, most_mebibytes << 20), most_mebibytes)
                               : plain_text(*bytes, most_mebibytes);
  return parse_text_document(text);
}

} // namespace

const Entry* Entry::member(std::string_view name) const {
  const auto found = std::find_if(members.begin(), members.end(), [&](const Entry& entry) {
    return entry.key.size() == name.size() && canonical_name(entry.key) == name;
  });
  return found != members.end() ? &*found : nullptr;
}

Entry parse_documents(const MapSource& source, std::size_t most_mebibytes) {
  Entry root = parse_document(source.bytes, most_mebibytes);
  if (source.second) {
    try {
      for (Entry& member : parse_document(source.second, most_mebibytes).members) {
        root.members.push_back(std::move(member));
      }
    } catch (const Error& error) {
      fail(error.code(), "in the second file, ", error.what());
    }
  }
  return root;
}

} // namespace rowflow::detail
