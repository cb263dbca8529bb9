#include "operators/authoring.hpp"
#include "operators/computation.hpp"

namespace rowflow::detail {
namespace {

std::optional<Format> asked_format(const Stage& stage) {
  const std::string& word = stage.word("format");
  return word == "auto" ? std::nullopt : std::optional(parse_format(word));
}

bool asks_gray_of_three(const Stage& stage) {
  const std::optional<Format> asked = asked_format(stage);
  return stage.formulas.size() > 1 && asked && layout_of(*asked).family == Family::gray;
}

std::optional<Format> expr_format(const Stage& stage, Format input, const NamedFormats& named) {
  if (asks_gray_of_three(stage)) {
    return std::nullopt;
  }
  std::set<std::string> colours;
  for (const Mention& mention : stage.mentions) {
    if (layout_of(named.at(mention.name)).family != Family::gray) {
      colours.insert(mention.name);
    }
  }
  return asked_format(stage).value_or(computed_format(stage.formulas, input, colours));
}

void check_parameters(const Stage& stage) {
  const auto is_used = [&stage](const std::string& name) {
    return has_name(stage.formulas, name) && !stage.mentions_name(name) && !is_formula_term(name);
  };
  std::vector<std::string_view> names;
  for (const auto& [name, value] : stage.own_parameters) {
    if (is_used(name)) {
      names.push_back(name);
    }
  }
  for (const auto& [name, value] : stage.own_parameters) {
    if (!is_used(name)) {
      fail(ErrorCode::invalid_argument, "it has no parameter '", name, "'.",
           suggestion(name, names),
           names.empty() ? " It has none." : concat(" It has: ", join(names, ", "), '.'));
    }
    if (!(std::abs(value) <= kLargestParameter)) {
      fail(ErrorCode::invalid_chain, name, " must be a number from ",
           format_number(-kLargestParameter), " to ", format_number(kLargestParameter), '.');
    }
  }
  if (names.size() > kMaxExpressionParameters) {
    fail(ErrorCode::limit_exceeded, "it has ", names.size(), " parameters, and the limit is ",
         kMaxExpressionParameters, '.');
  }
}

const Value& lower_expr(Graph& graph, const Stage& stage, const Value& input) {
  if (asks_gray_of_three(stage)) {
    fail(ErrorCode::invalid_chain, "three texts give R, G and B, so their format cannot be gray.");
  }
  check_parameters(stage);
  Computation computation{
      stage.formulas, {}, stage.own_parameters, asked_format(stage), border_of(stage)};
  for (const Mention& mention : stage.mentions) {
    computation.names[mention.name] = graph.names.at(mention.name);
  }
  return add_computation(graph, computation, input);
}

} // namespace

std::vector<Operator> expr_operators() {
  std::vector<std::string_view> formats{"auto"};
  for (const Format format : all_formats()) {
    formats.push_back(to_string(format));
  }
  Operator expr{
      "expr",
      "Computes each pixel by a formula of images, whose parameters follow as name=value",
      "expr('v + gain * (v - v[1, 0])', gain=0.5)",
      Effect::samples,
      {Parameter::formula("text", "The formula, or that of R if two more follow"),
       Parameter::formula("g_text", "The formula of G").or_default("none"),
       Parameter::formula("b_text", "The formula of B").or_default("none"),
       Parameter::choice("format", formats, "Of the result, whose values are not rescaled")
           .or_default("auto"),
       border_parameter()},
      lower_expr};
  expr.format_among = expr_format;
  expr.remembers = [](const Stage& stage) {
    return has_name(stage.formulas, "last") && !stage.mentions_name("last");
  };
  expr.has_own_parameters = true;
  expr.on_yuv = {OnYuv::full_range_grays,
                 "On YUV, v is stored luma, which runs from 16 to 235 in limited range, and the "
                 "colours stay as they are. v.r, v.hue and the like are the same in every format."};
  return {expr};
}

} // namespace rowflow::detail
