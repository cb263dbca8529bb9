#include "common/arguments.hpp"
#include "common/commands.hpp"
#include "common/text.hpp"

#include <rowflow/describe.hpp>

#include <algorithm>

namespace rowflow::cli {
namespace {

constexpr const char* kMarkdownOpening = R"(# Operators

<!-- Generated from the operator table: rowflow ops --markdown > docs/operators.md -->

[chains.md](chains.md) describes chain text, and the rules for formats, borders and statistics.
Parameters are listed in positional order. An *adjustable* one can change between frames with no
compile (`Filter::set`). Masks are centred and not flipped. An operator shows the same picture on
YUV as on RGB, unless its section says how they differ.
)";

/// Such as `gain(factor, offset=0)`.
std::string signature(const OperatorInfo& op) {
  std::string text = op.name;
  const char* before = "(";
  for (const ParameterInfo& parameter : op.parameters) {
    text += concat(before, parameter.name, parameter.default_value.empty() ? "" : "=",
                   parameter.default_value);
    before = ", ";
  }
  return op.parameters.empty() ? text : text + ')';
}

/// A chain has single quotes of its own, and nothing that a shell expands between double ones.
std::string for_shell(const std::string& chain) { return '"' + chain + '"'; }

void print_list() {
  for (const OperatorInfo& op : all_operators()) {
    std::cout << signature(op) << "\n    " << op.summary << '\n';
    if (op.example != op.name) {
      std::cout << "    Example: " << for_shell(op.example) << '\n';
    }
  }
  std::cout << "\n`rowflow ops NAME` describes an operator's parameters.\n";
}

void print_one(const OperatorInfo& op) {
  std::cout << signature(op) << "\n    " << op.summary << "\n\n";
  if (!op.on_yuv.empty()) {
    std::cout << op.on_yuv << "\n\n";
  }
  for (const ParameterInfo& parameter : op.parameters) {
    std::cout << parameter.name << ": " << parameter.accepts << "; "
              << (parameter.default_value.empty() ? "required"
                                                  : "default " + parameter.default_value)
              << (parameter.adjustable ? "; adjustable while running" : "") << "\n    "
              << parameter.help << '\n';
  }
  std::cout << (op.parameters.empty() ? "" : "\n") << "Example: " << for_shell(op.example) << '\n';
}

std::string table_cell(const std::string& text) {
  std::string cell;
  for (const char c : text) {
    cell += c == '|' ? "\\|" : std::string(1, c);
  }
  return cell;
}

void print_markdown_section(const OperatorInfo& op) {
  std::cout << "\n## " << op.name << "\n\n" << op.summary << ".\n\n    " << op.example << '\n';
  if (!op.on_yuv.empty()) {
    std::cout << '\n' << op.on_yuv << '\n';
  }
  if (!op.parameters.empty()) {
    std::cout << "\n| Parameter | Accepts | Default | Meaning |\n|---|---|---|---|\n";
  }
  for (const ParameterInfo& parameter : op.parameters) {
    std::cout << "| `" << parameter.name << "` | " << table_cell(parameter.accepts)
              << (parameter.adjustable ? " (adjustable)" : "") << " | "
              << (parameter.default_value.empty() ? "required"
                                                  : '`' + parameter.default_value + '`')
              << " | " << table_cell(parameter.help) << " |\n";
  }
}

void print_markdown() {
  const std::vector<OperatorInfo> operators = all_operators();
  std::cout << kMarkdownOpening << "\n| Operator | Does |\n|---|---|\n";
  for (const OperatorInfo& op : operators) {
    std::cout << "| [`" << op.name << "`](#" << op.name << ") | " << table_cell(op.summary)
              << " |\n";
  }
  std::for_each(operators.begin(), operators.end(), print_markdown_section);
}

} // namespace

int ops_command(const OpsOptions& options) {
  if (options.markdown) {
    print_markdown();
  } else if (options.name.empty()) {
    print_list();
  } else {
    print_one(from_argument(describe_operator, options.name));
  }
  return kSuccess;
}

} // namespace rowflow::cli
