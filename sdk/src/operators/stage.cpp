#include "operators/stage.hpp"

#include "common/text.hpp"
#include "operators/operator.hpp"

#include <algorithm>

namespace rowflow::detail {

std::shared_ptr<Resource> Stage::resource(std::string_view parameter) const {
  const auto found = resources.find(parameter);
  return found != resources.end() ? found->second : nullptr;
}

const Argument& Stage::value(std::string_view parameter) const {
  return values.at(op->find_parameter(parameter).value());
}

double Stage::number(std::string_view parameter) const {
  return std::get<double>(value(parameter));
}

std::vector<double> Stage::numbers(std::string_view parameter) const {
  return numbers_in(value(parameter));
}

int Stage::integer(std::string_view parameter) const { return static_cast<int>(number(parameter)); }

const std::string& Stage::word(std::string_view parameter) const {
  return std::get<std::string>(value(parameter));
}

std::optional<double> Stage::optional_number(std::string_view parameter) const {
  const auto* given = std::get_if<double>(&value(parameter));
  return given != nullptr ? std::optional(*given) : std::nullopt;
}

std::optional<Rect> Stage::optional_rect(std::string_view parameter) const {
  const auto* rows = std::get_if<NumberRows>(&value(parameter));
  if (rows == nullptr) {
    return std::nullopt;
  }
  const auto at = [&](std::size_t i) { return static_cast<int>(rows->front()[i]); };
  return Rect{at(0), at(1), at(2), at(3)};
}

const Argument* Stage::regions() const {
  const std::optional<std::size_t> index = op->find_parameter("regions");
  return index ? &values[*index] : nullptr;
}

bool Stage::mentions_name(std::string_view name) const {
  return std::any_of(mentions.begin(), mentions.end(),
                     [name](const Mention& mention) { return mention.name == name; });
}

void Stage::set_parameter(std::string_view parameter, double adjusted) {
  const std::optional<std::size_t> index = op->find_parameter(parameter);
  if (!index && op->has_own_parameters) {
    own_parameters[canonical_name(parameter)] = adjusted; // Lowering checks it.
    return;
  }
  if (!index) {
    fail(ErrorCode::invalid_argument, op->unknown_parameter(parameter));
  }
  const Parameter& declared = op->parameters[*index];
  if (!declared.is_adjustable) {
    fail(ErrorCode::invalid_argument, "the ", declared.name, " of ", op->name,
         " is compiled into the kernel; make a new filter to change it");
  }
  const std::optional<Argument> checked = declared.check(adjusted);
  if (!checked) {
    fail(ErrorCode::invalid_argument, op->refusal(declared, adjusted));
  }
  if (std::holds_alternative<std::string>(values[*index])) {
    fail(ErrorCode::invalid_argument, "the ", declared.name, " of ", op->name, " is ",
         to_text(values[*index]), " in this filter; make a new one to give it a number");
  }
  values[*index] = *checked;
  parts = op->parts != nullptr ? parse_stages(op->parts(*this)) : parts;
}

bool Stage::is_same_but_for_adjustable(const Stage& other) const {
  bool same = op == other.op;
  for (std::size_t i = 0; same && i < values.size(); ++i) {
    // A word in place of a number, such as `auto` or a file's name, needs other nodes.
    const auto is_numeric = [](const Argument& value) {
      return !std::holds_alternative<std::string>(value);
    };
    same = values[i] == other.values[i] || (op->parameters[i].is_adjustable &&
                                            is_numeric(values[i]) && is_numeric(other.values[i]));
  }
  return same;
}

std::string Stage::to_string() const {
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Parameter& parameter = op->parameters[i];
    if (!parameter.default_value) {
      arguments.push_back(to_text(values[i]));
    } else if (values[i] != (parameter.name == "name" && !implied_name.empty()
                                 ? Argument(implied_name)
                                 : *parameter.default_value)) {
      arguments.push_back(concat(parameter.name, '=', to_text(values[i])));
    }
  }
  for (const auto& [name, own] : own_parameters) {
    arguments.push_back(concat(name, '=', format_number(own)));
  }
  return arguments.empty() ? std::string(op->name)
                           : concat(op->name, '(', join(arguments, ", "), ')');
}

} // namespace rowflow::detail
