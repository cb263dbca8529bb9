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
  return layout_of(input).type == SampleType::u16 && stage.integer("tiles") > kMostDeepTiles;
}

std::optional<Format> tiled_format(const Stage& stage, Format input) {
  return has_too_many_tiles(stage, input) ? std::nullopt : kCountable.format(input);
}

/// How the tables are made, and of which counts.
struct ToneCurve {
  kernels::TileGrid grid;
  ToneRule rule;
  SampleType entry_type;
  int shift = 0; ///< Samples are first shifted right by this.
};

/// Luma spans its whole range at any depth, while a sensor's gray may use few of its 16 bits.
bool is_video(const ImageInfo& input) { return is_yuv(input) || is_limited(input); }

kernels::LevelRange range_between(double first, double last) {
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last - first + 1)};
}

/// Luma that keeps its colour stays between its black and its white. Gray gets all of its range,
/// but for 0 if that is to stand for its holes.
ToneCurve of_whole_frame(ToneRule::Kind kind, const Value& image) {
  const ImageInfo& input = image.info;
  kCountable.require(input);
  const Levels levels(input);
  ToneRule rule{};
  rule.kind = kind;
  rule.pixels = input.width * input.height;
  rule.hole = image.hole ? static_cast<std::uint32_t>(*image.hole) : kernels::kNoHole;
  rule.input = is_yuv(input) ? range_between(levels.black, levels.white)
                             : range_between(0, greatest_sample(input));
  rule.output = image.hole ? range_between(1, rule.input.last()) : rule.input;
  return {{1, input.width, input.height}, rule, sample_type(input)};
}

ToneCurve equalize_curve(const Stage& /*stage*/, const Value& input) {
  return of_whole_frame(ToneRule::equalize, input);
}

ToneCurve otsu_curve(const Stage& /*stage*/, const Value& input) {
  ToneCurve curve = of_whole_frame(ToneRule::otsu, input);
  curve.rule.output = range_between(0, greatest_sample(input.info));
  return curve;
}

ToneCurve autolevel_curve(const Stage& stage, const Value& input) {
  if (stage.number("low") >= stage.number("high")) {
    fail(ErrorCode::invalid_chain, "low must be less than high");
  }
  ToneCurve curve = of_whole_frame(ToneRule::autolevel, input);
  ToneRule& rule = curve.rule;
  const Levels levels(input.info);
  rule.input = range_between(levels.black, levels.white);
  rule.low_percent = stage.number("low");
  rule.high_percent = stage.number("high");
  rule.least_span = (is_video(input.info) ? levels.span() : 255) / stage.number("max_gain");
  rule.uptake = 1 - stage.number("smoothing");
  if (input.info.format == Format::gray16) {
    // Depth and thermal cameras give 0 where they have no reading.
    rule.hole = input.hole ? rule.hole : 0;
    rule.output = range_between(rule.output.first, 255);
    curve.entry_type = SampleType::u8;
  }
  return curve;
}

ToneCurve clahe_curve(const Stage& stage, const Value& image) {
  const ImageInfo& input = image.info;
  ToneCurve curve = of_whole_frame(ToneRule::clahe, image);
  if (has_too_many_tiles(stage, input.format)) {
    fail(ErrorCode::invalid_chain, "16-bit samples can have at most ", kMostDeepTiles, " tiles");
  }
  const int tiles = stage.integer("tiles");
  // As in OpenCV, both sides grow if either must.
  const int growth = input.width % tiles != 0 || input.height % tiles != 0 ? 1 : 0;
  curve.grid = {tiles, input.width / tiles + growth, input.height / tiles + growth};
  const double pixels = curve.rule.pixels = curve.grid.width * curve.grid.height;
  // With unused low bits most levels would have no count, and the others far too high a one.
  const bool is_ten_bit_luma =
      is_video(input) && greatest_sample(input) == sample_max(SampleType::u16);
  curve.shift = is_ten_bit_luma ? layout_of(Format::p010).shift : 0;
  kernels::LevelRange& levels = curve.rule.input;
  levels = range_between(levels.first >> curve.shift, levels.last() >> curve.shift);
  const double clip = stage.number("clip") * pixels / levels.count;
  curve.rule.clip = static_cast<std::uint32_t>(clip > 0 ? std::clamp(clip, 1.0, pixels) : pixels);
  return curve;
}

/// Counts the levels in each tile, makes tables of the counts, and looks each sample up.
LowerFunction by_histogram(ToneCurve (*curve_of)(const Stage&, const Value&)) {
  return [curve_of](Graph& graph, const Stage& stage, const Value& input) -> const Value& {
    const auto [grid, rule, entry_type, shift] = curve_of(stage, input);
    const Value& levels =
        shift > 0 ? graph.add(gain_function(1.0 / (1 << shift), 0, entry_type), input) : input;
    const Value& counts = graph.add(TileHistogram{grid}, levels);
    const Value& tables = graph.add(ToneTables{grid.tiles, rule, entry_type}, counts);
    // A hole above the cut would break the table's single step.
    const bool is_threshold = rule.kind == ToneRule::otsu && input.hole.value_or(0) == 0;
    Value& result = graph.amend(graph.add(LookUp{grid, entry_type, is_threshold}, levels, &tables));
    result.hole = input.hole && rule.kind != ToneRule::otsu ? std::optional(0.0) : std::nullopt;
    return result;
  };
}

Parameter percentile(std::string_view name, std::string_view typed, std::string_view help) {
  return Parameter::number(name, 0, 100, help).or_default(typed).adjustable();
}

} // namespace

std::vector<Operator> tone_operators() {
  // A curve that stretches the levels stretches the rounding of YUV too.
  std::vector<Operator> operators{
      Operator{"equalize",
               "Spreads the levels of gray or luma so that each is as common",
               "equalize",
               Effect::samples,
               {},
               by_histogram(equalize_curve),
               countable_format}
          .with(OnYuv{OnYuv::any_picture, {}, 10}),
      Operator{"otsu",
               "Thresholds gray or luma at the level that parts it best; chroma becomes neutral",
               "otsu",
               Effect::samples,
               {},
               by_histogram(otsu_curve),
               countable_format}
          .with(OnYuv{OnYuv::full_range_grays,
                      "Pixels that lie at its level may fall on the other side in another range or "
                      "depth. The result is a gray picture in full range."}),
      Operator{
          "clahe",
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
          tiled_format}
          .with(OnYuv{OnYuv::full_range_grays,
                      "Its limit counts for each stored level, so it adds less contrast to 8-bit "
                      "video that was widened to 10 bits."}),
      Operator{
          "autolevel",
          "Stretches gray or luma between two percentiles; gray16 becomes gray8, and its zeros are "
          "not counted",
          "autolevel(smoothing=0.9)",
          Effect::samples,
          {percentile("low", "1", "The percentile that becomes black"),
           percentile("high", "99", "The percentile that becomes white"),
           Parameter::number("smoothing", 0, 1,
                             "The share of the last frame's two levels that stays")
               .or_default("0")
               .adjustable(),
           Parameter::number(
               "max_gain", 0.01, 255,
               "The most by which it raises contrast, so that a flat scene does not turn into "
               "noise. "
               "For a sensor's gray16, it is the 8-bit levels that one level may become")
               .or_default("8")
               .adjustable()},
          by_histogram(autolevel_curve),
          stretched_format}
          .with(OnYuv{OnYuv::any_picture, {}, 7}),
  };
  operators.back().remembers = [](const Stage& stage) { return stage.number("smoothing") > 0; };
  return operators;
}

} // namespace rowflow::detail
