#pragma once

// Image files: JPEG, PNG and netpbm. Link rowflow::io.

#include <rowflow/device.hpp>
#include <rowflow/export.hpp>
#include <rowflow/image.hpp>
#include <rowflow/tensor.hpp>

#include <string>

namespace rowflow {

/// Reads an image into `mapped` memory. The file's content tells its type, whatever its name.
///
/// The result is `gray8`, `rgb` or `rgba`, or for deeper files `gray16`, `rgb48` or `rgba64`; gray
/// with alpha becomes RGBA. It is upright by its EXIF tag, and no gamma or colour profile is
/// applied. A truncated or damaged file throws `ErrorCode::file`, never gives part of an image.
ROWFLOW_API Image load(const Device& device, const std::string& path);

/// What saving does when the name is taken.
enum class IfExists {
  replace, ///< A symbolic link stays, and the file that it leads to is replaced.
  fail     ///< Throws `ErrorCode::file`, even for a file that appears while this one is written.
};

/// Writes an integer gray or RGB image that the CPU can reach, as the extension says: `.png`,
/// `.jpg`, `.jpeg`, `.pgm`, `.ppm` or `.pnm`. A type that cannot hold the image's depth, colour or
/// transparency is refused. The file appears whole or not at all; a failure leaves an older one.
ROWFLOW_API void save(const ConstImageView& image, const std::string& path,
                      IfExists if_exists = IfExists::replace);

/// Writes a filter's output as a NumPy file with a batch of one, likewise whole or not at all.
ROWFLOW_API void save_tensor(const TensorInfo& tensor, const ConstImageView& elements,
                             const std::string& path, IfExists if_exists = IfExists::replace);

} // namespace rowflow
