#pragma once

#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "io/raster.hpp"

#include <rowflow/image.hpp>

#include <string_view>

namespace rowflow::detail::io {

Image read_jpeg(const Device& device, InputFile& file);
Image read_png(const Device& device, InputFile& file);
Image read_netpbm(const Device& device, InputFile& file);

void write_jpeg(Raster& raster, OutputFile& file);
void write_png(Raster& raster, OutputFile& file);
/// Raw PGM for gray, and raw PPM for colour.
void write_pnm(Raster& raster, OutputFile& file);
void write_pgm(Raster& raster, OutputFile& file);
void write_ppm(Raster& raster, OutputFile& file);

/// What an EXIF block starts with in a JPEG file.
inline constexpr std::string_view kExifPrefix{"Exif\0\0", 6};

/// Turns `stored` as the orientation tag in `exif` says. With no sound tag, it stays as it is.
Image upright(const Device& device, Image stored, std::string_view exif);

} // namespace rowflow::detail::io
