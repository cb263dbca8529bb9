#include "operators/operator.hpp"

#include "common/text.hpp"

namespace rowflow::detail {
namespace {

std::vector<std::string_view> names_of(const std::vector<Parameter>& parameters) {
  std::vector<std::string_view> names;
  names.reserve(parameters.size());
  for (const Parameter& parameter : parameters) {
    names.push_back(parameter.name);
  }
  return names;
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

} // namespace rowflow::detail
