#include "operators/authoring.hpp"
#include "operators/computation.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

// Operators that give a mask of a place or of a colour.

namespace rowflow::detail {
namespace {

/// By the even-odd rule. The frame's top left corner is (0, 0), so a centre lies at a half.
void paint_polygon(const NumberRows& corners, const ImageView& canvas) {
  const int width = canvas.info.width;
  std::vector<int> crossings;
  for (int y = 0; y < canvas.info.height; ++y) {
    const double centre = y + 0.5;
    crossings.clear();
    for (std::size_t i = 0; i < corners.size(); ++i) {
      // From its upper end, so that two zones which share an edge share out its pixels.
      const auto [top, bottom] =
          std::minmax(corners[i], corners[(i + 1) % corners.size()],
                      [](const auto& a, const auto& b) { return a[1] < b[1]; });
      if (top[1] <= centre && centre < bottom[1]) {
        const double x = top[0] + (centre - top[1]) * (bottom[0] - top[0]) / (bottom[1] - top[1]);
        crossings.push_back(static_cast<int>(std::clamp<double>(std::ceil(x - 0.5), 0, width)));
      }
    }
    std::sort(crossings.begin(), crossings.end());
    std::uint8_t* row = canvas.planes[0].row(y);
    std::memset(row, 0, width);
    for (std::size_t i = 0; i < crossings.size(); i += 2) {
      std::fill(row + crossings[i], row + crossings[i + 1], sample_max(SampleType::u8));
    }
  }
}

const Value& lower_zone(Graph& graph, const Stage& stage, const Value& input) {
  ImageInfo info{Format::gray8, input.info.width, input.info.height};
  info.fields = input.info.fields;
  info.aspect = input.info.aspect;
  const auto paint = [corners = std::get<NumberRows>(stage.value("corners"))](
                         const ImageView& canvas) { paint_polygon(corners, canvas); };
  Value& zone = graph.amend(graph.add_painting(info, {stage.to_string(), paint}));
  zone.transform = input.transform;
  return zone;
}

const Value& lower_inrange(Graph& graph, const Stage& stage, const Value& input) {
  constexpr double kLastHue = 179;
  const std::vector<double> low = stage.numbers("low");
  const std::vector<double> high = stage.numbers("high");
  std::map<std::string, double> bounds;
  for (std::size_t i = 0; i < low.size(); ++i) {
    bounds[concat("low", i)] = low[i];
    bounds[concat("high", i)] = high[i];
  }
  const auto within = [](std::string_view channel, int index) {
    return concat("v.", channel, " >= low", index, " and v.", channel, " <= high", index);
  };
  if (stage.word("space") == "rgb") {
    const std::string text =
        concat(within("r", 0), " and ", within("g", 1), " and ", within("b", 2));
    return add_computation(graph, computing(text, {}, bounds), input);
  }
  // One text serves both ways round, so that adjusting the bounds compiles nothing.
  const bool wraps = low[0] > high[0];
  bounds["wrapped"] = wraps ? std::exchange(bounds["high0"], kLastHue) : -1;
  const std::string text = concat('(', within("hue", 0), " or v.hue <= wrapped) and ",
                                  within("sat", 1), " and ", within("val", 2));
  return add_computation(graph, computing(text, {}, bounds), input);
}

} // namespace

std::vector<Operator> select_operators() {
  constexpr double kLargestBound = 65535;
  return {
      Operator{
          "zone",
          "Gives a gray8 mask of the pixels whose centres lie in a polygon",
          "zone([10 5; 60 10; 30 40])",
          Effect::samples,
          {Parameter::polygon("corners", "In pixels from the frame's top left corner")
               .adjustable()},
          lower_zone,
          [](const Stage& /*stage*/, Format /*input*/) { return std::optional(Format::gray8); }},
      Operator{"inrange",
               "Gives a gray mask of the pixels whose colour lies between two others, as "
               "OpenCV's inRange does",
               "inrange([35 80 40], [85 255 255])",
               Effect::samples,
               {Parameter::list("low", {3}, 0, kLargestBound,
                                "The least hue, saturation and value. Hue runs from 0 to 179, and "
                                "the others to white")
                    .adjustable(),
                Parameter::list("high", {3}, 0, kLargestBound,
                                "The greatest. With a hue below the least, the range goes round "
                                "through red")
                    .adjustable(),
                Parameter::choice("space", {"hsv", "rgb"}, "What the three numbers are")
                    .or_default("hsv")},
               lower_inrange,
               [](const Stage& /*stage*/, Format input) {
                 return std::optional(ToGray::format_of(input));
               }}
          .with(OnYuv{OnYuv::grays,
                      "YUV rounds each colour by a level or two, so one that lies on a "
                      "bound may fall on either side."})};
}

} // namespace rowflow::detail
