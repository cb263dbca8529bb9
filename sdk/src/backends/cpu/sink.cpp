#include "backends/cpu/sink.hpp"

#include "backends/cpu/sources/source.hpp"

namespace rowflow::detail::cpu {
namespace {

constexpr int kBufferRows = 3;

} // namespace

Sink::Sink(Context& context, Planes planes, Format format)
    : context_(context), planes_(std::move(planes)), layout_(layout_of(format)),
      buffer_(std::max(planes_.main.bytes(), 2 * planes_.main.width), kBufferRows) {
  if (planes_.chroma && layout_.components[1].step == 2 && layout_.components[1].offset == 1) {
    planes_.chroma = swapped_pairs(context, *planes_.chroma);
  }
}

void Sink::write(Row y) {
  const int bytes = layout_.packs_chroma() ? 2 * planes_.main.width : planes_.main.bytes();
  context_.prefetcher.expect_output({row_of(0, y + 1), bytes});
  if (layout_.packs_chroma()) {
    return write_packed(y);
  }
  write_plane(planes_.main, y, row_of(0, y));
  if (!planes_.chroma) {
    return;
  }
  const Component& u = layout_.components[1];
  if (u.shift_y == 0 || y % 2 == 1 || y + 1 == context_.work.bottom) {
    y >>= u.shift_y;
    u.step == 1 ? write_apart(y) : write_plane(*planes_.chroma, y, row_of(1, y));
  }
}

u8* Sink::row_of(int channel, Row y) const {
  const Component& component = layout_.components[channel];
  return stored_row(*context_.work.output, context_.work.origin, component.plane, component.shift_y,
                    y);
}

void Sink::write_plane(const Plane& plane, Row y, u8* to) {
  if (plane.width < kBlock) {
    std::memcpy(to, plane.get(y, buffer_.row()), plane.bytes());
  } else if (const u8* row = plane.get(y, to); row != to) {
    context_.kernels.copy(row, to, plane.bytes(),
                          &plane == &planes_.main ? context_.ahead() : Ahead{});
  }
}

void Sink::write_packed(Row y) {
  const int width = planes_.main.width;
  u8* luma = buffer_.row(0);
  planes_.main.get_into(y, luma);
  luma[width] = luma[width - 1];
  const u8* chroma = planes_.chroma->get(y, buffer_.row(1));
  const bool is_luma_first = layout_.components[0].offset == 0;
  const u8* const halves[] = {is_luma_first ? luma : chroma, is_luma_first ? chroma : luma};
  const int count = planes_.chroma->samples();
  write_exactly(row_of(0, y), count, 2 * count, buffer_.row(2), [&](u8* out) {
    context_.kernels.join(SampleType::u8, 2, halves, out, count, context_.ahead());
  });
}

void Sink::write_apart(Row y) {
  const int width = planes_.chroma->width;
  const u8* pairs = planes_.chroma->get(y, buffer_.row(0));
  const int bytes = width * sample_size(layout_.type);
  write_exactly(row_of(1, y), width, bytes, buffer_.row(1), [&](u8* u) {
    write_exactly(row_of(2, y), width, bytes, buffer_.row(2), [&](u8* v) {
      u8* const channels[] = {u, v};
      context_.kernels.split(layout_.type, 2, pairs, channels, width, {});
    });
  });
}

} // namespace rowflow::detail::cpu
