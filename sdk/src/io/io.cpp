#include "common/edge.hpp"
#include "common/text.hpp"
#include "io/codecs.hpp"
#include "resources/picture.hpp"

#include <rowflow/io.hpp>

#include <strings.h>

namespace rowflow {
namespace detail::io {
namespace {

Image decode(const Device& device, InputFile& file) {
  // One byte tells the types apart, and a pipe can take one back. Each reader checks the rest.
  switch (file.peek()) {
  case 0xFF:
    return read_jpeg(device, file);
  case 0x89:
    return read_png(device, file);
  case 'P':
    return read_netpbm(device, file);
  case EOF:
    fail(ErrorCode::file, "the file is empty");
  default:
    fail_not_an_image();
  }
}

using Writer = void (*)(Raster&, OutputFile&);

Writer writer_for(const std::string& path) {
  constexpr std::pair<const char*, Writer> kWriters[] = {
      {".png", write_png}, {".jpg", write_jpeg}, {".jpeg", write_jpeg},
      {".pgm", write_pgm}, {".ppm", write_ppm},  {".pnm", write_pnm}};
  const std::string extension = std::filesystem::path(path).extension();
  for (const auto& [known, writer] : kWriters) {
    if (strcasecmp(extension.c_str(), known) == 0) {
      return writer;
    }
  }
  fail(ErrorCode::invalid_argument, "the name must end in .png, .jpg, .jpeg, .pgm, .ppm or .pnm");
}

} // namespace
} // namespace detail::io

void detail::rowflow_io_decode(OpenFile* file, Picture* picture) try {
  io::InputFile input(std::move(*file));
  const Image image = io::decode(Device::open(Backend::reference), input);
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
