#include "io/canvas.hpp"

#include "common/text.hpp"
#include "io/raster.hpp"

#include <cmath>
#include <cstring>

namespace rowflow::detail::io {
namespace {

constexpr double kWhite16 = 65535;

template <class Stored> void read_as(const std::uint8_t* bytes, std::vector<double>& values) {
  for (double& value : values) {
    Stored stored{};
    std::memcpy(&stored, bytes, sizeof stored);
    bytes += sizeof stored;
    value = static_cast<double>(stored);
  }
}

template <class Signed>
void read_integers(bool is_signed, const std::uint8_t* bytes, std::vector<double>& values) {
  is_signed ? read_as<Signed>(bytes, values) : read_as<std::make_unsigned_t<Signed>>(bytes, values);
}

void read_packed(int bits, const std::uint8_t* bytes, std::vector<double>& values) {
  std::uint32_t pending = 0;
  int pending_bits = 0;
  for (double& value : values) {
    for (; pending_bits < bits; pending_bits += 8) {
      pending = pending << 8 | *bytes++;
    }
    pending_bits -= bits;
    value = pending >> pending_bits & ((1U << bits) - 1);
  }
}

void read_halves(const std::uint8_t* bytes, std::vector<double>& values) {
  read_as<std::uint16_t>(bytes, values);
  for (double& value : values) {
    const int bits = static_cast<int>(value);
    const int exponent = bits >> 10 & 0x1f;
    const int fraction = bits & 0x3ff;
    const double size = exponent == 0x1f ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                        : exponent == 0  ? std::ldexp(fraction, -24)
                                         : std::ldexp(fraction + 0x400, exponent - 25);
    value = bits >> 15 != 0 ? -size : size;
  }
}

bool fits_16_bits(double level) { return level > -0.5 && level < kWhite16 + 0.5; }

} // namespace

bool Number::can_be_read() const {
  return bits == 16 || bits == 32 || bits == 64 || (kind == signed_integer && bits == 8) ||
         (is_level() && bits >= 1);
}

void Number::read(const std::uint8_t* bytes, std::vector<double>& values) const {
  if (kind == floating) {
    return (bits == 16   ? read_halves
            : bits == 32 ? read_as<float>
                         : read_as<double>)(bytes, values);
  }
  const bool is_signed = kind == signed_integer;
  switch (bits) {
  case 8:
    return read_integers<std::int8_t>(is_signed, bytes, values);
  case 16:
    return read_integers<std::int16_t>(is_signed, bytes, values);
  case 32:
    return read_integers<std::int32_t>(is_signed, bytes, values);
  case 64:
    return read_integers<std::int64_t>(is_signed, bytes, values);
  default:
    return read_packed(bits, bytes, values);
  }
}

ImageInfo Canvas::frame(std::uint64_t width, std::uint64_t height, int channels, Number number) {
  ImageInfo info = frame_for(width, height, channels, !number.is_level() || number.bits > 8);
  if (!number.is_level() && channels == 1) {
    info.format = Format::grayf32;
  }
  if (number.is_level() && number.bits > 8 && number.bits < 16) {
    info.bits = number.bits;
  }
  return info;
}

Canvas::Canvas(const Device& device, const ImageInfo& frame, int channels, Number number)
    : device_(device), image_(device, frame), pixels_(image_.view().planes[0]), number_(number),
      channels_(channels), sample_bytes_(rowflow::sample_size(frame.format)),
      pixel_bytes_(row_bytes({frame.format, 1, 1})) {
  if (number.is_level()) {
    alpha_scale_ = (sample_bytes_ == 1 ? 255 : kWhite16) / ((1 << number.bits) - 1);
    color_scale_ = frame.bits > 0 ? 1 : alpha_scale_;
  } else if (number.kind == Number::floating) {
    color_scale_ = alpha_scale_ = kWhite16;
  }
}

void Canvas::set(int x, int y, int channel, double value) {
  std::uint8_t* pixel = pixels_.row(y) + x * pixel_bytes_;
  if (sample_bytes_ == sizeof(float)) {
    *reinterpret_cast<float*>(pixel) = static_cast<float>(value);
    return;
  }
  const bool is_alpha = channels_ % 2 == 0 && channel == channels_ - 1;
  const double scaled = value * (is_alpha ? alpha_scale_ : color_scale_);
  if (!fits_16_bits(scaled)) {
    fail(ErrorCode::file, "pixel (", x, ", ", y, ") has a sample of ", value, ", and ",
         number_.kind == Number::floating ? "floats in colour must be from 0 to 1"
                                          : "integers in colour must be from 0 to 65535");
  }
  const long level = std::lrint(scaled);
  const int first = is_alpha ? 3 : channel;
  const int last = channels_ == 2 && !is_alpha ? 2 : first;
  for (int place = first; place <= last; ++place) {
    if (sample_bytes_ == 1) {
      pixel[place] = level;
    } else {
      reinterpret_cast<std::uint16_t*>(pixel)[place] = level;
    }
  }
}

Image Canvas::finish() && {
  if (sample_bytes_ == sizeof(float) && number_.kind != Number::floating) {
    if (std::optional<Image> levels = as_gray16(device_, image_, 1)) {
      return std::move(*levels);
    }
  }
  return std::move(image_);
}

std::optional<Image> as_gray16(const Device& device, const ConstImageView& floats, double scale) {
  Image levels(device, {Format::gray16, floats.info.width, floats.info.height});
  for (int y = 0; y < floats.info.height; ++y) {
    const auto* from = reinterpret_cast<const float*>(floats.planes[0].row(y));
    auto* to = reinterpret_cast<std::uint16_t*>(levels.view().planes[0].row(y));
    for (int x = 0; x < floats.info.width; ++x) {
      if (!fits_16_bits(scale * from[x])) {
        return std::nullopt;
      }
      to[x] = std::lrint(scale * from[x]);
    }
  }
  return levels;
}

} // namespace rowflow::detail::io
