#include "common/text.hpp"
#include "io/canvas.hpp"
#include "io/codecs.hpp"
#include "io/tiff_codec.hpp"

#include <algorithm>
#include <limits>
#include <optional>

namespace rowflow::detail::io {
namespace {

template <class Value = std::uint16_t> Value field(TIFF* tiff, ttag_t tag, Value otherwise = 0) {
  TIFFGetFieldDefaulted(tiff, tag, &otherwise);
  return otherwise;
}

/// Cameras' raw files are TIFFs that start with a thumbnail, which must not pass for the picture.
void skip_thumbnails(TIFF* tiff) {
  constexpr const char* kAdvice = "Save its mosaic as PGM or TIFF, as `dcraw -D -4` does.";
  const std::uint8_t* version = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_DNGVERSION, &version) != 0) {
    fail(ErrorCode::file, "it is a DNG raw photograph, which Rowflow does not read. ", kAdvice);
  }
  while ((field<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0) {
    if (TIFFReadDirectory(tiff) == 0) {
      fail(ErrorCode::file, "its pages are only thumbnails, as in a raw photograph such as NEF or ",
           "ARW, which Rowflow does not read. ", kAdvice);
    }
  }
}

/// The strips or the tiles of an image.
struct TiffBlocks {
  explicit TiffBlocks(TIFF* tiff)
      : are_tiles(TIFFIsTiled(tiff) != 0),
        width(field<std::uint32_t>(tiff, are_tiles ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH)),
        height(are_tiles ? field<std::uint32_t>(tiff, TIFFTAG_TILELENGTH)
                         : std::min(field<std::uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP),
                                    field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH))),
        count(are_tiles ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff)),
        planes(field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE
                   ? field(tiff, TIFFTAG_SAMPLESPERPIXEL)
                   : 1) {
    frame_for(width, height, 1, false);
  }

  bool are_tiles;
  std::uint32_t width;
  std::uint32_t height;
  std::uint32_t count;
  int planes;
};

/// The most that a method can shrink data by, or 0 if there is no such bound.
std::uint64_t best_compression(int method) {
  switch (method) {
  case COMPRESSION_NONE:
    return 1;
  case COMPRESSION_PACKBITS:
    return 64;
  case COMPRESSION_ADOBE_DEFLATE:
  case COMPRESSION_DEFLATE:
    return 1032;
  case COMPRESSION_LZW:
    return 4096;
  default:
    return 0;
  }
}

/// Refuses a file that cannot hold its pixels, before a frame is allocated for them.
void require_blocks(TIFF* tiff, const TiffBlocks& blocks, const ImageInfo& info,
                    std::uint64_t file_size) {
  const int method = field(tiff, TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(method) == 0) {
    const TIFFCodec* known = TIFFFindCODEC(method);
    fail(ErrorCode::file, "this machine's libtiff lacks its compression, ",
         known != nullptr ? known->name : concat("number ", method));
  }
  for (std::uint32_t block = 0; block < blocks.count; ++block) {
    const std::uint64_t offset = TIFFGetStrileOffset(tiff, block);
    if (offset > file_size || TIFFGetStrileByteCount(tiff, block) > file_size - offset) {
      fail_truncated();
    }
    if (offset == 0) {
      fail(ErrorCode::file, "the TIFF data is damaged: ", blocks.are_tiles ? "tile " : "strip ",
           block, " was never written");
    }
  }
  const std::uint64_t bytes = blocks.are_tiles
                                  ? TIFFTileSize64(tiff) * blocks.count
                                  : TIFFVStripSize64(tiff, info.height) * blocks.planes;
  if (const std::uint64_t ratio = best_compression(method);
      ratio > 0 && bytes / ratio > file_size) {
    fail(ErrorCode::file, "the file is truncated: ", info.width, 'x', info.height,
         " pixels need at least ", bytes / ratio, " bytes, and it has ", file_size);
  }
}

Number tiff_number(TIFF* tiff) {
  const int format = field(tiff, TIFFTAG_SAMPLEFORMAT);
  const Number number{format == SAMPLEFORMAT_IEEEFP ? Number::floating
                      : format == SAMPLEFORMAT_INT  ? Number::signed_integer
                                                    : Number::unsigned_integer,
                      field(tiff, TIFFTAG_BITSPERSAMPLE)};
  if (format > SAMPLEFORMAT_VOID) {
    fail(ErrorCode::file, "its samples are complex numbers");
  }
  if (!number.can_be_read()) {
    fail(ErrorCode::file, "its samples of ", number.bits,
         " bits are of a kind that cannot be read");
  }
  return number;
}

/// Gray or RGB, whose samples keep their depth.
class TiffSamples {
public:
  TiffSamples(TIFF* tiff, int photometric)
      : number_(tiff_number(tiff)), channels_(field(tiff, TIFFTAG_SAMPLESPERPIXEL)),
        colors_(photometric == PHOTOMETRIC_RGB ? 3 : 1),
        is_negative_(photometric == PHOTOMETRIC_MINISWHITE && number_.is_level()) {
    std::uint16_t extras = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    const int extra = extras > 0 ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
    // OpenCV does not say that the fourth of its channels is alpha.
    const bool has_alpha =
        channels_ == colors_ + 1 && (extra != EXTRASAMPLE_UNSPECIFIED || colors_ == 3);
    if (channels_ != colors_ && !has_alpha) {
      fail(ErrorCode::file, "it has ", channels_, " bands, which are neither gray nor RGB, with ",
           "or without alpha. Save one band, or mark three as RGB.");
    }
    is_premultiplied_ = has_alpha && extra == EXTRASAMPLE_ASSOCALPHA;
    info_ = Canvas::frame(field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                          field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH), channels_, number_);
  }

  [[nodiscard]] const ImageInfo& info() const { return info_; }

  Image read(const Device& device, TiffCodec& codec, const TiffBlocks& blocks) const {
    Canvas canvas(device, info_, channels_, number_);
    const int interleaved = channels_ / blocks.planes;
    const std::size_t pitch = (std::size_t{blocks.width} * interleaved * number_.bits + 7) / 8;
    std::vector<std::uint8_t> bytes(pitch * blocks.height);
    const auto decode = blocks.are_tiles ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    std::vector<double> values;
    std::uint32_t block = 0;
    for (int plane = 0; plane < blocks.planes; ++plane) {
      for (int top = 0; top < info_.height; top += blocks.height) {
        for (int left = 0; left < info_.width; left += blocks.width) {
          const int rows = std::min<int>(blocks.height, info_.height - top);
          codec.guard([&] {
            return decode(codec.tiff(), block++, bytes.data(), bytes.size()) >=
                   static_cast<tmsize_t>(rows * pitch);
          });
          values.resize(std::min<std::size_t>(blocks.width, info_.width - left) * interleaved);
          for (int row = 0; row < rows; ++row) {
            number_.read(&bytes[row * pitch], values);
            draw(canvas, values, left, top + row, plane, interleaved);
          }
        }
      }
    }
    Image image = std::move(canvas).finish();
    if (is_premultiplied_) {
      rowflow::sample_size(info_.format) == 1 ? divide_by_alpha<std::uint8_t>(image)
                                              : divide_by_alpha<std::uint16_t>(image);
    }
    return image;
  }

private:
  void draw(Canvas& canvas, const std::vector<double>& values, int x, int y, int plane,
            int interleaved) const {
    for (auto value = values.begin(); value != values.end(); ++x) {
      for (int channel = plane; channel < plane + interleaved; ++channel, ++value) {
        const bool inverts = is_negative_ && channel < colors_;
        canvas.set(x, y, channel, inverts ? (1 << number_.bits) - 1 - *value : *value);
      }
    }
  }

  template <class Sample> static void divide_by_alpha(const ImageView& image) {
    constexpr std::uint32_t kOpaque = std::numeric_limits<Sample>::max();
    const std::uint32_t white = white_of(image.info);
    for (int y = 0; y < image.info.height; ++y) {
      auto* pixel = reinterpret_cast<Sample*>(image.planes[0].row(y));
      for (int x = 0; x < image.info.width; ++x, pixel += 4) {
        for (int channel = 0; channel < 3 && pixel[3] > 0; ++channel) {
          pixel[channel] = std::min(white, (pixel[channel] * kOpaque + pixel[3] / 2) / pixel[3]);
        }
      }
    }
  }

  Number number_;
  int channels_;
  int colors_;
  bool is_negative_;
  bool is_premultiplied_ = false;
  ImageInfo info_;
};

bool has_gray_palette(TIFF* tiff) {
  const std::uint16_t* red = nullptr;
  const std::uint16_t* green = nullptr;
  const std::uint16_t* blue = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue) == 0) {
    return false;
  }
  const std::size_t colors = std::size_t{1} << field(tiff, TIFFTAG_BITSPERSAMPLE);
  return std::equal(red, red + colors, green) && std::equal(red, red + colors, blue);
}

/// The frame for a palette, YCbCr, CMYK or Lab, which libtiff turns into 8-bit RGB.
ImageInfo rendered_frame(TIFF* tiff, int photometric) {
  char refusal[1024];
  if (TIFFRGBAImageOK(tiff, refusal) == 0) {
    fail(ErrorCode::file, "the TIFF data is of an unsupported kind (", refusal, ')');
  }
  return frame_for(field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                   field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH),
                   photometric == PHOTOMETRIC_PALETTE && has_gray_palette(tiff) ? 1 : 3, false);
}

Image render(const Device& device, TiffCodec& codec, const ImageInfo& info) {
  std::vector<std::uint32_t> pixels(std::size_t{1} * info.width * info.height);
  // In the file's own orientation it leaves the rows as they are stored.
  codec.guard([&] {
    return TIFFReadRGBAImageOriented(codec.tiff(), info.width, info.height, pixels.data(),
                                     field(codec.tiff(), TIFFTAG_ORIENTATION), 1) != 0;
  });
  Image image(device, info);
  const int channels = info.format == Format::gray8 ? 1 : 3;
  auto pixel = pixels.cbegin();
  for (int y = 0; y < info.height; ++y) {
    std::uint8_t* out = image.view().planes[0].row(y);
    for (int x = 0; x < info.width; ++x, ++pixel) {
      for (int channel = 0; channel < channels; ++channel) {
        *out++ = *pixel >> (8 * channel);
      }
    }
  }
  return image;
}

} // namespace

Image read_tiff(const Device& device, InputFile& file) {
  if (file.has_signature("CR\x02", 8)) {
    fail_not_an_image(file); // Canon's CR2, whose first page is a preview and does not say so.
  }
  const std::uint64_t file_size = file.make_seekable();
  // Not mapped, since a file that shrank meanwhile would then end the process.
  TiffCodec codec(file.stream(), "rm");
  TIFF* tiff = codec.tiff();
  skip_thumbnails(tiff);

  const int photometric = field<std::uint16_t>(
      tiff, TIFFTAG_PHOTOMETRIC,
      field(tiff, TIFFTAG_SAMPLESPERPIXEL) >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  std::optional<TiffSamples> samples;
  if (photometric <= PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_CFA) {
    samples.emplace(tiff, photometric);
  }
  const ImageInfo info = samples ? samples->info() : rendered_frame(tiff, photometric);
  const TiffBlocks blocks(tiff);
  require_blocks(tiff, blocks, info, file_size);
  return upright(device,
                 samples ? samples->read(device, codec, blocks) : render(device, codec, info),
                 field(tiff, TIFFTAG_ORIENTATION));
}

void write_tiff(Raster& raster, OutputFile& file) {
  // Offsets have 32 bits unless it is a BigTIFF, which fewer programs read.
  constexpr std::uint64_t kMostClassicBytes = 4'000'000'000;
  raster.use_little_endian();
  const bool is_big = raster.row(0).size() * raster.height() > kMostClassicBytes;
  TiffCodec codec(file.stream(), is_big ? "w8" : "w");
  TIFF* tiff = codec.tiff();
  const auto set = [&](ttag_t tag, auto... values) {
    codec.guard([&] { return TIFFSetField(tiff, tag, values...) != 0; });
  };
  set(TIFFTAG_IMAGEWIDTH, raster.width());
  set(TIFFTAG_IMAGELENGTH, raster.height());
  set(TIFFTAG_SAMPLESPERPIXEL, raster.channels());
  set(TIFFTAG_BITSPERSAMPLE, 8 * raster.sample_bytes());
  set(TIFFTAG_SAMPLEFORMAT, raster.is_float() ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  set(TIFFTAG_PHOTOMETRIC, raster.channels() == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  if (raster.channels() == 4) {
    const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    set(TIFFTAG_EXTRASAMPLES, 1, &alpha);
  }
  set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  set(TIFFTAG_PREDICTOR, raster.is_float() ? PREDICTOR_NONE : PREDICTOR_HORIZONTAL);
  set(TIFFTAG_ROWSPERSTRIP, 64);
  for (int y = 0; y < raster.height(); ++y) {
    codec.guard([&] { return TIFFWriteScanline(tiff, raster.row(y).data(), y, 0) == 1; });
  }
  codec.guard([&] { return TIFFWriteDirectory(tiff) != 0; });
}

} // namespace rowflow::detail::io
