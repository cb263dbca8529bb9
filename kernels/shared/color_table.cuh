#pragma once

#include "shared/arguments.cuh"

// A cube of colours, or a curve for each of R, G and B. The host includes this file too.

namespace rowflow::kernels {

/// A colour in the units of a frame's samples.
struct alignas(16) ColorEntry {
  float of[3];
};

/// A table starts with this, and its entries follow. In a cube, red runs fastest.
struct alignas(16) ColorTableHeader {
  float scale[3]; ///< With the offset, from a sample to its place along an axis.
  float offset[3];
  int size;
};

/// The entry before a sample's place, and how far past it that lies.
struct TablePlace {
  int index;
  float share;
};

constexpr TablePlace place_in(const ColorTableHeader& table, int channel, float sample) {
  const float exact = sample * table.scale[channel] + table.offset[channel];
  const auto last = static_cast<float>(table.size - 1);
  const float place = exact > 0 ? (exact < last ? exact : last) : 0;
  const int index = place < last ? static_cast<int>(place) : table.size - 2;
  return {index, place - static_cast<float>(index)};
}

/// Unrounded. `entry(index)` loads one. A cube is interpolated in the tetrahedron around the
/// colour, as grading programs do, which keeps grays gray.
template <bool kIsCube, class Entry>
constexpr ColorEntry looked_up(const ColorTableHeader& table, const ColorEntry& colour,
                               const Entry& entry) {
  const TablePlace red = place_in(table, 0, colour.of[0]);
  const TablePlace green = place_in(table, 1, colour.of[1]);
  const TablePlace blue = place_in(table, 2, colour.of[2]);
  if constexpr (!kIsCube) {
    const auto on_curve = [&](TablePlace place, int channel) {
      const float first = entry(place.index).of[channel];
      return first + (entry(place.index + 1).of[channel] - first) * place.share;
    };
    return {{on_curve(red, 0), on_curve(green, 1), on_curve(blue, 2)}};
  } else {
    // Here `index` is the step along an axis. The way across the cell takes the largest share
    // first.
    TablePlace steps[] = {
        {1, red.share}, {table.size, green.share}, {table.size * table.size, blue.share}};
    const auto order = [](TablePlace& a, TablePlace& b) {
      const TablePlace first = a;
      const bool swaps = a.share < b.share;
      a = swaps ? b : a;
      b = swaps ? first : b;
    };
    order(steps[0], steps[1]), order(steps[1], steps[2]), order(steps[0], steps[1]);
    int at = red.index + table.size * (green.index + table.size * blue.index);
    ColorEntry corner = entry(at);
    ColorEntry result = corner;
    const auto go = [&](TablePlace step) {
      const ColorEntry next = entry(at += step.index);
      const auto moved = [&](int i) {
        return result.of[i] + (next.of[i] - corner.of[i]) * step.share;
      };
      result = {{moved(0), moved(1), moved(2)}};
      corner = next;
    };
    go(steps[0]), go(steps[1]), go(steps[2]);
    return result;
  }
}

} // namespace rowflow::kernels
