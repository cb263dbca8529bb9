#include "common/edge.hpp"
#include "common/text.hpp"
#include "image/allocation.hpp"
#include "io/output_file.hpp"
#include "io/raster.hpp"

#include <rowflow/io.hpp>

namespace rowflow {
namespace {

using detail::concat;

/// Of version 1.0, padded so that the data is aligned.
std::string npy_header(const TensorInfo& tensor) {
  constexpr std::size_t kAlignment = 64;
  constexpr std::size_t kPreambleBytes = 10;
  const std::string plane = concat(tensor.height, ", ", tensor.width);
  std::string fields =
      concat("{'descr': '<", tensor.type == TensorType::f32 ? "f4" : "f2",
             "', 'fortran_order': False, 'shape': (1, ",
             tensor.layout == TensorLayout::chw ? concat(tensor.channels, ", ", plane)
                                                : concat(plane, ", ", tensor.channels),
             "), }");
  fields.append(kAlignment - 1 - (kPreambleBytes + fields.size()) % kAlignment, ' ');
  fields += '\n';
  return concat("\x93NUMPY\x01", '\0', static_cast<char>(fields.size() & 0xff),
                static_cast<char>(fields.size() >> 8), fields);
}

void require_elements_of(const TensorInfo& tensor, const ConstImageView& elements) {
  const ImageInfo wanted = tensor_view(tensor, nullptr, Memory::host).info;
  const ImageInfo& given = elements.info;
  if (given.format != wanted.format || given.width != wanted.width ||
      given.height != wanted.height) {
    detail::fail(ErrorCode::invalid_argument, "the image is not that tensor's");
  }
  if (!detail::cpu_can_touch(elements.memory)) {
    detail::fail(ErrorCode::invalid_argument,
                 "the CPU cannot reach the tensor; copy it to mapped memory first");
  }
  detail::io::require_rows(elements);
}

} // namespace

void save_tensor(const TensorInfo& tensor, const ConstImageView& elements, const std::string& path,
                 IfExists if_exists) try {
  try {
    require_elements_of(tensor, elements);
    detail::io::OutputFile file(path, if_exists);
    const std::string header = npy_header(tensor);
    file.write(header.data(), header.size());
    for (int y = 0; y < elements.info.height; ++y) {
      file.write(elements.planes[0].row(y), row_bytes(elements.info));
    }
    file.commit();
  } catch (const Error& error) {
    detail::fail(error.code(), "cannot write '", path, "': ", error.what());
  }
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
