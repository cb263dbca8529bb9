#include "graph/regions.hpp"

namespace rowflow::detail {
namespace {

kernels::Region hull_of(const kernels::Region& a, const kernels::Region& b) {
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
          std::max(a.bottom, b.bottom)};
}

void add(kernels::Regions& regions, const Box& box) {
  if (box.is_empty()) {
    return;
  }
  const auto edge = [](std::int64_t at) { return static_cast<kernels::u16>(at); };
  const kernels::Region region{edge(box.x.first), edge(box.y.first), edge(box.x.end),
                               edge(box.y.end)};
  regions.hull = regions.count == 0 ? region : hull_of(regions.hull, region);
  if (regions.count < kernels::kMaxRegions) {
    regions.at[regions.count++] = region;
  } else {
    regions.at[regions.count - 1] = hull_of(regions.at[regions.count - 1], region);
  }
}

} // namespace

kernels::Regions regions_in(const Value& image, const RegionList& list,
                            const std::optional<FrameRegions>& attached) {
  kernels::Regions regions{};
  if (list.takes_attached && attached) {
    std::for_each_n(attached->first, attached->count,
                    [&](const Rect& rect) { add(regions, image.transform.apply(rect)); });
  } else {
    for (const Rect& rect : list.fixed) {
      add(regions, {rect, image.info});
    }
  }
  return regions;
}

kernels::Channel channel_of(const ImageView& frame, int index, int field) {
  const Layout& layout = layout_of(frame.info.format);
  const Component& part = layout.components[index];
  const auto& plane = frame.planes.at(part.plane);
  const int fields = field_count(frame.info);
  return {plane.row(field) + part.offset * sample_size(layout.type),
          static_cast<kernels::i64>(plane.pitch) * fields,
          part.step,
          subsampled(frame.info.width, part.shift_x),
          divide_up(subsampled(frame.info.height, part.shift_y) - field, fields),
          part.shift_x,
          part.shift_y + fields - 1,
          index == 0 && layout.packs_chroma() && frame.info.width % 2 != 0};
}

} // namespace rowflow::detail
