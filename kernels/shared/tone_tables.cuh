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

struct ToneRule {
  enum Kind { equalize, otsu, autolevel, clahe };

  Kind kind;
  u32 pixels;   ///< In a tile.
  u32 clip;     ///< The most that a level counts for in `clahe`.
  u32 low_rank; ///< Of the pixels that `autolevel` stretches between, from 1.
  u32 high_rank;
  double uptake; ///< The share of the way that those levels move in a frame.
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

template <class Team, class Entry>
void equalize_table(Team& team, u32 pixels, const u32* counts, Entry* table) {
  u64 darkest = 0;
  team.each([&](u32 level) {
    const u64 key = counts[level] != 0 ? u64{~level} << 32 | counts[level] : 0;
    darkest = key > darkest ? key : darkest;
  });
  const auto least = static_cast<u32>(team.greatest(darkest));
  const u64 rest = pixels - least;
  team.scan([&](u32 level) { return counts[level]; },
            [&](u32 level, u32 count, Running running) {
              // No pixel looks up a level that has no count.
              if (count != 0) {
                const u64 scaled = u64{running.count - least} * (Team::kLevels - 1);
                table[level] = rest == 0 ? level : (2 * scaled + rest) / (2 * rest);
              }
            });
}

/// The level that parts the pixels into the two classes with the most variance between them.
template <class Team> u32 otsu_level(Team& team, u32 pixels, const u32* counts) {
  u64 own_moment = 0;
  team.each([&](u32 level) { own_moment += u64{counts[level]} * level; });
  const u64 moment = team.sum(own_moment);

  double best = 0;
  u32 best_level = 0;
  team.scan([&](u32 level) { return counts[level]; },
            [&](u32 level, u32 count, Running below) {
              const u32 above = pixels - below.count;
              // As in OpenCV, a class needs one pixel in 2^23.
              if (count == 0 || u64{above < below.count ? above : below.count} << 23 < pixels) {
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

template <class Team, class Entry>
void autolevel_table(Team& team, const ToneRule& rule, const u32* counts, ToneLevels& levels,
                     Entry* table) {
  u32 low = 0;
  u32 high = 0;
  team.scan([&](u32 level) { return counts[level]; },
            [&](u32 level, u32 count, Running running) {
              low = running.count - rule.low_rank < count ? level : low;
              high = running.count - rule.high_rank < count ? level : high;
            });
  const double uptake = levels.is_learned != 0 ? rule.uptake : 1;
  levels.low += uptake * (team.greatest(low) - levels.low);
  levels.high += uptake * (team.greatest(high) - levels.high);

  // The finest unit with which the products fit 32 bits.
  constexpr int kUnits = 128;
  const auto start = static_cast<int>(levels.low * kUnits + 0.5);
  const int reach = static_cast<int>(levels.high * kUnits + 0.5) - start;
  const int span = reach < kUnits ? kUnits : reach;
  team.each([&](u32 level) {
    const int above = static_cast<int>(level) * kUnits - start;
    table[level] = above <= 0 ? 0 : above >= span ? 255 : (510U * above + span) / (2U * span);
  });
}

/// What is clipped off is shared among all levels, and its remainder among evenly spaced ones.
template <class Team, class Entry>
void clahe_table(Team& team, const ToneRule& rule, const u32* counts, Entry* table) {
  const auto clipped = [&](u32 level) {
    return counts[level] < rule.clip ? counts[level] : rule.clip;
  };
  u64 kept = 0;
  team.each([&](u32 level) { kept += clipped(level); });
  const u32 excess = rule.pixels - static_cast<u32>(team.sum(kept));
  const u32 remainder = excess % Team::kLevels;
  const u32 spacing = Team::kLevels / (remainder != 0 ? remainder : 1);
  const u64 reciprocal = (u64{1} << 32) / spacing + 1;
  const float scale = static_cast<float>(Team::kLevels - 1) / static_cast<float>(rule.pixels);
  team.scan(clipped, [&](u32 level, u32 /*count*/, Running running) {
    const u32 spaced = static_cast<u32>(level * reciprocal >> 32) + 1;
    const u32 shared =
        excess / Team::kLevels * (level + 1) + (spaced < remainder ? spaced : remainder);
    // Adding it rounds a tie to even, as OpenCV does.
    constexpr float kWhole = 1 << 23;
    table[level] =
        static_cast<int>(static_cast<float>(running.count + shared) * scale + kWhole - kWhole);
  });
}

/// Makes one tile's table, and clears its counts.
template <class Entry, class Team>
void make_table(Team& team, const TableLaunch& launch, int tile) {
  const ToneRule& rule = launch.rule;
  const u64 first = static_cast<u64>(tile) * Team::kLevels;
  u32* counts = reinterpret_cast<u32*>(launch.counts) + first;
  Entry* table = reinterpret_cast<Entry*>(launch.tables) + first;
  ToneLevels& stored = *reinterpret_cast<ToneLevels*>(launch.state);
  ToneLevels levels = tile == 0 ? stored : ToneLevels{};
  switch (rule.kind) {
  case ToneRule::equalize:
    equalize_table(team, rule.pixels, counts, table);
    break;
  case ToneRule::otsu: {
    const u32 cut = otsu_level(team, rule.pixels, counts);
    team.each([&](u32 level) { table[level] = level > cut ? Team::kLevels - 1 : 0; });
    break;
  }
  case ToneRule::autolevel:
    autolevel_table(team, rule, counts, levels, table);
    break;
  case ToneRule::clahe:
    clahe_table(team, rule, counts, table);
    break;
  }
  levels.is_learned = 1;
  if (team.leads() && tile == 0) {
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
