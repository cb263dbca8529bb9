#include "common/arithmetic.hpp"
#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

/// The names by which a chain sets the function's parameters.
std::vector<std::string> names_in_chain(const Stage& stage, const UserFunction& function) {
  std::vector<std::string> names;
  for (const UserParameter& parameter : function.parameters) {
    const std::string name = canonical_name(parameter.name);
    if (stage.op->find_parameter(name) || std::count(names.begin(), names.end(), name) > 0) {
      fail(ErrorCode::file, "the parameter ", parameter.name,
           " of filter needs another name. A chain ignores letter case, and has its own file and "
           "border.");
    }
    names.push_back(name);
  }
  return names;
}

float value_of(const UserParameter& parameter, std::optional<double> given) {
  if (!given && !parameter.default_value) {
    fail(ErrorCode::invalid_chain, "filter has no default for ", parameter.name,
         ", so give it: ", parameter.name, "=1");
  }
  const double value = given ? *given : parameter.default_value.value_or(0);
  // Values travel as floats.
  const double largest = parameter.is_integer ? 1 << 24 : 1e38;
  if (!(std::abs(value) <= largest) || (parameter.is_integer && !is_whole(value))) {
    fail(ErrorCode::invalid_chain, parameter.name, " must be ",
         parameter.is_integer ? "an integer" : "a number", " from ", format_number(-largest),
         " to ", format_number(largest));
  }
  return static_cast<float>(value);
}

std::vector<float> values_of(const Stage& stage, const UserFunction& function) {
  const std::vector<std::string> names = names_in_chain(stage, function);
  for (const auto& [name, value] : stage.own_parameters) {
    if (std::count(names.begin(), names.end(), name) == 0) {
      fail(ErrorCode::invalid_chain, "filter has no parameter '", name, "'.",
           suggestion(name, {names.begin(), names.end()}),
           names.empty() ? " It has none." : concat(" It has: ", join(names, ", "), '.'));
    }
  }
  std::vector<float> values;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto given = stage.own_parameters.find(names[i]);
    values.push_back(value_of(function.parameters[i], given != stage.own_parameters.end()
                                                          ? std::optional(given->second)
                                                          : std::nullopt));
  }
  return values;
}

std::shared_ptr<const UserFunction> function_of(const Stage& stage) {
  const std::shared_ptr<Resource> file = stage.resource("file");
  return file->derived<UserFunction>(
      "", [bytes = file->bytes(Contents::text)] { return parse_user_function(*bytes); });
}

NodeKind bind_custom(const Stage& stage, const ImageInfo& /*input*/) {
  const auto function = function_of(stage);
  return SampleFunction{nullptr,
                        UserCall{function, values_of(stage, *function), stage.word("file")},
                        function->radius, function->radius, border_of(stage)};
}

} // namespace

std::vector<Operator> custom_operators() {
  Operator custom{
      "custom",
      "Runs your own CUDA function of a pixel or a window, whose parameters follow as "
      "name=value",
      "custom(unsharp.cu)",
      Effect::samples,
      {Parameter::file("file", "CUDA C++ with a function named filter"), border_parameter()},
      one_node(bind_custom)};
  custom.has_own_parameters = true;
  custom.approximates = [](const Stage& stage) { return function_of(stage)->approximates; };
  return {custom};
}

} // namespace rowflow::detail
