#pragma once

#include <rowflow/format.hpp>

#include <cstddef>
#include <cstdint>

namespace rowflow::cli {

/// Where pixels lie in raw video: row after row, plane after plane, frame after frame.
class RawLayout {
public:
  enum class Padding {
    none,      ///< As in ffmpeg's rawvideo.
    gstreamer, ///< Rows take a multiple of 4 bytes, and 4:2:0 luma an even number of rows.
  };

  RawLayout(const ImageInfo& info, Padding padding) : info_(info), padding_(padding) {}

  [[nodiscard]] const ImageInfo& info() const { return info_; }
  [[nodiscard]] int planes() const { return plane_count(info_.format); }
  [[nodiscard]] std::size_t pitch(int plane) const {
    const std::size_t bytes = row_bytes(info_, plane);
    return padding_ == Padding::gstreamer ? (bytes + 3) / 4 * 4 : bytes;
  }
  /// The bytes that follow the last row of a plane, in a frame of `height` rows.
  [[nodiscard]] std::size_t gap_after(int plane, int height) const {
    const bool is_padded = padding_ == Padding::gstreamer && plane == 0 && height % 2 != 0;
    return is_padded && pairs_rows(info_.format) ? pitch(plane) : 0;
  }
  [[nodiscard]] std::uint64_t frame_bytes() const {
    std::uint64_t bytes = 0;
    for (int plane = 0; plane < planes(); ++plane) {
      bytes += pitch(plane) * plane_height(info_, plane) + gap_after(plane, info_.height);
    }
    return bytes;
  }

  /// Whether two rows share their chroma.
  static bool pairs_rows(Format format) {
    return plane_height({format, 2, 2}, plane_count(format) - 1) == 1;
  }

private:
  ImageInfo info_;
  Padding padding_;
};

} // namespace rowflow::cli
