#pragma once

#include "image/box.hpp"
#include "resources/resource.hpp"
#include "text/formula.hpp"
#include "text/parameter.hpp"

#include <rowflow/format.hpp>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow::detail {

struct Operator;

/// The name of a statement, or of a picture file, where a stage uses it.
struct Mention {
  std::string name;
  std::size_t offset = 0;
  bool is_image = true; ///< If not, only its statistic is used.
};

/// An operator, with a checked value for each of its parameters.
struct Stage {
  const Operator* op = nullptr;
  std::vector<Argument> values;
  /// By parameter, for the arguments that name a file.
  std::map<std::string_view, std::shared_ptr<Resource>> resources{};
  /// The parameters whose names the operator's file declares.
  std::map<std::string, double> own_parameters{};
  /// The size of the chain's input that its list of regions is for. See `Chain::anchored`.
  std::optional<Size> anchor{};
  std::vector<Stage> parts{};        ///< What a composed operator stands for.
  std::optional<ImageInfo> frames{}; ///< Of a further input. See `Chain::with_input`.
  std::vector<Formula> formulas{};   ///< Its expressions, in the order of their parameters.
  std::vector<Mention> mentions{};
  /// What a statistic is called if it has no `name=`, unless that is its operator's name.
  std::string implied_name{};
  std::shared_ptr<const ChainSource> source{}; ///< The text that offsets point into.

  /// Null unless the argument names a file.
  [[nodiscard]] std::shared_ptr<Resource> resource(std::string_view parameter) const;
  [[nodiscard]] const Argument& value(std::string_view parameter) const;
  [[nodiscard]] double number(std::string_view parameter) const;
  /// Those of a list, row after row, or the one number.
  [[nodiscard]] std::vector<double> numbers(std::string_view parameter) const;
  [[nodiscard]] int integer(std::string_view parameter) const;
  [[nodiscard]] const std::string& word(std::string_view parameter) const;
  [[nodiscard]] bool flag(std::string_view parameter) const { return word(parameter) == "true"; }
  /// Nothing if the argument is a word, such as `none`.
  [[nodiscard]] std::optional<double> optional_number(std::string_view parameter) const;
  [[nodiscard]] std::optional<Rect> optional_rect(std::string_view parameter) const;

  /// The argument that names the regions to work on, or null if the operator has none.
  [[nodiscard]] const Argument* regions() const;

  [[nodiscard]] bool mentions_name(std::string_view name) const;

  /// Changes an adjustable parameter. Throws if it is not one, or does not accept the value.
  void set_parameter(std::string_view parameter, double adjusted);
  [[nodiscard]] bool is_same_but_for_adjustable(const Stage& other) const;

  /// Required arguments by position, and the others by name unless they have their default.
  [[nodiscard]] std::string to_string() const;
};

/// Calls `visit` with the stage, or with each of its parts if it has any.
template <class Visit> void for_each_part(const Stage& stage, const Visit& visit) {
  if (stage.parts.empty()) {
    visit(stage);
  }
  for (const Stage& part : stage.parts) {
    for_each_part(part, visit);
  }
}

template <class Visit> void for_each_part(const std::vector<Stage>& stages, const Visit& visit) {
  for (const Stage& stage : stages) {
    for_each_part(stage, visit);
  }
}

template <class Test> int count_parts(const std::vector<Stage>& stages, const Test& test) {
  int count = 0;
  for_each_part(stages, [&](const Stage& stage) { count += test(stage) ? 1 : 0; });
  return count;
}

/// Reads stages of our own, with `|` between them.
std::vector<Stage> parse_stages(std::string_view text);

} // namespace rowflow::detail
