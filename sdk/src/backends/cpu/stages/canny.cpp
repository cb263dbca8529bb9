#include "backends/cpu/stages/canny.hpp"

#include "backends/cpu/rows/window.hpp"

namespace rowflow::detail::cpu {
namespace {

using kernels::EdgeWord;

EdgeWord* row_of(u8* bitmap, const kernels::EdgeMap& map, Row y) {
  return reinterpret_cast<EdgeWord*>(bitmap) + map.origin() + y * map.pitch();
}

/// As `kernels::spread_up`, by doubling.
kernels::u64 spread_down(kernels::u64 seeds, kernels::u64 candidates) {
  for (int distance = 1; distance < kernels::kEdgeWordPixels; distance *= 2) {
    seeds |= seeds >> distance & candidates;
    candidates &= candidates >> distance;
  }
  return seeds;
}

} // namespace

Plane marked_peaks(Context& context, const Plane& input, SuppressNonMaxima levels, u8* bitmap) {
  constexpr int kSlopeBytes = 2;
  const int bytes = input.width * kSlopeBytes;
  return input.made_by([&context,
                        map = kernels::EdgeMap{input.width, static_cast<int>(input.height)}, bitmap,
                        levels, bytes,
                        window = WindowRows(context, input, {1, 1}, {kSlopeBytes, true}),
                        slopes = RowCache(context.image, bytes, 3),
                        outside = RowBuffer(bytes)](Row y, u8* room) mutable {
    const auto slopes_of = [&](Row at) -> const u8* {
      if (at < 0 || at >= map.height) {
        return outside.row();
      }
      return slopes.at(at, [&](Row row, u8* slot) {
        const u8* const* samples = window.around(row);
        context.kernels.slopes(samples, slot, map.width, context.ahead());
        std::memset(slot + bytes, 0, std::size_t{kBlock} * kSlopeBytes); // It overruns a short row.
      });
    };
    const u8* const rows[] = {slopes_of(y - 1), slopes_of(y), slopes_of(y + 1)};
    context.kernels.suppress_non_maxima(rows, levels.low, levels.high, row_of(bitmap, map, y),
                                        map.tiles_across());
    return room;
  });
}

Linker::Linker(const ImageInfo& frame, u8* bitmap)
    : map_{frame.width, frame.height}, words_(reinterpret_cast<EdgeWord*>(bitmap)),
      is_listed_(map_.words()) {
  list_.reserve(map_.words());
}

void Linker::link() {
  for (int index = 0; index < map_.words(); ++index) {
    if (words_[index].pending() == 0) {
      continue;
    }
    flood(index);
    while (!list_.empty()) {
      const int next = list_.back();
      list_.pop_back();
      is_listed_[next] = false;
      flood(next);
    }
  }
}

void Linker::flood(int index) {
  const int pitch = map_.pitch();
  EdgeWord& own = words_[index];
  const auto column = [&](int at) {
    return words_[at - pitch].edges | words_[at].edges | words_[at + pitch].edges;
  };
  const kernels::u64 seeds =
      own.pending() & kernels::beside_edges(column(index - 1), column(index), column(index + 1));
  if (seeds == 0) {
    return;
  }
  const kernels::u64 gained =
      (kernels::spread_up(seeds, own.candidates) | spread_down(seeds, own.candidates)) & ~own.edges;
  own.edges |= gained;
  const auto touch = [&](int other, kernels::u64 pixels) {
    if ((words_[other].pending() & pixels) != 0 && !is_listed_[other]) {
      is_listed_[other] = true;
      list_.push_back(other);
    }
  };
  for (const int middle : {index - pitch, index, index + pitch}) {
    touch(middle - 1, kernels::beside_edges(0, 0, gained));
    touch(middle, kernels::beside_edges(0, gained, 0));
    touch(middle + 1, kernels::beside_edges(gained, 0, 0));
  }
}

Plane drawn_edges(Context& context, const ImageInfo& frame, u8* bitmap) {
  const Plane shape{SampleType::u8, 1, frame.width, frame.height};
  return shape.made_by([&context, map = kernels::EdgeMap{frame.width, frame.height}, bitmap,
                        buffer = RowBuffer(shape.bytes())](Row y, u8* room) {
    u8* out = map.width % kernels::kEdgeWordPixels == 0 ? room : buffer.row();
    context.kernels.draw_edges(row_of(bitmap, map, y), out, map.tiles_across());
    return out;
  });
}

} // namespace rowflow::detail::cpu
