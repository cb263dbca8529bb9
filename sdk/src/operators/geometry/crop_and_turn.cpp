#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

NodeKind bind_crop(const Stage& stage, const ImageInfo& input) {
  const Rect rect{stage.integer("x"), stage.integer("y"), stage.integer("width"),
                  stage.integer("height")};
  require_inside(rect, input, "the crop", ErrorCode::invalid_chain);
  require_chroma_origin(rect, input, "the crop", ErrorCode::invalid_chain);
  return Crop{rect, {}};
}

std::optional<Format> crop_format(const Stage& stage, Format input) {
  const Rect origin{stage.integer("x"), stage.integer("y"), 1, 1};
  return starts_on_chroma(origin, input) ? std::optional(input) : std::nullopt;
}

NodeKind bind_flip(const Stage& stage, const ImageInfo& input) {
  const bool horizontal = stage.word("direction") == "horizontal";
  return Crop{{0, 0, input.width, input.height}, {horizontal, !horizontal}};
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

NodeKind bind_rotate(const Stage& stage, const ImageInfo& input) {
  const std::string& degrees = stage.word("degrees");
  if (!is_quarter_turn(stage)) {
    return Crop{{0, 0, input.width, input.height}, {true, true}};
  }
  bind_transpose(stage, input);
  return Transpose{degrees == "90", degrees == "270"};
}

} // namespace

std::vector<Operator> crop_and_turn_operators() {
  return {
      Operator{"crop",
               "Keeps a rectangle, which must start on a chroma sample",
               "crop(16, 8, 320, 240)",
               Effect::size,
               {Parameter::integer("x", 0, kMaxSide - 1, "The left column"),
                Parameter::integer("y", 0, kMaxSide - 1, "The top row"),
                Parameter::integer("width", 1, kMaxSide, "Columns kept"),
                Parameter::integer("height", 1, kMaxSide, "Rows kept")},
               one_node(bind_crop),
               crop_format}
          .with(SizeUse::depends),
      {"flip",
       "Mirrors the frame",
       "flip(horizontal)",
       Effect::positions,
       {Parameter::choice("direction", {"horizontal", "vertical"},
                          "horizontal swaps left and right, and vertical swaps top and bottom")},
       one_node(bind_flip)},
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
       one_node(bind_rotate),
       rotated_format,
       is_quarter_turn},
  };
}

} // namespace rowflow::detail
