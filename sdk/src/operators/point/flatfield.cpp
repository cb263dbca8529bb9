#include "operators/authoring.hpp"
#include "shared/gain_map.cuh"

#include <algorithm>

namespace rowflow::detail {
namespace {

/// What a picture's stored value of 1 comes to in a frame's, with 8-bit frames counted in 16 bits.
/// A sensor's 10 or 12 bits are saved as they are, whether or not the file says how many, unless
/// they were `stretched` to 16.
double unit_of(const ImageInfo& picture, const ImageInfo& frame, bool stretched) {
  const bool is_deep = sample_type(frame) == SampleType::u16;
  const bool is_at_top = layout_of(frame.format).shift > 0;
  if (is_deep && sample_type(picture) == SampleType::u16 && !is_at_top && !stretched) {
    return 1;
  }
  return 1.0 * (is_deep ? greatest_sample(frame) : sample_max(SampleType::u16)) /
         greatest_sample(picture);
}

/// A flat or a dark picture, in the frame's channels and in 16 bits.
class Shades {
public:
  /// A dark picture is too dark to show its scale, and so has that of its `flat`.
  Shades(Resource& file, const ImageInfo& frame, const Shades* flat = nullptr)
      : picture_(file.picture()), layout_(layout_of(picture_->info.format)),
        is_colour_(layout_.family == Family::rgb && layout_of(frame.format).family == Family::rgb) {
    const ImageInfo& info = picture_->info;
    if (info.width != frame.width || (info.height != frame.height && info.height != 1)) {
      fail(ErrorCode::file, '\'', file.name(), "' is ", info.width, 'x', info.height,
           ", and must be ", frame.width, 'x', frame.height, " as the frame is, or ", frame.width,
           "x1 to serve every row");
    }
    is_stretched_ =
        flat != nullptr ? flat->is_stretched_ : middle_row_exceeds(greatest_sample(frame));
    scale_ = unit_of(info, frame, is_stretched_);
  }

  [[nodiscard]] int rows() const { return picture_->info.height; }
  [[nodiscard]] int channels() const { return is_colour_ ? 3 : 1; }

  [[nodiscard]] int at(int x, int y, int channel) const {
    const std::size_t pixel = std::size_t{1} * (y % rows()) * picture_->info.width + x;
    const double level =
        is_colour_ || layout_.family != Family::rgb
            ? scale_ * stored(pixel, channel % channels())
            : scale_ * (299 * stored(pixel, 0) + 587 * stored(pixel, 1) + 114 * stored(pixel, 2)) /
                  1000;
    return static_cast<int>(nearest_sample(level, SampleType::u16));
  }
  [[nodiscard]] double mean() const {
    double sum = 0;
    for (int i = 0; i < rows() * picture_->info.width; ++i) {
      sum += at(i % picture_->info.width, i / picture_->info.width, 0);
    }
    return sum / rows() / picture_->info.width;
  }

private:
  [[nodiscard]] bool middle_row_exceeds(int level) const {
    const std::size_t width = picture_->info.width;
    for (std::size_t x = 0; x < width; ++x) {
      if (stored(rows() / 2 * width + x, 0) > level) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] int stored(std::size_t pixel, int channel) const {
    const Component& part = layout_.components[channel];
    const std::uint8_t* bytes =
        &picture_->bytes[(pixel * part.step + part.offset) * sample_size(layout_.type)];
    return layout_.type == SampleType::u8 ? bytes[0] : bytes[0] | bytes[1] << 8;
  }

  std::shared_ptr<const Picture> picture_;
  const Layout& layout_;
  bool is_colour_;
  bool is_stretched_ = false;
  double scale_ = 1;
};

/// How far above a frame's black a level of its dark picture lies. A picture as it is shown has
/// black at 0. One of a camera's own limited luma cannot average much under that camera's black.
std::function<int(int)> above_black(const Shades* dark, const ImageInfo& frame) {
  const Levels levels(frame);
  const double black =
      levels.black * (sample_type(frame) == SampleType::u16 ? 1 : 65535 / levels.peak);
  if (dark != nullptr && black > 0 && dark->mean() > black * 7 / 8) {
    return [black = std::lround(black)](int level) {
      return static_cast<int>(std::max(level - black, 0L));
    };
  }
  return
      [scale = levels.scale()](int level) { return static_cast<int>(std::lround(level * scale)); };
}

GainMap correction(const Shades& flat, const Shades* dark, const ImageInfo& frame) {
  const bool has_dark = dark != nullptr;
  const int rows = std::max(flat.rows(), has_dark ? dark->rows() : 1);
  const int channels = std::max(flat.channels(), has_dark ? dark->channels() : 1);
  const std::size_t pitch = kernels::field_pitch(frame.width);
  const std::size_t plane = pitch * rows;
  std::vector<std::uint16_t> levels(plane * channels * (has_dark ? 2 : 1));
  std::vector<float> means(kernels::kFieldHeaderBytes / sizeof(float));
  const std::function<int(int)> offset_of = above_black(dark, frame);
  for (int channel = 0; channel < channels; ++channel) {
    double sum = 0;
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < frame.width; ++x) {
        const int black = has_dark ? dark->at(x, y, channel) : 0;
        const int response = flat.at(x, y, channel) - black;
        sum += response;
        levels[channel * plane + y * pitch + x] = std::max(response, 0);
        if (has_dark) {
          levels[(channels + channel) * plane + y * pitch + x] = offset_of(black);
        }
      }
    }
    if (sum <= 0) {
      fail(ErrorCode::file, has_dark ? "the flat picture is no brighter than the dark one"
                                     : "the flat picture is black, in one channel or all");
    }
    means[channel] = static_cast<float>(sum / frame.width / rows);
  }

  // A kernel may read past a short row.
  constexpr std::size_t kSpare = 128;
  std::vector<float> planes(levels.size() + kSpare);
  const int white = sample_max(sample_type(frame));
  for (std::size_t i = 0; i < levels.size(); ++i) {
    planes[i] = i < channels * plane ? kernels::field_gain(means[i / plane], levels[i],
                                                           1 / std::max<float>(levels[i], 1))
                                     : kernels::field_dark(levels[i], white);
  }
  std::vector<std::uint8_t> table = *share(means);
  const bool has_byte_levels =
      std::all_of(levels.begin(), levels.end(), [](int level) { return level % 0x101 == 0; });
  const SharedTable rest = has_byte_levels
                               ? share(std::vector<std::uint8_t>(levels.begin(), levels.end()))
                               : share(levels);
  table.insert(table.end(), rest->begin(), rest->end());
  return {share(table), share(planes), frame.width, rows, channels, has_dark, has_byte_levels};
}

const Value& lower_flatfield(Graph& graph, const Stage& stage, const Value& input) {
  const ImageInfo& frame = input.info;
  const std::shared_ptr<Resource> flat_file = stage.resource("flat");
  const std::shared_ptr<Resource> dark_file = stage.resource("dark");
  const Shades flat(*flat_file, frame);
  const auto dark = dark_file ? std::make_unique<Shades>(*dark_file, frame, &flat) : nullptr;
  const Levels levels(frame);
  const GainMap map =
      *flat_file->derived<GainMap>(concat(describe(frame), ' ', levels.black, ' ', levels.white),
                                   [&] { return correction(flat, dark.get(), frame); });
  if (levels.black == 0) {
    return add_to_picture(graph, map, input);
  }
  const Value& lit = graph.add(add_function(-levels.black, sample_type(frame)), input);
  return add_to_picture(graph, add_function(levels.black, sample_type(frame)), graph.add(map, lit));
}

} // namespace

std::vector<Operator> flatfield_operators() {
  return {Operator{
      "flatfield",
      "Evens out lighting and the sensor: (v - dark) * mean(flat - dark) / (flat - dark)",
      "flatfield(flat.png)",
      Effect::samples,
      {Parameter::file("flat", "A picture of a blank scene, of the frame's size or one row of it"),
       Parameter::file("dark", "One taken with no light, likewise").or_default("none")},
      lower_flatfield}
              .with(SizeUse::depends)
              .with(OnYuv{OnYuv::grays, "On YUV it evens out luma and keeps chroma, so a corner "
                                        "that it brightens has paler colours than on RGB."})};
}

} // namespace rowflow::detail
