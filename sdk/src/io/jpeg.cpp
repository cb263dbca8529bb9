#include "common/text.hpp"
#include "io/codecs.hpp"

#include <csetjmp>
#include <cstdio>

// libjpeg's headers need <cstdio> first, and this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace rowflow::detail::io {
namespace {

constexpr int kQuality = 95;
constexpr int kExifMarker = JPEG_APP0 + 1;

/// A libjpeg compressor or decompressor whose errors become exceptions.
template <class State> class JpegCodec {
public:
  explicit JpegCodec(std::FILE* stream) : stream_(stream) {
    state.err = jpeg_std_error(&errors_);
    state.client_data = &jump_;
    errors_.error_exit = leave;
    errors_.emit_message = on_message;
  }
  JpegCodec(const JpegCodec&) = delete;
  JpegCodec& operator=(const JpegCodec&) = delete;
  ~JpegCodec() { jpeg_destroy(common()); }

  /// libjpeg leaves `calls` by longjmp, so they must hold nothing with a destructor.
  template <class Calls> void guard(const Calls& calls) {
    if (setjmp(jump_) != 0) {
      throw_error();
    }
    calls();
  }

  State state{};

private:
  j_common_ptr common() { return reinterpret_cast<j_common_ptr>(&state); }

  [[noreturn]] static void leave(j_common_ptr codec) {
    std::longjmp(*static_cast<std::jmp_buf*>(codec->client_data), 1);
  }

  /// libjpeg only warns of lost data, and makes up the pixels. Other warnings are about quirks
  /// that cameras have, and cost no pixel.
  static void on_message(j_common_ptr codec, int level) {
    const int code = codec->err->msg_code;
    const bool is_quirk = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                          code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !is_quirk) {
      leave(codec);
    }
  }

  [[noreturn]] void throw_error() {
    require_no_error(stream_);
    if (errors_.msg_code == JWRN_JPEG_EOF) {
      fail_truncated();
    }
    if (errors_.msg_code == JERR_IMAGE_TOO_BIG) {
      fail(ErrorCode::limit_exceeded, "the image is too large; JPEG's limit is ",
           JPEG_MAX_DIMENSION, " pixels a side");
    }
    char text[JMSG_LENGTH_MAX];
    errors_.format_message(common(), text);
    if (errors_.msg_code == JERR_OUT_OF_MEMORY) {
      fail(ErrorCode::out_of_memory, text);
    }
    fail(ErrorCode::file, "the JPEG data is damaged or of an unsupported kind (", text, ')');
  }

  std::FILE* stream_;
  jpeg_error_mgr errors_{};
  std::jmp_buf jump_{};
};

std::string exif_of(const jpeg_decompress_struct& jpeg) {
  for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.substr(0, kExifPrefix.size()) == kExifPrefix) {
      return std::string(data);
    }
  }
  return {};
}

/// Huffman coding spends at least a bit on each block; arithmetic coding has no such floor.
std::uint64_t least_bytes(const jpeg_decompress_struct& jpeg) {
  const jpeg_component_info& first = jpeg.comp_info[0];
  return jpeg.arith_code ? 0 : std::uint64_t{first.width_in_blocks} * first.height_in_blocks / 8;
}

/// Adobe's files store 255 for no ink, and others 0.
void inks_to_rgb(const std::vector<std::uint8_t>& inks, bool is_adobe, std::uint8_t* rgb) {
  const auto light = [&](std::size_t i) { return is_adobe ? inks[i] : 255 - inks[i]; };
  for (std::size_t pixel = 0; pixel < inks.size(); pixel += 4) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      *rgb++ = (light(pixel + channel) * light(pixel + 3) + 127) / 255;
    }
  }
}

} // namespace

Image read_jpeg(const Device& device, InputFile& file) {
  JpegCodec<jpeg_decompress_struct> codec(file.stream());
  jpeg_decompress_struct& jpeg = codec.state;
  codec.guard([&] {
    jpeg_create_decompress(&jpeg);
    jpeg_stdio_src(&jpeg, file.stream());
    jpeg_save_markers(&jpeg, kExifMarker, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);
  });
  if (jpeg.out_color_space == JCS_UNKNOWN) {
    fail(ErrorCode::file, "a JPEG of ", jpeg.num_components, " channels is not gray, RGB or CMYK");
  }
  const ImageInfo info =
      frame_for(jpeg.image_width, jpeg.image_height, jpeg.num_components == 1 ? 1 : 3, false);
  file.require_end_marker("\xFF\xD9", jpeg.src->bytes_in_buffer);
  file.require_bytes(least_bytes(jpeg), info, jpeg.src->bytes_in_buffer);

  const int orientation = orientation_tag(exif_of(jpeg));
  const bool is_cmyk = jpeg.out_color_space == JCS_CMYK;
  std::vector<std::uint8_t> inks(is_cmyk ? 4 * info.width : 0);
  Image image(device, info);
  const BasicPlane<std::uint8_t> pixels = image.view().planes[0];
  codec.guard([&] {
    jpeg_start_decompress(&jpeg);
    for (int y = 0; y < info.height; ++y) {
      JSAMPROW row = is_cmyk ? inks.data() : pixels.row(y);
      jpeg_read_scanlines(&jpeg, &row, 1);
      if (is_cmyk) {
        inks_to_rgb(inks, jpeg.saw_Adobe_marker, pixels.row(y));
      }
    }
    jpeg_finish_decompress(&jpeg);
  });
  return upright(device, std::move(image), orientation);
}

void write_jpeg(Raster& raster, OutputFile& file) {
  raster.require_integers();
  if (raster.is_16_bit()) {
    fail(ErrorCode::invalid_argument, "the image has 16 bits, and JPEG holds 8. Save it as .png.");
  }
  raster.drop_alpha();
  JpegCodec<jpeg_compress_struct> codec(file.stream());
  jpeg_compress_struct& jpeg = codec.state;
  codec.guard([&] {
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file.stream());
    jpeg.image_width = raster.width();
    jpeg.image_height = raster.height();
    jpeg.input_components = raster.channels();
    jpeg.in_color_space = raster.channels() == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, kQuality, TRUE);
    // No chroma subsampling: it would smear the thin coloured lines that filters draw.
    jpeg.comp_info[0].h_samp_factor = 1;
    jpeg.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < raster.height(); ++y) {
      JSAMPROW row = raster.row(y).data();
      jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
  });
}

} // namespace rowflow::detail::io
