#include "backends/cuda/codegen/source_and_sink.hpp"

#include "backends/cuda/codegen/device_stage.hpp"
#include "backends/cuda/codegen/window_stage.hpp"
#include "schedule/placement.hpp"

namespace rowflow::detail::cuda {
namespace {

const Layout& input_of(const Pass& pass) { return layout_of(pass.source().info.format); }
const Layout& output_of(const Pass& pass) { return layout_of(pass.result().info.format); }
/// Only the caller's images lie in arrays.
bool is_in_array(const Value& value, Feed feed) {
  return feed == Feed::arrays && value.input_number;
}

bool is_mirrored(const Pass& pass) { return place_nodes(pass).front().orientation.flip_x; }

std::string packing(const Layout& layout, int first_channel, int channels) {
  std::vector<int> offsets(channels);
  for (int i = 0; i < channels; ++i) {
    offsets[i] = layout.components[first_channel + i].offset;
  }
  return instantiate("Packing", device_name(layout.type), layout.components[first_channel].step,
                     join(offsets, ", "));
}

std::string active_packing(const Layout& layout) {
  return packing(layout, 0, layout.active_channels());
}

/// U and V if they share a plane, and else either.
std::string chroma_packing(const Layout& layout) {
  return packing(layout, 1, layout.components[1].plane == layout.components[2].plane ? 2 : 1);
}

/// Nothing unless the pass starts with a resize or a remap.
std::optional<std::string> gather_source(const Pass& pass, Feed feed, int channel,
                                         const std::string& packing) {
  const Node* node = pass.resampler();
  if (node == nullptr) {
    return std::nullopt;
  }
  std::string sampler;
  const Resample& resample = *node->as<Resample>();
  if (resample.is_listed(node->input_layout().components[channel])) {
    sampler = instantiate("Listed", resample.skips_holes);
  } else if (const auto* resize = node->moves_by<Resize>()) {
    sampler = instantiate("Resized",
                          resize->method == Resize::linear ? "Bilinear"
                          : resize->method == Resize::area ? "Area"
                                                           : "Nearest",
                          resize->is_letterbox, channel > 0 || node->input_layout().packs_chroma());
  } else {
    const std::shared_ptr<const SourceMaps> maps = node->moves_by<Remap>()->maps();
    sampler = instantiate(resample.skips_holes ? "MappedReadings" : "Mapped",
                          maps->of(input_of(pass).components[channel]).is_narrow);
  }
  if (const auto* gray = pass.front().as<ToGray>();
      gray != nullptr && input_of(pass).components[0].step > 1) {
    return instantiate("GatherSource", active_packing(node->input_layout()), sampler,
                       is_in_array(pass.source(), feed),
                       instantiate("AsGray", packing, luma_of(*gray)));
  }
  return instantiate("GatherSource", packing, sampler, is_in_array(pass.source(), feed));
}

/// The source of the first plane or of those of chroma, which does half the work of a wide window.
std::string folded_if_wide(const Pass& pass, bool is_of_chroma, const std::string& plain) {
  const Node& node = pass.front();
  const bool works_on_planes = node.chroma == Chroma::filtered && !input_of(pass).packs_chroma();
  return is_wide(node) && works_on_planes == is_of_chroma ? folding_source(node, plain) : plain;
}

std::string chroma_source(const Pass& pass, Feed feed) {
  const std::string chroma = chroma_packing(input_of(pass));
  if (pass.chroma().is_neutral) {
    return instantiate("NeutralSource", chroma, neutral_chroma(input_of(pass).format));
  }
  if (const std::optional<std::string> gathered = gather_source(pass, feed, 1, chroma)) {
    return *gathered;
  }
  return folded_if_wide(
      pass, true,
      instantiate(is_in_array(pass.source(), feed) ? "ArraySource" : "PlaneSource", chroma,
                  is_mirrored(pass)));
}

std::string blend_of(const Blend& blend) {
  std::string constants = concat(bits_of(blend.offset), 'U');
  for (const float weight : blend.weights) {
    constants += concat(", ", bits_of(weight), 'U');
  }
  return instantiate("Blend", constants);
}

std::string blend_channel(const Blend& blend, const Node& node) {
  const SampleType type = sample_type(node.output->info);
  const auto& weights = blend.weights;
  const auto one = std::find(weights.begin(), weights.end(), 1.0F);
  if (type == sample_type(node.input->info) && one != weights.end() &&
      std::count(weights.begin(), weights.end(), 0.0F) + 1 == weights.end() - weights.begin() &&
      blend.offset == (type == SampleType::f32 ? 0 : 0.5F)) {
    return instantiate("Unchanged", one - weights.begin());
  }
  return blend_of(blend);
}

std::string convert(const std::vector<Blend>& blends, const Node& node) {
  std::vector<std::string> channels;
  channels.reserve(blends.size());
  for (const Blend& blend : blends) {
    channels.push_back(blend_channel(blend, node));
  }
  return instantiate("Convert", device_name(sample_type(node.output->info)), join(channels, ", "));
}

std::string bypass_rule(const Pass& pass) {
  const Layout& output = output_of(pass);
  if (output.packs_chroma() && pass.chroma().is_neutral) {
    return instantiate("SetBypassed", neutral_chroma(output.format));
  }
  const Node* node = pass.conversion();
  if (node == nullptr || output.channels() < 4) {
    return "KeepBypassed";
  }
  const std::optional<Blend>& alpha = node->as<Convert>()->alpha;
  return alpha ? instantiate("ConvertAlpha", convert({*alpha}, *node))
               : instantiate("SetBypassed", sample_max(output.type));
}

} // namespace

std::string source_of(const Pass& pass, Feed feed, bool aligned, bool skewed) {
  // Luma and chroma flip about different centres at an odd width, and an odd crop parts them too.
  const ChromaPath route = pass.chroma();
  const bool chroma_may_part =
      route.moves && !route.is_neutral && input_of(pass).packs_chroma() &&
      pass.any([](const Node& node) {
        const auto* crop = node.moves_by<Crop>();
        return crop != nullptr && (crop->orientation.flip_x || crop->source.x % 2 != 0);
      });
  const std::string packing = active_packing(input_of(pass));
  if (pass.source().kind == ValueType::bitmap) {
    return instantiate("BitmapSource", packing);
  }
  if (pass.front().as<Unpack>() != nullptr) {
    const kernels::PackedLayout layout = packed_layout(pass.source().info.packing);
    return instantiate("PackedSource", static_cast<int>(layout.order), layout.bits);
  }
  if (const std::optional<std::string> gathered = gather_source(pass, feed, 0, packing)) {
    return *gathered;
  }
  const bool chroma_apart = chroma_may_part && !aligned;
  return folded_if_wide(pass, false,
                        is_in_array(pass.source(), feed)
                            ? instantiate("ArraySource", packing, is_mirrored(pass), chroma_apart)
                            : instantiate("PlaneSource", packing, is_mirrored(pass), chroma_apart,
                                          skewed && aligned));
}

int sink_pixel_bytes(const Pass& pass) {
  const Layout& output = output_of(pass);
  const auto* tensor = pass.back().as<ToTensor>();
  const int step = tensor != nullptr && tensor->shape.layout == TensorLayout::hwc
                       ? tensor->shape.channels
                       : output.components[0].step;
  return step * sample_size(output.type);
}

std::string luma_of(const ToGray& gray) { return instantiate("Luma", join(gray.weights, ", ")); }

std::string tensor_stage_of(const ToTensor& tensor) {
  std::vector<std::string> channels;
  for (const Blend& blend : tensor.channels) {
    channels.push_back(blend_of(blend));
  }
  return instantiate("Convert", "float", join(channels, ", "));
}

std::string sink_of(const Pass& pass, const std::string& chroma_stages, std::size_t first) {
  const Layout& output = output_of(pass);
  if (const auto* tensor = pass.back().as<ToTensor>()) {
    return instantiate("TensorSink", device_name(output.type), tensor->shape.channels,
                       tensor->shape.layout == TensorLayout::chw);
  }
  if (pass.chroma().splits) {
    return instantiate("YuvSink", active_packing(output), chroma_packing(output),
                       output.components[1].shift_x, output.components[1].shift_y);
  }
  const std::string sink = instantiate("PlaneSink", active_packing(output), bypass_rule(pass));
  return output.packs_chroma() && !chroma_stages.empty()
             ? instantiate("AfterChromaStages", sink, chroma_packing(output),
                           concat(first, chroma_stages))
             : sink;
}

int moved_chroma_lane_pixels(const Pass& pass) {
  constexpr int kVectorBytes = 16;
  const Layout& output = output_of(pass);
  return pass.chroma().moves && !output.packs_chroma()
             ? kVectorBytes / (output.components[1].step * sample_size(output.type))
             : 0;
}

int chroma_lane_pixels(const Pass& pass, int lane_pixels) {
  return output_of(pass).packs_chroma() ? lane_pixels / 2 : moved_chroma_lane_pixels(pass);
}

std::string moved_chroma_of(const Pass& pass, Feed feed, const std::string& stages, int depth) {
  const int lane_pixels = moved_chroma_lane_pixels(pass);
  if (lane_pixels == 0) {
    return "NoChroma";
  }
  const std::string sink = instantiate("PlaneSink", chroma_packing(output_of(pass)));
  return stages.empty() ? instantiate("ChromaPlanes", lane_pixels, chroma_source(pass, feed), sink)
                        : instantiate("FilteredChroma", lane_pixels, depth,
                                      chroma_source(pass, feed), sink + stages);
}

std::string join_of(const Pass& pass, Feed feed) {
  const Component& chroma = input_of(pass).components[1];
  return instantiate("JoinChroma", chroma_source(pass, feed), chroma.shift_x, chroma.shift_y);
}

std::string load_of(const Value& value, int channel, Orientation way, Feed feed) {
  const Layout& layout = layout_of(value.info.format);
  return instantiate(is_in_array(value, feed) ? "ArraySource" : "PlaneSource",
                     channel == 0   ? active_packing(layout)
                     : channel == 3 ? packing(layout, channel, 1)
                                    : chroma_packing(layout),
                     way.flip_x);
}

std::string join_of(const Value& value, std::size_t first, Orientation way, Feed feed) {
  const Component& chroma = layout_of(value.info.format).components[1];
  return instantiate("JoinChroma", load_of(value, 1, way, feed), chroma.shift_x, chroma.shift_y,
                     first);
}

std::string conversion_of(const Node& node) { return convert(node.as<Convert>()->channels, node); }

} // namespace rowflow::detail::cuda
