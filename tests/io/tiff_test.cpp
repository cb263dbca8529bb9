#include "io/checks.hpp"
#include "io/made_files.hpp"

namespace rowflow::test {
namespace {

const TiffTags kRgbTags{{TIFFTAG_SAMPLESPERPIXEL, 3}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB}};

std::string one_strip(int width, int height, const std::string& strip, const TiffTags& tags = {}) {
  return tiff_file({tiff_page(width, height, strip, tags)});
}

/// The strips or tiles of `side` rows that hold a 16-bit RGB image.
std::vector<std::string> cut_up(const Image& image, int side, bool in_tiles, int planes) {
  const auto [width, height] = std::pair(image.info().width, image.info().height);
  const Levels levels = levels_of(image);
  const int across = in_tiles ? side : width;
  std::vector<std::string> blocks;
  for (int plane = 0; plane < planes; ++plane) {
    for (int top = 0; top < height; top += side) {
      for (int left = 0; left < width; left += across) {
        std::vector<std::uint16_t> block;
        for (int y = top; y < top + side && (in_tiles || y < height); ++y) {
          for (int x = left; x < left + across; ++x) {
            for (int channel = plane; channel < plane + 3 / planes; ++channel) {
              block.push_back(x < width && y < height ? levels[3 * (y * width + x) + channel] : 0);
            }
          }
        }
        blocks.push_back(bytes_of(block));
      }
    }
  }
  return blocks;
}

TEST_CASE("a TIFF loads alike however it is cut up and compressed") {
  const char* mode = GENERATE("wl", "wb", "w8");
  const int compression =
      GENERATE(COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS);
  const bool in_tiles = GENERATE(false, true);
  const int planes = GENERATE(1, 3);
  CAPTURE(mode, compression, in_tiles, planes);
  const Image image = noise_image({Format::rgb48, 37, 21});
  TiffPage page = tiff_page(37, 21, "", kRgbTags);
  page.blocks = cut_up(image, 16, in_tiles, planes);
  page.tags.insert(
      {{TIFFTAG_BITSPERSAMPLE, 16},
       {TIFFTAG_COMPRESSION, compression},
       {TIFFTAG_PLANARCONFIG, planes == 1 ? PLANARCONFIG_CONTIG : PLANARCONFIG_SEPARATE},
       {in_tiles ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16}});
  if (in_tiles) {
    page.tags[TIFFTAG_TILEWIDTH] = 16;
  }
  check_file(tiff_file({page}, mode), "37x21 rgb48", levels_of(image));
}

TEST_CASE("gray TIFFs of every depth load") {
  const auto deep = [](int bits, const std::string& strip, int format = SAMPLEFORMAT_UINT) {
    return one_strip(2, 1, strip, {{TIFFTAG_BITSPERSAMPLE, bits}, {TIFFTAG_SAMPLEFORMAT, format}});
  };
  check_file(deep(1, bytes({0x40})), "2x1 gray8", {0, 255});
  check_file(deep(4, "\x1F"), "2x1 gray8", {17, 255});
  check_file(deep(12, "\x12\x3F\xFF"), "2x1 gray16", {0x123, 0xFFF}, 12);
  check_file(deep(16, bytes_of<std::uint16_t>({7300, 7305})), "2x1 gray16", {7300, 7305});
  check_file(deep(32, bytes_of<int>({0, 65535}), SAMPLEFORMAT_INT), "2x1 gray16", {0, 65535});
  check_file(one_strip(2, 1, bytes({0, 55}), {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE}}),
             "2x1 gray8", {255, 200});

  const std::vector<float> wanted{-40, 1000};
  CHECK(floats_of(decode(deep(16, bytes_of<std::int16_t>({-40, 1000}), SAMPLEFORMAT_INT))) ==
        wanted);
  CHECK(floats_of(decode(
            deep(16, bytes_of<std::uint16_t>({0xD100, 0x63D0}), SAMPLEFORMAT_IEEEFP))) == wanted);
  CHECK(floats_of(decode(deep(32, bytes_of(wanted), SAMPLEFORMAT_IEEEFP))) == wanted);
  CHECK(floats_of(decode(deep(64, bytes_of<double>({-40, 1000}), SAMPLEFORMAT_IEEEFP))) == wanted);
}

TEST_CASE("a TIFF's alpha loads as it does from PNG") {
  TiffTags tags = kRgbTags;
  tags[TIFFTAG_SAMPLESPERPIXEL] = 4;
  check_file(one_strip(1, 1, bytes({10, 20, 30, 51}), tags), "1x1 rgba", {10, 20, 30, 51});
  tags[TIFFTAG_EXTRASAMPLES] = EXTRASAMPLE_ASSOCALPHA;
  check_file(one_strip(1, 1, bytes({10, 20, 30, 51}), tags), "1x1 rgba", {50, 100, 150, 51});
  check_file(
      one_strip(1, 1, bytes({9, 100}),
                {{TIFFTAG_SAMPLESPERPIXEL, 2}, {TIFFTAG_EXTRASAMPLES, EXTRASAMPLE_UNASSALPHA}}),
      "1x1 rgba", {9, 9, 9, 100});
}

TEST_CASE("a TIFF with a palette or inks loads as RGB") {
  TiffPage page =
      tiff_page(2, 1, bytes({0x40}),
                {{TIFFTAG_BITSPERSAMPLE, 1}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}});
  page.set_more = [](TIFF* tiff) {
    const std::uint16_t rising[] = {0, 65535};
    const std::uint16_t falling[] = {65535, 0};
    TIFFSetField(tiff, TIFFTAG_COLORMAP, rising, rising, falling);
  };
  check_file(tiff_file({page}), "2x1 rgb", {0, 0, 255, 255, 255, 0});
  check_file(
      one_strip(1, 1, bytes({255, 0, 55, 0}),
                {{TIFFTAG_SAMPLESPERPIXEL, 4}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED}}),
      "1x1 rgb", {0, 255, 200});
}

TEST_CASE("a TIFF is turned upright") {
  const Levels upright[] = {{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                            {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                            {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  for (int tag = 1; tag <= 8; ++tag) {
    TiffPage page = tiff_page(3, 2, bytes(upright[0]), {{TIFFTAG_ORIENTATION, tag}});
    const char* shape = tag < 5 ? "3x2 gray8" : "2x3 gray8";
    check_file(tiff_file({page}), shape, upright[tag - 1]);
    page.tags[TIFFTAG_PHOTOMETRIC] = PHOTOMETRIC_PALETTE;
    page.set_more = [](TIFF* tiff) {
      std::vector<std::uint16_t> ramp(256);
      for (int i = 0; i < 256; ++i) {
        ramp[i] = 257 * i;
      }
      TIFFSetField(tiff, TIFFTAG_COLORMAP, ramp.data(), ramp.data(), ramp.data());
    };
    check_file(tiff_file({page}), shape, upright[tag - 1]);
  }
}

TEST_CASE("a TIFF's thumbnail does not pass for its picture") {
  TiffPage thumbnail = tiff_page(1, 1, "t", {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}});
  check_file(tiff_file({thumbnail, tiff_page(2, 1, "AB"), tiff_page(2, 1, "CD")}), "2x1 gray8",
             {'A', 'B'});
  CHECK_THROWS_WITH(decode(tiff_file({thumbnail})), mentions("only thumbnails"));
  thumbnail.set_more = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_DNGVERSION, "\1\4\0\0"); };
  CHECK_THROWS_WITH(decode(tiff_file({thumbnail})), mentions("a DNG raw photograph"));
}

TEST_CASE("a wrong TIFF is refused with its cause") {
  const TiffTags lzw{{TIFFTAG_COMPRESSION, COMPRESSION_LZW}};
  const std::pair<std::string, const char*> cases[] = {
      {one_strip(70000, 1, "A"), "65535 pixels a side"},
      {one_strip(40000, 40000, "A", lzw), "too large"},
      {one_strip(30000, 30000, "A", lzw), "30000x30000 pixels need at least"},
      {one_strip(1, 1, "A",
                 {{TIFFTAG_TILEWIDTH, 32000},
                  {TIFFTAG_TILELENGTH, 32000},
                  {TIFFTAG_COMPRESSION, COMPRESSION_LZW}}),
       "need at least"},
      {one_strip(4, 4, "ABCD", lzw), "damaged"},
      {one_strip(4, 4, "ABCD", {{TIFFTAG_ROWSPERSTRIP, 1}}), "strip 1 was never written"},
      {one_strip(1, 1, "ABCDE", {{TIFFTAG_SAMPLESPERPIXEL, 5}}), "5 bands"},
      {one_strip(1, 1, "ABC", {{TIFFTAG_BITSPERSAMPLE, 24}}), "24 bits"},
      {one_strip(1, 1, "ABCD",
                 {{TIFFTAG_BITSPERSAMPLE, 32}, {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_COMPLEXINT}}),
       "complex"}};
  for (const auto& wrong : cases) {
    CHECK_THROWS_WITH(decode(wrong.first), mentions(wrong.second));
  }
}

TEST_CASE("a TIFF that is cut short is never part of an image") {
  const Image image = noise_image({Format::gray8, 16, 8});
  const std::string whole = encode(image, ".tiff");
  // Its last four bytes only say that no page follows.
  for (std::size_t size = 4; size < whole.size() - 4; ++size) {
    CAPTURE(size);
    CHECK_THROWS_WITH(decode(whole.substr(0, size)), mentions("truncated"));
  }
}

TEST_CASE("damage that libtiff's decoders only warn of is an error") {
  const Image image = noise_image({Format::gray8, 64, 64});
  const std::string noise = bytes(levels_of(image));
  for (std::string file :
       {one_strip(64, 64, noise, {{TIFFTAG_COMPRESSION, COMPRESSION_JPEG}}),
        one_strip(512, 64, noise,
                  {{TIFFTAG_BITSPERSAMPLE, 1}, {TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4}})}) {
    CHECK(decode(file).info().height == 64);
    file.replace(500, 8, bytes({0, 0, 0, 0, 0xFF, 0xD9, 0, 0}));
    CHECK_THROWS_WITH(decode(file), mentions("damaged"));
  }
}

TEST_CASE("libtiff's other users keep their messages") {
  static int messages = 0;
  const TIFFErrorHandler before =
      TIFFSetErrorHandler([](const char*, const char*, va_list) { ++messages; });
  CHECK_THROWS(decode(std::string("II*\0\x08\0\0\0", 8)));
  CHECK(messages == 0);
  TIFFError("test", "a message");
  CHECK(messages == 1);
  TIFFSetErrorHandler(before);
}

} // namespace
} // namespace rowflow::test
