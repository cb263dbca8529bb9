#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

std::optional<Format> gray_format(const Stage& /*stage*/, Format input) {
  return ToGray::format_of(input);
}

NodeKind bind_gray(const Stage& /*stage*/, const ImageInfo& /*input*/) {
  // 0.299, 0.587 and 0.114 in 15 bits, as OpenCV has them.
  return ToGray{{9798, 19235, 3735}};
}

std::optional<Format> converted_format(const Stage& stage, Format /*input*/) {
  return parse_format(stage.word("format"));
}

NodeKind bind_convert(const Stage& stage, const ImageInfo& input) {
  ImageInfo output = input;
  output.format = parse_format(stage.word("format"));
  if (layout_of(output.format).family != layout_of(input.format).family) {
    output.range = ColorRange::standard;
  }
  if (const std::string& range = stage.word("range"); range != "auto") {
    output.range = range == "full" ? ColorRange::full : ColorRange::limited;
  }
  if (const std::string& matrix = stage.word("matrix"); matrix != "auto") {
    output.matrix = matrix == "bt601"   ? ColorMatrix::bt601
                    : matrix == "bt709" ? ColorMatrix::bt709
                                        : ColorMatrix::bt2020;
  }
  return conversion(input, output);
}

} // namespace

std::vector<Operator> convert_operators() {
  std::vector<std::string_view> formats;
  for (const Format format : all_formats()) {
    formats.push_back(to_string(format));
  }
  formats.insert(formats.end(), {"gray16_le", "rgba64_le"}); // As GStreamer has them.
  return {{"copy",
           "Changes nothing",
           "copy",
           Effect::none,
           {},
           one_node([](const Stage& /*stage*/, const ImageInfo& /*input*/) { return Copy{}; })},
          {"gray",
           "Keeps the Y plane of YUV, or mixes RGB as 0.299 R + 0.587 G + 0.114 B",
           "gray",
           Effect::samples,
           {},
           one_node(bind_gray),
           gray_format},
          {"convert",
           "Changes the format, by the frame's own matrix and range",
           "convert(rgb)",
           Effect::samples,
           {Parameter::choice("format", formats, "The format of the result"),
            Parameter::choice("matrix", {"auto", "bt601", "bt709", "bt2020"},
                              "Of a result in YUV, or in gray from RGB; auto is the input's")
                .or_default("auto"),
            Parameter::choice("range", {"auto", "full", "limited"},
                              "Of the result; auto is the input's between two gray, two RGB or two "
                              "YUV formats, and otherwise limited for YUV and full for the rest")
                .or_default("auto")},
           one_node(bind_convert),
           converted_format}};
}

} // namespace rowflow::detail
