#include "backends/cpu/stages/canny.hpp"

#include "backends/cpu/rows/window.hpp"

namespace rowflow::detail::cpu {
namespace {

using kernels::EdgeWord;

kernels::EdgeMap map_of(const Step& step) { return {step.input.width, step.input.height}; }

EdgeWord* row_of(u8* part, const kernels::EdgeMap& map, Row y) {
  return reinterpret_cast<EdgeWord*>(part) + map.origin() + y * map.pitch();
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

Plane mapped_ridges(Context& context, const Plane& input, const Step& step) {
  constexpr int kSlopeBytes = 2;
  const int bytes = input.width * kSlopeBytes;
  return input.made_by([&context, map = map_of(step), part = step.workspace,
                        levels = *step.as<RidgeOperation>(), bytes,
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
    context.kernels.suppress_non_maxima(rows, levels.low, levels.high,
                                        row_of(context.work.workspace + part, map, y),
                                        map.tiles_across());
    return room;
  });
}

Linker::Linker(const Step& step)
    : map_(map_of(step)), offset_(step.workspace), is_listed_(map_.words()) {
  list_.reserve(map_.words());
}

void Linker::link(u8* workspace) {
  auto* words = reinterpret_cast<EdgeWord*>(workspace + offset_);
  for (int index = 0; index < map_.words(); ++index) {
    if (words[index].pending() == 0) {
      continue;
    }
    flood(words, index);
    while (!list_.empty()) {
      const int next = list_.back();
      list_.pop_back();
      is_listed_[next] = false;
      flood(words, next);
    }
  }
}

void Linker::flood(EdgeWord* words, int index) {
  const int pitch = map_.pitch();
  EdgeWord& own = words[index];
  const auto column = [&](int at) {
    return words[at - pitch].edges | words[at].edges | words[at + pitch].edges;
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
    if ((words[other].pending() & pixels) != 0 && !is_listed_[other]) {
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

Plane drawn_edges(Context& context, const Step& step) {
  const Plane shape{SampleType::u8, 1, step.input.width, step.input.height};
  return shape.made_by([&context, map = map_of(step), part = step.workspace,
                        buffer = RowBuffer(shape.bytes())](Row y, u8* room) {
    u8* out = map.width % kernels::kEdgeWordPixels == 0 ? room : buffer.row();
    context.kernels.draw_edges(row_of(context.work.workspace + part, map, y), out,
                               map.tiles_across());
    return out;
  });
}

} // namespace rowflow::detail::cpu
