#include "operators/authoring.hpp"
#include "operators/computation.hpp"

// Operators that set a pixel against its surroundings, or against its own past.

namespace rowflow::detail {
namespace {

constexpr double kLargestNumber = 1e6;

/// A window that does not blank, since the difference from it would then be the picture itself.
Parameter edge_parameter() {
  return Parameter::choice("border", {"replicate", "reflect"},
                           "At the edge: repeat the last pixel, or mirror about it")
      .or_default("replicate");
}

const Value& smoothed(Graph& graph, std::string_view op, const Stage& stage, const Value& input) {
  return add_stages(
      graph, concat(op, '(', stage.integer("size"), ", border=", stage.word("border"), ')'), input);
}

const Value& lower_unsharp(Graph& graph, const Stage& stage, const Value& input) {
  return add_computation(graph,
                         computing("v + amount * (v - soft)",
                                   {{"soft", &smoothed(graph, "gaussian", stage, input)}},
                                   {{"amount", stage.number("amount")}}),
                         input);
}

template <bool kBright>
const Value& lower_hat(Graph& graph, const Stage& stage, const Value& input) {
  const Value& background =
      add_stages(graph,
                 concat(kBright ? "open(" : "close(", stage.integer("size"),
                        ", border=", stage.word("border"), ", shape=", stage.word("shape"), ')'),
                 input);
  Computation difference = computing(kBright ? "v - back" : "back - v", {{"back", &background}});
  difference.makes_new_levels = true;
  return add_computation(graph, difference, input);
}

const Value& lower_adaptive_threshold(Graph& graph, const Stage& stage, const Value& input) {
  const bool is_mean = stage.word("method") == "mean";
  if (!is_mean && stage.integer("size") > kMaxMaskSide) {
    fail(ErrorCode::invalid_chain, "the gaussian method has sizes up to ", kMaxMaskSide, '.');
  }
  // OpenCV drops the fraction when it inverts.
  const double given = stage.number("offset");
  const double offset = stage.flag("invert") && sample_type(input.info) != SampleType::f32
                            ? std::floor(given)
                            : given;
  return add_computation(
      graph,
      computing(stage.flag("invert") ? "v - local <= level" : "v - local > level",
                {{"local", &smoothed(graph, is_mean ? "box" : "gaussian", stage, input)}},
                {{"level", -offset}}),
      input);
}

const Value& lower_denoise(Graph& graph, const Stage& stage, const Value& input) {
  // Nothing is learned from a hole, and a reading that follows one starts afresh.
  const std::string at_hole = input.hole ? concat(" or v == ", format_number(*input.hole),
                                                  " or last == ", format_number(*input.hole))
                                         : "";
  Computation average =
      computing(concat("where(abs(v - last) > limit", at_hole, ", v, mix(v, last, strength))"), {},
                {{"strength", stage.number("strength")}, {"limit", stage.number("limit")}});
  average.is_on_chroma = true;
  average.sees_holes = true;
  return add_computation(graph, average, input);
}

Operator hat(std::string_view name, std::string_view summary, std::string_view example,
             LowerFunction lower) {
  return Operator{name,
                  summary,
                  example,
                  Effect::samples,
                  {size_parameter(1, kMaxSquareSide),
                   Parameter::choice("shape", {"square", "cross", "disc"}, "Of the window")
                       .or_default("square"),
                   edge_parameter()},
                  std::move(lower)}
      .with(kStrengthOfLuma);
}

} // namespace

std::vector<Operator> local_operators() {
  Operator denoise{
      "denoise",
      "Averages each sample over earlier frames, except where the picture has moved",
      "denoise(0.8, 20)",
      Effect::samples,
      {Parameter::number(
           "strength", 0, 1,
           "The share of earlier frames: 0 changes nothing, and 0.9 averages about ten")
           .or_default("0.8")
           .adjustable(),
       Parameter::number(
           "limit", 0, kLargestNumber,
           "A sample further than this from its average has moved, and starts a new one")
           .or_default("20")
           .adjustable()},
      lower_denoise};
  denoise.remembers = [](const Stage& /*stage*/) { return true; };
  return {
      Operator{"unsharp",
               "Sharpens by adding the difference from a gaussian",
               "unsharp(5, amount=1.5)",
               Effect::samples,
               {size_parameter().or_default("5"),
                Parameter::number("amount", -kLargestNumber, kLargestNumber,
                                  "How many times the difference is added")
                    .or_default("1")
                    .adjustable(),
                edge_parameter()},
               lower_unsharp}
          .with(
              OnYuv{OnYuv::grays, "On YUV it sharpens luma, and leaves the colours as they are."}),
      hat("tophat", "Keeps bright details that are smaller than the window; chroma becomes neutral",
          "tophat(9)", lower_hat<true>),
      hat("blackhat",
          "Gives dark details that are smaller than the window as bright; chroma becomes neutral",
          "blackhat(9)", lower_hat<false>),
      Operator{"adaptive_threshold",
               "Gives white where a sample exceeds the mean around it less an offset; chroma "
               "becomes neutral",
               "adaptive_threshold(15, offset=5)",
               Effect::samples,
               {size_parameter(3, kMaxSquareSide),
                Parameter::number("offset", -kLargestNumber, kLargestNumber,
                                  "How far below the mean a sample can be, and still be white")
                    .or_default("2")
                    .adjustable(),
                Parameter::choice("method", {"mean", "gaussian"}, "How the window is weighted")
                    .or_default("mean"),
                Parameter::flag("invert", "Swap black and white"), edge_parameter()},
               lower_adaptive_threshold}
          .with(kStrengthOfLuma),
      denoise};
}

} // namespace rowflow::detail
