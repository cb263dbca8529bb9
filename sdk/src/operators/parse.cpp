#include "common/text.hpp"
#include "operators/operator.hpp"
#include "operators/stage.hpp"
#include "resources/text_file.hpp"
#include "text/syntax.hpp"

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

Stage check_stage(const ChainSource& source, const StageSyntax& syntax, const Resolver& resolver) {
  const Operator* op = find_operator(syntax.name);
  if (op == nullptr) {
    source.fail_at(syntax.offset, unknown_operator(syntax.name));
  }
  const std::vector<const ArgumentSyntax*> arguments = match_arguments(source, *op, syntax);
  Stage stage{op, {}, {}, own_parameters_of(source, *op, syntax)};
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Parameter& parameter = op->parameters[i];
    const ArgumentSyntax* argument = arguments[i];
    const std::optional<Argument> value =
        argument != nullptr ? parameter.check(argument->value) : parameter.default_value;
    if (!value && argument != nullptr) {
      source.fail_at(argument->value_offset,
                     op->refusal(parameter, argument->value) +
                         (op->has_own_parameters && argument->name.empty()
                              ? " The file's own parameters go by name, as in strength=2."
                              : ""));
    }
    if (!value) {
      source.fail_at(syntax.offset,
                     concat(op->name, " needs its ", parameter.name, ", as in ", op->example, '.'));
    }
    stage.values.push_back(*value);
    if (const auto* name = std::get_if<std::string>(&*value);
        name != nullptr && parameter.is_file_name(*name)) {
      stage.resources[parameter.name] = std::make_shared<Resource>(
          *name, std::filesystem::path(source.path).parent_path(), resolver);
    }
  }
  stage.parts = op->parts != nullptr ? parse_stages(op->parts(stage)) : stage.parts;
  return stage;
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

std::vector<Stage> parse_stages(std::string_view text, const Resolver& resolver) {
  const ChainSource source = open_source(text);
  const std::vector<StageSyntax> typed = parse_syntax(source);
  // A power cut leaves such a file, and as `copy` it would show what the chain was to hide.
  if (typed.empty() && !source.path.empty()) {
    fail(ErrorCode::invalid_chain, "the chain file '", source.path,
         "' is empty, or has only comments. For a chain that changes nothing, write copy in it.");
  }
  if (typed.empty()) {
    return {Stage{find_operator("copy"), {}}};
  }
  if (typed.size() > kMaxStages) {
    fail(ErrorCode::limit_exceeded, "the chain has ", typed.size(), " stages; the limit is ",
         kMaxStages);
  }
  std::vector<Stage> stages;
  std::set<std::string> statistics;
  for (const StageSyntax& syntax : typed) {
    if (!stages.empty() && stages.back().op->name == "tensor") {
      source.fail_at(syntax.offset, "nothing can follow tensor, whose result is no picture.");
    }
    const Stage& stage = stages.emplace_back(check_stage(source, syntax, resolver));
    if (stage.op->is_statistic() && stage.word("name").rfind("letterbox", 0) == 0) {
      source.fail_at(syntax.offset, "names that begin with 'letterbox' are kept for resize.");
    }
    if (stage.op->is_statistic() && !statistics.insert(stage.word("name")).second) {
      source.fail_at(syntax.offset, concat("two statistics are named '", stage.word("name"),
                                           "'. Give this one a name of its own with name=."));
    }
  }
  return stages;
}

} // namespace rowflow::detail
