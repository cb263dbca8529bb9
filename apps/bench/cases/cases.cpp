#include "cases/cases.hpp"

#include "common/text.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace rowflow::bench {
namespace {

using detail::concat;
using Words = std::vector<std::string>;

std::vector<Words> alternatives_of(const std::vector<std::string>& filters) {
  std::vector<Words> alternatives;
  for (const std::string& filter : filters) {
    std::istringstream words(filter);
    bool starts_another = true;
    for (std::string word; words >> word; starts_another = word == "or") {
      if (word == "or") {
        continue;
      }
      if (starts_another) {
        alternatives.emplace_back();
      }
      alternatives.back().push_back(word);
    }
  }
  return alternatives;
}

bool holds_all(const std::string& text, const Words& words) {
  return std::all_of(words.begin(), words.end(),
                     [&](const std::string& word) { return text.find(word) != std::string::npos; });
}

} // namespace

std::string size_text(const Case& spec) {
  const Size size =
      spec.array ? spec.array->size(spec.input) : Size{spec.input.width, spec.input.height};
  return concat(size.width, 'x', size.height);
}

std::string format_text(const Case& spec) {
  return spec.array ? spec.array->type : std::string(to_string(spec.input.format));
}

std::string memory_text(const Case& spec) {
  if (spec.subject == Subject::planning) {
    return "planning";
  }
  if (spec.staged) {
    return spec.memory == Memory::host ? "pageable" : "pinned";
  }
  return std::string(to_string(spec.memory));
}

std::string to_string(Pace pace) {
  return std::array{"queued", "waited", "paced"}.at(static_cast<std::size_t>(pace));
}

std::string to_string(Scene scene) {
  return std::array{"patches", "noise", "flat", "photo"}.at(static_cast<std::size_t>(scene));
}

std::string to_string(const StreamUse& use) {
  const std::string figure = use.figure == StreamUse::row ? "a row"
                             : use.figure == StreamUse::last_row
                                 ? "last row"
                                 : concat(use.rows_in_commit, " a commit");
  return concat(figure, ", ", std::array{"resident", "strips", "cpu", "plain loop"}.at(use.way));
}

std::string title(const Case& spec) {
  if (spec.stream) {
    return concat(spec.name, ", ", to_string(*spec.stream));
  }
  const Pace usual = spec.memory == Memory::device ? Pace::queued : Pace::waited;
  return spec.name +
         (spec.threads ? concat(", ", *spec.threads, *spec.threads == 1 ? " thread" : " threads")
                       : "") +
         (spec.scene == Scene::patches || spec.array ? "" : ", " + to_string(spec.scene)) +
         (spec.pace == usual ? "" : ", " + to_string(spec.pace));
}

std::string label(const Case& spec) {
  return concat(spec.section, ": ", title(spec), ' ', size_text(spec), ' ', format_text(spec), ' ',
                memory_text(spec));
}

std::vector<Case> select(std::vector<Case> cases, const std::vector<std::string>& filters) {
  const std::vector<Words> alternatives = alternatives_of(filters);
  const auto unwanted = [&](const Case& spec) {
    return !alternatives.empty() &&
           std::none_of(alternatives.begin(), alternatives.end(),
                        [&](const Words& words) { return holds_all(label(spec), words); });
  };
  cases.erase(std::remove_if(cases.begin(), cases.end(), unwanted), cases.end());
  return cases;
}

} // namespace rowflow::bench
