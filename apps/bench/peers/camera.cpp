#include "peers/camera.hpp"

#include "cases/files.hpp"
#include "common/access.hpp"
#include "common/text.hpp"
#include "operators/operator.hpp"
#include "operators/script.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::bench {
namespace {

bool has(const Case& spec, std::string_view name) { return chain_of(spec).has(name); }

template <class Formula> std::vector<std::uint8_t> table_of(const Formula& formula) {
  std::vector<std::uint8_t> table(256);
  for (std::size_t level = 0; level < table.size(); ++level) {
    table[level] = static_cast<std::uint8_t>(std::min(std::lround(formula(1.0 * level)), 255L));
  }
  return table;
}

} // namespace

Contender sequence(std::vector<Job> calls, const Tolerance& tolerance, Launch launch) {
  Contender contender{{}, tolerance, launch};
  contender.calls = calls.size();
  contender.job = [calls = std::move(calls)](From from, To to) {
    for (const Job& call : calls) {
      call(from, to);
    }
  };
  return contender;
}

detail::Stage stage_of(const Case& spec, std::string_view name) {
  const Chain chain = chain_of(spec);
  for (const detail::Stage& stage : detail::Access::script(chain).stages) {
    if (stage.op->name == name) {
      return stage;
    }
  }
  detail::fail(ErrorCode::invalid_chain, spec.name, " has no ", name);
}

std::vector<std::uint8_t> curve_of(const Case& spec) {
  if (has(spec, "lut")) {
    return contrast_curve();
  }
  const double exponent = 1 / stage_of(spec, "gamma").number("value");
  return table_of([=](double level) { return 255 * std::pow(level / 255, exponent); });
}

FloatMaps maps_of(const Case& spec, int pixels) {
  const Size frame{spec.input.width, spec.input.height};
  const auto through = has(spec, "undistort") ? through_lens : through_keystone;
  const double to_centre = (pixels - 1) / 2.0;
  FloatMaps maps{{frame.width / pixels, frame.height / pixels}};
  for (int y = 0; y < maps.size.height; ++y) {
    for (int x = 0; x < maps.size.width; ++x) {
      const Position source = through(frame, {x * pixels + to_centre, y * pixels + to_centre});
      maps.x.push_back(static_cast<float>((source.x - to_centre) / pixels));
      maps.y.push_back(static_cast<float>((source.y - to_centre) / pixels));
    }
  }
  return maps;
}

Letterbox letterbox_of(const Case& spec) {
  const detail::Stage resize = stage_of(spec, "resize");
  const ImageInfo& input = spec.input;
  const Size frame{resize.integer("width"), resize.integer("height")};
  const double scale = std::min(1.0 * frame.width / input.width, 1.0 * frame.height / input.height);
  Rect picture{0, 0, static_cast<int>(std::lround(input.width * scale)),
               static_cast<int>(std::lround(input.height * scale))};
  if (picture.width % 2 != 0 || picture.height % 2 != 0 || picture.width * picture.height == 0) {
    detail::fail(ErrorCode::unavailable, "it cannot convert 4:2:0 of ", picture.width, 'x',
                 picture.height);
  }
  picture.x = (frame.width - picture.width) / 4 * 2;
  picture.y = (frame.height - picture.height) / 4 * 2;
  return {frame,
          picture,
          {{"letterbox.scale_x", {1.0 * picture.width / input.width}},
           {"letterbox.scale_y", {1.0 * picture.height / input.height}},
           {"letterbox.offset_x", {1.0 * picture.x}},
           {"letterbox.offset_y", {1.0 * picture.y}}}};
}

std::array<Span, 3> spans_of(const Case& spec) {
  const detail::Stage tensor = stage_of(spec, "tensor");
  const std::vector<double> means = tensor.numbers("mean");
  const std::vector<double> deviations = tensor.numbers("std");
  std::array<Span, 3> spans{};
  for (std::size_t channel = 0; channel < spans.size(); ++channel) {
    spans[channel] = {-means.at(channel) / deviations.at(channel),
                      (1 - means.at(channel)) / deviations.at(channel)};
  }
  return spans;
}

Tolerance in_tensor(const Case& spec, Tolerance tolerance) {
  double steepest = 0;
  for (const Span& span : spans_of(spec)) {
    steepest = std::max(steepest, span.per_level());
  }
  constexpr double kFloatRounding = 1e-5;
  tolerance.levels = tolerance.levels * steepest + kFloatRounding;
  return tolerance;
}

Channels gains_of(const Case& spec) {
  const std::vector<double> gains = stage_of(spec, "white_balance").numbers("gains");
  return {gains.at(0), gains.at(1), gains.at(2)};
}

Channels gray_world_gains(const Channels& sums) {
  return {sums[1] / sums[0], 1, sums[1] / sums[2]};
}

std::vector<std::uint8_t> gain_table(double gain) {
  return table_of([=](double level) { return level * gain; });
}

Matrix mixing(const Matrix& matrix, const Channels& gains) {
  Matrix both = matrix;
  for (Channels& row : both) {
    std::transform(row.begin(), row.end(), gains.begin(), row.begin(), std::multiplies<>());
  }
  return both;
}

Matrix matrix_of(const Case& spec) {
  Matrix matrix{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  if (has(spec, "color_matrix")) {
    const std::vector<double> weights = stage_of(spec, "color_matrix").numbers("matrix");
    for (std::size_t i = 0; i < weights.size(); ++i) {
      matrix.at(i / 3).at(i % 3) = weights[i];
    }
  }
  return matrix;
}

} // namespace rowflow::bench
