#include "operators/operator.hpp"

#include "common/edge.hpp"
#include "common/text.hpp"

#include <rowflow/describe.hpp>

namespace rowflow {
namespace detail {

// CMake lists the files that define operators, so that a new one needs no line here.
#define ROWFLOW_OPERATOR_FILE(name) std::vector<Operator> name##_operators();
#include "operator_files.inc"
#undef ROWFLOW_OPERATOR_FILE

namespace {

void append(std::vector<Operator>& all, const std::vector<Operator>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

std::vector<std::string_view> names_of(const std::vector<Parameter>& parameters) {
  std::vector<std::string_view> names;
  names.reserve(parameters.size());
  for (const Parameter& parameter : parameters) {
    names.push_back(parameter.name);
  }
  return names;
}

OperatorInfo info_of(const Operator& op) {
  OperatorInfo info{std::string(op.name),
                    std::string(op.summary),
                    std::string(op.example),
                    {},
                    std::string(op.on_yuv.why_not)};
  for (const Parameter& parameter : op.parameters) {
    info.parameters.push_back({std::string(parameter.name), parameter.accepts(),
                               parameter.default_value ? to_text(*parameter.default_value) : "",
                               std::string(parameter.help), parameter.is_adjustable});
  }
  return info;
}

} // namespace

std::optional<std::size_t> Operator::find_parameter(std::string_view parameter) const {
  const std::string wanted = canonical_name(parameter);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].name == wanted) {
      return i;
    }
  }
  return std::nullopt;
}

std::string Operator::parameter_list() const {
  return parameters.empty() ? concat(name, " takes no arguments.")
                            : concat(name, " takes: ", join(names_of(parameters), ", "), '.');
}

std::string Operator::unknown_parameter(std::string_view parameter) const {
  return concat("unknown parameter '", parameter, "'.", suggestion(parameter, names_of(parameters)),
                ' ', parameter_list());
}

std::string Operator::refusal(const Parameter& parameter, const Argument& argument) const {
  const auto* typed = std::get_if<std::string>(&argument);
  return concat("the ", parameter.name, " of ", name, " must be ", parameter.accepts(), ", not ",
                parameter.describe_refused(argument), '.',
                typed != nullptr && !parse_number(*typed) ? suggestion(*typed, parameter.words)
                                                          : "");
}

const std::vector<Operator>& operator_table() {
  static const std::vector<Operator> table = [] {
    std::vector<Operator> all;
#define ROWFLOW_OPERATOR_FILE(name) append(all, name##_operators());
#include "operator_files.inc"
#undef ROWFLOW_OPERATOR_FILE
    return all;
  }();
  return table;
}

const Operator* find_operator(std::string_view name) {
  const std::string wanted = canonical_name(name);
  for (const Operator& op : operator_table()) {
    if (op.name == wanted) {
      return &op;
    }
  }
  return nullptr;
}

std::string unknown_operator(std::string_view name) {
  if (name.find(".chain") != std::string_view::npos) {
    return concat("unknown operator '", name, "'. To read that file, write @", name);
  }
  std::vector<std::string_view> names;
  for (const Operator& op : operator_table()) {
    names.push_back(op.name);
  }
  const std::string nearest = suggestion(name, names);
  return concat("unknown operator '", name, "'.",
                nearest.empty() ? " `rowflow ops` lists the operators." : nearest);
}

} // namespace detail

std::vector<OperatorInfo> all_operators() try {
  std::vector<OperatorInfo> infos;
  for (const detail::Operator& op : detail::operator_table()) {
    infos.push_back(detail::info_of(op));
  }
  return infos;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

OperatorInfo describe_operator(std::string_view name) try {
  const detail::Operator* op = detail::find_operator(name);
  if (op == nullptr) {
    detail::fail(ErrorCode::invalid_argument, detail::unknown_operator(name));
  }
  return detail::info_of(*op);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
