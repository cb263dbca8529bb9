#include "backends/cpu/tensor_sink.hpp"

#include "backends/cpu/rows/mixer.hpp"

namespace rowflow::detail::cpu {
namespace {

/// Whether equal rows stay equal, wherever they lie. Subsampled chroma would join two.
bool treats_rows_alike(const Node& node) {
  if (node.as<Convert>() != nullptr) {
    return layout_of(node.output->info.format).family != Family::yuv;
  }
  return node.moves_by<Crop>() == nullptr && !node.reduces() &&
         node.access.kind != AccessPattern::window && !node.has(kNeedsPosition);
}

/// The rows above it are all the same, and so are those below it.
Rect varied_part(const Pass& pass) {
  const auto* resize = pass.front().moves_by<Resize>();
  if (resize == nullptr || !pass.is_straight() ||
      !std::all_of(pass.nodes.begin(), pass.nodes.end(), treats_rows_alike)) {
    return {0, 0, pass.extent().width, pass.extent().height};
  }
  // A sliver shares its chroma with a row of the padding.
  const Rect& picture = resize->picture;
  return {picture.x, picture.y - 1, picture.width, picture.height + 2};
}

/// The node before the tensor, if it makes 8-bit RGB of YUV.
const Node* yuv_conversion_in(const Pass& pass) {
  if (pass.nodes.size() < 2) {
    return nullptr;
  }
  const Node& node = pass.nodes[pass.nodes.size() - 2];
  const Layout& result = layout_of(node.output->info.format);
  return node.as<Convert>() != nullptr && node.output == pass.back().input &&
                 node.input_layout().family == Family::yuv && result.family == Family::rgb &&
                 result.type == SampleType::u8
             ? &node
             : nullptr;
}

/// No cache would keep a larger tensor, and stores that go past them need not read memory first.
constexpr std::size_t kLargestCache = std::size_t{32} << 20;

bool are_whole_lines(const u8* first_row, std::ptrdiff_t pitch, int row_bytes) {
  return reinterpret_cast<std::uintptr_t>(first_row) % kCacheLine == 0 && pitch % kCacheLine == 0 &&
         row_bytes % kCacheLine == 0;
}

} // namespace

TensorSink::TensorSink(Context& context, const Stages& stages, const Pass& pass)
    : context_(context), shape_(pass.back().as<ToTensor>()->shape),
      is_large_(tensor_bytes(shape_) > kLargestCache), varied_(varied_part(pass)),
      element_type_(layout_of(pass.back().as<ToTensor>()->storage().format).type),
      rows_(context, stages.output, layout_of(pass.extent().format), 1),
      elements_{stages.output.main.type, element_type_ != SampleType::f32, shape_.channels, {}},
      apart_(shape_.width * int{sizeof(float)}, 3), short_row_(3 * kBlock * int{sizeof(float)}) {
  for (int channel = 0; channel < shape_.channels; ++channel) {
    const Blend& blend = pass.back().as<ToTensor>()->channels[channel];
    const auto weight =
        std::max_element(blend.weights.begin(), blend.weights.end()); // The others are 0.
    elements_.rows[channel].line = {*weight, blend.offset};
    sources_[channel] = static_cast<int>(weight - blend.weights.begin());
  }
  if (const Node* node = yuv_conversion_in(pass);
      node != nullptr && context.kernels.mix_to_elements != nullptr) {
    yuv_rows_.emplace(context, stages.unconverted, node->input_layout(), 1);
    mix_.inputs = mix_.outputs = 3;
    for (int channel = 0; channel < 3; ++channel) {
      mix_.results[channel] = as_mix_result(node->as<Convert>()->channels[sources_[channel]]);
    }
  }
}

void TensorSink::make_elements(Row y) {
  // One row of a letterbox's padding stands for the others, so they take its stored RGB.
  const Row like = std::clamp<Row>(y, varied_.y - 1, varied_.y + varied_.height);
  if (yuv_rows_ && like == y) {
    std::copy_n(yuv_rows_->at(y).begin(), 3, mix_.rows.begin());
    return context_.kernels.mix_to_elements(mix_, elements_, shape_.width, context_.ahead());
  }
  const Channels channels = rows_.at(like);
  for (int channel = 0; channel < shape_.channels; ++channel) {
    elements_.rows[channel].in = channels[sources_[channel]];
  }
  context_.kernels.to_elements(elements_, shape_.width, context_.ahead());
}

void TensorSink::write(Row y) {
  const auto& output = context_.work.output->planes[0];
  const auto row_of = [&](int plane) {
    return output.row(plane * shape_.height + static_cast<int>(y));
  };
  const bool is_planar = shape_.layout == TensorLayout::chw || shape_.channels == 1;
  const bool is_direct = is_planar && shape_.width >= kBlock;
  const int bytes = (is_planar ? 1 : 3) * shape_.width * sample_size(element_type_);
  if (!is_planar) {
    context_.prefetcher.expect_output({row_of(0) + output.pitch, bytes});
  }
  for (int channel = 0; channel < shape_.channels; ++channel) {
    elements_.rows[channel].out = is_direct ? row_of(channel) : apart_.row(channel);
  }
  elements_.go_past_caches =
      is_direct && is_large_ && are_whole_lines(row_of(0), output.pitch, bytes);
  make_elements(y);
  if (!is_planar) {
    const u8* const apart[] = {apart_.row(0), apart_.row(1), apart_.row(2)};
    write_exactly(row_of(0), shape_.width, bytes, short_row_.row(), [&](u8* to) {
      context_.kernels.join(element_type_, 3, apart, to, shape_.width, context_.ahead());
    });
  } else if (!is_direct) {
    for (int channel = 0; channel < shape_.channels; ++channel) {
      std::memcpy(row_of(channel), apart_.row(channel), bytes);
    }
  }
}

} // namespace rowflow::detail::cpu
