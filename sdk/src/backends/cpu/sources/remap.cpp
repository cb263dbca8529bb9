#include "backends/cpu/rows/picks.hpp"
#include "backends/cpu/sources/source.hpp"

namespace rowflow::detail::cpu {
namespace {

/// From each pixel beside its right neighbour, to each sample beside that neighbour's.
Picker pairer(const Plane& shape) {
  std::vector<int> sources;
  for (int i = 0; i < shape.samples(); ++i) {
    const int left = i + i / shape.step * shape.step;
    sources.insert(sources.end(), {left, left + shape.step});
  }
  return {sources, sample_size(shape.type), 2 * shape.bytes()};
}

/// From one for each pixel to one for each sample.
Picker repeater(const Plane& shape) {
  std::vector<int> sources(shape.samples());
  for (int i = 0; i < shape.samples(); ++i) {
    sources[i] = i / shape.step;
  }
  return {sources, sizeof(Fractions), shape.width * int{sizeof(Fractions)}};
}

template <class Sample>
Plane remapped_readings(Context& context, const Plane& shape, const Resample& gather,
                        std::shared_ptr<const SourceMaps> maps) {
  return shape.made_by([&context, maps = std::move(maps), input = gather.input,
                        hole = static_cast<Sample>(gather.fill[0])](Row y, u8* room) {
    const auto read = [&from = context.work.input.planes[0]](int column, int row) {
      return reinterpret_cast<const Sample*>(from.row(row))[column];
    };
    for (int x = 0; x < maps->main.width; ++x) {
      const kernels::Position at = maps->main.at(x, static_cast<int>(y));
      reinterpret_cast<Sample*>(room)[x] =
          kernels::mean_of_readings(at.x, at.y, input.width, input.height, hole, read);
    }
    return room;
  });
}

} // namespace

Plane remapped(Context& context, const Resample& gather, const Component& channel) {
  const Layout& layout = layout_of(gather.input.format);
  const std::shared_ptr<const SourceMaps> maps = std::get<Remap>(gather.kind).maps();
  const SourceMap& map = maps->of(channel);
  const Plane shape{layout.type, channel.step, map.width, map.height};
  if (gather.skips_holes) {
    return with_sample_type(layout.type, [&](auto sample) {
      return remapped_readings<decltype(sample)>(context, shape, gather, maps);
    });
  }
  FillPixel fill;
  for (int i = 0; i < layout.channels(); ++i) {
    if (const Component& other = layout.components[i]; other.plane == channel.plane) {
      fill.set(layout.type, other.offset, gather.fill.at(i));
    }
  }
  return shape.made_by(
      [&context, &map, maps, shape, fill, plane = channel.plane,
       width = subsampled(gather.input.width, channel.shift_x),
       height = subsampled(gather.input.height, channel.shift_y), pairs = pairer(shape),
       repeats = repeater(shape), corners = RowBuffer(2 * shape.bytes(), 4),
       fractions = RowBuffer(shape.samples() * int{sizeof(Fractions)}, 2)](Row y, u8* room) {
        const Kernels& kernels = context.kernels;
        const auto& from = context.work.input.planes[plane];
        const std::size_t row_words = std::size_t{map.is_narrow ? 1U : 2U} * map.width;
        kernels.fetch_corners(
            {{from.data, static_cast<std::ptrdiff_t>(from.pitch)},
             width,
             height,
             shape.pixel_bytes(),
             fill.bytes()},
            {&map.words[y * row_words], map.is_narrow, static_cast<int>(y), map.width},
            {corners.row(0), corners.row(1), fractions.row(0)});
        context.prefetcher.expect_input(
            {reinterpret_cast<const u8*>(map.words.data() + (y + 1) * row_words),
             static_cast<int>(row_words * sizeof(std::int32_t))});
        const Picker::Rows rows = pairs.picked(context, {corners.row(0), corners.row(1)},
                                               {corners.row(2), corners.row(3)});
        const u8* each = repeats.picked(context, {fractions.row(0)}, {fractions.row(1)})[0];
        kernels.interpolate_each(shape.type, rows.data(), each, room, shape.samples(),
                                 context.ahead());
        return room;
      });
}

} // namespace rowflow::detail::cpu
