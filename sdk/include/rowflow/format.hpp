#pragma once

#include <rowflow/export.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace rowflow {

/// Pixel formats, with GStreamer's names and plane order. Wide samples are little-endian.
enum class Format : std::int32_t {
  gray8 = 0,
  gray16 = 1,
  grayf32 = 2,
  nv12 = 3,
  nv21 = 4,
  i420 = 5,
  yv12 = 6,
  y42b = 7,
  y444 = 8,
  yuy2 = 9,
  uyvy = 10,
  rgb = 11,
  bgr = 12,
  rgba = 13,
  bgra = 14,
  rgbx = 15,
  bgrx = 16,
  rgb48 = 17,
  rgba64 = 18,
  nv16 = 19,
  nv24 = 20,
  p010 = 21,      ///< As `nv12`, with 10 bits at the top of 16.
  i420_10le = 22, ///< As `i420`, with 10 bits at the bottom of 16.
};

enum class ColorMatrix : std::int32_t { bt601 = 0, bt709 = 1, bt2020 = 2 };

/// `standard` is what the format usually means: limited for YUV, full for gray and RGB.
enum class ColorRange : std::int32_t { standard = 0, full = 1, limited = 2 };

/// The top left 2x2 of a Bayer mosaic, which is gray until `debayer`.
enum class Mosaic : std::int32_t { none = 0, rggb = 1, bggr = 2, grbg = 3, gbrg = 4 };

inline constexpr int kMaxSide = 65535;
inline constexpr std::int64_t kMaxPixels = std::int64_t{1} << 30;
inline constexpr int kMaxPlanes = 4;

/// Where the first sample of subsampled chroma lies, in pixels from the centre of the first pixel.
/// JPEG has it in the middle of its pixels. MPEG-2 and H.264 have {0, 0.5}, and BT.2020 {0, 0}.
struct ChromaSiting {
  float x = 0.5F;
  float y = 0.5F;
};

/// An interlaced frame holds two pictures, one in its even rows and one in its odd rows. The rows
/// of its chroma alternate in the same way. The order says which was taken first.
enum class FieldOrder : std::int32_t { progressive = 0, top_first = 1, bottom_first = 2 };

/// How the 10 or 12 bits of raw samples share bytes. docs/camera.md draws each layout.
enum class Packing : std::int32_t {
  none = 0,
  mipi10 = 1, ///< MIPI's RAW10: four pixels in five bytes.
  mipi12 = 2, ///< MIPI's RAW12: two pixels in three bytes.
  lsb10 = 3,  ///< GenICam's Mono10p and BayerRG10p.
  lsb12 = 4,  ///< GenICam's Mono12p and BayerRG12p.
  gige10 = 5, ///< GigE Vision's Mono10Packed and BayerRG10Packed.
  gige12 = 6, ///< GigE Vision's Mono12Packed and BayerRG12Packed.
};

/// A pixel's width over its height.
struct PixelAspect {
  std::int32_t width = 1;
  std::int32_t height = 1;
};

/// What a frame is, apart from where it lies.
struct ImageInfo {
  Format format = Format::gray8;
  std::int32_t width = 0;
  std::int32_t height = 0;
  ColorMatrix matrix = ColorMatrix::bt601;
  ColorRange range = ColorRange::standard;
  Mosaic mosaic = Mosaic::none;
  /// The bits that the samples of gray or RGB use, if that is fewer than the format's. Else 0. They
  /// are the low bits, so with 10 white is 1023.
  std::int32_t bits = 0;
  ChromaSiting siting{};
  FieldOrder fields = FieldOrder::progressive;
  PixelAspect aspect{};
  /// Only an input in `gray16` can be packed. Its rows are then shorter: see `row_bytes`.
  Packing packing = Packing::none;
};

struct Rect {
  std::int32_t x = 0;
  std::int32_t y = 0;
  std::int32_t width = 0;
  std::int32_t height = 0;
};

ROWFLOW_API std::vector<Format> all_formats();
ROWFLOW_API std::string_view to_string(Format format);
ROWFLOW_API std::string_view to_string(Mosaic mosaic);
ROWFLOW_API std::string_view to_string(Packing packing);

/// Takes any letter case, and GStreamer's `GRAY16_LE`, `RGBA64_LE` and `P010_10LE`.
ROWFLOW_API Format parse_format(std::string_view name);

/// Bytes in one sample of one channel: 1, 2 or 4.
ROWFLOW_API int sample_size(Format format);
ROWFLOW_API int plane_count(Format format);

/// Bytes of pixels in a row of a plane, which is the smallest pitch. Chroma sides round up.
ROWFLOW_API std::size_t row_bytes(const ImageInfo& info, int plane = 0);
ROWFLOW_API int plane_height(const ImageInfo& info, int plane = 0);

/// Throws if the frame is empty or past `kMaxSide` or `kMaxPixels`, or a tag makes no sense.
ROWFLOW_API void validate(const ImageInfo& info);

} // namespace rowflow
