#include "operators/picture.hpp"

#include "operators/authoring.hpp"

#include <numeric>

namespace rowflow::detail {
namespace {

const Component& chroma_plane(const Value& image) {
  return layout_of(image.info.format).components[1];
}

SampleFunction at_most(int greatest, SampleType type) {
  const auto formula = [greatest](Window in) { return std::min<double>(in(), greatest); };
  return {per_sample(type, formula), AtMost{greatest}};
}

/// A mosaic is left alone, since its samples may yet have to be shifted down.
bool has_unused_bits(const ImageInfo& info) {
  return greatest_sample(info) < sample_max(sample_type(info)) && info.mosaic == Mosaic::none;
}

/// Takes the colour from each sample of chroma that a blank border covers a pixel of.
SampleFunction blank_chroma(const SampleFunction& luma, const Value& input) {
  const int radius_x = subsampled(luma.radius_x, chroma_plane(input).shift_x);
  const int radius_y = subsampled(luma.radius_y, chroma_plane(input).shift_y);
  const SampleType type = sample_type(input.info);
  SampleFunction function{per_sample(type, [](Window in) { return in(); }), Identity{}, radius_x,
                          radius_y, Border::blank};
  if (radius_y <= kMaxMaskSide / 2) {
    Mask identity{2 * radius_x + 1, 2 * radius_y + 1, {}};
    identity.weights.resize(std::size_t{1} * identity.width * identity.height);
    identity.weights[identity.weights.size() / 2] = 1;
    function = convolution(identity, type, Border::blank);
  }
  function.blank = static_cast<float>(neutral_chroma(input.info.format));
  return function;
}

/// The smallest whole weights that interpolate between two samples, to an eighth of their distance.
std::vector<double> interpolation(double samples_away) {
  constexpr int kSteps = 8;
  const auto steps = static_cast<int>(std::lround(samples_away * kSteps));
  const int radius = divide_up(std::abs(steps), kSteps);
  std::vector<double> weights;
  for (int i = -radius; i <= radius; ++i) {
    const int weight = std::max(kSteps - std::abs(i * kSteps - steps), 0) / std::gcd(steps, kSteps);
    weights.push_back(weight);
  }
  return weights;
}

/// A curve may take a reading to where it takes the hole. Such a one stops a level short.
SampleFunction apart_from_holes(const SampleFunction& function, const Value& input) {
  const SampleType type = sample_type(input.info);
  if (!input.hole || type == SampleType::f32 || !function.is_point() || !function.define ||
      function.makes_new_levels || std::holds_alternative<AtMost>(function.arithmetic)) {
    return function;
  }
  const auto hole = static_cast<float>(*input.hole);
  const float taken = function.of_flat(hole);
  const float beside =
      taken < static_cast<float>(greatest_sample(input.info)) ? taken + 1 : taken - 1;
  const auto define = [=, curve = function.define](Window in, float* out, int count) {
    for (int x = 0; x < count; ++x, in.move_right()) {
      const bool is_reading = in() != hole;
      curve(in, out + x, 1);
      out[x] = is_reading && out[x] == taken ? beside : out[x];
    }
  };
  return {define, Curve{}};
}

/// Whether any samples of the input's format could come out above `greatest`.
bool can_exceed(const NodeKind& kind, const ImageInfo& input, int greatest) {
  const auto* convert = std::get_if<Convert>(&kind);
  return convert != nullptr &&
         std::any_of(convert->channels.begin(), convert->channels.end(), [&](const Blend& blend) {
           double most = blend.offset;
           for (const float weight : blend.weights) {
             most += std::max(weight, 0.0F) * static_cast<double>(greatest_sample(input));
           }
           return sample_type(input) == SampleType::f32 || most > greatest + 0.9;
         });
}

/// A conversion repeats each sample of chroma for its own pixels, so it must lie among them. The
/// flip of an odd side takes it elsewhere.
const Value& with_chroma_near(Graph& graph, const Value& input, const NodeKind& kind) {
  const auto* convert = std::get_if<Convert>(&kind);
  const Component& chroma = layout_of(input.info.format).components.back();
  const auto [x, y] = input.info.siting;
  const bool strays_x = chroma.shift_x > 0 && (x < 0 || x > 1);
  const bool strays_y = chroma.shift_y > 0 && (y < 0 || y > 1);
  return convert != nullptr && convert->inputs() > 1 && (strays_x || strays_y)
             ? with_chroma_at(graph, input, {strays_x ? 0.5F : x, strays_y ? 0.5F : y})
             : input;
}

const Value& add_functions(Graph& graph, const SampleFilter& filter, const Value& input) {
  const Value* value = &input;
  for (const SampleFunction& function : filter.main) {
    value = &graph.add(apart_from_holes(function, *value), *value);
  }
  const bool has_chroma = !filter.chroma.empty() && is_yuv(input.info) && !value->is_colourless;
  for (std::size_t i = 0; has_chroma && i < filter.chroma.size(); ++i) {
    value = &graph.add(ChromaFunction{filter.chroma[i]}, *value);
  }
  const bool only_picks = std::all_of(filter.main.begin(), filter.main.end(), [](const auto& one) {
    return std::holds_alternative<Rank>(one.arithmetic) ||
           std::holds_alternative<ShapedExtreme>(one.arithmetic);
  });
  return only_picks ? *value : within_bits(graph, *value, has_chroma);
}

} // namespace

const Value& within_bits(Graph& graph, const Value& image, bool in_chroma) {
  if (!has_unused_bits(image.info)) {
    return image;
  }
  const SampleFunction limit = at_most(greatest_sample(image.info), sample_type(image.info));
  const Value& limited = graph.add(limit, image);
  return in_chroma && is_yuv(image.info) ? graph.add(ChromaFunction{limit}, limited) : limited;
}

const Value& chroma_from(Graph& graph, const Value& input, double right, double down) {
  const std::vector<double> row = interpolation(right / 2);
  const std::vector<double> column = interpolation(down / 2);
  Mask mask{static_cast<int>(row.size()), static_cast<int>(column.size()), {}, 0};
  for (const double factor : column) {
    for (const double weight : row) {
      mask.divisor += mask.weights.emplace_back(factor * weight);
    }
  }
  if (mask.weights.size() == 1) {
    return input;
  }
  return add_to_picture(
      graph, SampleFilter{{}, {convolution(mask, sample_type(input.info), Border::replicate)}},
      input);
}

const Value& add_to_picture(Graph& graph, SampleFilter filter, const Value& input) {
  int reach = 0;
  Border border = Border::replicate;
  for (SampleFunction& function : filter.main) {
    reach += function.radius_y;
    border = function.is_point() ? border : function.border;
    if (function.border == Border::blank && !function.is_point() && !function.makes_new_levels) {
      function.blank = static_cast<float>(Levels(input.info).black);
      if (is_yuv(input.info)) {
        filter.chroma.push_back(blank_chroma(function, input));
      }
    }
  }
  for (const SampleFunction& function : filter.chroma) {
    reach = is_yuv(input.info) ? std::max(reach, function.radius_y << chroma_plane(input).shift_y)
                               : reach;
  }
  const auto add = [&](const Value& image) -> const Value& {
    return add_functions(graph, filter, image);
  };
  // The graph refuses what needs a pixel's true row.
  const bool needs_row = border == Border::blank ||
                         std::any_of(filter.main.begin(), filter.main.end(), [](const auto& one) {
                           return std::holds_alternative<UserCall>(one.arithmetic);
                         });
  return reach == 0 || needs_row ? add(input) : field_by_field(graph, input, reach, border, add);
}

const Value& add_to_picture(Graph& graph, NodeKind kind, const Value& input) {
  if (auto* function = std::get_if<SampleFunction>(&kind)) {
    return add_to_picture(graph, SampleFilter{{std::move(*function)}}, input);
  }
  if (auto* warp = std::get_if<Resample>(&kind)) {
    warp->fill = fill_of(input, 0, false);
    warp->skips_holes = input.hole.has_value();
  }
  const Value& result = graph.add(std::move(kind), input);
  return graph.nodes.back().has(kKeepsLevels) ? result : within_bits(graph, result);
}

const Value& with_chroma_at(Graph& graph, const Value& image, ChromaSiting to) {
  const ChromaSiting from = image.info.siting;
  Value& result = graph.amend(chroma_from(graph, image, to.x - from.x, to.y - from.y));
  result.info.siting = to;
  return result;
}

const Value& converted(Graph& graph, const Value& input,
                       const std::function<void(ImageInfo&)>& retag) {
  const auto kind_for = [&](const ImageInfo& from) {
    ImageInfo output = from;
    output.bits = 0;
    retag(output);
    return conversion(from, output);
  };
  const auto add = [&](const Value& image) -> const Value& {
    const NodeKind kind = kind_for(image.info);
    const Value& result = graph.add(kind, image);
    return can_exceed(kind, image.info, greatest_sample(result.info))
               ? within_bits(graph, result, true)
               : result;
  };
  const Value& source = with_chroma_near(graph, input, kind_for(input.info));
  const NodeKind kind = kind_for(source.info);
  const auto* convert = std::get_if<Convert>(&kind);
  const auto pairs_rows = [](const ImageInfo& info) {
    return layout_of(info.format).components.back().shift_y > 0;
  };
  return convert != nullptr && convert->inputs() > 1 &&
                 (pairs_rows(input.info) || pairs_rows(convert->output))
             ? field_by_field(graph, source, 0, Border::replicate, add)
             : add(source);
}

const Value& in_full_range(Graph& graph, const Value& input) {
  if (is_yuv(input.info)) {
    return add_stages(graph,
                      sample_type(input.info) == SampleType::u8 ? "convert(rgb)" : "convert(rgb48)",
                      input);
  }
  return is_limited(input.info)
             ? add_stages(graph, concat("convert(", to_string(input.info.format), ')'), input)
             : input;
}

std::array<float, 4> fill_of(const Value& image, double gray, bool is_opaque) {
  const SampleType type = sample_type(image.info);
  const Levels levels(image.info);
  const float level = nearest_sample(image.hole.value_or(levels.of_gray(gray)), type);
  const float others = is_yuv(image.info) ? static_cast<float>(levels.neutral) : level;
  return {level, others, others, is_opaque ? static_cast<float>(sample_max(type)) : 0};
}

} // namespace rowflow::detail
