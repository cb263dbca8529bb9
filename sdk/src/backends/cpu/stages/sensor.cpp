#include "backends/cpu/rows/channel_rows.hpp"
#include "backends/cpu/stages/stages.hpp"

namespace rowflow::detail::cpu {

Plane checked(Context& context, const Plane& input, std::uint32_t mask, std::size_t alarm) {
  return input.made_by([&context, input, mask, alarm](Row y, u8* room) {
    const u8* row = input.get(y, room);
    if ((context.kernels.union_of(input.type, row, input.width) & mask) != 0) {
      const std::lock_guard lock(context.totals_mutex);
      context.work.totals[alarm] = 1;
    }
    return row;
  });
}

Plane demosaiced(Context& context, const Plane& input, const Demosaic& demosaic) {
  const Plane shape{input.type, 3, input.width, input.height};
  const WindowShape window{demosaic.radius(), demosaic.radius(), Border::reflect};
  const Cells cells{(demosaic.is_malvar ? 2 : 1) * sample_size(input.type), true};
  return made_apart(context, shape,
                    [&context, shape, demosaic, rows = WindowRows(context, input, window, cells)](
                        Row y, u8* const* rgb) mutable {
                      const bool has_red = y % 2 == demosaic.red_y;
                      const u8* const* around = rows.around(y);
                      context.kernels.demosaic(shape.type,
                                               {demosaic.is_malvar, has_red,
                                                has_red ? 1 - demosaic.red_x : demosaic.red_x},
                                               around, rgb, shape.width, context.ahead());
                    });
}

Plane recolored(Context& context, const Plane& input, const Node& node) {
  const Layout& layout = node.input_layout();
  const Plane shape{input.type, input.step, input.width, input.height};
  Plane plane =
      made_apart(context, shape,
                 [&context, &layout, input, mix = *node.as<ColorMix>(),
                  sums = node.operand != nullptr ? node.operand->first_word : 0,
                  buffer = RowBuffer(input.bytes())](Row y, u8* const* rooms) {
                   const ColorMix::Weights weights = mix.weights_for(context.work.totals + sums);
                   get_apart(context, input, y, rooms, buffer.row());
                   const bool is_matrix = mix.kind == ColorMix::matrix;
                   Mix all{input.type, input.type, 3, {}, 3};
                   for (int i = 0; i < 3; ++i) {
                     u8* room = rooms[layout.components[i].offset];
                     all.rows[i] = room;
                     all.results[i] = {weights[i], 0.5F, room};
                     if (!is_matrix && weights[i][i] != 1) {
                       const bool spares_clipped =
                           mix.kind == ColorMix::gray_world && weights[i][i] < 1;
                       u8* out = spares_clipped ? buffer.row() : room;
                       context.kernels.mix(
                           {input.type, input.type, 1, {room}, 1, {{{{weights[i][i]}, 0.5F, out}}}},
                           input.whole_blocks(), context.ahead());
                       if (spares_clipped) {
                         context.kernels.replace_unclipped(input.type, mix.clipped, out, room,
                                                           input.whole_blocks());
                       }
                     }
                   }
                   if (is_matrix) {
                     context.kernels.mix(all, input.whole_blocks(), context.ahead());
                   }
                 });
  // Between two stages that keep pixels whole, the channels need never be apart.
  if (const auto& mix = *node.as<ColorMix>(); mix.kind == ColorMix::matrix && !input.apart &&
                                              input.pixel_bytes() == 3 &&
                                              context.kernels.mix_triples != nullptr) {
    plane.rows =
        shape
            .made_of(input,
                     [&context, weights = mix.weights, is_bgr = layout.components[0].offset != 0,
                      width = shape.width](const u8* row, u8* out) {
                       context.kernels.mix_triples(weights, is_bgr, row, out, width,
                                                   context.ahead());
                     })
            .rows;
  }
  return plane;
}

} // namespace rowflow::detail::cpu
