#include "support/random_chain.hpp"

#include "common/access.hpp"
#include "common/text.hpp"
#include "operators/operator.hpp"
#include "operators/script.hpp"
#include "support/images.hpp"
#include "support/resources.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace rowflow::test {
namespace {

using detail::concat;
using detail::format_number;
using detail::Operator;
using detail::Parameter;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

/// Keeps a chain's float results within the tolerance that back ends promise.
class RoundingBudget {
public:
  [[nodiscard]] bool allows(const Operator& op) const {
    const bool decides =
        is_one_of(op.name, {"threshold", "convert", "gamma", "tensor", "bilateral"}) ||
        op.find_parameter("name");
    return !has_rounded_ || !(decides || (has_amplified_ && amplifies(op)));
  }

  /// For a stage whose result is floats.
  void spend(const Operator& op) {
    has_amplified_ = has_amplified_ || (has_rounded_ && amplifies(op));
    has_rounded_ = has_rounded_ || !is_exact(op);
  }

private:
  static bool is_exact(const Operator& op) {
    return (op.effect != Effect::samples &&
            !is_one_of(op.name, {"resize", "remap", "undistort"})) ||
           is_one_of(op.name,
                     {"gray", "invert", "threshold", "median", "erode", "dilate", "open", "close"});
  }
  static bool amplifies(const Operator& op) {
    return !is_exact(op) && !is_one_of(op.name, {"add", "gain", "blur", "box", "gaussian", "resize",
                                                 "remap", "undistort"});
  }

  bool has_rounded_ = false;
  bool has_amplified_ = false;
};

class StageWriter {
public:
  StageWriter(const ChainRecipe& recipe, Format format, Random& random)
      : recipe_(recipe), white_(detail::greatest_sample({format})),
        is_deep_(sample_size(format) > 1), random_(random) {}

  std::string write(const Operator& op, int index) {
    if (op.name == "crop") {
      return "crop(?)";
    }
    if (op.name == "holes") {
      return concat("holes(", random_.pick({0.0, 0.0, white_}), ')');
    }
    std::vector<std::string> arguments;
    if (op.name == "debayer" && random_.one_in(2)) {
      arguments.push_back(concat("shift=2, bits=", is_deep_ ? 14 : 6));
    }
    for (const Parameter& parameter : op.parameters) {
      if (parameter.name == "divisor" || (op.name == "pixelate" && parameter.name == "size")) {
        continue; // One comes with the mask, and regions are drawn to fit the frame as it is.
      }
      if (is_one_of(parameter.name, {"bits", "shift"})) {
        continue; // Together they must cover the samples, which may have any value.
      }
      if (is_one_of(parameter.name, {"second", "camera", "lens"})) {
        continue; // Each sample file holds one whole camera.
      }
      if (parameter.name == "made_for") {
        arguments.emplace_back("made_for=frame");
      } else if (parameter.name == "name") {
        arguments.push_back(concat("name=s", index));
      } else if (!parameter.default_value || parameter.type == Parameter::Type::word ||
                 parameter.name == "regions" ||
                 random_.one_in(parameter.name == "saturate" ? 6 : 2)) {
        arguments.push_back(concat(parameter.name, '=', argument(parameter)));
      }
    }
    return arguments.empty() ? std::string(op.name)
                             : concat(op.name, '(', detail::join(arguments, ", "), ')');
  }

private:
  std::string argument(const Parameter& parameter) {
    if (parameter.name == "pattern") {
      return random_.pick({"rggb", "bggr", "grbg", "gbrg"});
    }
    if (is_one_of(parameter.name, {"flat", "dark"})) {
      return parameter.name == "flat"
                 ? random_.pick({"'?flat.pgm'", "'?line.pgm'", "'?colour.png'"})
                 : random_.pick({"'?dark.png'", "'?dark_line.pgm'"});
    }
    if (parameter.type == Parameter::Type::rectangles) {
      return "[?; ?]";
    }
    if (parameter.names_file() && parameter.type != Parameter::Type::word) {
      return sample_file(parameter.name == "map" ? "map.npy"
                         : parameter.name == "calibration"
                             ? random_.pick({"camera.yaml", "fisheye.yaml"})
                         : is_deep_ ? "curve16.txt"
                                    : "curve.txt");
    }
    if (parameter.type == Parameter::Type::list) {
      std::vector<double> numbers(parameter.counts.front());
      std::generate(numbers.begin(), numbers.end(), [&] {
        return random_.between(100, parameter.name == "matrix" ? 500 : 1500) / 1000.0;
      });
      return detail::to_text(detail::NumberRows{numbers});
    }
    if (parameter.type == Parameter::Type::word) {
      return std::string(random_.pick(parameter.words));
    }
    if (parameter.type == Parameter::Type::mask) {
      const int width = side();
      return random_mask({width, side(), random_.one_in(2), random_.one_in(2), random_.one_in(2)},
                         random_);
    }
    return parameter.type == Parameter::Type::rectangle ? "[?]" : format_number(number(parameter));
  }

  /// A parameter whose whole range is not of interest gets a line here.
  double number(const Parameter& parameter) {
    const std::string_view name = parameter.name;
    if (name == "value" && parameter.min > 0) {
      return random_.between(3, 30) / 10.0;
    }
    if (is_one_of(name, {"width", "height"})) {
      return random_.one_in(2) ? 16 * random_.between(2, 20) : random_.between(20, 320);
    }
    if (name == "black") {
      return random_.between(0, 2);
    }
    if (is_one_of(name, {"value", "offset", "level"})) {
      const double level = shade(name == "level" ? 0 : -0.5, name == "level" ? 0.8 : 0.5);
      return white_ > 1 && random_.one_in(3) ? level + random_.pick({0.25, 0.5, 0.75}) : level;
    }
    if (is_one_of(name, {"low", "high"})) {
      if (parameter.max == 100) {
        return name == "low" ? random_.between(0, 400) / 10.0 : random_.between(60, 100);
      }
      return std::max(name == "low" ? shade(-0.1, 0.4) : shade(0.5, 1.2), parameter.min);
    }
    if (is_one_of(name, {"clip", "tiles", "block"})) {
      return std::max<double>(random_.pick({0, 2, 3, 8, 13}), parameter.min);
    }
    if (name == "limit") {
      return shade(0, 0.3);
    }
    if (is_one_of(name, {"factor", "amount"})) {
      return random_.between(-1000, 2500) / 1000.0;
    }
    if (is_one_of(name, {"sigma", "spread"})) {
      return random_.between(3, 60) / 10.0;
    }
    if (name == "bins") {
      return random_.pick({1, 2, 7, 16, 64, 100, 255, 1000, 4096, 20000, 65536});
    }
    if (name == "saturate") {
      return random_.pick({1, 255, 1000});
    }
    if (name == "range" && parameter.type == Parameter::Type::number) {
      return shade(0.02, 0.5);
    }
    if (parameter.type == Parameter::Type::odd_integer) {
      // Those that stop short of a mask's side cost the reference the most.
      const double most =
          parameter.max < detail::kMaxMaskSide ? random_.pick({5, 5, 7}) : parameter.max;
      return std::clamp<double>(side(), parameter.min, std::min(most, parameter.max));
    }
    const double any = parameter.min + random_.fraction() * (parameter.max - parameter.min);
    return parameter.type == Parameter::Type::integer ? std::round(any) : any;
  }

  int side() {
    return random_.between(1, std::min(random_.pick({7, 15, 31}), recipe_.largest_window)) | 1;
  }

  /// A sample value between two fractions of white.
  double shade(double low, double high) {
    const double steps = white_ > 1 ? white_ : 1000;
    return std::round((low + random_.fraction() * (high - low)) * steps) * white_ / steps;
  }

  const ChainRecipe& recipe_;
  double white_;
  bool is_deep_;
  Random& random_;
};

/// Whether one value fills most of the picture, in which a fault would then go unseen.
bool is_wiped_out(const ConstImageView& image) {
  const Samples samples = samples_of(run_reference("gray", image));
  std::map<double, std::size_t> counts;
  std::size_t commonest = 0;
  for (const double sample : samples) {
    commonest = std::max(commonest, ++counts[sample]);
  }
  return commonest > samples.size() * 3 / 4;
}

/// Some stages go by what came before them, as `debayer` does.
bool can_follow(std::vector<std::string> stages, const std::string& stage, Format format) try {
  stages.push_back(stage);
  const ImageInfo input{format, 96, 72};
  Random random(1);
  return Chain::parse(fit_pattern(detail::join(stages, " | "), input, random))
             .output_info(input)
             .width > 0;
} catch (const Error&) {
  return false;
}

/// The start and length of a part of a side: mostly a large part, at times aligned, at times any.
std::pair<int, int> random_span(int side, int start_multiple, Random& random) {
  constexpr int kVector = 16;
  if (side % kVector == 0 && side > kVector && random.one_in(2)) {
    const int start = kVector * random.between(0, side / kVector / 3);
    return {start, side - start - kVector * random.between(0, side / kVector / 3)};
  }
  const bool is_any = random.one_in(5);
  const int start =
      random.between(0, is_any ? side - 1 : side / 4) / start_multiple * start_multiple;
  const int rest = side - start;
  return {start, random.one_in(4) ? rest : random.between(is_any ? 1 : rest - rest / 4, rest)};
}

} // namespace

bool is_left_out(std::string_view op, Format format) {
  return is_one_of(op, {"custom", "expr", "input", "load", "output", "absdiff", "blend", "mask",
                        "zone", "inrange"}) ||
         (format == Format::grayf32 && is_one_of(op, {"adaptive_threshold", "denoise"}));
}

std::string random_mask(const MaskRecipe& recipe, Random& random) {
  const auto draw = [&](int count) {
    std::vector<double> weights(count);
    for (double& weight : weights) {
      weight = random.between(recipe.is_signed ? -3 : 0, 6);
      weight += recipe.has_fractions ? random.fraction() : 0;
    }
    weights[count / 2] += 4;
    return weights;
  };
  const std::vector<double> column = draw(recipe.height);
  const std::vector<double> shared_row = draw(recipe.width);
  detail::NumberRows rows;
  double total = 0;
  double total_size = 0;
  for (const double factor : column) {
    for (double& weight :
         rows.emplace_back(recipe.is_separable ? shared_row : draw(recipe.width))) {
      weight = weight * (recipe.is_separable ? factor : 1) + 0.0; // Never -0.
      total += weight;
      total_size += std::abs(weight);
    }
  }
  const double divisor = std::max({1.0, std::round(total), std::round(total_size / 4)});
  return concat(detail::to_text(rows), ", divisor=", format_number(divisor));
}

std::string random_pattern(const ChainRecipe& recipe, Format format, Random& random) {
  constexpr int kMostAttempts = 1000;
  RoundingBudget budget;
  Image probe = make_image({format, 96, 72}, Content::mixed, random);
  std::vector<std::string> stages;
  for (int attempt = 0; static_cast<int>(stages.size()) < recipe.stages; ++attempt) {
    if (attempt == kMostAttempts) {
      detail::fail(ErrorCode::internal, "no stage of the recipe can follow '",
                   detail::join(stages, " | "), "' on ", to_string(format));
    }
    // Geometry and statistics meet every other operator, so they get more than their share.
    const std::string name = !recipe.operators.empty() ? random.pick(recipe.operators)
                             : random.one_in(4)
                                 ? random.pick({"crop", "flip", "flip", "histogram", "box"})
                                 : std::string(random.pick(detail::operator_table()).name);
    const Operator& op = *detail::find_operator(name);
    if (is_left_out(name, probe.info().format) || !budget.allows(op) ||
        (name == "tensor" && static_cast<int>(stages.size()) + 1 < recipe.stages)) {
      continue;
    }
    const std::string stage =
        StageWriter(recipe, probe.info().format, random).write(op, static_cast<int>(stages.size()));
    const std::string fitted = fit_pattern(stage, probe.info(), random);
    if (!Chain::parse(fitted).output_format(probe.info().format) ||
        !can_follow(stages, stage, format)) {
      continue;
    }
    // A first frame has no motion, and edges are few.
    if (op.effect == Effect::samples && !is_one_of(name, {"motion", "canny"})) {
      Image next = run_reference(fitted, probe);
      if (is_wiped_out(next)) {
        continue;
      }
      probe = std::move(next);
    }
    if (probe.info().format == Format::grayf32) {
      budget.spend(op);
    }
    stages.push_back(stage);
  }
  return detail::join(stages, " | ");
}

std::string fit_pattern(std::string pattern, const ImageInfo& input, Random& random) {
  for (std::size_t at = pattern.find('?'); at != std::string::npos; at = pattern.find('?')) {
    const std::size_t bar = pattern.rfind('|', at);
    const ImageInfo frame =
        bar == std::string::npos ? input : Chain::parse(pattern.substr(0, bar)).output_info(input);
    if (pattern[at - 1] == '\'') {
      const std::size_t length = pattern.find('\'', at) - at;
      pattern.replace(at, length,
                      field_file(pattern.substr(at + 1, length - 1), frame.width, frame.height));
      continue;
    }
    const bool is_crop = pattern[at - 1] == '(';
    // An odd crop of subsampled chroma has other kernels, and the fields of 4:2:0 take no other
    // rows.
    const detail::Component grid =
        is_crop ? detail::layout_of(frame.format).components.back() : detail::Component{};
    const auto [x, width] = random_span(frame.width, 1 << grid.shift_x, random);
    const auto [y, height] =
        random_span(frame.height, 1 << grid.shift_y * detail::field_count(frame), random);
    pattern.replace(at, 1, detail::join(std::vector{x, y, width, height}, is_crop ? ", " : " "));
  }
  return pattern;
}

std::vector<std::string> stages_of(std::string_view chain) {
  const Chain parsed = Chain::parse(chain);
  std::vector<std::string> stages;
  for (const detail::Stage& stage : detail::Access::script(parsed).stages) {
    stages.push_back(stage.to_string());
  }
  return stages;
}

} // namespace rowflow::test
