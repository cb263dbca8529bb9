#include "io/codecs.hpp"

#include <libexif/exif-data.h>

#include <cstring>
#include <memory>
#include <utility>

namespace rowflow::detail::io {
namespace {

constexpr int kUpright = 1;

/// How to find an upright pixel in the stored image: swap x and y, then mirror each.
struct Turn {
  bool transpose;
  bool mirror_x;
  bool mirror_y;
};

/// For the tag's values 1 to 8.
constexpr Turn kTurns[] = {{false, false, false}, {false, true, false}, {false, true, true},
                           {false, false, true},  {true, false, false}, {true, false, true},
                           {true, true, true},    {true, true, false}};

} // namespace

int orientation_tag(std::string_view exif) {
  if (exif.empty()) {
    return kUpright;
  }
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(exif.data()), exif.size()),
      exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort)) {
    return kUpright;
  }
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

Image upright(const Device& device, Image stored, int tag) {
  if (tag <= kUpright || tag > static_cast<int>(std::size(kTurns))) {
    return stored;
  }
  const Turn turn = kTurns[tag - 1];
  const ConstImageView from = std::as_const(stored).view();
  ImageInfo info = from.info;
  if (turn.transpose) {
    std::swap(info.width, info.height);
  }
  Image turned(device, info);
  const std::size_t pixel_bytes = row_bytes({info.format, 1, 1});
  for (int y = 0; y < info.height; ++y) {
    std::uint8_t* row = turned.view().planes[0].row(y);
    for (int x = 0; x < info.width; ++x) {
      const auto [u, v] = turn.transpose ? std::pair(y, x) : std::pair(x, y);
      const int from_x = turn.mirror_x ? from.info.width - 1 - u : u;
      const int from_y = turn.mirror_y ? from.info.height - 1 - v : v;
      std::memcpy(row + x * pixel_bytes, from.planes[0].row(from_y) + from_x * pixel_bytes,
                  pixel_bytes);
    }
  }
  return turned;
}

} // namespace rowflow::detail::io
