#pragma once

// Image files: JPEG, PNG, TIFF, BMP, netpbm and .npy. Link rowflow::io.

#include <rowflow/device.hpp>
#include <rowflow/export.hpp>
#include <rowflow/image.hpp>
#include <rowflow/tensor.hpp>

#include <string>

namespace rowflow {

/// Reads an image into `mapped` memory. The file's content tells its type, whatever its name.
///
/// The result is `gray8`, `rgb` or `rgba`, for deeper files `gray16`, `rgb48` or `rgba64`, and for
/// gray floats `grayf32`; gray with alpha becomes RGBA. Samples of 9 to 15 bits keep their values,
/// and `ImageInfo::bits` says so. It is upright by its orientation tag, and no gamma or colour
/// profile is applied. A truncated or damaged file throws `ErrorCode::file`, never gives part of an
/// image.
ROWFLOW_API Image load(const Device& device, const std::string& path);

/// What saving does when the name is taken.
enum class IfExists {
  replace, ///< A symbolic link stays, and the file that it leads to is replaced.
  fail     ///< Throws `ErrorCode::file`, even for a file that appears while this one is written.
};

/// Writes an image that the CPU can reach, as the extension says: `.png`, `.jpg`, `.jpeg`, `.tif`,
/// `.tiff`, `.pgm`, `.ppm`, `.pnm` or `.npy`. The file shows what the image's tags mean: YUV
/// becomes RGB by its matrix, limited range is stretched, and fewer `bits` are scaled to full depth
/// unless netpbm can state them. A type that cannot hold the image's depth, floats, colour or
/// transparency is refused. The file appears whole or not at all; a failure leaves an older one.
ROWFLOW_API void save(const ConstImageView& image, const std::string& path,
                      IfExists if_exists = IfExists::replace);

/// Writes a filter's output as a NumPy file with a batch of one, likewise whole or not at all.
ROWFLOW_API void save_tensor(const TensorInfo& tensor, const ConstImageView& elements,
                             const std::string& path, IfExists if_exists = IfExists::replace);

} // namespace rowflow
