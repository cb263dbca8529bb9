#include "common/edge.hpp"
#include "image/layout.hpp"

#include <rowflow/tensor.hpp>

namespace rowflow {

ImageView tensor_view(const TensorInfo& tensor, void* data, Memory memory) try {
  const bool is_planar = tensor.layout == TensorLayout::chw;
  const ImageInfo info{tensor.type == TensorType::f32 ? Format::grayf32 : Format::gray16,
                       tensor.width * (is_planar ? 1 : tensor.channels),
                       tensor.height * (is_planar ? tensor.channels : 1)};
  return {info, memory, {{{static_cast<std::uint8_t*>(data), row_bytes(info)}}}};
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::size_t tensor_bytes(const TensorInfo& tensor) try {
  return detail::frame_bytes(tensor_view(tensor, nullptr, Memory::host).info);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
