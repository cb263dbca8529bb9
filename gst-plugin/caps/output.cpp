#include "caps/output.hpp"

#include "caps/bayer.hpp"
#include "caps/chroma_site.hpp"
#include "caps/conversion.hpp"
#include "caps/fields.hpp"
#include "caps/formats.hpp"
#include "caps/frame_layout.hpp"
#include "caps/pixel_shape.hpp"
#include "caps/tensor_caps.hpp"

#include <rowflow/error.hpp>

#include <algorithm>
#include <utility>

namespace rowflow::gst {
namespace {

/// Throws if the frames are out of reach, or the chain does not fit.
ImageInfo result_of(const Chain& chain, const FrameFormat& input, const MemoryKinds& kinds) {
  if (std::find(kinds.begin(), kinds.end(), input.kind) == kinds.end()) {
    throw Error(ErrorCode::unavailable,
                input.kind == MemoryKind::cuda
                    ? "only the cuda back end reaches CUDAMemory; put cudadownload first"
                    : "NVMM needs libnvbufsurface, which is not installed");
  }
  if (!can_hold(input.kind, input.image.format)) {
    throw Error(ErrorCode::unavailable, "the libnvbufsurface of this JetPack has no " +
                                            std::string(to_string(input.image.format)));
  }
  if (input.media == Media::bayer && !chain.has("debayer")) {
    throw Error(ErrorCode::invalid_chain, "video/x-bayer needs debayer in the chain");
  }
  fields::require_fit(chain, input.video);
  return chain.output_info(input.image);
}

bool is_empty(const Owned<GstCaps>& caps) { return gst_caps_is_empty(caps.get()) != FALSE; }

GstStructure* first_of(const Owned<GstCaps>& caps) { return gst_caps_get_structure(caps.get(), 0); }

Owned<GstCaps> common_to(const Owned<GstCaps>& first, const Owned<GstCaps>& second) {
  return Owned<GstCaps>(
      gst_caps_intersect_full(first.get(), second.get(), GST_CAPS_INTERSECT_FIRST));
}

/// Decoders leave it unknown if their stream does.
bool names_matrix(const GstStructure* structure) {
  const char* name = gst_structure_get_string(structure, "colorimetry");
  GstVideoColorimetry color{};
  return name != nullptr && gst_video_colorimetry_from_string(&color, name) &&
         color.matrix != GST_VIDEO_COLOR_MATRIX_UNKNOWN;
}

/// The ways in which a chain's picture can go downstream.
class VideoOutputs {
public:
  VideoOutputs(const Chain& chain, const GstCaps* input_caps, const FrameFormat& input,
               const ImageInfo& result)
      : chain_(chain), input_(input), result_(result),
        stretches_(stretches(chain, input.image, result)), shaped_(bayer::as_gray(input_caps)) {
    if (!fields::are_single(input.video)) {
      set_size(first_of(shaped_), result);
    }
    if (result.fields != input.image.fields) {
      fields::write(first_of(shaped_), input.video, result.fields);
    }
    set_pixel_shape(chain, input.image, result, first_of(shaped_));
  }

  /// Nothing if the chain's format cannot be in such memory, or has `bits`, which caps cannot say.
  [[nodiscard]] std::optional<Output> own(MemoryKind kind) const {
    const Format format = result_.format;
    const bool passes_through = chain_.effect() == Effect::none && kind == input_.kind;
    if (!has_caps(format) || result_.bits != 0 || !can_hold(kind, format) ||
        held_as(kind, format) != format || !(passes_through || can_label(kind, result_))) {
      return std::nullopt;
    }
    return Output{std::nullopt, passes_through ? unchanged() : caps_of(result_, format, kind)};
  }

  [[nodiscard]] Output converted(Format format, MemoryKind kind) const {
    return through(conversion_to(held_as(kind, format), result_, input_.video), format, kind);
  }

  /// The nearest to the chain's own that downstream takes.
  [[nodiscard]] std::optional<Output> converted(MemoryKind kind, const AskDownstream& ask) const {
    std::vector<Format> formats = nearest_formats(result_.format);
    const Owned<GstCaps> open = without_labels(in_memory(kind));
    forget_color(first_of(open));
    set_formats(first_of(open), names_in(kind, formats));
    const Owned<GstCaps> taken = ask(Owned<GstCaps>(gst_caps_copy(open.get())).get());

    // A format's own name comes before another that NVIDIA has for it.
    if (held_as(kind, formats.front()) != formats.front()) {
      std::swap(formats.front(),
                *std::find(formats.begin(), formats.end(), held_as(kind, formats.front())));
    }
    for (const Format format : formats) {
      set_formats(first_of(open), {caps_name(format)});
      if (std::optional<Output> output = as_wanted(format, kind, common_to(taken, open))) {
        return output;
      }
    }
    return std::nullopt;
  }

  /// Without the fields in which downstream may have its way with no conversion.
  [[nodiscard]] Owned<GstCaps> without_labels(const Owned<GstCaps>& caps) const {
    Owned<GstCaps> open(gst_caps_copy(caps.get()));
    gst_structure_remove_field(first_of(open), chroma_site::kField);
    if (stretches_) {
      gst_structure_remove_field(first_of(open), kPixelShapeField);
    }
    return open;
  }

  /// Fills in those fields with the nearest that `wanted` has. Returns whether it has any.
  bool label(Output& output, const Owned<GstCaps>& wanted) const {
    const Owned<GstCaps> open = without_labels(output.caps);
    const Owned<GstCaps> before(gst_caps_copy(output.caps.get()));
    Owned<GstCaps> choices = common_to(wanted, open);
    if (is_empty(choices)) {
      return false;
    }
    if (stretches_) {
      take_pixel_shape(first_of(output.caps), choices.get());
      gst_structure_set_value(first_of(open), kPixelShapeField,
                              gst_structure_get_value(first_of(output.caps), kPixelShapeField));
      choices = common_to(choices, open);
    }
    chroma_site::take(output.caps.get(), choices.get(), frame_of(output));
    if (const std::optional<Chain> move =
            chroma_site::conversion(output.caps.get(), frame_of(output))) {
      output.conversion = output.conversion ? output.conversion->then(*move) : *move;
    }
    output.is_relabelled = !gst_caps_is_equal(before.get(), output.caps.get());
    return true;
  }

private:
  [[nodiscard]] ImageInfo frame_of(const Output& output) const {
    return output.conversion ? output.conversion->output_info(result_) : result_;
  }

  [[nodiscard]] Owned<GstCaps> unchanged() const {
    Owned<GstCaps> caps(gst_caps_copy(shaped_.get()));
    set_formats(first_of(caps), {caps_name(result_.format)});
    return caps;
  }

  [[nodiscard]] Owned<GstCaps> in_memory(MemoryKind kind) const {
    Owned<GstCaps> caps(gst_caps_copy(shaped_.get()));
    forget_surface(first_of(caps));
    if (!fields::are_single(input_.video)) {
      gst_caps_set_features(caps.get(), 0, features_of(kind));
    }
    return caps;
  }

  [[nodiscard]] Owned<GstCaps> caps_of(ImageInfo to, Format named, MemoryKind kind) const {
    const ImageInfo& from = input_.image;
    Owned<GstCaps> caps = in_memory(kind);
    set_formats(first_of(caps), {caps_name(named)});
    if (to.format != from.format) {
      forget_color(first_of(caps));
    }
    // Caps without a colorimetry imply one by their format and height, so a change to either must
    // spell out what the input implied.
    if (to.format != from.format || to.height != from.height || to.matrix != from.matrix ||
        is_limited(to) != is_limited(from)) {
      set_colorimetry(first_of(caps), colorimetry(to, input_.video));
    }
    gst_structure_get_int(first_of(caps), "height", &to.height); // A field has half as many rows.
    // Before 1.26, GStreamer ignores the site of caps that have no usable colorimetry.
    if (chroma_site::write(caps.get(), to) && !names_matrix(first_of(caps))) {
      set_colorimetry(first_of(caps), colorimetry(to, input_.video));
    }
    return caps;
  }

  [[nodiscard]] Output through(Chain conversion, Format named, MemoryKind kind) const {
    Owned<GstCaps> caps = caps_of(conversion.output_info(result_), named, kind);
    return {std::move(conversion), std::move(caps)};
  }

  /// In the first of the `wanted` colorimetries that a conversion can give, unless the usual one
  /// is among them.
  [[nodiscard]] std::optional<Output> as_wanted(Format format, MemoryKind kind,
                                                const Owned<GstCaps>& wanted) const {
    if (is_empty(wanted) || !can_hold(kind, format)) {
      return std::nullopt;
    }
    const auto fits = [&](Output& output) {
      return can_label(kind, frame_of(output)) && label(output, wanted);
    };
    Output usual = converted(format, kind);
    if (fits(usual)) {
      return usual;
    }
    for (guint i = 0; i < gst_caps_get_size(wanted.get()); ++i) {
      std::vector<std::string> names =
          strings_in(gst_caps_get_structure(wanted.get(), i), "colorimetry");
      if (names.empty()) {
        names = plainer_colorimetries(frame_of(usual), input_.video);
      }
      for (const std::string& name : names) {
        if (std::optional<Chain> conversion = conversion_to(held_as(kind, format), name.c_str())) {
          Output output = through(std::move(*conversion), format, kind);
          gst_structure_set(first_of(output.caps), "colorimetry", G_TYPE_STRING, name.c_str(),
                            nullptr);
          if (fits(output)) {
            return output;
          }
        }
      }
    }
    return std::nullopt;
  }

  const Chain& chain_;
  const FrameFormat& input_;
  ImageInfo result_;
  bool stretches_;
  /// The input's caps, as raw video of the result's size, fields and pixel shape.
  Owned<GstCaps> shaped_;
};

Output choose_video(const VideoOutputs& outputs, Format own_format, const MemoryKinds& kinds,
                    const AskDownstream& ask) {
  std::optional<Output> refused;
  for (const MemoryKind kind : kinds) {
    std::optional<Output> own = outputs.own(kind);
    if (own && outputs.label(*own, ask(outputs.without_labels(own->caps).get()))) {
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
  const ImageInfo result = result_of(chain, input, kinds);
  if (const std::optional<TensorInfo> tensor = chain.tensor_info(input.image)) {
    Owned<GstCaps> caps = tensor_caps::of(*tensor, gst_caps_get_structure(input_caps, 0));
    tensor_caps::spell_as(caps.get(), ask(tensor_caps::with_any_shape(caps.get()).get()).get());
    return {std::nullopt, std::move(caps)};
  }
  if (fields::are_single(input.video)) {
    kinds = {MemoryKind::system};
  }
  std::sort(kinds.begin(), kinds.end(), [&](MemoryKind a, MemoryKind b) {
    return std::pair(a != input.kind, a) < std::pair(b != input.kind, b);
  });
  return choose_video(VideoOutputs(chain, input_caps, input, result), result.format, kinds, ask);
}

void explain_refusal(const Chain& chain, const GstCaps* input, const MemoryKinds& kinds) {
  result_of(chain, FrameFormat(input), kinds);
}

} // namespace rowflow::gst
