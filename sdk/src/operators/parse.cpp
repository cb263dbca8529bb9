#include "common/text.hpp"
#include "operators/operator.hpp"
#include "operators/scope.hpp"
#include "operators/script.hpp"
#include "operators/stage.hpp"
#include "resources/text_file.hpp"
#include "text/syntax.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <set>

namespace rowflow::detail {
namespace {

constexpr std::size_t kMaxStages = 64;
constexpr std::size_t kMaxTextBytes = std::size_t{64} * 1024;

std::string read_chain_file(const std::string& path) try {
  return plain_text(read_text_file(path));
} catch (const Error& error) {
  fail(error.code(), "cannot read the chain file '", path, "': ", error.what());
}

ChainSource open_source(std::string_view text) {
  ChainSource source;
  const std::optional<std::string> path = chain_file_in(text);
  if (path) {
    source.path = *path;
    source.text = read_chain_file(source.path);
  } else {
    source.text = text.substr(0, kMaxTextBytes + 1);
  }
  if (source.text.size() > kMaxTextBytes) {
    fail(ErrorCode::limit_exceeded, "the chain text is longer than the limit of 64 KiB");
  }
  return source;
}

bool is_own_parameter(const Operator& op, const ArgumentSyntax& argument) {
  return op.has_own_parameters && !argument.name.empty() && !op.find_parameter(argument.name);
}

std::map<std::string, double> own_parameters_of(const ChainSource& source, const Operator& op,
                                                const StageSyntax& syntax) {
  std::map<std::string, double> levels;
  for (const ArgumentSyntax& argument : syntax.arguments) {
    if (!is_own_parameter(op, argument)) {
      continue;
    }
    const auto* text = std::get_if<std::string>(&argument.value);
    const std::optional<double> level = text != nullptr ? parse_number(*text) : std::nullopt;
    if (!level) {
      source.fail_at(argument.value_offset, concat(argument.name, " must be a number, not ",
                                                   to_text(argument.value), '.'));
    }
    if (!levels.emplace(canonical_name(argument.name), *level).second) {
      source.fail_at(argument.offset, concat(argument.name, " is given twice."));
    }
  }
  return levels;
}

/// Which parameter each argument is for.
std::vector<const ArgumentSyntax*> match_arguments(const ChainSource& source, const Operator& op,
                                                   const StageSyntax& syntax) {
  std::vector<const ArgumentSyntax*> matched(op.parameters.size());
  std::size_t next_position = 0;
  bool has_named = false;
  for (const ArgumentSyntax& argument : syntax.arguments) {
    std::optional<std::size_t> index;
    has_named = has_named || !argument.name.empty();
    if (is_own_parameter(op, argument)) {
      continue;
    }
    if (!argument.name.empty()) {
      index = op.find_parameter(argument.name);
      if (!index) {
        source.fail_at(argument.offset, op.unknown_parameter(argument.name));
      }
    } else if (has_named) {
      source.fail_at(argument.offset, "arguments with no name must come before named ones.");
    } else if (next_position < matched.size()) {
      index = next_position++;
    } else {
      source.fail_at(argument.offset, concat("too many arguments. ", op.parameter_list()));
    }
    if (matched[*index] != nullptr) {
      source.fail_at(argument.offset, concat(op.parameters[*index].name, " is given twice."));
    }
    matched[*index] = &argument;
  }
  return matched;
}

/// Checks statements one after another.
class ScriptReader {
public:
  ScriptReader(const std::shared_ptr<const ChainSource>& source,
               const std::vector<StatementSyntax>& typed, const Resolver& resolver)
      : shared_source_(source), source_(*source), typed_(typed), resolver_(resolver),
        scope_(source_, typed) {}

  Script read() {
    for (std::size_t i = 0; i < typed_.size(); ++i) {
      scope_.begin(i);
      read_statement(typed_[i]);
      scope_.define(script_);
    }
    scope_.check_all_used();
    script_.find_effect();
    return script_;
  }

private:
  [[nodiscard]] bool is_statement_name(const StageSyntax& syntax) const {
    return !syntax.has_brackets && scope_.has(canonical_name(syntax.name));
  }

  void read_statement(const StatementSyntax& syntax) {
    Statement statement{canonical_name(syntax.name)};
    statement.first = script_.stages.size();
    auto stage = syntax.stages.begin();
    if (is_statement_name(*stage)) {
      statement.from = canonical_name(stage->name);
      scope_.use_image(statement.from, stage->offset);
      ++stage;
    }
    const StageSyntax* first = syntax.stages.data() + (stage - syntax.stages.begin());
    bool is_tensor = false;
    for (; stage != syntax.stages.end(); ++stage) {
      const Operator& op = operator_of(*stage, stage == syntax.stages.begin());
      if (is_tensor && op.name != "output") {
        source_.fail_at(stage->offset, "nothing can follow tensor, whose result is no picture.");
      }
      is_tensor = is_tensor || op.name == "tensor";
      script_.stages.push_back(read_stage(op, *stage));
    }
    statement.end = script_.stages.size();
    script_.statements.push_back(statement);
    name_statistic(statement, first);
    for (std::size_t i = statement.first; i < statement.end; ++i) {
      check_results(script_.stages[i], first[i - statement.first].offset);
    }
  }

  [[nodiscard]] const Operator& operator_of(const StageSyntax& syntax, bool is_first) const {
    const Operator* op = find_operator(syntax.name);
    if (op == nullptr && scope_.has(canonical_name(syntax.name))) {
      source_.fail_at(syntax.offset, concat('\'', syntax.name,
                                            "' is a name. It can begin a statement, or be an "
                                            "operator's argument, as in absdiff(",
                                            syntax.name, ")."));
    }
    if (op == nullptr && is_first && !syntax.has_brackets && typed_.size() > 1) {
      std::vector<std::string_view> operators;
      for (const Operator& one : operator_table()) {
        operators.push_back(one.name);
      }
      source_.fail_at(syntax.offset, scope_.unknown("name or operator", syntax.name, operators));
    }
    if (op == nullptr) {
      source_.fail_at(syntax.offset, unknown_operator(syntax.name));
    }
    if (op->starts_statement && !is_first) {
      source_.fail_at(
          syntax.offset,
          concat(op->name, " takes no image, so it must begin a statement, as in: ", op->example));
    }
    return *op;
  }

  Stage read_stage(const Operator& op, const StageSyntax& syntax) {
    const std::vector<const ArgumentSyntax*> arguments = match_arguments(source_, op, syntax);
    Stage stage{&op, {}, {}, own_parameters_of(source_, op, syntax)};
    stage.source = shared_source_;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Parameter& parameter = op.parameters[i];
      if (arguments[i] != nullptr) {
        read_argument(parameter, *arguments[i], stage);
      } else if (parameter.default_value) {
        stage.values.push_back(*parameter.default_value);
      } else {
        source_.fail_at(syntax.offset, concat(op.name, " needs its ", parameter.name, ", as in ",
                                              op.example, '.'));
      }
    }
    if (!stage.formulas.empty()) {
      check_formulas(stage, syntax);
    }
    stage.parts = op.parts != nullptr ? parse_stages(op.parts(stage)) : stage.parts;
    return stage;
  }

  void read_argument(const Parameter& parameter, const ArgumentSyntax& argument, Stage& stage) {
    const Operator& op = *stage.op;
    const std::size_t offset = argument.value_offset;
    const std::optional<Argument> value = parameter.check(argument.value);
    if (!value) {
      source_.fail_at(offset, op.refusal(parameter, argument.value) +
                                  (op.has_own_parameters && argument.name.empty()
                                       ? " The file's own parameters go by name, as in strength=2."
                                       : ""));
    }
    auto* text = std::get_if<std::string>(&stage.values.emplace_back(*value));
    if (text == nullptr) {
      return;
    }
    bool is_file = parameter.is_file_name(*text);
    if (parameter.takes_image) {
      is_file = text->find_first_of("./") != std::string::npos;
      if (!is_file && !scope_.has(canonical_name(*text))) {
        source_.fail_at(offset, scope_.unknown("name", *text) +
                                    " A picture file needs its extension, as in zone.png.");
      }
      if (!is_file) {
        *text = canonical_name(*text);
        scope_.use_image(*text, offset);
      }
      stage.mentions.push_back({*text, offset});
    } else if (parameter.type == Parameter::Type::formula && value != parameter.default_value) {
      const std::size_t start = offset + (source_.text[offset] == '\'' ? 1 : 0);
      scope_.check_terms(stage.formulas.emplace_back(parse_formula(*text, source_, start)), stage);
    } else if (parameter.name == "port") {
      if (!is_name(*text) || canonical_name(*text) == kInputName) {
        source_.fail_at(offset, concat('\'', *text, "' cannot name an ", op.name,
                                       ". Use letters, digits and _, and not 'in' alone."));
      }
      *text = canonical_name(*text);
    }
    if (is_file) {
      stage.resources[parameter.name] = std::make_shared<Resource>(
          *text, std::filesystem::path(source_.path).parent_path(), resolver_);
    }
  }

  void check_formulas(const Stage& stage, const StageSyntax& syntax) const {
    if (stage.formulas.size() == 2) {
      source_.fail_at(syntax.offset,
                      concat(stage.op->name, " takes one text, or three for R, G and B. Its own "
                                             "parameters go by name, as in level=40."));
    }
    for (const ArgumentSyntax& argument : syntax.arguments) {
      if (is_own_parameter(*stage.op, argument) &&
          !has_name(stage.formulas, canonical_name(argument.name))) {
        std::vector<std::string_view> names;
        for (const Parameter& parameter : stage.op->parameters) {
          names.push_back(parameter.name);
        }
        source_.fail_at(argument.offset, concat("the text does not use '", argument.name, "'.",
                                                suggestion(argument.name, names)));
      }
    }
  }

  /// `typed` is the syntax of the statement's first stage.
  void name_statistic(const Statement& statement, const StageSyntax* typed) {
    Stage* statistic = script_.last_statistic(statement);
    if (statistic == nullptr || statement.name.empty()) {
      return;
    }
    const Operator& op = *statistic->op;
    const std::size_t name = op.find_parameter("name").value();
    statistic->implied_name = statement.name;
    if (match_arguments(source_, op, typed[statistic - &script_.stages[statement.first]])[name] ==
        nullptr) {
      statistic->values[name] = statement.name;
    }
  }

  /// Whatever the caller gets or gives must have a name of its own.
  void check_results(const Stage& stage, std::size_t offset) {
    if (stage.op->is_statistic() && stage.word("name").rfind("letterbox", 0) == 0) {
      source_.fail_at(offset, "names that begin with 'letterbox' are kept for resize.");
    }
    if (stage.op->is_statistic() && !statistics_.insert(stage.word("name")).second) {
      source_.fail_at(offset, concat("two statistics are named '", stage.word("name"),
                                     "'. Give this one a name of its own with name=."));
    }
    if (stage.op->name == "output" && !outputs_.insert(stage.word("port")).second) {
      source_.fail_at(offset, concat("two outputs are named '", stage.word("port"), "'."));
    }
    if (stage.op->name == "input") {
      inputs_.insert(stage.word("port"));
    }
    if (inputs_.size() >= kMaxPorts || outputs_.size() >= kMaxPorts) {
      source_.fail_at(offset,
                      concat("a chain can have only ", kMaxPorts, " inputs and ", kMaxPorts,
                             " outputs, with the main ones."),
                      ErrorCode::limit_exceeded);
    }
  }

  std::shared_ptr<const ChainSource> shared_source_;
  const ChainSource& source_;
  const std::vector<StatementSyntax>& typed_;
  const Resolver& resolver_;
  Scope scope_;
  Script script_;
  std::set<std::string> statistics_;
  std::set<std::string> inputs_;
  std::set<std::string> outputs_;
};

/// A name that begins a statement is no stage, but a statement with none counts as one.
std::size_t count_stages(const std::vector<StatementSyntax>& typed) {
  std::set<std::string> names{std::string(kInputName)};
  std::size_t stages = 0;
  for (const StatementSyntax& statement : typed) {
    const StageSyntax& first = statement.stages.front();
    const bool is_named = !first.has_brackets && names.count(canonical_name(first.name)) > 0;
    stages += statement.stages.size() - (is_named && statement.stages.size() > 1 ? 1 : 0);
    names.insert(canonical_name(statement.name));
  }
  return stages;
}

} // namespace

std::optional<std::string> chain_file_in(std::string_view text) {
  const std::size_t start = text.find_first_not_of(kWhiteSpace);
  if (start == std::string_view::npos || text[start] != '@') {
    return std::nullopt;
  }
  std::string_view path = text.substr(start + 1, text.find_last_not_of(kWhiteSpace) - start);
  if (path.size() >= 2 && path.front() == '\'' && path.back() == '\'') {
    path = path.substr(1, path.size() - 2);
  }
  return std::string(path);
}

Script parse_script(std::string_view text, const Resolver& resolver) {
  const auto source = std::make_shared<const ChainSource>(open_source(text));
  const std::vector<StatementSyntax> typed = parse_syntax(*source);
  // A power cut leaves such a file, and as `copy` it would show what the chain was to hide.
  if (typed.empty() && !source->path.empty()) {
    fail(ErrorCode::invalid_chain, "the chain file '", source->path,
         "' is empty, or has only comments. For a chain that changes nothing, write copy in it.");
  }
  if (typed.empty()) {
    return parse_script("copy");
  }
  if (const std::size_t stages = count_stages(typed); stages > kMaxStages) {
    fail(ErrorCode::limit_exceeded, "the chain has ", stages, " stages; the limit is ", kMaxStages);
  }
  return ScriptReader(source, typed, resolver).read();
}

std::vector<Stage> parse_stages(std::string_view text) { return parse_script(text).stages; }

} // namespace rowflow::detail
