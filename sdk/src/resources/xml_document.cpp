#include "resources/document.hpp"
#include "resources/text_file.hpp"

#include <pugixml.hpp>

#include <algorithm>

namespace rowflow::detail {
namespace {

/// Gives the line of each offset. They must come in order.
struct LineCounter {
  const char* text;
  std::size_t counted = 0;
  int line = 1;

  int at(std::size_t offset) {
    line += std::count(text + counted, text + offset, '\n');
    counted = offset;
    return line;
  }
};

void add_children(pugi::xml_node parent, Entry& entry, int depth, LineCounter& lines) {
  if (depth > kDeepestNesting) {
    fail_at_line(entry.line, "values are nested too deeply");
  }
  constexpr std::string_view kGaps = " \t\n\""; // OpenCV quotes some strings.
  for (pugi::xml_node node = parent.first_child(); !node.empty(); node = node.next_sibling()) {
    if (node.type() == pugi::node_element) {
      entry.members.push_back({node.name(), lines.at(node.offset_debug())});
      add_children(node, entry.members.back(), depth + 1, lines);
    }
    const std::string_view text = node.value();
    if (const std::size_t at = text.find_first_not_of(kGaps); at != std::string_view::npos) {
      entry.words.push_back({std::string(text.substr(at, text.find_last_not_of(kGaps) + 1 - at)),
                             lines.at(node.offset_debug() + at)});
    }
  }
}

/// Takes elements and text alone, so no entity is expanded or fetched. After an error, `root` holds
/// what came before it.
pugi::xml_parse_result load_tree(std::string_view text, Entry& root) {
  // The line end tells an error in the last tag from one at the end of the file.
  std::string buffer;
  buffer.reserve(text.size() + 1);
  buffer.append(text) += '\n';
  pugi::xml_document document;
  const auto result = document.load_buffer_inplace(buffer.data(), buffer.size(),
                                                   pugi::parse_fragment, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) {
    throw std::bad_alloc();
  }
  LineCounter lines{text.data()};
  add_children(document, root = {}, 0, lines);
  return result;
}

} // namespace

Entry parse_xml(std::string_view text) {
  // Only runs of numbers may make a file longer than text usually is, since each tag takes room.
  constexpr std::ptrdiff_t kMostTags = (kMostTextMebibytes << 20) / 4;
  if (std::count(text.begin(), text.end(), '<') > kMostTags) {
    fail(ErrorCode::file, "the file has more than ", kMostTags, " XML tags");
  }
  Entry root;
  const pugi::xml_parse_result result = load_tree(text, root);
  if (result) {
    return root;
  }
  const std::size_t at = std::min<std::size_t>(result.offset, text.size());
  const std::size_t end = text.find('>', at);
  const int line = LineCounter{text.data()}.at(at);
  if (end == std::string::npos) {
    fail_at_line(line, "the file is truncated: an XML element is never closed");
  }
  if (result.status != pugi::status_end_element_mismatch) {
    fail_at_line(line, "this is not valid XML (", result.description(), ')');
  }
  // pugixml does not say which element was open. It is the parent of one put in the tag's place.
  const std::size_t start = text.rfind("</", at - 1);
  load_tree(concat(text.substr(0, start), "<_/>"), root);
  const Entry* open = &root;
  while (!open->members.empty() && !open->members.back().members.empty()) {
    open = &open->members.back();
  }
  fail_at_line(line, "the XML tag ", excerpt(text.substr(start, end + 1 - start)),
               open == &root
                   ? " closes nothing"
                   : concat(" does not close ", excerpt(open->key), " of line ", open->line));
}

} // namespace rowflow::detail
