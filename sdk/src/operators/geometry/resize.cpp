#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

/// Beyond a shrink by 2, linear skips pixels, and thin things with them. But detectors are trained
/// on letterboxes that were made that way.
Resize::Method method_of(const Stage& stage, const ImageInfo& input) {
  const std::string& method = stage.word("method");
  if (method != "auto") {
    return method == "linear" ? Resize::linear : method == "area" ? Resize::area : Resize::nearest;
  }
  const bool skips =
      input.width > 2 * stage.integer("width") || input.height > 2 * stage.integer("height");
  return skips && stage.word("fit") != "letterbox" ? Resize::area : Resize::linear;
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
  Resize resize{method_of(stage, input.info), {}, stage.word("fit") == "letterbox"};
  resize.picture = resize.picture_for(input.info, width, height);
  const Value& resized = graph.add(Resample{input.info, width, height, resize,
                                            fill_of(input, stage.number("fill") / 255, true),
                                            input.hole && resize.method != Resize::nearest},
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
           "method", {"auto", "linear", "nearest", "area"},
           "Between pixel centres, the nearest pixel, or the mean of what a pixel covers; auto is "
           "area for a stretch that shrinks by more than 2, and else linear")
           .or_default("auto"),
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
