#include "backends/buffers.hpp"

#include "image/views.hpp"

namespace rowflow::detail {

Buffers::Buffers(BufferPlan plan,
                 const std::function<Allocation(const BufferPlan::Buffer&)>& allocate)
    : buffer_of_(std::move(plan.buffer_of)) {
  for (const BufferPlan::Buffer& buffer : plan.buffers) {
    buffers_.push_back(allocate(buffer));
  }
}

std::uint8_t* Buffers::address(const Value& value) const {
  return buffers_[buffer_of_[value.id].value()].bytes.get();
}

ImageView Buffers::view(const Value& value) const {
  const Allocation& buffer = buffers_[buffer_of_[value.id].value()];
  if (value.has_rows()) {
    return lay_out(value.info, buffer.memory, buffer.bytes.get());
  }
  ImageView bytes{value.info, buffer.memory};
  bytes.planes[0].data = buffer.bytes.get();
  return bytes;
}

ConstImageView Buffers::source_of(const Pass& pass, const ConstImageView& input) const {
  return pass.loads_input() ? input : ConstImageView(view(pass.source()));
}

std::optional<ImageView> Buffers::target_of(const Pass& pass,
                                            const std::optional<ImageView>& output) const {
  if (pass.store == Pass::Store::output && output) {
    return ImageView{pass.result().info, output->memory,
                     output->planes}; // The caller's may lack tags.
  }
  return pass.store == Pass::Store::buffer ? std::optional(view(pass.result())) : std::nullopt;
}

} // namespace rowflow::detail
