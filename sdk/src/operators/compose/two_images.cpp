#include "operators/authoring.hpp"
#include "operators/computation.hpp"

#include <algorithm>
#include <cstring>

namespace rowflow::detail {
namespace {

/// A sensor's 10 or 12 bits are often saved as they are, in a file that says 16.
void assume_bits(Graph& graph, const Value& picture, Resource& file, const ImageInfo& frame) {
  if (frame.bits == 0 || sample_type(frame) != SampleType::u16 || picture.info.bits != 0 ||
      sample_type(picture.info) != SampleType::u16) {
    return;
  }
  const auto greatest = file.derived<std::uint16_t>("", [pixels = file.picture()] {
    std::vector<std::uint16_t> samples(pixels->bytes.size() / 2);
    std::memcpy(samples.data(), pixels->bytes.data(), pixels->bytes.size());
    return *std::max_element(samples.begin(), samples.end());
  });
  if (*greatest <= greatest_sample(frame)) {
    graph.amend(picture).info.bits = frame.bits;
  }
}

/// The stage's second image, in the depth and the range of the piped one, and in as much of its
/// colour as is needed. Floats that a statement made are taken as they are.
const Value& other_image(Graph& graph, const Stage& stage, const Value& piped, bool with_chroma) {
  const Named& named = graph.names.at(stage.word("other"));
  const Value* other = named.image;
  const Family theirs = layout_of(other->info.format).family;
  const Family ours = layout_of(piped.info.format).family;
  const bool in_colour =
      ours == Family::rgb ? theirs != Family::gray : ours == Family::yuv && with_chroma;
  const ImageInfo wanted = in_colour ? piped.info : declare(ToGray{}, piped.info).output.info;
  if (named.is_file) {
    assume_bits(graph, *other, *stage.resource("other"), wanted);
  } else if ((sample_type(other->info) == SampleType::f32) !=
             (sample_type(wanted) == SampleType::f32)) {
    return *other;
  }
  if (!in_colour && theirs != Family::gray &&
      (theirs == Family::yuv || (ours == Family::gray && !is_limited(wanted)))) {
    other = &graph.add(kGrayOfRgb, *other);
  }

  const Levels has(other->info);
  const Levels needs(wanted);
  const Family family = layout_of(other->info.format).family;
  if (family == layout_of(wanted.format).family && has.black == needs.black &&
      has.white == needs.white && (family != Family::yuv || other->info.matrix == wanted.matrix)) {
    return *other;
  }
  return converted(graph, *other, [&wanted](ImageInfo& info) {
    info.format = wanted.format;
    info.matrix = wanted.matrix;
    info.range = wanted.range;
    info.bits = wanted.bits;
  });
}

const Value& lower_absdiff(Graph& graph, const Stage& stage, const Value& input) {
  Computation difference =
      computing("abs(v - a)", {{"a", &other_image(graph, stage, input, false)}});
  difference.makes_new_levels = true;
  return add_computation(graph, difference, input);
}

const Value& lower_blend(Graph& graph, const Stage& stage, const Value& input) {
  const Value* other = &other_image(graph, stage, input, true);
  Computation blend;
  if (const std::optional<double> weight = stage.optional_number("weight")) {
    blend = computing("mix(v, a, weight)", {{"a", other}}, {{"weight", *weight}});
  } else {
    const Value* weights = graph.names.at(stage.word("weight")).image;
    if (layout_of(weights->info.format).family != Family::gray) {
      weights = &graph.add(kGrayOfRgb, *weights);
    }
    const Levels levels(weights->info);
    blend = computing(concat("mix(v, a, clamp((w - ", format_number(levels.black), ") / ",
                             format_number(levels.span()), ", 0, 1))"),
                      {{"a", other}, {"w", weights}});
  }
  blend.is_on_chroma = true;
  return add_computation(graph, blend, input);
}

const Value& lower_mask(Graph& graph, const Stage& stage, const Value& input) {
  const Value* mask = graph.names.at(stage.word("mask")).image;
  const bool is_coloured = layout_of(mask->info.format).family == Family::rgb;
  if (is_yuv(mask->info)) {
    mask = &graph.add(kGrayOfRgb, *mask);
  }
  const std::string is_set = is_coloured ? "a.val > 0"
                             : is_limited(mask->info)
                                 ? concat("a > ", format_number(Levels(mask->info).black))
                                 : "a != 0";
  const std::string outside = input.hole ? format_number(*input.hole) : "black";
  Computation masking =
      computing(stage.flag("invert") ? concat("where(", is_set, ", ", outside, ", v)")
                                     : concat("where(", is_set, ", v, ", outside, ')'),
                {{"a", mask}});
  masking.is_on_chroma = true;
  masking.sees_holes = true;
  return add_computation(graph, masking, input);
}

} // namespace

std::vector<Operator> two_images_operators() {
  const Parameter other = Parameter::image("other", "The second image, of the same size");
  return {
      Operator{"absdiff",
               "Gives the distance from a second image; chroma becomes neutral",
               "soft = gaussian(5); absdiff(soft)",
               Effect::samples,
               {other},
               lower_absdiff}
          .with(kStrengthOfLuma),
      {"blend",
       "Fades toward a second image",
       "soft = box(9); blend(soft, weight=0.25)",
       Effect::samples,
       {other, Parameter::number("weight", 0, 1,
                                 "The second image's share. In an image, black is 0 and white 1")
                   .or_default("0.5")
                   .or_image()
                   .adjustable()},
       lower_blend},
      {"mask",
       "Gives black wherever a second image is black",
       "left = zone([0 0; 16 0; 16 400; 0 400]); mask(left)",
       Effect::samples,
       {Parameter::image("mask", "Of the same size. Any colour but black keeps a pixel"),
        Parameter::flag("invert", "Keep the pixels where it is black instead")},
       lower_mask}};
}

} // namespace rowflow::detail
