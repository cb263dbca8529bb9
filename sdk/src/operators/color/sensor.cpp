// What stands in for an image signal processor: from a Bayer mosaic to true colours.

#include "operators/statistics/statistic.hpp"

namespace rowflow::detail {
namespace {

bool holds_mosaic(Format format) { return format == Format::gray8 || format == Format::gray16; }

std::optional<Format> demosaiced_format(const Stage& stage, Format input) {
  if (input == Format::gray8 &&
      stage.optional_number("bits").value_or(1) + stage.number("shift") > 8) {
    return std::nullopt;
  }
  return input == Format::gray8    ? std::optional(Format::rgb)
         : input == Format::gray16 ? std::optional(Format::rgb48)
                                   : std::nullopt;
}

/// Those of the sensor's samples, once they are shifted down.
int bits_in(const Stage& stage, const ImageInfo& input) {
  const int room = 8 * sample_size(sample_type(input)) - stage.integer("shift");
  const int bits =
      static_cast<int>(stage.optional_number("bits").value_or(input.bits > 0 ? input.bits : room));
  if (bits > room || bits < 1) {
    fail(ErrorCode::invalid_chain, std::max(bits, 1), " bits and a shift of ",
         stage.integer("shift"), " do not fit ", to_string(input.format));
  }
  return bits;
}

/// Single precision, as `gain` has it.
NodeKind bind_raw_levels(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  const int shift = stage.integer("shift");
  const double black = stage.number("black");
  const int white = (1 << bits_in(stage, input)) - 1;
  if (black >= white) {
    fail(ErrorCode::invalid_chain, "black must be below the sensor's white of ", white);
  }
  const double scale = sample_max(type) / (white - black);
  const Linear line{static_cast<float>(scale), static_cast<float>(0.5 - black * scale), shift,
                    Linear::shifted_gain};
  const auto formula = [line](Window in) {
    return std::floor(static_cast<float>(static_cast<int>(in()) >> line.shift) * line.factor +
                      line.offset);
  };
  return SampleFunction{per_sample(type, formula), line};
}

std::vector<Parameter> debayer_parameters() {
  return {
      Parameter::choice("pattern", {"auto", "rggb", "bggr", "grbg", "gbrg"},
                        "The top left 2x2; auto is the frame's own, as from caps")
          .or_default("auto"),
      Parameter::integer("bits", 1, 16,
                         "Of a sample; auto is the frame's own, or else all that the shift leaves")
          .or_default("auto"),
      Parameter::integer("shift", 0, 15, "Bits by which samples are first shifted right")
          .or_default("0"),
      Parameter::number("black", 0, 65534, "The level of darkness, after the shift")
          .or_default("0"),
      Parameter::choice("method", {"bilinear", "malvar"},
                        "malvar is sharper, with less false colour")
          .or_default("bilinear")};
}

using NodeIterator = std::vector<Node>::const_iterator;

/// Whether it is known what the node makes of a sample that is too large.
bool is_traceable(const Node& node) {
  const auto* function = node.as<SampleFunction>();
  return function != nullptr ? function->define != nullptr
                             : node.as<GainMap>() != nullptr || node.reduces() ||
                                   (node.has(kKeepsLevels) && node.as<ToGray>() == nullptr);
}

/// The bits that samples may have before these nodes, if they are to have about `used` after them.
/// A gain of a quarter makes room for two more.
int bits_before(NodeIterator first, NodeIterator last, int used, int room) {
  const auto reaches_white = [&](int bits) {
    auto sample = static_cast<float>(1 << bits);
    std::for_each(first, last, [&](const Node& node) {
      const auto* function = node.as<SampleFunction>();
      sample = function != nullptr ? function->of_flat(sample) : sample;
    });
    return sample >= 0.9 * (1 << used);
  };
  int bits = used;
  while (bits < room && !reaches_white(bits)) {
    ++bits;
  }
  return bits;
}

/// Samples that an operator has changed may overshoot, so they are checked before it.
const Value& checked_bits(Graph& graph, const Stage& stage, const Value& input) {
  const int bits = bits_in(stage, input.info);
  const int room = 8 * sample_size(sample_type(input.info));
  const int used = bits + stage.integer("shift");
  const std::vector<Node> nodes = path_to(graph.nodes, input);
  const Packing packing = (nodes.empty() ? input : *nodes.front().input).info.packing;
  const auto first = std::find_if(nodes.begin(), nodes.end(), [](const Node& node) {
    return node.output->kind == ValueType::image && node.output->origin != Value::Origin::as_read;
  });
  if (used == room || (packing != Packing::none && packed_layout(packing).bits <= used) ||
      !std::all_of(first, nodes.end(), is_traceable)) {
    return input;
  }
  graph.refuse_with(concat(stage.to_string(), " met a sample with more than ", used,
                           " bits. If the sensor's ", bits, " lie at the top of ", room,
                           ", as on a Jetson, give shift=", room - bits,
                           ". Or else correct bits."));
  const RefuseBits check{(1U << room) - (1U << bits_before(first, nodes.end(), used, room))};
  if (first == nodes.end()) {
    return graph.add(check, input);
  }
  graph.insert(check, *first->output);
  return input;
}

const Value& lower_debayer(Graph& graph, const Stage& stage, const Value& input) {
  if (!holds_mosaic(input.info.format)) {
    fail(ErrorCode::invalid_chain, "a Bayer mosaic is gray8 or gray16");
  }
  if (input.origin == Value::Origin::blended) {
    fail(ErrorCode::invalid_chain,
         "a window, a resize or pixelate before it has mixed the colours of the "
         "mosaic. Put debayer first.");
  }
  const bool reaches_white =
      bits_in(stage, input.info) == 8 * sample_size(sample_type(input.info)) &&
      stage.number("black") == 0;
  const Value& mosaic = reaches_white ? input
                                      : graph.add(bind_raw_levels(stage, input.info),
                                                  checked_bits(graph, stage, input));
  const std::string_view pattern =
      stage.word("pattern") == "auto" ? to_string(input.info.mosaic) : stage.word("pattern");
  const std::size_t red = pattern.find('r');
  if (red == std::string_view::npos) {
    fail(ErrorCode::invalid_chain,
         "the frame does not tell its pattern, so give it, as in debayer(rggb)");
  }
  return graph.add(Demosaic{static_cast<int>(red % 2), static_cast<int>(red / 2),
                            stage.word("method") == "malvar"},
                   mosaic);
}

std::optional<Format> rgb_format(const Stage& /*stage*/, Format input) {
  return layout_of(input).family == Family::rgb ? std::optional(input) : std::nullopt;
}

void require_rgb(const Stage& stage, const ImageInfo& input) {
  if (!rgb_format(stage, input.format)) {
    fail(ErrorCode::invalid_chain, "it needs R, G and B. Put debayer or convert(rgb) first.");
  }
}

/// Many sensors saturate a little below white.
int clipped_level(const ImageInfo& input) {
  return static_cast<int>(std::ceil(Levels(input).peak * 250 / 255));
}

const Value& lower_white_balance(Graph& graph, const Stage& stage, const Value& input) {
  require_rgb(stage, input.info);
  const Value& rgb = in_full_range(graph, input);
  if (std::holds_alternative<std::string>(stage.value("gains"))) {
    // Clipped pixels tell nothing of the light.
    Reduction unclipped = channel_sums({0, 0, rgb.info.width, rgb.info.height});
    unclipped.view = WithoutClipped{clipped_level(rgb.info)};
    const Value& sums = graph.add(unclipped, rgb);
    const ColorMix mix{ColorMix::gray_world, {}, clipped_level(rgb.info)};
    return within_bits(graph, graph.add(mix, rgb, &sums));
  }
  ColorMix mix{ColorMix::gains};
  const std::vector<double> gains = stage.numbers("gains");
  for (std::size_t channel = 0; channel < gains.size(); ++channel) {
    mix.weights.at(channel).at(channel) = static_cast<float>(gains[channel]);
  }
  return add_to_picture(graph, mix, rgb);
}

const Value& lower_color_matrix(Graph& graph, const Stage& stage, const Value& input) {
  require_rgb(stage, input.info);
  ColorMix mix{ColorMix::matrix};
  const std::vector<double> weights = stage.numbers("matrix");
  for (std::size_t i = 0; i < weights.size(); ++i) {
    mix.weights.at(i / 3).at(i % 3) = static_cast<float>(weights[i]);
  }
  return add_to_picture(graph, mix, in_full_range(graph, input));
}

} // namespace

std::vector<Operator> sensor_operators() {
  // Single precision keeps 16-bit results within 1 up to here.
  constexpr double kLargestWeight = 32;
  return {
      {"debayer",
       "From a Bayer mosaic in gray8 or gray16 to rgb or rgb48, with its levels scaled to white",
       "debayer(rggb)", Effect::samples, debayer_parameters(), lower_debayer, demosaiced_format},
      {"white_balance",
       "Multiplies R, G and B by a gain each",
       "white_balance([1.8 1 1.5])",
       Effect::samples,
       {Parameter::list(
            "gains", {3}, 0, kLargestWeight,
            "For R, G and B; auto gives R and B the mean of G, where the frame is not clipped")
            .or_default("auto")
            .adjustable()},
       lower_white_balance,
       rgb_format},
      {"color_matrix",
       "Mixes R, G and B by a 3x3 matrix",
       "color_matrix([1.6 -0.4 -0.2; -0.3 1.5 -0.2; 0 -0.5 1.5])",
       Effect::samples,
       {Parameter::list("matrix", {9}, -kLargestWeight, kLargestWeight,
                        "A row for each of the result's R, G and B")
            .adjustable()},
       lower_color_matrix,
       rgb_format}};
}

} // namespace rowflow::detail
