#pragma once

#include "backends/cpu/rows/plane.hpp"
#include "common/arithmetic.hpp"

namespace rowflow::detail::cpu {

/// A row for each channel, in the order of the format's components.
using Channels = std::array<const u8*, 4>;

/// As `RowsApart` does, for any plane of several channels. `buffer` holds one of its rows.
inline void get_apart(Context& context, const Plane& plane, Row y, u8* const* rooms, u8* buffer) {
  if (plane.apart) {
    return (*plane.apart)(y, rooms);
  }
  const u8* pixels = plane.get(y, buffer);
  context.kernels.split(plane.type, plane.step, pixels, rooms, plane.width, context.ahead());
}

/// A frame's rows with its channels apart, and chroma repeated up to full size.
class ChannelRows {
public:
  ChannelRows(Context& context, Planes input, const Layout& layout, int slots)
      : context_(context), input_(std::move(input)), layout_(layout),
        // Each channel has the room to be overrun.
        stride_(round_up(input_.main.width + 1, 2 * kBlock) * sample_size(layout.type)),
        buffer_(input_.main.bytes()),
        rows_(context.image, stride_ * layout.channels(), input_.main.at_most_all(slots)),
        pairs_(context.image, input_.chroma ? input_.chroma->bytes() : 0, 1) {}

  Channels at(Row y) {
    return channels_in(rows_.at(y, [this](Row row, u8* slot) { fill(row, slot); }));
  }

private:
  [[nodiscard]] Channels channels_in(const u8* slot) const {
    Channels channels{};
    for (int channel = 0; channel < layout_.channels(); ++channel) {
      channels[channel] =
          slot +
          stride_ * (layout_.family == Family::rgb ? layout_.components[channel].offset : channel);
    }
    return channels;
  }

  void fill(Row y, u8* slot) {
    std::array<u8*, 4> stored{};
    for (int channel = 0; channel < layout_.channels(); ++channel) {
      stored[channel] = slot + channel * stride_;
    }
    const Plane& main = input_.main;
    if (main.step == 1) {
      main.get_into(y, slot);
    } else {
      get_apart(context_, main, y, stored.data(), buffer_.row());
    }
    if (input_.chroma) {
      const Component& u = layout_.components[1];
      const u8* pairs =
          pairs_.at(y >> u.shift_y, [this](Row row, u8* to) { input_.chroma->get_into(row, to); });
      if (u.shift_x > 0) {
        context_.kernels.repeat_chroma(main.type, pairs, &stored[1], input_.chroma->width);
      } else {
        context_.kernels.split(main.type, 2, pairs, &stored[1], main.width, {});
      }
    }
  }

  Context& context_;
  Planes input_;
  const Layout& layout_;
  int stride_;
  RowBuffer buffer_;
  RowCache rows_;
  RowCache pairs_;
};

/// A plane whose rows `write(y, rooms)` makes with their channels apart.
template <class Write> Plane made_apart(Context& context, const Plane& shape, Write write) {
  const auto apart =
      std::make_shared<RowsApart>([write = std::make_shared<Write>(std::move(write))](
                                      Row y, u8* const* rooms) { (*write)(y, rooms); });
  Plane plane = shape.made_by(
      [&context, shape, apart,
       buffer = RowBuffer(shape.width * sample_size(shape.type), 4)](Row y, u8* room) {
        u8* const channels[] = {buffer.row(0), buffer.row(1), buffer.row(2), buffer.row(3)};
        (*apart)(y, channels);
        context.kernels.join(shape.type, shape.step, channels, room, shape.width, context.ahead());
        return room;
      });
  plane.apart = apart;
  return plane;
}

} // namespace rowflow::detail::cpu
