#include "backends/cpu/sources/source.hpp"

namespace rowflow::detail::cpu {
namespace {

/// The next row is too near: its last lines would still be on their way when it is read.
constexpr int kRowsAhead = 2;

/// The plane that holds a channel, as it is stored.
Plane stored(Context& context, const Reading& reading, const Component& channel) {
  const Plane shape{layout_of(reading.format).type, channel.step,
                    subsampled(reading.width, channel.shift_x),
                    (reading.height + channel.shift_y) >> channel.shift_y};
  if (reading.turn) {
    return transposed(context, channel.plane, shape, *reading.turn);
  }
  if (reading.remap != nullptr) {
    return remapped(context, *reading.remap, channel);
  }
  const int offset = (reading.left >> channel.shift_x) * shape.pixel_bytes();
  return shape.made_by([=, &context, bytes = shape.bytes(), load = reading.load,
                        prefetches = reading.prefetches && channel.plane == 0,
                        latest = Row{0}](Row y, u8* room) mutable {
    const Work& work = context.work;
    const auto row = [&](Row at) {
      return stored_row(load ? work.loads.at(*load) : work.input, work.origin, channel.plane,
                        channel.shift_y, at) +
             offset;
    };
    if (prefetches) {
      const Span next{row(y + (y == latest - 1 ? -kRowsAhead : kRowsAhead)), bytes};
      load ? context.prefetcher.expect_more_input(next) : context.prefetcher.expect_input(next);
      latest = y;
    }
    // A kernel cannot write the row that it reads.
    return work.is_in_place && room != row(y) ? static_cast<u8*>(std::memcpy(room, row(y), bytes))
                                              : readable(row(y), shape, room);
  });
}

Plane unpacked(Context& context, const Reading& reading) {
  const Plane shape{SampleType::u16, 1, reading.width, reading.height};
  const kernels::PackedLayout layout = packed_layout(reading.packing);
  return shape.made_by([&context, layout, width = reading.width](Row y, u8* room) {
    const auto row = [&](Row at) {
      return stored_row(context.work.input, context.work.origin, 0, 0, at);
    };
    context.prefetcher.expect_input({row(y + kRowsAhead), kernels::packed_bytes(layout, width)});
    context.kernels.unpack(layout, row(y), room, width);
    return room;
  });
}

/// The bytes at even or at odd places.
Plane every_other(Context& context, const Plane& packed, const Plane& shape, int first) {
  return shape.made_of(packed, [&context, first, count = shape.samples(),
                                others = RowBuffer(shape.bytes())](const u8* row, u8* out) {
    u8* const halves[] = {first == 0 ? out : others.row(), first == 0 ? others.row() : out};
    context.kernels.split(SampleType::u8, 2, row, halves, count, context.ahead());
  });
}

Plane paired(Context& context, const Plane& u, const Plane& v) {
  const Plane shape{u.type, 2, u.width, u.height};
  return shape.made_by([&context, u, v, buffer = RowBuffer(u.bytes(), 2)](Row y, u8* room) {
    const u8* const channels[] = {u.get(y, buffer.row(0)), v.get(y, buffer.row(1))};
    context.kernels.join(u.type, 2, channels, room, u.width, {});
    return room;
  });
}

} // namespace

Plane swapped_pairs(Context& context, const Plane& pairs) {
  return pairs.made_of(pairs, [&context, width = pairs.width,
                               buffer = RowBuffer(pairs.width, 2)](const u8* row, u8* out) {
    u8* const halves[] = {buffer.row(0), buffer.row(1), buffer.row(0)};
    context.kernels.split(SampleType::u8, 2, row, halves, width, {});
    context.kernels.join(SampleType::u8, 2, halves + 1, out, width, {});
  });
}

Planes source(Context& context, const Reading& reading) {
  const Layout& layout = layout_of(reading.format);
  if (reading.packing != Packing::none) {
    return {unpacked(context, reading), std::nullopt};
  }
  const auto plane_of = [&](int channel) {
    return stored(context, reading, layout.components[channel]);
  };
  if (layout.family != Family::yuv) {
    return {plane_of(0), std::nullopt};
  }
  const Component& u = layout.components[1];
  if (layout.packs_chroma()) {
    const Plane luma{SampleType::u8, 1, reading.width, reading.height};
    return {every_other(context, plane_of(0), luma, layout.components[0].offset),
            every_other(context, plane_of(1), chroma_shape(luma, layout), u.offset)};
  }
  return {plane_of(0), u.step == 1     ? paired(context, plane_of(1), plane_of(2))
                       : u.offset == 0 ? plane_of(1)
                                       : swapped_pairs(context, plane_of(1))};
}

} // namespace rowflow::detail::cpu
