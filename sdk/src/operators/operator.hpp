#pragma once

#include "graph/kinds.hpp"
#include "operators/stage.hpp"
#include "text/parameter.hpp"

#include <rowflow/chain.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow::detail {

/// The one declaration of an operator, which the parser, the help and the tests all read.
struct Operator {
  std::string_view name;
  std::string_view summary;
  std::string_view example;
  Effect effect = Effect::samples;
  /// Required ones first.
  std::vector<Parameter> parameters;
  /// Throws if the stage does not fit the input.
  std::function<Operation(const Stage& stage, const ImageInfo& input)> bind;
  /// Null if every format goes through as it is.
  std::optional<Format> (*output_format)(const Stage& stage, Format input) = nullptr;
  /// Set, in place of `bind`, if the operator stands for a sequence of others.
  std::vector<Stage> (*expand)(const Stage& stage) = nullptr;
  /// Null if rows never become columns.
  bool (*swaps_axes)(const Stage& stage) = nullptr;
  /// Set if, for some inputs, another stage must go first. Its statistic is not reported.
  std::optional<Stage> (*prelude)(const Stage& stage, const ImageInfo& input) = nullptr;
  /// Whether its file declares more parameters, which are numbers.
  bool has_own_parameters = false;
  /// Null if its result never depends on earlier frames.
  bool (*remembers)(const Stage& stage) = nullptr;

  [[nodiscard]] bool is_statistic() const { return find_parameter("name").has_value(); }
  [[nodiscard]] std::optional<std::size_t> find_parameter(std::string_view parameter) const;

  // Sentences for error messages.
  [[nodiscard]] std::string parameter_list() const;
  [[nodiscard]] std::string unknown_parameter(std::string_view parameter) const;
  [[nodiscard]] std::string refusal(const Parameter& parameter, const Argument& argument) const;
};

} // namespace rowflow::detail
