// Stages that have floats for each pixel.

#include "backends/cpu/rows/channel_rows.hpp"
#include "backends/cpu/stages/stages.hpp"

namespace rowflow::detail::cpu {

Plane followed(Context& context, const Plane& input, RunningAverage average, u8* state) {
  return input.made_by([&context, input, state, rate = average.rate,
                        buffer = RowBuffer(input.bytes())](Row y, u8* room) {
    const bool is_learned = reinterpret_cast<const kernels::AverageState*>(state)->is_learned != 0;
    float* averages =
        reinterpret_cast<float*>(state + kernels::AverageLayout::kPlanes) + y * input.width;
    const u8* row = input.get(y, buffer.row());
    context.kernels.follow(input.type, is_learned ? std::optional(rate) : std::nullopt, row,
                           averages, room, input.width, context.ahead());
    return room;
  });
}

Plane flattened(Context& context, const Plane& input, const Layout& layout, const GainMap& field) {
  const auto flatten = [&context, field, type = input.type](const u8* row, int channel, Row y,
                                                            u8* out) {
    context.kernels.flatten(type, row, field.gains(channel, y), field.darks(channel, y), out,
                            field.width, context.ahead());
  };
  if (input.step == 1) {
    return input.made_by([input, flatten, buffer = RowBuffer(input.bytes())](Row y, u8* room) {
      flatten(input.get(y, buffer.row()), 0, y, room);
      return room;
    });
  }
  return made_apart(context, {input.type, input.step, input.width, input.height},
                    [&layout, flatten, bytes = input.bytes() / input.step,
                     rows = ChannelRows(context, {input, std::nullopt}, layout, 1)](
                        Row y, u8* const* rooms) mutable {
                      const Channels channels = rows.at(y);
                      for (int i = 0; i < layout.active_channels(); ++i) {
                        flatten(channels[i], i, y, rooms[layout.components[i].offset]);
                      }
                      if (layout.channels() == 4) {
                        std::memcpy(rooms[layout.components[3].offset], channels[3], bytes);
                      }
                    });
}

} // namespace rowflow::detail::cpu
