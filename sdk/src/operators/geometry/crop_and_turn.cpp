#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

/// Where it starts between two samples of chroma, it takes their mean, and so keeps their siting.
const Value& lower_crop(Graph& graph, const Stage& stage, const Value& input) {
  const Rect rect{stage.integer("x"), stage.integer("y"), stage.integer("width"),
                  stage.integer("height")};
  require_inside(rect, input.info, "the crop", ErrorCode::invalid_chain);
  const Component& chroma = layout_of(input.info.format).components.back();
  return graph.add(Crop{rect, {}},
                   chroma_from(graph, input, rect.x & chroma.shift_x, rect.y & chroma.shift_y));
}

const Value& flipped(Graph& graph, const Value& input, Orientation way) {
  const Rect all{0, 0, input.info.width, input.info.height};
  if (!way.flip_y || !is_interlaced(input.info)) {
    return graph.add(Crop{all, way}, input);
  }
  return flip_fields(graph, way.flip_x ? graph.add(Crop{all, {true, false}}, input) : input);
}

const Value& lower_flip(Graph& graph, const Stage& stage, const Value& input) {
  const bool horizontal = stage.word("direction") == "horizontal";
  return flipped(graph, input, {horizontal, !horizontal});
}

/// Chroma that is halved one way only would come out halved the other way.
std::optional<Format> transposed_format(const Stage& /*stage*/, Format input) {
  const Component& coarsest = layout_of(input).components.back();
  return coarsest.shift_x == coarsest.shift_y ? std::optional(input) : std::nullopt;
}

NodeKind bind_transpose(const Stage& stage, const ImageInfo& input) {
  if (!transposed_format(stage, input.format)) {
    fail(ErrorCode::invalid_chain, "4:2:2 cannot be transposed or given a quarter turn. Put "
                                   "convert(i420), convert(y444) or gray first.");
  }
  return Transpose{};
}

bool is_quarter_turn(const Stage& stage) { return stage.word("degrees") != "180"; }

std::optional<Format> rotated_format(const Stage& stage, Format input) {
  return is_quarter_turn(stage) ? transposed_format(stage, input) : input;
}

const Value& lower_rotate(Graph& graph, const Stage& stage, const Value& input) {
  const std::string& degrees = stage.word("degrees");
  if (!is_quarter_turn(stage)) {
    return flipped(graph, input, {true, true});
  }
  bind_transpose(stage, input.info);
  return graph.add(Transpose{degrees == "90", degrees == "270"}, input);
}

} // namespace

std::vector<Operator> crop_and_turn_operators() {
  return {
      Operator{"crop",
               "Keeps a rectangle",
               "crop(16, 8, 320, 240)",
               Effect::size,
               {Parameter::integer("x", 0, kMaxSide - 1, "The left column"),
                Parameter::integer("y", 0, kMaxSide - 1, "The top row"),
                Parameter::integer("width", 1, kMaxSide, "Columns kept"),
                Parameter::integer("height", 1, kMaxSide, "Rows kept")},
               lower_crop}
          .with(SizeUse::depends),
      {"flip",
       "Mirrors the frame",
       "flip(horizontal)",
       Effect::positions,
       {Parameter::choice("direction", {"horizontal", "vertical"},
                          "horizontal swaps left and right, and vertical swaps top and bottom")},
       lower_flip},
      {"transpose",
       "Swaps rows and columns; not for 4:2:2",
       "transpose",
       Effect::size,
       {},
       one_node(bind_transpose),
       transposed_format,
       [](const Stage& /*stage*/) { return true; }},
      {"rotate",
       "Turns the frame clockwise; 4:2:2 only by 180",
       "rotate(90)",
       Effect::size,
       {Parameter::choice("degrees", {"90", "180", "270"}, "How far")},
       lower_rotate,
       rotated_format,
       is_quarter_turn},
  };
}

} // namespace rowflow::detail
