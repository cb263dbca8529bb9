#pragma once

#include <rowflow/image.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace rowflow::detail::io {

/// The frame that holds a file's pixels, checked against the limits. Two channels are gray and
/// alpha, which become RGBA.
ImageInfo frame_for(std::uint64_t width, std::uint64_t height, int channels, bool is_16_bit);

/// Of gray or RGB integers. Opaque alpha is always the format's own white.
int white_of(const ImageInfo& info);

/// Throws unless the first plane has an address, and a pitch that holds a row.
void require_rows(const ConstImageView& image);

/// An image's rows as files store them: gray or R, G, B, then alpha, from black at 0 to white at
/// the largest sample, with the high byte first.
class Raster {
public:
  /// Throws if no file can hold the image. YUV and limited range are converted.
  explicit Raster(const ConstImageView& image);

  [[nodiscard]] int width() const { return image_.info.width; }
  [[nodiscard]] int height() const { return image_.info.height; }
  [[nodiscard]] int channels() const { return static_cast<int>(sources_.size()); }
  [[nodiscard]] bool is_16_bit() const { return sample_bytes_ == 2; }
  [[nodiscard]] bool is_float() const { return sample_bytes_ == 4; }
  [[nodiscard]] int sample_bytes() const { return static_cast<int>(sample_bytes_); }

  /// For a file type with no floats.
  void require_integers() const;
  /// For a file type that can state its white, which this returns. Samples of 9 to 15 bits then
  /// keep their values.
  int keep_depth();
  void use_little_endian() { is_big_endian_ = false; }
  /// For a file type with no alpha. Throws unless every pixel is opaque.
  void drop_alpha();
  void expand_gray_to_rgb();

  /// Valid until the next call.
  std::vector<std::uint8_t>& row(int y);

private:
  [[nodiscard]] const std::uint8_t* sample(int x, int y, int source) const;

  std::optional<Image> converted_;
  ConstImageView image_;
  std::vector<int> sources_; ///< For each channel of the file, its place in a pixel of the image.
  std::size_t sample_bytes_;
  std::size_t pixel_bytes_;
  std::uint32_t image_white_;
  std::uint32_t file_white_;
  bool is_big_endian_ = true;
  std::vector<std::uint8_t> row_;
};

} // namespace rowflow::detail::io
