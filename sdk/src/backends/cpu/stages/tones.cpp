#include "backends/cpu/stages/stages.hpp"

namespace rowflow::detail::cpu {
namespace {

using u16 = std::uint16_t;

/// The columns that lie between the centres of the same two tiles.
struct TileRun {
  int first_tile;
  int second_tile;
  int first;
  int end;
};

struct TileColumns {
  TileColumns(const kernels::TileGrid& grid, int width) {
    for (int x = 0; x < width; ++x) {
      const kernels::TilePair pair = kernels::tiles_around(x, 1.0F / grid.width, grid.tiles);
      if (runs.empty() || runs.back().first_tile != pair.first ||
          runs.back().second_tile != pair.second) {
        runs.push_back({pair.first, pair.second, x, x});
      }
      ++runs.back().end;
      shares.push_back(pair.share);
    }
    shares.resize(std::max(width, kBlock));
  }

  std::vector<TileRun> runs;
  std::vector<float> shares;
};

/// The tables of the tiles above a row and below it.
template <class Entry> struct TileRows {
  static constexpr std::size_t kLevels = std::size_t{1} << 8 * sizeof(Entry);

  TileRows(const u8* tables, const kernels::TileGrid& grid, Row y)
      : down(kernels::tiles_around(static_cast<int>(y), 1.0F / grid.height, grid.tiles)),
        upper(reinterpret_cast<const Entry*>(tables) + kLevels * grid.tiles * down.first),
        lower(reinterpret_cast<const Entry*>(tables) + kLevels * grid.tiles * down.second) {}

  kernels::TilePair down;
  const Entry* upper;
  const Entry* lower;
};

/// A row has more pixels than its tiles have levels, so the tables are blended down first.
Plane blended_bytes(Context& context, const Plane& input, kernels::TileGrid grid,
                    const u8* tables) {
  constexpr std::size_t kLevels = TileRows<u8>::kLevels;
  return input.made_by([&context, input, grid, tables, columns = TileColumns(grid, input.width),
                        buffer = RowBuffer(input.bytes()),
                        line = std::vector<float>(grid.tiles * kLevels)](Row y, u8* room) mutable {
    const TileRows<u8> rows(tables, grid, y);
    std::transform(rows.upper, rows.upper + line.size(), rows.lower, line.begin(),
                   [share = rows.down.share](u8 upper, u8 lower) {
                     return kernels::blended(upper, lower, share);
                   });
    const u8* in = input.get(y, buffer.row());
    const float* shares = columns.shares.data();
    for (const TileRun run : columns.runs) {
      const float* left = &line[run.first_tile * kLevels];
      const float* right = &line[run.second_tile * kLevels];
      for (int x = run.first; x < run.end; ++x) {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is the definition's rounding.
        room[x] = static_cast<int>(kernels::blended(left[in[x]], right[in[x]], shares[x]) + 0.5F);
      }
    }
    return room;
  });
}

/// Only the looking up goes by the pixel.
Plane blended_words(Context& context, const Plane& input, kernels::TileGrid grid,
                    const u8* tables) {
  return input.made_by([&context, input, grid, tables, columns = TileColumns(grid, input.width),
                        buffer = RowBuffer(2 * input.bytes(), 3)](Row y, u8* room) {
    const TileRows<u16> rows(tables, grid, y);
    const auto* in = reinterpret_cast<const u16*>(input.get(y, buffer.row(2)));
    u8* const pairs[] = {buffer.row(0), buffer.row(1)};
    for (const TileRun run : columns.runs) {
      for (const int side : {0, 1}) {
        const std::size_t first =
            (side == 0 ? run.first_tile : run.second_tile) * TileRows<u16>::kLevels;
        std::transform(in + run.first, in + run.end,
                       reinterpret_cast<std::uint32_t*>(pairs[side]) + run.first,
                       [upper = rows.upper + first, lower = rows.lower + first](u16 level) {
                         return upper[level] | std::uint32_t{lower[level]} << 16;
                       });
      }
    }
    context.kernels.blend_entries(pairs, columns.shares.data(), rows.down.share, room, input.width,
                                  context.ahead());
    return room;
  });
}

/// Of a table that is a threshold.
template <class Entry> float last_black(const u8* table) {
  const auto* entries = reinterpret_cast<const Entry*>(table);
  return static_cast<float>(std::upper_bound(entries, entries + TileRows<Entry>::kLevels, 0) -
                            entries - 1);
}

template <class Entry> float last_entry(const u8* table) {
  return reinterpret_cast<const Entry*>(table)[TileRows<Entry>::kLevels - 1];
}

template <class Entry> void look_up_words(const u8* in, const u8* table, u8* out, int count) {
  const auto* levels = reinterpret_cast<const u16*>(in);
  std::transform(
      levels, levels + count, reinterpret_cast<Entry*>(out),
      [entries = reinterpret_cast<const Entry*>(table)](u16 level) { return entries[level]; });
}

} // namespace

Plane toned(Context& context, const Plane& input, const LookUp& look_up, const u8* tables) {
  if (look_up.grid.tiles > 1) {
    return input.type == SampleType::u8 ? blended_bytes(context, input, look_up.grid, tables)
                                        : blended_words(context, input, look_up.grid, tables);
  }
  const Plane shape{look_up.entry_type, 1, input.width, input.height};
  return shape.made_of(input, [&context, tables, is_threshold = look_up.is_threshold,
                               from = input.type, to = shape.type,
                               count = input.width](const u8* row, u8* out) {
    if (is_threshold) {
      const float level = from == SampleType::u8 ? last_black<u8>(tables) : last_black<u16>(tables);
      const float white = from == SampleType::u8 ? last_entry<u8>(tables) : last_entry<u16>(tables);
      context.kernels.choose(from, {level, white, 0}, row, out, count, context.ahead());
    } else if (from == SampleType::u8) {
      context.kernels.look_up(*reinterpret_cast<const ByteTable*>(tables), row, out, count,
                              context.ahead());
    } else {
      (to == SampleType::u8 ? look_up_words<u8> : look_up_words<u16>)(row, tables, out, count);
    }
  });
}

} // namespace rowflow::detail::cpu
