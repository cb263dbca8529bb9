#include "common/text.hpp"
#include "io/codecs.hpp"

#include <png.h>

#include <array>
#include <csetjmp>

namespace rowflow::detail::io {
namespace {

/// Deflate cannot shrink data by more than this.
constexpr std::uint64_t kBestCompression = 1032;

enum class Direction { read, write };

/// A libpng reader or writer whose errors become exceptions.
class PngCodec {
public:
  PngCodec(Direction direction, std::FILE* stream) : direction_(direction), stream_(stream) {
    const auto create =
        direction == Direction::read ? png_create_read_struct : png_create_write_struct;
    png = create(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
    info = png_create_info_struct(png);
    if (info == nullptr) {
      destroy();
      fail(ErrorCode::out_of_memory, "libpng is out of memory");
    }
    png_init_io(png, stream);
  }
  PngCodec(const PngCodec&) = delete;
  PngCodec& operator=(const PngCodec&) = delete;
  ~PngCodec() { destroy(); }

  /// libpng leaves `calls` by longjmp, so they must hold nothing with a destructor.
  template <class Calls> void guard(const Calls& calls) {
    if (setjmp(png_jmpbuf(png)) != 0) {
      throw_error();
    }
    calls();
  }

  png_structp png = nullptr;
  png_infop info = nullptr;

private:
  static void on_error(png_structp failed, png_const_charp text) {
    auto& message = static_cast<PngCodec*>(png_get_error_ptr(failed))->message_;
    std::snprintf(message.data(), message.size(), "%s", text);
    png_longjmp(failed, 1);
  }

  [[noreturn]] void throw_error() const {
    // Only its words tell: "Out of memory", or zlib's "insufficient memory".
    if (std::string_view(message_.data()).find(" memory") != std::string_view::npos) {
      fail(ErrorCode::out_of_memory, "libpng is out of memory");
    }
    require_no_error(stream_);
    if (std::feof(stream_) != 0) {
      fail_truncated();
    }
    fail(ErrorCode::file, "the PNG data is damaged (", message_.data(), ')');
  }

  void destroy() {
    if (direction_ == Direction::read) {
      png_destroy_read_struct(&png, &info, nullptr);
    } else {
      png_destroy_write_struct(&png, &info);
    }
  }

  Direction direction_;
  std::FILE* stream_;
  std::array<char, 256> message_{};
};

ImageInfo frame_of(const PngCodec& codec) {
  const int type = png_get_color_type(codec.png, codec.info);
  const bool has_alpha = (type & PNG_COLOR_MASK_ALPHA) != 0 ||
                         png_get_valid(codec.png, codec.info, PNG_INFO_tRNS) != 0;
  const int colors = (type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1;
  return frame_for(png_get_image_width(codec.png, codec.info),
                   png_get_image_height(codec.png, codec.info), colors + (has_alpha ? 1 : 0),
                   png_get_bit_depth(codec.png, codec.info) == 16);
}

std::string exif_of(const PngCodec& codec) {
  png_bytep data = nullptr;
  png_uint_32 size = 0;
  if (png_get_eXIf_1(codec.png, codec.info, &size, &data) == 0) {
    return {};
  }
  return std::string(kExifPrefix).append(reinterpret_cast<const char*>(data), size);
}

} // namespace

Image read_png(const Device& device, InputFile& file) {
  std::array<png_byte, 8> signature{};
  file.read(signature.data(), signature.size());
  if (png_sig_cmp(signature.data(), 0, signature.size()) != 0) {
    fail_not_an_image(file);
  }
  PngCodec codec(Direction::read, file.stream());
  codec.guard([&] {
    png_set_sig_bytes(codec.png, signature.size());
    // Rowflow's own limits are tighter, and their message is clearer.
    png_set_user_limits(codec.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(codec.png, codec.info);
  });
  const ImageInfo info = frame_of(codec);
  file.require_end_marker("IEND\xAE\x42\x60\x82");
  file.require_bytes(png_get_rowbytes(codec.png, codec.info) * info.height / kBestCompression,
                     info);

  Image image(device, info);
  std::vector<png_bytep> rows(info.height);
  for (int y = 0; y < info.height; ++y) {
    rows[y] = image.view().planes[0].row(y);
  }
  codec.guard([&] {
    png_set_expand(codec.png);
    png_set_swap(codec.png);
    if (info.format == Format::rgba || info.format == Format::rgba64) {
      png_set_gray_to_rgb(codec.png);
    }
    png_set_interlace_handling(codec.png);
    png_read_update_info(codec.png, codec.info);
    if (png_get_rowbytes(codec.png, codec.info) != row_bytes(info)) {
      png_error(codec.png, "its transparency does not fit its colour type");
    }
    png_read_image(codec.png, rows.data());
    png_read_end(codec.png, codec.info);
  });
  return upright(device, std::move(image), orientation_tag(exif_of(codec)));
}

void write_png(Raster& raster, OutputFile& file) {
  raster.require_integers();
  const int type = (raster.channels() >= 3 ? PNG_COLOR_MASK_COLOR : 0) |
                   (raster.channels() == 4 ? PNG_COLOR_MASK_ALPHA : 0);
  PngCodec codec(Direction::write, file.stream());
  codec.guard([&] {
    png_set_IHDR(codec.png, codec.info, raster.width(), raster.height(),
                 raster.is_16_bit() ? 16 : 8, type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(codec.png, codec.info);
    for (int y = 0; y < raster.height(); ++y) {
      png_write_row(codec.png, raster.row(y).data());
    }
    png_write_end(codec.png, nullptr);
  });
}

} // namespace rowflow::detail::io
