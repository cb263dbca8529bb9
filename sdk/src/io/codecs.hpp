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
Image read_tiff(const Device& device, InputFile& file);
Image read_bmp(const Device& device, InputFile& file);
Image read_npy(const Device& device, InputFile& file);

/// Names the file's type, if it is a known one.
[[noreturn]] void fail_not_an_image(const InputFile& file);

void write_tiff(Raster& raster, OutputFile& file);
void write_npy(Raster& raster, OutputFile& file);
void write_jpeg(Raster& raster, OutputFile& file);
void write_png(Raster& raster, OutputFile& file);
/// Raw PGM for gray, and raw PPM for colour.
void write_pnm(Raster& raster, OutputFile& file);
void write_pgm(Raster& raster, OutputFile& file);
void write_ppm(Raster& raster, OutputFile& file);

/// What an EXIF block starts with in a JPEG file.
inline constexpr std::string_view kExifPrefix{"Exif\0\0", 6};

/// The orientation tag in `exif`, or with no sound tag 1, which is upright.
int orientation_tag(std::string_view exif);
/// Turns `stored` as an orientation tag of EXIF or TIFF says.
Image upright(const Device& device, Image stored, int tag);

} // namespace rowflow::detail::io
