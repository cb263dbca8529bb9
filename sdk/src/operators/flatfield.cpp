#include "operators/authoring.hpp"
#include "operators/table.hpp"

namespace rowflow::detail {
namespace {

/// A flat or a dark picture, in the frame's channels and units.
class Shades {
public:
  Shades(Resource& file, const ImageInfo& frame)
      : picture_(file.picture()), layout_(layout_of(picture_->info.format)),
        is_colour_(layout_.family == Family::rgb && layout_of(frame.format).family == Family::rgb),
        scale_(1.0 * sample_max(sample_type(frame)) / sample_max(layout_.type)) {
    const ImageInfo& info = picture_->info;
    if (info.width != frame.width || (info.height != frame.height && info.height != 1)) {
      fail(ErrorCode::file, '\'', file.name(), "' is ", info.width, 'x', info.height,
           ", and must be ", frame.width, 'x', frame.height, " as the frame is, or ", frame.width,
           "x1 to serve every row");
    }
  }

  [[nodiscard]] int rows() const { return picture_->info.height; }
  [[nodiscard]] int channels() const { return is_colour_ ? 3 : 1; }

  [[nodiscard]] double at(int x, int y, int channel) const {
    const std::size_t pixel = std::size_t{1} * (y % rows()) * picture_->info.width + x;
    if (is_colour_ || layout_.family != Family::rgb) {
      return scale_ * stored(pixel, channel % channels());
    }
    return scale_ * (299 * stored(pixel, 0) + 587 * stored(pixel, 1) + 114 * stored(pixel, 2)) /
           1000;
  }

private:
  [[nodiscard]] int stored(std::size_t pixel, int channel) const {
    const Component& part = layout_.components[channel];
    const std::uint8_t* bytes =
        &picture_->bytes[(pixel * part.step + part.offset) * sample_size(layout_.type)];
    return layout_.type == SampleType::u8 ? bytes[0] : bytes[0] | bytes[1] << 8;
  }

  std::shared_ptr<const Picture> picture_;
  const Layout& layout_;
  bool is_colour_;
  double scale_;
};

FlatFieldOperation correction(const Shades& flat, const Shades* dark, int width) {
  FlatFieldOperation field{
      nullptr, width, std::max(flat.rows(), dark != nullptr ? dark->rows() : 1),
      std::max(flat.channels(), dark != nullptr ? dark->channels() : 1), dark != nullptr};
  const std::size_t pitch = kernels::float_pitch(width);
  const std::size_t plane = pitch * field.rows;
  // A kernel may read past a short row.
  constexpr std::size_t kSpare = 128;
  std::vector<float> planes(plane * field.channels * (dark != nullptr ? 2 : 1) + kSpare);
  for (int channel = 0; channel < field.channels; ++channel) {
    const auto each_pixel = [&](const auto& visit) {
      for (int y = 0; y < field.rows; ++y) {
        for (int x = 0; x < width; ++x) {
          const double black = dark != nullptr ? dark->at(x, y, channel) : 0;
          visit(channel * plane + y * pitch + x, flat.at(x, y, channel) - black, black);
        }
      }
    };
    double sum = 0;
    each_pixel([&](std::size_t /*index*/, double response, double /*black*/) { sum += response; });
    if (sum <= 0) {
      fail(ErrorCode::file, dark != nullptr ? "the flat picture is no brighter than the dark one"
                                            : "the flat picture is black, in one channel or all");
    }
    const double mean = sum / width / field.rows;
    each_pixel([&](std::size_t index, double response, double black) {
      // A dead pixel has no gain that would mend it.
      planes[index] = static_cast<float>(response > 0 ? mean / response : 1);
      if (dark != nullptr) {
        planes[field.channels * plane + index] = static_cast<float>(black);
      }
    });
  }
  field.planes = share(bytes_of(planes));
  return field;
}

Operation bind_flatfield(const Stage& stage, const ImageInfo& input) {
  const std::shared_ptr<Resource> flat_file = stage.resource("flat");
  const std::shared_ptr<Resource> dark_file = stage.resource("dark");
  const Shades flat(*flat_file, input);
  const auto dark = dark_file ? std::make_unique<Shades>(*dark_file, input) : nullptr;
  return *flat_file->derived<FlatFieldOperation>(
      describe(input), [&] { return correction(flat, dark.get(), input.width); });
}

} // namespace

Operator flatfield_operator() {
  return {
      "flatfield",
      "Evens out lighting and the sensor: (v - dark) * mean(flat - dark) / (flat - dark)",
      "flatfield(flat.png)",
      Effect::samples,
      {Parameter::file("flat", "A picture of a blank scene, of the frame's size or one row of it"),
       Parameter::file("dark", "One taken with no light, likewise").or_default("none")},
      bind_flatfield};
}

} // namespace rowflow::detail
