#include "operators/scope.hpp"

#include "common/text.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

constexpr std::string_view kChannelNames[] = {"r", "g", "b", "luma", "alpha", "hue", "sat", "val"};

template <class Words> bool is_one_of(std::string_view word, const Words& words) {
  return std::find(std::begin(words), std::end(words), word) != std::end(words);
}

} // namespace

Scope::Scope(const ChainSource& source, const std::vector<StatementSyntax>& typed)
    : source_(source), typed_(typed), defined_{{std::string(kInputName), 0, true}} {}

const Scope::Defined* Scope::find(std::string_view name) const {
  const auto found = std::find_if(defined_.begin(), defined_.end(),
                                  [name](const Defined& one) { return one.name == name; });
  return found != defined_.end() ? &*found : nullptr;
}

bool Scope::has(std::string_view name) const { return find(name) != nullptr; }

void Scope::use_image(const std::string& name, std::size_t offset) {
  Defined& used = defined_[find(name) - defined_.data()];
  if (used.is_tensor) {
    source_.fail_at(offset, concat(name, " is a tensor, and no picture."));
  }
  used.is_used = true;
}

std::string Scope::unknown(std::string_view what, const std::string& word,
                           std::vector<std::string_view> more) const {
  for (std::size_t i = number_; i < typed_.size(); ++i) {
    if (canonical_name(typed_[i].name) == canonical_name(word)) {
      return concat('\'', word, "' is used before its statement has ended.");
    }
  }
  for (const Defined& one : defined_) {
    more.insert(more.begin(), one.name);
  }
  return concat("unknown ", what, " '", word, "'.", suggestion(word, more));
}

void Scope::check_members(const FormulaTerm& term, const std::vector<std::string>& fields) const {
  if (term.members.empty()) {
    return;
  }
  const FormulaTerm::Member& first = term.members.front();
  const bool is_field = is_one_of(first.word, fields);
  if (!is_field && !is_one_of(first.word, kChannelNames)) {
    std::vector<std::string_view> words(fields.begin(), fields.end());
    words.insert(words.end(), std::begin(kChannelNames), std::end(kChannelNames));
    const bool wants_measure =
        fields.empty() && is_one_of(first.word, find_operator("measure")->fields);
    source_.fail_at(first.offset,
                    concat(term.word, " has no '", first.word, "'.",
                           wants_measure ? " That needs a statement such as s = measure."
                                         : suggestion(first.word, words),
                           " It has: ", join(words, ", "), '.'));
  }
  if (is_field && term.is_neighbour) {
    source_.fail_at(term.offset, "a statistic has no neighbours.");
  }
  for (std::size_t i = 1; i < term.members.size(); ++i) {
    const std::string& word = term.members[i].word;
    if (!is_field || i > 1 || (word != "r" && word != "g" && word != "b")) {
      source_.fail_at(term.members[i].offset,
                      is_field ? "only one of r, g and b can follow a statistic's field."
                               : "nothing can follow a channel.");
    }
  }
}

void Scope::check_terms(const Formula& formula, Stage& stage) {
  for (const FormulaTerm& term : formula) {
    if (term.kind != FormulaTerm::name) {
      continue;
    }
    const bool is_parameter = stage.own_parameters.count(term.word) > 0;
    const Defined* named = find(term.word);
    const bool is_plain = is_one_of(term.word, kPlainTerms);
    if (is_parameter && (named != nullptr || is_formula_term(term.word))) {
      source_.fail_at(term.offset,
                      concat('\'', term.word, "' is ",
                             named != nullptr ? "a statement" : "a term of expressions",
                             ", so the parameter needs another name."));
    }
    if (named != nullptr) {
      check_members(term, named->fields);
      const bool is_image = term.members.empty() || !is_one_of(term.members[0].word, named->fields);
      if (is_image) {
        use_image(term.word, term.offset);
      }
      stage.mentions.push_back({term.word, term.offset, is_image});
    } else if (term.word == kPipedName) {
      check_members(term, {});
    } else if (!is_parameter && !is_plain) {
      std::vector<std::string_view> words(std::begin(kPlainTerms), std::end(kPlainTerms));
      for (const auto& [name, value] : stage.own_parameters) {
        words.insert(words.begin(), name);
      }
      source_.fail_at(term.offset,
                      unknown("name", term.word, words) +
                          (is_one_of(term.word, kChannelNames)
                               ? concat(" For a channel, write v.", term.word, '.')
                               : concat(" A parameter needs its value after the text, as in ",
                                        term.word, "=1.")));
    } else if (term.is_neighbour || !term.members.empty()) {
      source_.fail_at(term.offset,
                      concat(term.word, " is one number, with no neighbours and no channels."));
    }
  }
}

void Scope::begin(std::size_t number) {
  number_ = number;
  const StatementSyntax& statement = typed_[number];
  const std::string name = canonical_name(statement.name);
  const auto refuse = [&](std::string_view why) {
    source_.fail_at(statement.offset, concat('\'', statement.name, "' ", why));
  };
  if (name.empty()) {
    return;
  }
  if (!is_name(statement.name)) {
    refuse("cannot be a name. Use letters, digits and _, and begin with a letter.");
  }
  if (name == kInputName || name == kPipedName || is_formula_keyword(name)) {
    refuse("has a meaning of its own. Choose another name.");
  }
  if (has(name)) {
    refuse("names an earlier statement too. Each needs a name of its own.");
  }
  if (number + 1 == typed_.size()) {
    refuse(concat("names the last statement, which is the output and has no name. Remove it, or "
                  "end with: ; ",
                  statement.name));
  }
}

void Scope::define(const Script& script) {
  const Statement& statement = script.statements.back();
  Defined defined{statement.name, typed_[number_].offset, number_ + 1 == typed_.size()};
  for (std::size_t i = statement.first; i < statement.end; ++i) {
    const Operator& op = *script.stages[i].op;
    defined.is_used = defined.is_used || op.is_statistic() || op.name == "output";
    defined.is_tensor = defined.is_tensor || op.name == "tensor";
    defined.fields.insert(defined.fields.end(), op.fields.begin(), op.fields.end());
  }
  if (statement.name.empty() && !defined.is_used) {
    source_.fail_at(defined.offset,
                    "nothing can use this statement, since it has no name and is not the last. "
                    "Name it, or put | in place of the ; after it.");
  }
  if (!statement.name.empty()) {
    defined_.push_back(std::move(defined));
  }
}

void Scope::check_all_used() const {
  for (const Defined& one : defined_) {
    if (!one.is_used) {
      source_.fail_at(one.offset, concat('\'', one.name,
                                         "' is never used. A statement starts from the input, "
                                         "unless it begins with a name, as in: ",
                                         one.name, " | blur"));
    }
  }
}

} // namespace rowflow::detail
