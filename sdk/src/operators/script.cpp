#include "operators/script.hpp"

#include "common/text.hpp"

#include <algorithm>
#include <set>

namespace rowflow::detail {
namespace {

using Renaming = std::map<std::string, std::string>;

/// An expression's text with other names. What follows a dot or comes before a bracket is none.
std::string renamed_in(std::string_view text, const Renaming& renaming) {
  std::string result;
  char before = ' ';
  while (!text.empty()) {
    const std::size_t length = std::max<std::size_t>(name_length(text), 1);
    const auto entry = renaming.find(canonical_name(text.substr(0, length)));
    const std::size_t next = text.find_first_not_of(' ', length);
    const bool is_renamed = entry != renaming.end() && before != '.' && !is_digit(before) &&
                            (next == std::string_view::npos || text[next] != '(');
    result += is_renamed ? entry->second : text.substr(0, length);
    before = text[0] == ' ' ? (before == '.' ? before : ' ') : text[0];
    text.remove_prefix(length);
  }
  return result;
}

void rename(std::string& name, const Renaming& renaming) {
  if (const auto entry = renaming.find(name); entry != renaming.end()) {
    name = entry->second;
  }
}

void rename(Stage& stage, const Renaming& all) {
  Renaming renaming;
  for (Mention& mention : stage.mentions) {
    if (const auto entry = all.find(mention.name); entry != all.end()) {
      mention.name = renaming.insert(*entry).first->second;
    }
  }
  for (std::size_t i = 0; i < stage.values.size(); ++i) {
    const Parameter& parameter = stage.op->parameters[i];
    auto* text = std::get_if<std::string>(&stage.values[i]);
    if (text != nullptr && parameter.takes_image) {
      rename(*text, renaming);
    } else if (text != nullptr && parameter.type == Parameter::Type::formula) {
      *text = renamed_in(*text, renaming);
    }
  }
  for (Formula& formula : stage.formulas) {
    for (FormulaTerm& term : formula) {
      if (term.kind == FormulaTerm::name) {
        rename(term.word, renaming);
      }
    }
  }
}

/// Every word that a new name could be mistaken for.
void collect_words(const Script& script, std::set<std::string>& words) {
  for (const Statement& statement : script.statements) {
    words.insert(statement.name);
  }
  for (const Stage& stage : script.stages) {
    words.emplace(stage.op->name);
    for (const Formula& formula : stage.formulas) {
      for (const FormulaTerm& term : formula) {
        words.insert(term.word);
      }
    }
  }
}

std::string unused_name(const std::string& stem, std::set<std::string>& words) {
  std::string name = stem;
  for (int number = 2; !words.insert(name).second; ++number) {
    name = concat(stem, number);
  }
  return name;
}

bool uses_input(const Script& script) {
  return std::any_of(script.stages.begin(), script.stages.end(),
                     [](const Stage& stage) { return stage.mentions_name(kInputName); });
}

/// New names for those that would hide a name, an operator or a term of the other script.
Renaming names_among(const Script& script, const Script& other, std::set<std::string>& all_words) {
  std::set<std::string> others;
  collect_words(other, others);
  Renaming renaming;
  for (const Statement& statement : script.statements) {
    if (!statement.name.empty() && others.count(statement.name) > 0) {
      renaming[statement.name] = unused_name(statement.name, all_words);
    }
  }
  return renaming;
}

void rename(Script& script, const Renaming& renaming) {
  for (Statement& statement : script.statements) {
    rename(statement.name, renaming);
    rename(statement.from, renaming);
  }
  for (Stage& stage : script.stages) {
    rename(stage, renaming);
  }
}

bool starts_afresh(const Script& script, const Statement& statement) {
  return statement.first < statement.end && script.stages[statement.first].op->starts_statement;
}

} // namespace

Stage* Script::last_statistic(const Statement& statement) {
  for (std::size_t i = statement.end; i-- > statement.first;) {
    if (stages[i].op->is_statistic()) {
      return &stages[i];
    }
  }
  return nullptr;
}

void Script::find_effect() {
  effect = follow(Effect::none, [](const Stage& stage, Effect before, const auto& /*named*/) {
    return std::max(before, stage.op->effect);
  });
}

std::vector<std::string> Script::ports(std::string_view op) const {
  std::vector<std::string> names;
  for (const Stage& stage : stages) {
    if (stage.op->name == op && std::count(names.begin(), names.end(), stage.word("port")) == 0) {
      names.push_back(stage.word("port"));
    }
  }
  return names;
}

void Script::append(Script next) {
  std::set<std::string> words;
  collect_words(*this, words);
  collect_words(next, words);
  rename(*this, names_among(*this, next, words));
  if (next.statements.size() == 1 && !uses_input(next) &&
      !starts_afresh(next, next.statements.front())) {
    statements.back().end += next.stages.size();
  } else {
    statements.back().name = unused_name("before", words);
    rename(next, {{std::string(kInputName), statements.back().name}});
    for (Statement& statement : next.statements) {
      statement.first += stages.size();
      statement.end += stages.size();
      statements.push_back(statement);
    }
  }
  stages.insert(stages.end(), next.stages.begin(), next.stages.end());
  // Statistics keep their names, whatever their statements are now called.
  for (const Statement& statement : statements) {
    if (Stage* statistic = last_statistic(statement)) {
      statistic->implied_name = statement.name;
    }
  }
  find_effect();
}

std::string Script::to_string() const {
  std::vector<std::string> texts;
  std::set<std::string> names;
  for (const Statement& statement : statements) {
    std::vector<std::string> steps;
    for (std::size_t i = statement.first; i < statement.end; ++i) {
      steps.push_back(stages[i].to_string());
    }
    // A first stage with no arguments would be read as the name that hides its operator.
    if (!starts_afresh(*this, statement) &&
        (steps.empty() || statement.from != kInputName || names.count(steps.front()) > 0)) {
      steps.insert(steps.begin(), statement.from);
    }
    texts.push_back((statement.name.empty() ? "" : statement.name + " = ") + join(steps, " | "));
    names.insert(statement.name);
  }
  return join(texts, "; ");
}

} // namespace rowflow::detail
