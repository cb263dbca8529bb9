#include "common/text.hpp"
#include "io/codecs.hpp"

#include <algorithm>
#include <bitset>
#include <climits>
#include <cstdlib>
#include <cstring>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#include <stb/stb_image.h>

namespace rowflow::detail::io {
namespace {

// Where the fields of the two headers lie in the file.
constexpr std::size_t kBmpPixelsAt = 10;
constexpr std::size_t kBmpInfo = 14;
constexpr std::size_t kBmpWidth = 18;
constexpr std::size_t kBmpHeight = 22;
constexpr std::size_t kBmpDepth = 28;
constexpr std::size_t kBmpCompression = 30;
constexpr std::size_t kBmpMasks = 54; ///< Of red, green, blue and perhaps alpha.

constexpr std::uint32_t kBmpPlainInfoBytes = 40;
constexpr std::uint32_t kBmpV4InfoBytes = 108;
constexpr std::uint32_t kBmpBitFields = 3;

template <class Value = std::uint32_t> Value bmp_field(const std::string& bytes, std::size_t at) {
  Value value{};
  std::memcpy(&value, &bytes.at(at), sizeof value);
  return value;
}

void set_bmp_field(std::string& bytes, std::size_t at, std::uint32_t value) {
  std::memcpy(&bytes.at(at), &value, sizeof value);
}

/// All that comes before the pixels.
std::string read_bmp_header(InputFile& file) {
  constexpr std::uint32_t kLongestHeader = 1 << 20;
  std::string header(kBmpWidth, '\0');
  file.read(header.data(), header.size());
  const std::uint32_t info_bytes = bmp_field(header, kBmpInfo);
  const std::uint32_t pixels_at = bmp_field(header, kBmpPixelsAt);
  if (info_bytes == 12) {
    fail(ErrorCode::file, "it is an OS/2 BMP, which Rowflow does not read. Convert it to PNG.");
  }
  if (info_bytes < kBmpPlainInfoBytes || pixels_at < kBmpInfo + info_bytes ||
      pixels_at > kLongestHeader) {
    fail_not_an_image(file);
  }
  header.resize(pixels_at);
  file.read(&header[kBmpWidth], pixels_at - kBmpWidth);
  return header;
}

struct PlainBmp {
  std::string bytes;
  int channels = 3;
};

/// Releases of stb_image differ in which headers they misread, and all trust a palette to be whole.
/// So it is given one of the two headers that they agree on, and a palette filled up with black.
PlainBmp plain_bmp_header(const std::string& header) {
  const std::uint32_t info_bytes = bmp_field(header, kBmpInfo);
  const std::uint32_t compression = bmp_field(header, kBmpCompression);
  const int depth = bmp_field<std::uint16_t>(header, kBmpDepth);
  if (compression != 0 && compression != kBmpBitFields) {
    fail(ErrorCode::file, "it is a BMP with ", compression < kBmpBitFields ? "RLE " : "",
         "compression, which Rowflow does not read. Save it with none, or as PNG.");
  }
  const bool has_masks = compression == kBmpBitFields;
  const bool has_palette = depth == 1 || depth == 4 || depth == 8;
  if (depth != 16 && depth != 32 && (has_masks || (!has_palette && depth != 24))) {
    fail(ErrorCode::file, "it is a BMP of ", depth, " bits a pixel, of a kind that cannot be read");
  }
  PlainBmp plain{header.substr(0, kBmpMasks)};
  if (has_masks) {
    plain.bytes += header.substr(kBmpMasks, info_bytes >= 56 ? 16 : 12);
    plain.bytes.resize(kBmpInfo + kBmpV4InfoBytes);
    for (std::size_t at = kBmpMasks; at < kBmpMasks + 16; at += 4) {
      if (std::bitset<32>(bmp_field(plain.bytes, at)).count() > 8) {
        fail(ErrorCode::file, "it is a BMP of more than 8 bits a channel. Convert it to PNG.");
      }
    }
    plain.channels = bmp_field(plain.bytes, kBmpMasks + 12) != 0 ? 4 : 3;
  }
  set_bmp_field(plain.bytes, kBmpInfo, plain.bytes.size() - kBmpInfo);
  if (has_palette) {
    std::string palette = header.substr(kBmpInfo + info_bytes);
    if (palette.size() < 4) {
      fail(ErrorCode::file, "the BMP data is damaged: its palette is missing");
    }
    palette.resize(std::size_t{4} << depth);
    bool is_gray = true;
    for (std::size_t i = 0; i < palette.size(); i += 4) {
      is_gray = is_gray && palette[i] == palette[i + 1] && palette[i] == palette[i + 2];
    }
    plain.channels = is_gray ? 1 : 3;
    plain.bytes += palette;
  }
  set_bmp_field(plain.bytes, kBmpPixelsAt, plain.bytes.size());
  return plain;
}

} // namespace

Image read_bmp(const Device& device, InputFile& file) {
  auto [bytes, channels] = plain_bmp_header(read_bmp_header(file));
  // A negative height means that the top row comes first.
  const ImageInfo info =
      frame_for(bmp_field(bytes, kBmpWidth), std::llabs(bmp_field<std::int32_t>(bytes, kBmpHeight)),
                channels, false);
  const std::size_t pitch = (info.width * bmp_field<std::uint16_t>(bytes, kBmpDepth) + 31) / 32 * 4;
  const std::size_t start = bytes.size();
  file.require_bytes(pitch * info.height, info);
  if (start + std::size_t{4} * info.width * info.height + 4 * info.height > INT_MAX) {
    fail(ErrorCode::limit_exceeded, "the image is too large; a BMP must have under 2^29 pixels");
  }
  bytes.resize(start + pitch * info.height);
  file.read(&bytes[start], bytes.size() - start);

  int unused = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()), bytes.size(), &unused,
                            &unused, &unused, channels),
      stbi_image_free);
  if (!pixels) {
    const std::string_view reason = stbi_failure_reason();
    if (reason == "outofmem") {
      throw std::bad_alloc();
    }
    fail(ErrorCode::file, "the BMP data is damaged (", reason, ')');
  }
  Image image(device, info);
  for (int y = 0; y < info.height; ++y) {
    std::copy_n(pixels.get() + y * row_bytes(info), row_bytes(info), image.view().planes[0].row(y));
  }
  return image;
}

} // namespace rowflow::detail::io
