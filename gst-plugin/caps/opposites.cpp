#include "caps/opposites.hpp"

#include "caps/chroma_site.hpp"
#include "caps/formats.hpp"
#include "caps/pixel_shape.hpp"
#include "caps/tensor_caps.hpp"

#include <rowflow/error.hpp>

#include <algorithm>
#include <utility>

namespace rowflow::gst {
namespace {

std::optional<Trials::Size> size_in(const GstStructure* structure) {
  Trials::Size size{};
  const bool is_fixed = gst_structure_get_int(structure, "width", &size.width) &&
                        gst_structure_get_int(structure, "height", &size.height);
  return is_fixed ? std::optional(size) : std::nullopt;
}

void narrow_to(GstStructure* structure, Trials::Size size) {
  set_size(structure, {Format::gray8, size.width, size.height});
}

/// With those of the formats that such memory holds, in any colours.
void add_in_formats(Owned<GstCaps>& caps, const GstStructure* opposite,
                    const std::vector<Format>& formats, MemoryKind kind) {
  if (const std::vector<const char*> names = names_in(kind, formats); !names.empty()) {
    Owned<GstStructure> structure(gst_structure_copy(opposite));
    set_formats(structure.get(), names);
    forget_color(structure.get());
    merge(caps, std::move(structure), kind);
  }
}

Trials::Goal tensor_goal(const std::string& shape) {
  Trials::Goal goal{{}, [shape](const Trials::Result& result) {
                      return result.tensor && tensor_caps::has_shape(*result.tensor, shape);
                    }};
  for (const TensorInfo& reading : tensor_caps::readings_of(shape)) {
    goal.sizes.push_back({reading.width, reading.height});
  }
  return goal;
}

} // namespace

std::vector<FormatPair> format_pairs(const Chain& chain) {
  std::vector<FormatPair> pairs;
  try {
    for (const Format input : formats_with_caps()) {
      if (const std::optional<Format> output = chain.output_format(input)) {
        pairs.push_back({input, *output});
      }
    }
  } catch (const Error&) {
    pairs.clear(); // A picture that it loads cannot be read.
  }
  // Offering nothing would say only "could not link". Planning says what is wrong with the chain.
  if (pairs.empty()) {
    for (const Format input : formats_with_caps()) {
      pairs.push_back({input, input});
    }
  }
  std::stable_partition(pairs.begin(), pairs.end(),
                        [](const FormatPair& pair) { return pair.input == pair.output; });
  return pairs;
}

Opposites::Opposites(const Chain& chain)
    : chain_(chain), pairs_(format_pairs(chain)), gives_tensors_(chain.has_before("tensor")),
      trials_(chain) {}

void Opposites::add_outputs(const GstStructure* input, MemoryKind kind) {
  const std::optional<Trials::Size> size = size_in(input);
  for (const FormatPair pair : pairs_) {
    if (!allows_format(input, pair.input)) {
      continue;
    }
    if (gives_tensors_) {
      merge(direct, tensor_caps::made_from(input, pair.output), MemoryKind::system);
      continue;
    }
    const Owned<GstStructure> output = opposite_of(input);
    if (size && chain_.effect() == Effect::size) {
      if (const std::optional<Trials::Result>& result = trials_.result_of(pair.input, *size)) {
        set_size(output.get(), result->image);
      }
    }
    if (has_caps(pair.output) && can_hold(kind, pair.output)) {
      merge(direct, with_format(output.get(), pair.output, pair), kind);
    }
    add_in_formats(converted, output.get(), formats_with_caps(), kind);
  }
}

void Opposites::add_inputs(const GstStructure* output, MemoryKind kind) {
  const bool is_video = gst_structure_has_name(output, kRawVideo) != FALSE;
  if (is_video && !gives_tensors_) {
    add_inputs_of_video(output, kind);
  } else if (!is_video && gives_tensors_) {
    add_inputs_of_tensors(output, kind);
  }
}

void Opposites::add_inputs_of_video(const GstStructure* output, MemoryKind kind) {
  std::vector<Format> taken(pairs_.size());
  std::transform(pairs_.begin(), pairs_.end(), taken.begin(),
                 [](FormatPair pair) { return pair.input; });
  const Owned<GstStructure> input = opposite_of(output);
  if (const std::optional<Trials::Size> size = input_size_for(output)) {
    add_in_formats(doubtful, input.get(), taken, kind);
    narrow_to(input.get(), *size);
  }
  for (const FormatPair pair : pairs_) {
    if (can_hold(kind, pair.input) && allows_format(output, pair.output)) {
      merge(direct, with_format(input.get(), pair.input, pair), kind);
    }
  }
  add_in_formats(converted, input.get(), taken, kind);
}

void Opposites::add_inputs_of_tensors(const GstStructure* output, MemoryKind kind) {
  const std::vector<std::string> shapes = tensor_caps::shapes_in(output);
  for (const FormatPair pair : pairs_) {
    const Owned<GstStructure> video =
        can_hold(kind, pair.input) ? tensor_caps::source_of(output, pair.output) : nullptr;
    if (!video) {
      continue;
    }
    Owned<GstStructure> input = with_format(opposite_of(video.get()).get(), pair.input, pair);
    for (const std::string& shape : shapes) {
      if (const Trials::Solution solution = trials_.solve(pair.input, tensor_goal(shape));
          solution.exists) {
        Owned<GstStructure> fitting(gst_structure_copy(input.get()));
        if (solution.size) {
          narrow_to(fitting.get(), *solution.size);
        }
        merge(direct, std::move(fitting), kind);
      }
    }
    merge(shapes.empty() ? direct : doubtful, std::move(input), kind);
  }
}

Owned<GstStructure> Opposites::opposite_of(const GstStructure* given) const {
  Owned<GstStructure> opposite(gst_structure_copy(given));
  if (chain_.effect() == Effect::size) {
    allow_any_size(opposite.get());
  }
  if (chain_.effect() >= Effect::positions) {
    gst_structure_remove_fields(opposite.get(), chroma_site::kField, "field-order", nullptr);
  }
  offer_pixel_shape(chain_, opposite.get());
  forget_surface(opposite.get());
  return opposite;
}

Owned<GstStructure> Opposites::with_format(const GstStructure* opposite, Format format,
                                           FormatPair pair) {
  Owned<GstStructure> result(gst_structure_copy(opposite));
  set_formats(result.get(), {caps_name(format)});
  if (pair.input != pair.output) {
    forget_color(result.get());
  } else if (gst_structure_has_field(opposite, "colorimetry") &&
             trials_.changes_colorimetry(pair.input)) {
    gst_structure_remove_field(result.get(), "colorimetry");
  }
  return result;
}

std::optional<Trials::Size> Opposites::input_size_for(const GstStructure* output) {
  const std::optional<Trials::Size> size = size_in(output);
  if (!size || chain_.effect() != Effect::size) {
    return std::nullopt;
  }
  const Trials::Goal goal{{*size}, [&](const Trials::Result& result) {
                            return result.image.width == size->width &&
                                   result.image.height == size->height;
                          }};
  for (const FormatPair pair : pairs_) {
    if (const Trials::Solution solution = trials_.solve(pair.input, goal); solution.exists) {
      return solution.size;
    }
  }
  return std::nullopt;
}

} // namespace rowflow::gst
