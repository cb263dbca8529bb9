#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

/// A gray of 0 to 255 as the frame stores it, and opaque.
std::array<float, 4> padding(const ImageInfo& input, double gray) {
  const Layout& layout = layout_of(input.format);
  const double exact =
      (is_limited(input) ? 16 + gray * 219 / 255 : gray) / 255 * sample_max(layout.type);
  const auto level =
      static_cast<float>(layout.type == SampleType::f32 ? exact : std::floor(exact + 0.5));
  const float others = layout.family == Family::yuv ? neutral_chroma(input.format) : level;
  return {level, others, others, static_cast<float>(sample_max(layout.type))};
}

/// It travels as a statistic, and so comes with its frame wherever those do.
void report_letterbox(Graph& graph, const Transform& transform) {
  const std::vector<Move>& moves = transform.moves();
  const auto number = std::count_if(moves.begin(), moves.end(), [](const Move& move) {
    const auto* resize = std::get_if<Resize>(&move.how);
    return resize != nullptr && resize->is_letterbox;
  });
  const ImageInfo& input = moves.back().input;
  const Rect& picture = std::get<Resize>(moves.back().how).picture;
  const std::vector<double> values{1.0 * picture.width / input.width,
                                   1.0 * picture.height / input.height, 1.0 * picture.x,
                                   1.0 * picture.y};
  graph.report({{number == 1 ? "letterbox" : concat("letterbox", number),
                 "letterbox",
                 {"scale_x", "scale_y", "offset_x", "offset_y"}},
                1,
                [values](const std::uint64_t* /*totals*/, int /*rows*/, int /*channel*/,
                         ChannelResult& result) { result.values = values; }});
}

const Value& lower_resize(Graph& graph, const Stage& stage, const Value& input) {
  const int width = stage.integer("width");
  const int height = stage.integer("height");
  rowflow::validate({input.info.format, width, height});
  const std::string& method = stage.word("method");
  Resize resize{method == "linear" ? Resize::linear
                : method == "area" ? Resize::area
                                   : Resize::nearest,
                {},
                stage.word("fit") == "letterbox"};
  resize.picture = resize.picture_for(input.info, width, height);
  const Value& resized = graph.add(
      Resample{input.info, width, height, resize, padding(input.info, stage.number("fill"))},
      input);
  if (resize.is_letterbox) {
    report_letterbox(graph, resized.transform);
  }
  return resized;
}

} // namespace

std::vector<Operator> resize_operators() {
  return {Operator{
      "resize",
      "Scales each plane to a size",
      "resize(640, 640, fit=letterbox)",
      Effect::size,
      {Parameter::integer("width", 1, kMaxSide, "Of the result"),
       Parameter::integer("height", 1, kMaxSide, "Of the result"),
       Parameter::choice(
           "method", {"linear", "nearest", "area"},
           "Between pixel centres, the nearest pixel, or the mean of what a pixel covers")
           .or_default("linear"),
       Parameter::choice(
           "fit", {"stretch", "letterbox"},
           "letterbox keeps the shape, pads, and reports its scale and offset as a statistic")
           .or_default("stretch"),
       Parameter::number("fill", 0, 255,
                         "The gray of a letterbox's padding, at any depth and range")
           .or_default("0")},
      lower_resize}
              .with(SizeUse::sets)};
}

} // namespace rowflow::detail
