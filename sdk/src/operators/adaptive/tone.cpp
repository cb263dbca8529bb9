// Curves that follow from the counts of the frame's own levels.

#include "operators/authoring.hpp"
#include "operators/table.hpp"

namespace rowflow::detail {
namespace {

using kernels::ToneRule;

constexpr GrayInput kCountable{SampleType::u16};
constexpr int kMostTiles = 64;
/// Each has 65,536 counts and as many entries, which makes 100 MB.
constexpr int kMostDeepTiles = 16;

std::optional<Format> countable_format(const Stage& /*stage*/, Format input) {
  return kCountable.format(input);
}

std::optional<Format> stretched_format(const Stage& /*stage*/, Format input) {
  return input == Format::gray16 ? Format::gray8 : kCountable.format(input);
}

bool has_too_many_tiles(const Stage& stage, Format input) {
  return input == Format::gray16 && stage.integer("tiles") > kMostDeepTiles;
}

std::optional<Format> tiled_format(const Stage& stage, Format input) {
  return has_too_many_tiles(stage, input) ? std::nullopt : kCountable.format(input);
}

CensusOperation of_whole_frame(ToneRule::Kind kind, const ImageInfo& input) {
  kCountable.require(input);
  ToneRule rule{};
  rule.kind = kind;
  rule.pixels = input.width * input.height;
  return {{1, input.width, input.height}, rule, sample_type(input)};
}

CensusOperation equalize_census(const Stage& /*stage*/, const ImageInfo& input) {
  return of_whole_frame(ToneRule::equalize, input);
}

CensusOperation otsu_census(const Stage& /*stage*/, const ImageInfo& input) {
  return of_whole_frame(ToneRule::otsu, input);
}

CensusOperation autolevel_census(const Stage& stage, const ImageInfo& input) {
  if (stage.number("low") >= stage.number("high")) {
    fail(ErrorCode::invalid_chain, "low must be less than high");
  }
  CensusOperation census = of_whole_frame(ToneRule::autolevel, input);
  const auto rank = [&](std::string_view percentile) {
    return static_cast<std::uint32_t>(
        std::max(std::ceil(stage.number(percentile) * census.rule.pixels / 100), 1.0));
  };
  census.rule.low_rank = rank("low");
  census.rule.high_rank = rank("high");
  census.rule.uptake = 1 - stage.number("smoothing");
  census.entry_type = SampleType::u8;
  return census;
}

CensusOperation clahe_census(const Stage& stage, const ImageInfo& input) {
  CensusOperation census = of_whole_frame(ToneRule::clahe, input);
  if (has_too_many_tiles(stage, input.format)) {
    fail(ErrorCode::invalid_chain, "16-bit samples can have at most ", kMostDeepTiles, " tiles");
  }
  const int tiles = stage.integer("tiles");
  // As in OpenCV, both sides grow if either must.
  const int growth = input.width % tiles != 0 || input.height % tiles != 0 ? 1 : 0;
  census.grid = {tiles, input.width / tiles + growth, input.height / tiles + growth};
  const double pixels = census.rule.pixels = census.grid.width * census.grid.height;
  const double clip = stage.number("clip") * pixels / (sample_max(sample_type(input)) + 1);
  census.rule.clip = static_cast<std::uint32_t>(clip > 0 ? std::clamp(clip, 1.0, pixels) : pixels);
  return census;
}

/// Completes an operator with the prelude that counts for it.
template <CensusOperation (*kCensus)(const Stage&, const ImageInfo&)>
Operator counted(Operator op) {
  static const Operator counts{"the counts of levels", "",     "", Effect::none,
                               op.parameters,          kCensus};
  op.prelude = [](const Stage& stage, const ImageInfo& /*input*/) {
    return std::optional(Stage{&counts, stage.values});
  };
  op.bind = [](const Stage& stage, const ImageInfo& input) {
    const CensusOperation census = kCensus(stage, input);
    return ToneOperation{census.grid, census.rule.kind};
  };
  return op;
}

Parameter percentile(std::string_view name, std::string_view typed, std::string_view help) {
  return Parameter::number(name, 0, 100, help).or_default(typed).adjustable();
}

} // namespace

std::vector<Operator> tone_operators() {
  std::vector<Operator> operators{
      counted<equalize_census>({"equalize",
                                "Spreads the levels of gray or luma so that each is as common",
                                "equalize",
                                Effect::samples,
                                {},
                                nullptr,
                                countable_format}),
      counted<otsu_census>(
          {"otsu",
           "Thresholds gray or luma at the level that parts it best; chroma becomes neutral",
           "otsu",
           Effect::samples,
           {},
           nullptr,
           countable_format}),
      counted<clahe_census>(
          {"clahe",
           "Equalizes gray or luma in tiles, with a limit on the contrast that it adds",
           "clahe(clip=3)",
           Effect::samples,
           {Parameter::number("clip", 0, 65536,
                              "The most that a level counts for, in mean counts; 0 is no limit")
                .or_default("2")
                .adjustable(),
            Parameter::integer("tiles", 1, kMostTiles, "Across and down; 16 at most for 16 bits")
                .or_default("8")},
           nullptr,
           tiled_format}),
      counted<autolevel_census>(
          {"autolevel",
           "Stretches gray or luma between two percentiles to 8 bits",
           "autolevel(smoothing=0.9)",
           Effect::samples,
           {percentile("low", "1", "The percentile that becomes 0"),
            percentile("high", "99", "The percentile that becomes 255"),
            Parameter::number("smoothing", 0, 1,
                              "The share of the last frame's two levels that stays")
                .or_default("0")
                .adjustable()},
           nullptr,
           stretched_format}),
  };
  operators.back().remembers = [](const Stage& stage) { return stage.number("smoothing") > 0; };
  return operators;
}

} // namespace rowflow::detail
