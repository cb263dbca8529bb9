#include "graph/map_index.hpp"

namespace rowflow::detail {
namespace {

constexpr int kIndexTileSide = 16;

Extent taps_at(int position, int side) {
  constexpr int kFraction = (1 << kernels::kPositionBits) - 1;
  return Extent{position >> kernels::kPositionBits,
                ((position + kFraction) >> kernels::kPositionBits) + 1}
      .clipped(side);
}

} // namespace

template <class Visit> void MapIndex::for_each_tile(const Box& box, const Visit& visit) const {
  const int across = divide_up(input_.width, kIndexTileSide);
  for (std::int64_t y = box.y.first / kIndexTileSide; y * kIndexTileSide < box.y.end; ++y) {
    for (std::int64_t x = box.x.first / kIndexTileSide; x * kIndexTileSide < box.x.end; ++x) {
      visit(y * across + x);
    }
  }
}

MapIndex::MapIndex(std::shared_ptr<const SourceMaps> maps, const ImageInfo& input)
    : maps_(std::move(maps)), input_(input),
      readers_(divide_up(input.width, kIndexTileSide) * divide_up(input.height, kIndexTileSide)) {
  for (int y = 0; y < maps_->main.height; ++y) {
    for (int x = 0; x < maps_->main.width; ++x) {
      if (const Box source = source_of(x, y); !source.is_empty()) {
        const Box pixel(Extent{x, x + 1}, Extent{y, y + 1});
        for_each_tile(source, [&](std::int64_t tile) { readers_[tile].grow_to_hold(pixel); });
      }
    }
  }
}

Box MapIndex::source_of(int x, int y) const {
  const kernels::Position at = maps_->main.at(x, y);
  return {taps_at(at.x, input_.width), taps_at(at.y, input_.height)};
}

bool MapIndex::any_reads(const Box& outputs, const Box& box) const {
  const Rect part = outputs.rect();
  for (int y = part.y; y < part.y + part.height; ++y) {
    for (int x = part.x; x < part.x + part.width; ++x) {
      if (source_of(x, y).meets(box)) {
        return true;
      }
    }
  }
  return false;
}

Box MapIndex::readers_of(const Box& box) const {
  Box hull;
  for_each_tile(box, [&](std::int64_t tile) { hull.grow_to_hold(readers_[tile]); });

  // Tiles reach past the box, so each edge moves in until it meets a reader.
  for (Extent Box::*side : {&Box::y, &Box::x}) {
    const auto is_unused = [&](std::int64_t at) {
      Box line = hull;
      line.*side = {at, at + 1};
      return !hull.is_empty() && !any_reads(line, box);
    };
    Extent& edges = hull.*side;
    while (is_unused(edges.first)) {
      ++edges.first;
    }
    while (is_unused(edges.end - 1)) {
      --edges.end;
    }
  }
  return hull;
}

} // namespace rowflow::detail
