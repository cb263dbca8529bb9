#pragma once

#include <rowflow/image.hpp>

#include <cstdint>
#include <vector>

namespace rowflow::detail::io {

/// The frame that holds a file's pixels, checked against the limits. Two channels are gray and
/// alpha, which become RGBA.
ImageInfo frame_for(int width, int height, int channels, bool is_16_bit);

/// Throws unless the first plane has an address, and a pitch that holds a row.
void require_rows(const ConstImageView& image);

/// An image's rows as files store them: gray or R, G, B, then alpha, the high byte first.
class Raster {
public:
  /// Throws if no file can hold the image.
  explicit Raster(const ConstImageView& image);

  [[nodiscard]] int width() const { return image_.info.width; }
  [[nodiscard]] int height() const { return image_.info.height; }
  [[nodiscard]] int channels() const { return static_cast<int>(sources_.size()); }
  [[nodiscard]] bool is_16_bit() const { return sample_bytes_ == 2; }

  /// For a file type with no alpha. Throws unless every pixel is opaque.
  void drop_alpha();
  void expand_gray_to_rgb();

  /// Valid until the next call.
  std::vector<std::uint8_t>& row(int y);

private:
  [[nodiscard]] const std::uint8_t* sample(int x, int y, int source) const;

  ConstImageView image_;
  std::vector<int> sources_; ///< For each channel of the file, its place in a pixel of the image.
  std::size_t sample_bytes_;
  std::size_t pixel_bytes_;
  std::vector<std::uint8_t> row_;
};

} // namespace rowflow::detail::io
