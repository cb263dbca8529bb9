#include "backends/cpu/rows/channel_rows.hpp"
#include "backends/cpu/stages/stages.hpp"

namespace rowflow::detail::cpu {

Plane demosaiced(Context& context, const Plane& input, const DemosaicOperation& operation) {
  const Plane shape{input.type, 3, input.width, input.height};
  const WindowShape window{operation.radius(), operation.radius(), Border::reflect};
  const Cells cells{(operation.is_malvar ? 2 : 1) * sample_size(input.type), true};
  return made_apart(context, shape,
                    [&context, shape, operation, rows = WindowRows(context, input, window, cells)](
                        Row y, u8* const* rgb) mutable {
                      const bool has_red = y % 2 == operation.red_y;
                      const u8* const* around = rows.around(y);
                      context.kernels.demosaic(shape.type,
                                               {operation.is_malvar, has_red,
                                                has_red ? 1 - operation.red_x : operation.red_x},
                                               around, rgb, shape.width, context.ahead());
                    });
}

Plane recolored(Context& context, const Plane& input, const Step& step) {
  const Layout& layout = layout_of(step.input.format);
  const Plane shape{input.type, input.step, input.width, input.height};
  Plane plane = made_apart(
      context, shape,
      [&context, &layout, input, operation = *step.as<RecolorOperation>(),
       first_total = step.first_total, buffer = RowBuffer(input.bytes())](Row y, u8* const* rooms) {
        const RecolorOperation::Weights weights =
            operation.weights_after(context.work.totals + first_total);
        get_apart(context, input, y, rooms, buffer.row());
        const bool is_matrix = operation.kind == RecolorOperation::matrix;
        Mix all{input.type, input.type, 3, {}, 3};
        for (int i = 0; i < 3; ++i) {
          u8* room = rooms[layout.components[i].offset];
          all.rows[i] = room;
          all.results[i] = {weights[i], 0.5F, room};
          if (!is_matrix && weights[i][i] != 1) {
            context.kernels.mix(
                {input.type, input.type, 1, {room}, 1, {{{{weights[i][i]}, 0.5F, room}}}},
                input.whole_blocks(), context.ahead());
          }
        }
        if (is_matrix) {
          context.kernels.mix(all, input.whole_blocks(), context.ahead());
        }
      });
  // Between two stages that keep pixels whole, the channels need never be apart.
  if (const auto& operation = *step.as<RecolorOperation>();
      operation.kind == RecolorOperation::matrix && !input.apart && input.pixel_bytes() == 3 &&
      context.kernels.mix_triples != nullptr) {
    plane.rows =
        shape
            .made_of(
                input,
                [&context, weights = operation.weights, is_bgr = layout.components[0].offset != 0,
                 width = shape.width](const u8* row, u8* out) {
                  context.kernels.mix_triples(weights, is_bgr, row, out, width, context.ahead());
                })
            .rows;
  }
  return plane;
}

} // namespace rowflow::detail::cpu
