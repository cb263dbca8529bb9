#include "caps/output.hpp"

#include "caps/bayer.hpp"
#include "caps/caps.hpp"
#include "caps/conversion.hpp"
#include "caps/formats.hpp"
#include "caps/frame_layout.hpp"
#include "caps/pixel_shape.hpp"
#include "caps/tensor_caps.hpp"

#include <rowflow/error.hpp>

#include <algorithm>
#include <utility>

namespace rowflow::gst {
namespace {

/// Throws if the chain does not fit.
ImageInfo result_of(const Chain& chain, const FrameFormat& input) {
  if (input.media == Media::bayer && !chain.has("debayer")) {
    throw Error(ErrorCode::invalid_chain, "video/x-bayer needs debayer in the chain");
  }
  return chain.output_info(input.image);
}

bool is_empty(const Owned<GstCaps>& caps) { return gst_caps_is_empty(caps.get()) != FALSE; }

GstStructure* first_of(const Owned<GstCaps>& caps) { return gst_caps_get_structure(caps.get(), 0); }

/// The ways in which a chain's picture can go downstream.
class VideoOutputs {
public:
  VideoOutputs(const Chain& chain, const GstCaps* input_caps, const FrameFormat& input,
               const ImageInfo& result)
      : chain_(chain), input_(input), result_(result), shaped_(bayer::as_gray(input_caps)) {
    set_size(first_of(shaped_), result);
    set_pixel_shape(chain, input.image, first_of(shaped_));
  }

  /// Nothing if the chain's format cannot be in such memory.
  [[nodiscard]] std::optional<Output> own(MemoryKind kind) const {
    const bool may_pass_through = chain_.effect() == Effect::none;
    if (!has_caps(result_.format) || !can_hold(kind, result_.format) ||
        !((may_pass_through && kind == input_.kind) || can_label(kind, result_))) {
      return std::nullopt;
    }
    return Output{std::nullopt, caps_of(result_, kind, may_pass_through)};
  }

  [[nodiscard]] Output converted(Format format, MemoryKind kind) const {
    return through(conversion_to(format, result_, input_.video), kind);
  }

  /// The nearest to the chain's own that downstream takes.
  [[nodiscard]] std::optional<Output> converted(MemoryKind kind, const AskDownstream& ask) const {
    const Owned<GstCaps> open = in_memory(kind, false);
    forget_color(first_of(open));
    gst_structure_remove_field(first_of(open), "format");
    const Owned<GstCaps> taken =
        ask(Owned<GstCaps>(gst_caps_intersect(open.get(), video_caps({kind}).get())).get());

    for (const Format format : nearest_formats(result_.format)) {
      set_formats(first_of(open), {caps_name(format)});
      const Owned<GstCaps> wanted(
          gst_caps_intersect_full(taken.get(), open.get(), GST_CAPS_INTERSECT_FIRST));
      if (std::optional<Output> output = as_wanted(format, kind, wanted)) {
        return output;
      }
    }
    return std::nullopt;
  }

private:
  [[nodiscard]] Owned<GstCaps> in_memory(MemoryKind kind, bool may_pass_through) const {
    Owned<GstCaps> caps(gst_caps_copy(shaped_.get()));
    if (kind != input_.kind || !may_pass_through) {
      forget_surface(first_of(caps));
      gst_caps_set_features(caps.get(), 0, features_of(kind));
    }
    return caps;
  }

  [[nodiscard]] Owned<GstCaps> caps_of(const ImageInfo& to, MemoryKind kind,
                                       bool may_pass_through) const {
    const ImageInfo& from = input_.image;
    Owned<GstCaps> caps = in_memory(kind, may_pass_through);
    set_formats(first_of(caps), {caps_name(to.format)});
    if (to.format != from.format) {
      forget_color(first_of(caps));
    }
    // Caps without a colorimetry imply one by their format and height, so a change to either must
    // spell out what the input implied.
    if (to.format != from.format || to.height != from.height || to.matrix != from.matrix ||
        to.range != from.range) {
      set_colorimetry(first_of(caps), colorimetry(to, input_.video));
    }
    return caps;
  }

  [[nodiscard]] Output through(Chain conversion, MemoryKind kind) const {
    Owned<GstCaps> caps = caps_of(conversion.output_info(result_), kind, false);
    return {std::move(conversion), std::move(caps)};
  }

  /// In the first of the `wanted` colorimetries that a conversion can give, unless the usual one
  /// is among them.
  [[nodiscard]] std::optional<Output> as_wanted(Format format, MemoryKind kind,
                                                const Owned<GstCaps>& wanted) const {
    if (is_empty(wanted) || !can_hold(kind, format)) {
      return std::nullopt;
    }
    const auto fits = [&](const Output& output) {
      return gst_caps_can_intersect(output.caps.get(), wanted.get()) != FALSE &&
             can_label(kind, output.conversion->output_info(result_));
    };
    if (Output usual = converted(format, kind); fits(usual)) {
      return usual;
    }
    const Owned<GstCaps> each(gst_caps_normalize(gst_caps_copy(wanted.get())));
    for (guint i = 0; i < gst_caps_get_size(each.get()); ++i) {
      const char* name =
          gst_structure_get_string(gst_caps_get_structure(each.get(), i), "colorimetry");
      // With a free choice, it is NVMM that cannot label the usual one. It can label this.
      name = name != nullptr ? name : GST_VIDEO_COLORIMETRY_BT601;
      if (std::optional<Chain> conversion = conversion_to(format, name)) {
        Output output = through(std::move(*conversion), kind);
        gst_structure_set(first_of(output.caps), "colorimetry", G_TYPE_STRING, name, nullptr);
        if (fits(output)) {
          return output;
        }
      }
    }
    return std::nullopt;
  }

  const Chain& chain_;
  const FrameFormat& input_;
  ImageInfo result_;
  Owned<GstCaps> shaped_; ///< The input's caps, as raw video of the result's size and pixel shape.
};

Output choose_video(const VideoOutputs& outputs, Format own_format, const MemoryKinds& kinds,
                    const AskDownstream& ask) {
  std::optional<Output> refused;
  for (const MemoryKind kind : kinds) {
    std::optional<Output> own = outputs.own(kind);
    if (own && !is_empty(ask(own->caps.get()))) {
      return std::move(*own);
    }
    if (!refused) {
      refused = std::move(own);
    }
  }
  for (const MemoryKind kind : kinds) {
    if (std::optional<Output> converted = outputs.converted(kind, ask)) {
      return std::move(*converted);
    }
  }
  return refused ? std::move(*refused)
                 : outputs.converted(nearest_formats(own_format).front(), MemoryKind::system);
}

} // namespace

Output choose_output(const Chain& chain, const GstCaps* input_caps, MemoryKinds kinds,
                     const AskDownstream& ask) {
  const FrameFormat input(input_caps);
  const ImageInfo result = result_of(chain, input);
  if (const std::optional<TensorInfo> tensor = chain.tensor_info(input.image)) {
    Owned<GstCaps> caps = tensor_caps::of(*tensor, gst_caps_get_structure(input_caps, 0));
    tensor_caps::spell_as(caps.get(), ask(tensor_caps::with_any_shape(caps.get()).get()).get());
    return {std::nullopt, std::move(caps)};
  }
  std::sort(kinds.begin(), kinds.end(), [&](MemoryKind a, MemoryKind b) {
    return std::pair(a != input.kind, a) < std::pair(b != input.kind, b);
  });
  return choose_video(VideoOutputs(chain, input_caps, input, result), result.format, kinds, ask);
}

void explain_refusal(const Chain& chain, const GstCaps* input, const MemoryKinds& kinds) {
  const MemoryKind kind = kind_of(input);
  if (std::find(kinds.begin(), kinds.end(), kind) == kinds.end()) {
    throw Error(ErrorCode::unavailable,
                kind == MemoryKind::cuda
                    ? "only the cuda back end reaches CUDAMemory; put cudadownload first"
                    : "NVMM needs libnvbufsurface, which is not installed");
  }
  result_of(chain, FrameFormat(input));
}

} // namespace rowflow::gst
