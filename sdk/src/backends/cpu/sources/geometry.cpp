#include "backends/cpu/sources/source.hpp"

namespace rowflow::detail::cpu {

Plane cropped(const Plane& input, const Rect& rect, int dropped_rows) {
  const Plane shape{input.type, input.step, rect.width, input.height - dropped_rows};
  if (rect.width == input.width) {
    return shape.made_by(
        [input, top = rect.y](Row y, u8* room) { return input.get(y + top, room); });
  }
  return shape.made_by([input, shape, top = rect.y, offset = rect.x * input.pixel_bytes(),
                        whole = RowBuffer(input.bytes())](Row y, u8* room) {
    return readable(input.get(y + top, whole.row()) + offset, shape, room);
  });
}

Plane flipped(Context& context, const Plane& input, Orientation way) {
  Plane plane = input;
  if (way.flip_y) {
    plane =
        plane.made_by([input](Row y, u8* room) { return input.get(input.height - 1 - y, room); });
  }
  if (way.flip_x) {
    plane = plane.made_of(plane, [&context, bytes = input.pixel_bytes(),
                                  width = input.width](const u8* row, u8* out) {
      context.kernels.mirror(bytes, row, out, width, context.ahead());
    });
  }
  return plane;
}

Plane transposed(Context& context, int plane, const Plane& stored, Transpose turn) {
  const Plane shape{stored.type, stored.step, static_cast<int>(stored.height), stored.width};
  // Whole cache lines of the input become a block of rows.
  const int bytes = stored.pixel_bytes();
  const int block_rows = bytes % 3 == 0 ? kCacheLine * 3 / bytes / 2 : kCacheLine / bytes;
  return shape.made_by([=, &context, block = RowBuffer(shape.bytes(), block_rows), left = -1,
                        image = context.image](Row y, u8* /*room*/) mutable -> const u8* {
    const int x = static_cast<int>(turn.flip_after ? stored.width - 1 - y : y);
    if (left != x - x % block_rows || image != context.image) {
      left = x - x % block_rows;
      image = context.image;
      const auto& from = context.work.input.planes[plane];
      const auto pitch = static_cast<std::ptrdiff_t>(from.pitch);
      context.kernels.transpose(bytes,
                                {from.row(turn.flip_before ? shape.width - 1 : 0) + left * bytes,
                                 turn.flip_before ? -pitch : pitch},
                                {block.row(), block.pitch()},
                                std::min(block_rows, stored.width - left), shape.width);
    }
    return block.row(x - left);
  });
}

Plane remembered(Context& context, const Plane& input, int slots) {
  return input.made_by(
      [input, ring = RowCache(context.image, input.bytes(), input.at_most_all(slots))](
          Row y, u8* /*room*/) mutable {
        return ring.at(y, [&](Row row, u8* slot) { input.get_into(row, slot); });
      });
}

} // namespace rowflow::detail::cpu
