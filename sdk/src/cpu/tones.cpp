#include "cpu/stages.hpp"
#include "plan/workspace.hpp"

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
  }

  /// `entry(tile, level)` is already blended down.
  template <class Sample, class Entry>
  void blend(const Sample* in, Entry entry, Sample* out) const {
    const float* share = shares.data();
    for (const TileRun run : runs) {
      for (int x = run.first; x < run.end; ++x) {
        const float value =
            kernels::blended(entry(run.first_tile, in[x]), entry(run.second_tile, in[x]), share[x]);
        out[x] =
            static_cast<int>(value + 0.5F); // NOLINT(bugprone-incorrect-roundings): as defined.
      }
    }
  }

  std::vector<TileRun> runs;
  std::vector<float> shares;
};

template <class Sample>
Plane blended_tiles(Context& context, const Plane& input, kernels::TileGrid grid,
                    std::size_t offset) {
  constexpr std::size_t kLevels = std::size_t{1} << 8 * sizeof(Sample);
  // A row has more pixels than its tiles have 8-bit levels, so those are blended down only once.
  constexpr bool kBlendsTables = sizeof(Sample) == 1;
  return input.made_by([&context, input, grid, offset, columns = TileColumns(grid, input.width),
                        buffer = RowBuffer(input.bytes()),
                        line = std::vector<float>(kBlendsTables ? grid.tiles * kLevels : 0)](
                           Row y, u8* room) mutable {
    const kernels::TilePair down =
        kernels::tiles_around(static_cast<int>(y), 1.0F / grid.height, grid.tiles);
    const auto* tables = reinterpret_cast<const Sample*>(context.work.workspace + offset);
    const auto between = [upper = tables + kLevels * grid.tiles * down.first,
                          lower = tables + kLevels * grid.tiles * down.second,
                          share = down.share](std::size_t index) {
      return kernels::blended(upper[index], lower[index], share);
    };
    float* entries = line.data();
    for (std::size_t i = 0, count = line.size(); i < count; ++i) {
      entries[i] = between(i);
    }
    columns.blend(
        reinterpret_cast<const Sample*>(input.get(y, buffer.row())),
        [=](int tile, Sample level) {
          return kBlendsTables ? entries[tile * kLevels + level] : between(tile * kLevels + level);
        },
        reinterpret_cast<Sample*>(room));
    return room;
  });
}

template <class Entry> void look_up_words(const u8* in, const u8* table, u8* out, int count) {
  const auto* levels = reinterpret_cast<const u16*>(in);
  std::transform(
      levels, levels + count, reinterpret_cast<Entry*>(out),
      [entries = reinterpret_cast<const Entry*>(table)](u16 level) { return entries[level]; });
}

} // namespace

Plane toned(Context& context, const Plane& input, const Step& step) {
  const ToneOperation& tone = *step.as<ToneOperation>();
  const std::size_t tables = step.workspace + tone_space(step).tables();
  if (tone.grid.tiles > 1) {
    return input.type == SampleType::u8 ? blended_tiles<u8>(context, input, tone.grid, tables)
                                        : blended_tiles<u16>(context, input, tone.grid, tables);
  }
  const Plane shape{layout_of(step.output.format).type, 1, input.width, input.height};
  return shape.made_of(input, [&context, tables, part = step.workspace, kind = tone.kind,
                               from = input.type, to = shape.type,
                               count = input.width](const u8* row, u8* out) {
    const u8* table = context.work.workspace + tables;
    if (kind == kernels::ToneRule::otsu) {
      const auto& levels =
          *reinterpret_cast<const kernels::ToneLevels*>(context.work.workspace + part);
      context.kernels.choose(
          from, {static_cast<float>(levels.cut), static_cast<float>(sample_max(to)), 0}, row, out,
          count, context.ahead());
    } else if (from == SampleType::u8) {
      context.kernels.look_up(*reinterpret_cast<const ByteTable*>(table), row, out, count,
                              context.ahead());
    } else {
      (to == SampleType::u8 ? look_up_words<u8> : look_up_words<u16>)(row, table, out, count);
    }
  });
}

} // namespace rowflow::detail::cpu
