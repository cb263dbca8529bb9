#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

std::optional<Format> gray_format(const Stage& /*stage*/, Format input) {
  return ToGray::format_of(input);
}

const Value& lower_gray(Graph& graph, const Stage& /*stage*/, const Value& input) {
  return graph.add(kGrayOfRgb, input);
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
