#pragma once

#include <rowflow/image.hpp>

#include <cstdint>
#include <optional>
#include <vector>

// TIFF and .npy files hold numbers of any type, and frames hold only three.

namespace rowflow::detail::io {

/// A type of sample in a file.
struct Number {
  enum Kind { unsigned_integer, signed_integer, floating };
  Kind kind;
  int bits;

  [[nodiscard]] bool can_be_read() const;
  /// Whether a frame has such samples, or deeper ones of the same kind.
  [[nodiscard]] bool is_level() const { return kind == unsigned_integer && bits <= 16; }

  /// Fills `values`. Whole bytes are in this machine's order, and other sizes are packed with the
  /// highest bit first.
  void read(const std::uint8_t* bytes, std::vector<double>& values) const;
};

/// An image that a decoder fills with a file's numbers, in any order.
class Canvas {
public:
  /// The frame that it allocates, checked against the limits.
  static ImageInfo frame(std::uint64_t width, std::uint64_t height, int channels, Number number);

  /// Two channels are gray and alpha.
  Canvas(const Device& device, const ImageInfo& frame, int channels, Number number);

  /// Throws if the frame cannot hold the value.
  void set(int x, int y, int channel, double value);

  /// Gray of signed or wide integers becomes `gray16` if all fit, and else stays `grayf32`.
  Image finish() &&;

private:
  const Device& device_;
  Image image_;
  BasicPlane<std::uint8_t> pixels_;
  Number number_;
  int channels_;
  int sample_bytes_;
  std::size_t pixel_bytes_;
  double color_scale_ = 1;
  double alpha_scale_ = 1;
};

/// `grayf32` times `scale` as `gray16`. Nothing if a sample does not fit.
std::optional<Image> as_gray16(const Device& device, const ConstImageView& floats, double scale);

} // namespace rowflow::detail::io
