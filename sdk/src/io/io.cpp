#include "common/edge.hpp"
#include "common/npy_header.hpp"
#include "common/text.hpp"
#include "io/canvas.hpp"
#include "io/codecs.hpp"
#include "resources/picture.hpp"

#include <rowflow/io.hpp>

#include <strings.h>

namespace rowflow {
namespace detail::io {
namespace {

using namespace std::string_view_literals;

Image decode(const Device& device, InputFile& file) {
  constexpr std::pair<std::string_view, Image (*)(const Device&, InputFile&)> kReaders[] = {
      {"\xFF\xD8", read_jpeg}, {"\x89", read_png},     {"P", read_netpbm},
      {"II*\0"sv, read_tiff},  {"MM\0*"sv, read_tiff}, {"II+\0"sv, read_tiff},
      {"MM\0+"sv, read_tiff},  {"BM", read_bmp},       {kNpyMagic, read_npy}};
  if (file.peek() == EOF) {
    fail(ErrorCode::file, "the file is empty");
  }
  for (const auto& [signature, read] : kReaders) {
    if (file.has_signature(signature)) {
      return read(device, file);
    }
  }
  fail_not_an_image(file);
}

/// Operators take their pictures as integers.
Image decode_integers(InputFile& file) {
  const Device device = Device::open(Backend::reference);
  Image image = decode(device, file);
  if (image.info().format != Format::grayf32) {
    return image;
  }
  std::optional<Image> levels = as_gray16(device, image, UINT16_MAX);
  if (!levels) {
    fail(ErrorCode::file, "a picture that a chain names must have integers from 0 to 65535, or "
                          "floats from 0 to 1, and this one has other values");
  }
  return std::move(*levels);
}

using Writer = void (*)(Raster&, OutputFile&);

Writer writer_for(const std::string& path) {
  constexpr std::pair<const char*, Writer> kWriters[] = {
      {".png", write_png},  {".jpg", write_jpeg},  {".jpeg", write_jpeg},
      {".pgm", write_pgm},  {".ppm", write_ppm},   {".pnm", write_pnm},
      {".tif", write_tiff}, {".tiff", write_tiff}, {".npy", write_npy}};
  const std::string extension = std::filesystem::path(path).extension();
  for (const auto& [known, writer] : kWriters) {
    if (strcasecmp(extension.c_str(), known) == 0) {
      return writer;
    }
  }
  fail(ErrorCode::invalid_argument,
       "the name must end in .png, .jpg, .jpeg, .tif, .tiff, .pgm, .ppm, .pnm or .npy");
}

} // namespace
} // namespace detail::io

void detail::rowflow_io_decode(OpenFile* file, Picture* picture) try {
  io::InputFile input(std::move(*file));
  const Image image = io::decode_integers(input);
  picture->info = image.info();
  picture->bytes.reserve(row_bytes(image.info()) * image.info().height);
  for (int y = 0; y < image.info().height; ++y) {
    const std::uint8_t* row = image.view().planes[0].row(y);
    picture->bytes.insert(picture->bytes.end(), row, row + row_bytes(image.info()));
  }
} catch (const std::exception&) {
  rethrow_at_edge();
}

Image load(const Device& device, const std::string& path) try {
  try {
    detail::io::InputFile file(path);
    return detail::io::decode(device, file);
  } catch (const Error& error) {
    // A size that `validate` calls a wrong argument came from the file, not from the caller.
    detail::fail(error.code() == ErrorCode::invalid_argument ? ErrorCode::file : error.code(),
                 "cannot read '", path, "': ", error.what());
  }
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

void save(const ConstImageView& image, const std::string& path, IfExists if_exists) try {
  try {
    const detail::io::Writer write = detail::io::writer_for(path);
    detail::io::Raster raster(image);
    detail::io::OutputFile file(path, if_exists);
    write(raster, file);
    file.commit();
  } catch (const Error& error) {
    detail::fail(error.code(), "cannot write '", path, "': ", error.what());
  }
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
