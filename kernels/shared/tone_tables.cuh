#pragma once

#include "shared/arguments.cuh"

// The tables that `equalize`, `otsu`, `autolevel` and `clahe` make of a frame's counts. The host
// includes this file too, so that every back end does the same arithmetic.
//
// A table is made by a team: a block's threads, or one thread on the host. Each member calls
// - `each(visit)`, which calls `visit(level)` for the member's own levels;
// - `scan(count_of, visit)`, which calls `visit(level, count, running)` for them, in rising order;
// - `sum(value)` and `greatest(value)`, which give all members the same answer;
// - `leads()`, which is true for one member.

namespace rowflow::kernels {

/// `tiles` across and as many down, from the top left. They may reach past the frame, which is then
/// reflected.
struct TileGrid {
  int tiles;
  int width;
  int height;
};

/// `count` levels, from `first` on.
struct LevelRange {
  u32 first;
  u32 count;

  constexpr u32 last() const { return first + count - 1; }
};

constexpr u32 kNoHole = ~0U;

struct ToneRule {
  enum Kind { equalize, otsu, autolevel, clahe };
  Kind kind;
  u32 pixels;         ///< In a tile.
  u32 hole;           ///< A level that is not counted, and becomes 0.
  LevelRange input;   ///< From black to white.
  LevelRange output;  ///< What the levels are spread over.
  u32 clip;           ///< The most that a level counts for in `clahe`.
  double low_percent; ///< Of the pixels that `autolevel` stretches between.
  double high_percent;
  double least_span; ///< The fewest levels that it stretches.
  double uptake;     ///< The share of the way that those levels move in a frame.
};

/// What a table was made for. All zeros before the first frame.
struct ToneLevels {
  u32 is_learned;
  double low;
  double high;
};

/// A block keeps some pages of counts in shared memory, and a word with each.
constexpr int kPageCounts = 256;
constexpr int kPageBytes = (kPageCounts + 1) * sizeof(u32);

/// The levels that a thread takes at a time.
constexpr int kTableRun = 4;

constexpr int table_threads(int levels) { return levels > 256 ? 1024 : levels / kTableRun; }

struct TableLaunch {
  u8* counts; ///< A `u32` for each level of each tile.
  u8* tables;
  u8* state; ///< A `ToneLevels`.
  ToneRule rule;
};

/// Over the levels up to one.
struct Running {
  u32 count;
  u64 moment; ///< The sum of the pixels.
};

/// One tile's counts without the hole's, and its table.
template <class Entry> struct TileCounts {
  u32 count(u32 level) const {
    const u32 all = counts[level]; // Loads that do not depend on a test go out together.
    return level != hole ? all : 0;
  }
  void put(u32 level, u32 entry) const { table[level] = level != hole ? entry : 0; }

  const u32* counts;
  Entry* table;
  u32 hole;
  u32 pixels;
};

template <class Team, class Entry>
void equalize_table(Team& team, LevelRange output, const TileCounts<Entry>& tile) {
  u64 darkest = 0;
  team.each([&](u32 level) {
    const u64 key = tile.count(level) != 0 ? u64{~level} << 32 | tile.count(level) : 0;
    darkest = key > darkest ? key : darkest;
  });
  const auto least = static_cast<u32>(team.greatest(darkest));
  const u64 rest = tile.pixels - least;
  const auto entry = [&](u32 level, Running running) -> u32 {
    if (rest == 0) {
      return level < output.first ? output.first : level < output.last() ? level : output.last();
    }
    const u64 scaled = u64{running.count - least} * (output.count - 1);
    return output.first + (2 * scaled + rest) / (2 * rest);
  };
  team.scan([&](u32 level) { return tile.count(level); },
            [&](u32 level, u32 count, Running running) {
              // No pixel looks up another level.
              if (count != 0 || level == tile.hole) {
                tile.put(level, entry(level, running));
              }
            });
}

/// The level that parts the pixels into the two classes with the most variance between them.
template <class Team, class Entry> u32 otsu_level(Team& team, const TileCounts<Entry>& tile) {
  u64 own_moment = 0;
  team.each([&](u32 level) { own_moment += u64{tile.count(level)} * level; });
  const u64 moment = team.sum(own_moment);
  double best = 0;
  u32 best_level = 0;
  team.scan([&](u32 level) { return tile.count(level); },
            [&](u32 level, u32 count, Running below) {
              const u32 above = tile.pixels - below.count;
              // As in OpenCV, a class needs one pixel in 2^23.
              if (count == 0 ||
                  u64{above < below.count ? above : below.count} << 23 < tile.pixels) {
                return;
              }
              const double gap = static_cast<double>(moment - below.moment) / above -
                                 static_cast<double>(below.moment) / below.count;
              const double variance = gap * gap * (static_cast<double>(above) * below.count);
              if (variance > best) {
                best = variance;
                best_level = level;
              }
            });
  return ~team.greatest(best == team.greatest(best) ? ~best_level : 0);
}

/// The pixel at a percentile, counted from 1.
constexpr u32 rank_at(double percent, u32 pixels) {
  const double exact = percent * pixels / 100;
  const auto below = static_cast<u32>(exact);
  return below < exact || below == 0 ? below + 1 : below;
}

/// The finest fraction of a level with which the products of a stretch to 8 bits fit 32.
constexpr int kStretchUnits = 128;

/// The levels that are stretched, in `kStretchUnits`. Too few are widened about their middle, but
/// not past black or white, so that a black frame stays black.
constexpr LevelRange stretched_range(const ToneRule& rule, const ToneLevels& levels) {
  const auto in_units = [](double level) { return static_cast<int>(level * kStretchUnits + 0.5); };
  const int low = in_units(levels.low);
  const int high = in_units(levels.high);
  const int span = high - low > in_units(rule.least_span) ? high - low : in_units(rule.least_span);
  const int black = in_units(rule.input.first);
  const int white = in_units(rule.input.last());
  const int earliest = low < black ? low : black;
  const int latest = (high > white ? high : white) - span;
  const int centred = (low + high - span) / 2;
  const int start = centred < latest ? centred : latest;
  return {static_cast<u32>(start > earliest ? start : earliest), static_cast<u32>(span)};
}

template <class Team, class Entry>
void autolevel_table(Team& team, const ToneRule& rule, const TileCounts<Entry>& tile,
                     ToneLevels& levels) {
  const u32 low_rank = rank_at(rule.low_percent, tile.pixels);
  const u32 high_rank = rank_at(rule.high_percent, tile.pixels);
  u32 low = 0;
  u32 high = 0;
  team.scan([&](u32 level) { return tile.count(level); },
            [&](u32 level, u32 count, Running running) {
              low = running.count - low_rank < count ? level : low;
              high = running.count - high_rank < count ? level : high;
            });
  // A frame with no reading teaches nothing.
  const double uptake = tile.pixels == 0 ? 0 : levels.is_learned != 0 ? rule.uptake : 1;
  levels.low += uptake * (team.greatest(low) - levels.low);
  levels.high += uptake * (team.greatest(high) - levels.high);
  const LevelRange range = stretched_range(rule, levels);
  const u32 span = range.count;
  const u32 steps = rule.output.count - 1;
  team.each([&](u32 level) {
    const u32 place = level * kStretchUnits;
    const u32 past = place > range.first ? place - range.first : 0;
    const u32 above = past < span ? past : span;
    tile.put(level, rule.output.first + (sizeof(Entry) == 1
                                             ? (2 * steps * above + span) / (2 * span)
                                             : (u64{2 * steps} * above + span) / (2 * span)));
  });
}

/// What is clipped off is shared among the levels from black to white, and its remainder among
/// evenly spaced ones. A tile with no reading gets a straight line.
template <class Team, class Entry>
void clahe_table(Team& team, const ToneRule& rule, const TileCounts<Entry>& tile) {
  const auto clipped = [&](u32 level) {
    return tile.count(level) < rule.clip ? tile.count(level) : rule.clip;
  };
  u64 kept = 0;
  team.each([&](u32 level) { kept += clipped(level); });
  const LevelRange input = rule.input;
  const u32 pixels = tile.pixels != 0 ? tile.pixels : input.count;
  const u32 excess = pixels - static_cast<u32>(team.sum(kept));
  const u32 each = excess / input.count;
  const u32 remainder = excess % input.count;
  const u32 spacing = input.count / (remainder != 0 ? remainder : 1);
  const u64 reciprocal = (u64{1} << 32) / spacing + 1;
  const float scale = static_cast<float>(rule.output.count - 1) / static_cast<float>(pixels);
  const auto entry = [first = rule.output.first, scale](u32 below) {
    // Adding it rounds a tie to even, as OpenCV does.
    constexpr float kWhole = 1 << 23;
    return first +
           static_cast<int>(static_cast<float>(static_cast<int>(below)) * scale + kWhole - kWhole);
  };
  team.scan(clipped, [=](u32 level, u32 /*count*/, Running running) {
    const u32 index = level - input.first;
    u32 shared = level < input.first ? 0 : excess;
    if (index < input.count) {
      const u32 spaced = static_cast<u32>(index * reciprocal >> 32) + 1;
      shared = each * (index + 1) + (spaced < remainder ? spaced : remainder);
    }
    tile.put(level, entry(running.count + shared));
  });
}

/// Makes one tile's table, and clears its counts.
template <class Entry, class Team>
void make_table(Team& team, const TableLaunch& launch, int index) {
  const ToneRule& rule = launch.rule;
  const u64 first = static_cast<u64>(index) * Team::kLevels;
  u32* counts = reinterpret_cast<u32*>(launch.counts) + first;
  const TileCounts<Entry> tile{counts, reinterpret_cast<Entry*>(launch.tables) + first, rule.hole,
                               rule.pixels - (rule.hole != kNoHole ? counts[rule.hole] : 0)};
  ToneLevels& stored = *reinterpret_cast<ToneLevels*>(launch.state);
  ToneLevels levels = index == 0 ? stored : ToneLevels{};
  switch (rule.kind) {
  case ToneRule::equalize:
    equalize_table(team, rule.output, tile);
    break;
  case ToneRule::otsu: {
    const u32 cut = otsu_level(team, tile);
    team.each([&](u32 level) { tile.put(level, level > cut ? rule.output.last() : 0); });
    break;
  }
  case ToneRule::autolevel:
    autolevel_table(team, rule, tile, levels);
    break;
  case ToneRule::clahe:
    clahe_table(team, rule, tile);
    break;
  }
  levels.is_learned |= tile.pixels != 0 ? 1 : 0;
  if (team.leads() && index == 0) {
    stored = levels;
  }
  team.each([&](u32 level) { counts[level] = 0; });
}

/// How often a side is gone through, forward and back, to fill `padded`.
constexpr int reflections(int side, int padded) {
  return side == 1 ? padded : (padded - 2) / (side - 1) + 1;
}

/// Where a pixel stands in the `turn`th of those, or -1 if it does not.
constexpr int reflection(int at, int turn, int side, int padded) {
  const bool is_back = turn % 2 != 0;
  const int place = side == 1 ? turn : turn * (side - 1) + (is_back ? side - 1 - at : at);
  // A turn starts with the pixel at which the one before it ended.
  const bool is_repeat = side > 1 && turn > 0 && at == (is_back ? side - 1 : 0);
  return place < padded && !is_repeat ? place : -1;
}

/// The two tiles between whose centres a column or a row lies.
struct TilePair {
  int first;
  int second;
  float share; ///< The second's.
};

constexpr TilePair tiles_around(int at, float tiles_per_pixel, int tiles) {
  const float place = static_cast<float>(at) * tiles_per_pixel + 0.5F;
  const int after = static_cast<int>(place);
  return {after > 0 ? after - 1 : 0, after < tiles ? after : tiles - 1,
          place - static_cast<float>(after)};
}

/// `clahe` blends down first, and then across.
constexpr float blended(float first, float second, float share) {
  return first + (second - first) * share;
}

} // namespace rowflow::kernels
