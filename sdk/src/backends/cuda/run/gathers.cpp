#include "backends/cuda/run/gathers.hpp"

#include "backends/cuda/run/tables.hpp"

namespace rowflow::detail::cuda {

template <class Item>
const Item* Gathers::keep(const Context& context, const std::vector<Item>& items) {
  on_gpu_.push_back(upload(context, items.data(), items.size() * sizeof(Item)));
  return reinterpret_cast<const Item*>(on_gpu_.back().bytes.get());
}

Gathers::Gathers(const Context& context, const GatherOperation& operation)
    : main_(plane(context, operation, 0)) {
  const Layout& layout = layout_of(operation.input.format);
  if (layout.family == Family::yuv) {
    chroma_ = layout.components[1].shift_x > 0 ? plane(context, operation, 1) : main_;
    chroma_.fill = operation.fill[1];
  }
}

kernels::Gather Gathers::plane(const Context& context, const GatherOperation& operation,
                               int index) {
  const Component& channel = layout_of(operation.input.format).components[index];
  kernels::Gather gather{};
  gather.width = subsampled(operation.input.width, channel.shift_x);
  gather.height = subsampled(operation.input.height, channel.shift_y);
  gather.output_width = subsampled(operation.width, channel.shift_x);
  gather.fill = operation.fill[0];
  gather.alpha = operation.fill[3];
  if (const auto* remap = std::get_if<Remap>(&operation.kind)) {
    gather.map = keep(context, remap->maps()->of(channel).words);
    return gather;
  }
  const Axis across = operation.across(channel);
  const Axis down = operation.down(channel);
  gather.columns = keep(context, across.taps);
  gather.rows = keep(context, down.taps);
  gather.across = across.scale;
  gather.down = down.scale;
  gather.reciprocal = kernels::area_reciprocal(kernels::u64{across.scale.input} * down.scale.input);
  return gather;
}

void Gathers::lay(kernels::PlaneArguments* planes) const {
  planes[0].gather = main_;
  planes[1].gather = planes[2].gather = chroma_;
}

} // namespace rowflow::detail::cuda
