#include "cases/graphs.hpp"

#include "cases/scene.hpp"
#include "common/text.hpp"

#include <rowflow/device.hpp>

#include <zlib.h>

#include <cstdint>

namespace rowflow::bench {
namespace {

std::string big_endian(std::size_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16),
          static_cast<char>(number >> 8), static_cast<char>(number)};
}

std::string png_chunk(const std::string& type, const std::string& data) {
  const std::string body = type + data;
  return big_endian(data.size()) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

} // namespace

Image golden_picture(Size size) {
  constexpr int kSide = 23;
  const ImageInfo info{Format::gray8, size.width, size.height};
  Scenes scenes;
  const auto scene = scenes.of(Scene::patches, info).planes[0];
  Image golden(Device::open(Backend::reference), info, Memory::host);
  for (int y = 0; y < size.height; ++y) {
    std::uint8_t* row = golden.view().planes[0].row(y);
    for (int x = 0; x < size.width; ++x) {
      const bool differs = x / kSide % 5 == 1 && y / kSide % 7 == 2;
      row[x] = differs ? 255 - scene.row(y)[x] : scene.row(y)[x];
    }
  }
  return golden;
}

/// rowflow::io writes only to files, and cases have theirs in memory.
std::string golden_file(Size size) {
  const Image golden = golden_picture(size);
  std::string rows;
  for (int y = 0; y < size.height; ++y) {
    rows += '\0'; // No filter.
    rows.append(reinterpret_cast<const char*>(golden.view().planes[0].row(y)), size.width);
  }
  uLongf length = compressBound(rows.size());
  std::string stored(length, '\0');
  if (compress2(reinterpret_cast<Bytef*>(stored.data()), &length,
                reinterpret_cast<const Bytef*>(rows.data()), rows.size(),
                Z_NO_COMPRESSION) != Z_OK) {
    detail::fail(ErrorCode::file, "zlib could not pack golden.png");
  }
  stored.resize(length);
  const std::string eight_bits_of_gray{8, 0, 0, 0, 0};
  return "\x89PNG\r\n\x1a\n" +
         png_chunk("IHDR", big_endian(size.width) + big_endian(size.height) + eight_bits_of_gray) +
         png_chunk("IDAT", stored) + png_chunk("IEND", "");
}

} // namespace rowflow::bench
