#include "io/files.hpp"
#include "support/catch.hpp"

#include <cstdio>
#include <cstdlib>

// libjpeg's header needs <cstdio> first.
#include <jpeglib.h>

namespace rowflow::test {
namespace {

std::string with_segment(const std::string& jpeg, int marker, const std::string& data) {
  const int length = static_cast<int>(data.size()) + 2;
  return jpeg.substr(0, 2) + bytes({0xFF, marker, length >> 8, length & 0xFF}) + data +
         jpeg.substr(2);
}

std::string with_size(std::string jpeg, int width, int height) {
  return jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4,
                      bytes({height >> 8, height & 0xFF, width >> 8, width & 0xFF}));
}

std::string one_cmyk_pixel(const Levels& stored, bool adobe) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  std::vector<unsigned char> file(4096);
  unsigned char* start = file.data();
  unsigned long size = file.size();
  jpeg_mem_dest(&jpeg, &start, &size);
  jpeg.image_width = 1;
  jpeg.image_height = 1;
  jpeg.input_components = 4;
  jpeg.in_color_space = JCS_CMYK;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 100, TRUE);
  jpeg.write_Adobe_marker = adobe ? TRUE : FALSE;
  jpeg_start_compress(&jpeg, TRUE);
  std::vector<JSAMPLE> pixel(stored.begin(), stored.end());
  JSAMPROW row = pixel.data();
  jpeg_write_scanlines(&jpeg, &row, 1);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return {start, start + size};
}

std::string noisy_jpeg() { return encode(noise_image({Format::rgb, 16, 8}), ".jpg"); }

TEST_CASE("a JPEG comes back near to what was saved") {
  for (const Format format : {Format::gray8, Format::rgb}) {
    const Image saved = noise_image({format, 33, 17});
    const Image loaded = decode(encode(saved, ".jpeg"));
    REQUIRE(shape_of(loaded) == shape_of(saved));
    const Levels before = levels_of(saved);
    const Levels after = levels_of(loaded);
    std::size_t error = 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
      error += std::abs(before[i] - after[i]);
    }
    CHECK(error < 6 * before.size());
  }
}

TEST_CASE("a JPEG is turned by its EXIF tag in either byte order") {
  const std::string plain = encode(noise_image({Format::rgb, 2, 1}), ".jpg");
  const Levels row = levels_of(decode(plain));
  for (const bool big_endian : {false, true}) {
    const std::string tagged =
        with_segment(plain, JPEG_APP0 + 1, std::string("Exif\0\0", 6) + exif_block(8, big_endian));
    // XMP shares the EXIF marker, and may come first.
    const Image image = decode(with_segment(tagged, JPEG_APP0 + 1, "<x:xmpmeta/>"));
    CHECK(shape_of(image) == "1x2 rgb");
    CHECK(levels_of(image) == Levels{row[3], row[4], row[5], row[0], row[1], row[2]});
  }
  const std::string broken = with_segment(plain, JPEG_APP0 + 1, std::string("Exif\0\0MM", 8));
  CHECK(levels_of(decode(broken)) == row);
}

TEST_CASE("CMYK becomes RGB whichever way its inks are stored") {
  CHECK(levels_of(decode(one_cmyk_pixel({255, 0, 100, 204}, true))) == Levels{204, 0, 80});
  CHECK(levels_of(decode(one_cmyk_pixel({0, 255, 155, 51}, false))) == Levels{204, 0, 80});
}

TEST_CASE("bytes that cameras add to a JPEG do no harm") {
  const std::string plain = noisy_jpeg();
  const Levels expected = levels_of(decode(plain));
  CHECK(levels_of(decode(plain + std::string(16383, 'v'))) == expected);
  CHECK(levels_of(decode(plain + std::string(100000, 'v'))) == expected);
  CHECK(levels_of(decode(std::string(plain).insert(plain.size() - 2, 40, '\0'))) == expected);
}

TEST_CASE("a JPEG cut at any byte is called truncated") {
  // The comment stands for a thumbnail, which has an end marker of its own.
  const std::string whole = with_segment(noisy_jpeg(), JPEG_COM, "\xFF\xD9");
  for (std::size_t size = 2; size < whole.size(); ++size) {
    CAPTURE(size);
    CHECK_THROWS_WITH(decode(whole.substr(0, size)), mentions("truncated"));
  }
}

TEST_CASE("a damaged or oversized JPEG is refused with its cause") {
  const std::string plain = noisy_jpeg();
  CHECK_THROWS_WITH(decode(std::string(plain).erase(plain.size() - 102, 100)), mentions("damaged"));
  CHECK_THROWS_WITH(decode(with_size(plain, 30000, 30000)), mentions("need at least"));
  CHECK_THROWS_WITH(decode(with_size(plain, 60000, 60000)), mentions("too large"));
  CHECK_THROWS_WITH(decode(with_size(plain, 65535, 1)), mentions("65500 pixels a side"));
  CHECK_THROWS_WITH(decode("\xFF\xFE text"), mentions("not a JPEG, PNG, TIFF"));
}

} // namespace
} // namespace rowflow::test
