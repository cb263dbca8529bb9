#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

std::optional<Format> gray_format(const Stage& /*stage*/, Format input) {
  return ToGray::format_of(input);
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

const Value& with_chroma_at(Graph& graph, const Value& image, ChromaSiting to) {
  const ChromaSiting from = image.info.siting;
  Value& result = graph.amend(chroma_from(graph, image, to.x - from.x, to.y - from.y));
  result.info.siting = to;
  return result;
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

/// `retag` turns the input's format and tags into the result's.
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

const Value& lower_gray(Graph& graph, const Stage& /*stage*/, const Value& input) {
  // 0.299, 0.587 and 0.114 in 15 bits, as OpenCV has them.
  return graph.add(ToGray{{9798, 19235, 3735}}, input);
}

std::optional<Format> converted_format(const Stage& stage, Format /*input*/) {
  return parse_format(stage.word("format"));
}

ChromaSiting siting_named(const std::string& site, const ImageInfo& image) {
  const Component& chroma = layout_of(image.format).components.back();
  ChromaSiting siting = image.siting;
  if (site != "auto" && chroma.shift_x > 0) {
    siting.x = site == "left" || site == "topleft" ? 0 : 0.5F;
  }
  if (site != "auto" && chroma.shift_y > 0) {
    siting.y = site == "top" || site == "topleft" ? 0 : 0.5F;
  }
  return siting;
}

const Value& lower_convert(Graph& graph, const Stage& stage, const Value& input) {
  const Value& image = converted(graph, input, [&stage](ImageInfo& info) {
    const bool was_yuv = is_yuv(info);
    info.format = parse_format(stage.word("format"));
    if (const std::string& range = stage.word("range"); range != "auto") {
      info.range = range == "full" ? ColorRange::full : ColorRange::limited;
    } else if (was_yuv != is_yuv(info) || (!was_yuv && is_limited(info))) {
      info.range = ColorRange::standard;
    }
    if (const std::string& matrix = stage.word("matrix"); matrix != "auto") {
      info.matrix = matrix == "bt601"   ? ColorMatrix::bt601
                    : matrix == "bt709" ? ColorMatrix::bt709
                                        : ColorMatrix::bt2020;
    }
  });
  return with_chroma_at(graph, image, siting_named(stage.word("site"), image.info));
}

} // namespace

std::vector<Operator> convert_operators() {
  std::vector<std::string_view> formats;
  for (const Format format : all_formats()) {
    formats.push_back(to_string(format));
  }
  formats.insert(formats.end(), {"gray16_le", "rgba64_le", "p010_10le"}); // As GStreamer has them.
  return {{"copy",
           "Changes nothing",
           "copy",
           Effect::none,
           {},
           one_node([](const Stage& /*stage*/, const ImageInfo& /*input*/) { return Copy{}; })},
          Operator{"gray",
                   "Keeps the Y plane of YUV, or mixes RGB as 0.299 R + 0.587 G + 0.114 B",
                   "gray",
                   Effect::samples,
                   {},
                   lower_gray,
                   gray_format}
              .with(OnYuv{OnYuv::grays, "Y mixes the colours by the frame's matrix, which gives "
                                        "the weights above only in BT.601."}),
          {"convert",
           "Changes the format, by the frame's own matrix and range",
           "convert(rgb)",
           Effect::samples,
           {Parameter::choice("format", formats, "The format of the result"),
            Parameter::choice("matrix", {"auto", "bt601", "bt709", "bt2020"},
                              "Of a result in YUV, or in gray from RGB; auto is the input's")
                .or_default("auto"),
            Parameter::choice("range", {"auto", "full", "limited"},
                              "Of the result; auto is full for gray and RGB, and for YUV the "
                              "input's if that is YUV, or else limited")
                .or_default("auto"),
            Parameter::choice(
                "site", {"auto", "center", "left", "top", "topleft"},
                "Where subsampled chroma lies among its pixels; auto leaves it where it is")
                .or_default("auto")},
           lower_convert,
           converted_format}};
}

} // namespace rowflow::detail
