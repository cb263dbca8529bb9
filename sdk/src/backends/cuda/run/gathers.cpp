#include "backends/cuda/run/gathers.hpp"

#include "backends/cuda/run/tables.hpp"

namespace rowflow::detail::cuda {

template <class Item>
const Item* Gathers::keep(const Context& context, const std::vector<Item>& items) {
  on_gpu_.push_back(upload(context, items.data(), items.size() * sizeof(Item)));
  return reinterpret_cast<const Item*>(on_gpu_.back().bytes.get());
}

Gathers::Gathers(const Context& context, const Resample& resample)
    : main_(plane(context, resample, 0)) {
  const Layout& layout = layout_of(resample.input.format);
  if (layout.family == Family::yuv) {
    chroma_ = layout.components[1].shift_x > 0 ? plane(context, resample, 1) : main_;
    chroma_.fill = resample.fill[1];
  }
}

kernels::Gather Gathers::plane(const Context& context, const Resample& resample, int index) {
  const Component& channel = layout_of(resample.input.format).components[index];
  kernels::Gather gather{};
  gather.width = subsampled(resample.input.width, channel.shift_x);
  gather.height = subsampled(resample.input.height, channel.shift_y);
  gather.output_width = subsampled(resample.width, channel.shift_x);
  gather.fill = resample.fill[0];
  gather.alpha = resample.fill[3];
  if (const auto* remap = std::get_if<Remap>(&resample.kind)) {
    gather.map = keep(context, remap->maps()->of(channel).words);
    return gather;
  }
  if (resample.is_listed(channel)) {
    const ListedAxis across = resample.listed_across(channel);
    const ListedAxis down = resample.listed_down(channel);
    gather.columns = keep(context, across.taps);
    gather.rows = keep(context, down.taps);
    gather.across.input = across.each;
    gather.down.input = down.each;
    return gather;
  }
  const Axis across = resample.across(channel);
  const Axis down = resample.down(channel);
  gather.columns = keep(context, across.taps);
  gather.rows = keep(context, down.taps);
  gather.across = across.scale;
  gather.down = down.scale;
  gather.reciprocal = kernels::area_reciprocal(
      std::max<kernels::u64>(kernels::u64{across.scale.input} * down.scale.input, 1));
  return gather;
}

void Gathers::lay(kernels::PlaneArguments* planes) const {
  planes[0].gather = main_;
  planes[1].gather = planes[2].gather = chroma_;
}

} // namespace rowflow::detail::cuda
