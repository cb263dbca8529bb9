// Curves that follow from the counts of the frame's own levels.

#include "operators/authoring.hpp"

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

/// How the tables are made, and of which counts.
struct ToneCurve {
  kernels::TileGrid grid;
  ToneRule rule;
  SampleType entry_type;
};

ToneCurve of_whole_frame(ToneRule::Kind kind, const ImageInfo& input) {
  kCountable.require(input);
  ToneRule rule{};
  rule.kind = kind;
  rule.pixels = input.width * input.height;
  return {{1, input.width, input.height}, rule, sample_type(input)};
}

ToneCurve equalize_curve(const Stage& /*stage*/, const ImageInfo& input) {
  return of_whole_frame(ToneRule::equalize, input);
}

ToneCurve otsu_curve(const Stage& /*stage*/, const ImageInfo& input) {
  return of_whole_frame(ToneRule::otsu, input);
}

ToneCurve autolevel_curve(const Stage& stage, const ImageInfo& input) {
  if (stage.number("low") >= stage.number("high")) {
    fail(ErrorCode::invalid_chain, "low must be less than high");
  }
  ToneCurve curve = of_whole_frame(ToneRule::autolevel, input);
  const auto rank = [&](std::string_view percentile) {
    return static_cast<std::uint32_t>(
        std::max(std::ceil(stage.number(percentile) * curve.rule.pixels / 100), 1.0));
  };
  curve.rule.low_rank = rank("low");
  curve.rule.high_rank = rank("high");
  curve.rule.uptake = 1 - stage.number("smoothing");
  curve.entry_type = SampleType::u8;
  return curve;
}

ToneCurve clahe_curve(const Stage& stage, const ImageInfo& input) {
  ToneCurve curve = of_whole_frame(ToneRule::clahe, input);
  if (has_too_many_tiles(stage, input.format)) {
    fail(ErrorCode::invalid_chain, "16-bit samples can have at most ", kMostDeepTiles, " tiles");
  }
  const int tiles = stage.integer("tiles");
  // As in OpenCV, both sides grow if either must.
  const int growth = input.width % tiles != 0 || input.height % tiles != 0 ? 1 : 0;
  curve.grid = {tiles, input.width / tiles + growth, input.height / tiles + growth};
  const double pixels = curve.rule.pixels = curve.grid.width * curve.grid.height;
  const double clip = stage.number("clip") * pixels / (sample_max(sample_type(input)) + 1);
  curve.rule.clip = static_cast<std::uint32_t>(clip > 0 ? std::clamp(clip, 1.0, pixels) : pixels);
  return curve;
}

/// Counts the levels in each tile, makes tables of the counts, and looks each sample up.
LowerFunction by_histogram(ToneCurve (*curve_of)(const Stage&, const ImageInfo&)) {
  return [curve_of](Graph& graph, const Stage& stage, const Value& input) -> const Value& {
    const auto [grid, rule, entry_type] = curve_of(stage, input.info);
    const Value& counts = graph.add(TileHistogram{grid}, input);
    const Value& tables = graph.add(ToneTables{grid.tiles, rule, entry_type}, counts);
    return graph.add(LookUp{grid, entry_type, rule.kind == ToneRule::otsu}, input, &tables);
  };
}

Parameter percentile(std::string_view name, std::string_view typed, std::string_view help) {
  return Parameter::number(name, 0, 100, help).or_default(typed).adjustable();
}

} // namespace

std::vector<Operator> tone_operators() {
  std::vector<Operator> operators{
      {"equalize",
       "Spreads the levels of gray or luma so that each is as common",
       "equalize",
       Effect::samples,
       {},
       by_histogram(equalize_curve),
       countable_format},
      {"otsu",
       "Thresholds gray or luma at the level that parts it best; chroma becomes neutral",
       "otsu",
       Effect::samples,
       {},
       by_histogram(otsu_curve),
       countable_format},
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
       by_histogram(clahe_curve),
       tiled_format},
      {"autolevel",
       "Stretches gray or luma between two percentiles to 8 bits",
       "autolevel(smoothing=0.9)",
       Effect::samples,
       {percentile("low", "1", "The percentile that becomes 0"),
        percentile("high", "99", "The percentile that becomes 255"),
        Parameter::number("smoothing", 0, 1, "The share of the last frame's two levels that stays")
            .or_default("0")
            .adjustable()},
       by_histogram(autolevel_curve),
       stretched_format},
  };
  operators.back().remembers = [](const Stage& stage) { return stage.number("smoothing") > 0; };
  return operators;
}

} // namespace rowflow::detail
