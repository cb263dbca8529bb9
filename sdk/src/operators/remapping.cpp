#include "operators/remapping.hpp"

#include "graph/map_index.hpp"
#include "operators/authoring.hpp"
#include "resources/pixel_map.hpp"

#include <limits>
#include <mutex>
#include <optional>

namespace rowflow::detail {
namespace {

constexpr int kUnits = 1 << kernels::kPositionBits;

/// Further out than a pixel and its neighbour, all positions are alike. NaN is outside too.
std::int32_t quantised(double position, int side) {
  const double near = position >= -2 ? std::min<double>(position, side + 1) : -2;
  return static_cast<std::int32_t>(std::floor(near * kUnits + 0.5));
}

/// Half the bytes to read, where no pixel moves by 1024 or more.
std::optional<SourceMap> narrowed(const SourceMap& map) {
  std::vector<std::int32_t> words;
  words.reserve(map.words.size() / 2);
  for (int y = 0; y < map.height; ++y) {
    for (int x = 0; x < map.width; ++x) {
      const kernels::Position at = map.at(x, y);
      const int step_x = at.x - x * kUnits;
      const int step_y = at.y - y * kUnits;
      if (std::max(std::abs(step_x), std::abs(step_y)) > std::numeric_limits<std::int16_t>::max()) {
        return std::nullopt;
      }
      words.push_back(step_y * 0x10000 + (step_x & 0xffff));
    }
  }
  return SourceMap{map.width, map.height, true, std::move(words)};
}

/// With `alike`, both or neither.
void narrow_if_possible(SourceMaps& maps, bool alike) {
  std::optional<SourceMap> main = narrowed(maps.main);
  std::optional<SourceMap> chroma = narrowed(maps.chroma);
  if (main && (chroma || !alike)) {
    maps.main = std::move(*main);
  }
  if (chroma && (maps.main.is_narrow || !alike)) {
    maps.chroma = std::move(*chroma);
  }
}

/// A sample of chroma comes from where its place among its pixels comes from.
void add_chroma_row(const std::vector<double>& rows, int row_count, int width,
                    const ImageInfo& input, SourceMap& map) {
  const Component& channel = layout_of(input.format).components[1];
  const std::array<double, 2> siting{input.siting.x, channel.shift_y > 0 ? input.siting.y : 0};
  for (int x = 0; x < width; x += 2) {
    const std::array counts{std::min(2, width - x), row_count};
    const auto share = [&](int axis, int pixel) {
      return counts[axis] == 1 ? 1 : pixel == 0 ? 1 - siting[axis] : siting[axis];
    };
    for (const int axis : {0, 1}) {
      double source = 0;
      for (int i = 0; i < counts[0] * counts[1]; ++i) {
        const int column = i % counts[0];
        const int row = i / counts[0];
        source += share(0, column) * share(1, row) * rows[2 * (row * width + x + column) + axis];
      }
      const int shift = axis == 0 ? channel.shift_x : channel.shift_y;
      const double first = source - (counts[axis] == 1 ? 0 : siting[axis]);
      map.words.push_back(quantised(first / (1 << shift),
                                    subsampled(axis == 0 ? input.width : input.height, shift)));
    }
  }
}

SourceMaps build_maps(const PixelMap& pixels, const ImageInfo& input) {
  const Component& coarsest = layout_of(input.format).components.back();
  SourceMaps maps{{pixels.width, pixels.height, false, {}}, {}};
  maps.main.words.reserve(std::size_t{2} * pixels.width * pixels.height);
  if (coarsest.shift_x > 0) {
    maps.chroma = {
        subsampled(pixels.width, 1), subsampled(pixels.height, coarsest.shift_y), false, {}};
  }
  const std::size_t row_size = std::size_t{2} * pixels.width;
  std::vector<double> rows(2 * row_size);
  for (int top = 0; top < pixels.height; top += 1 << coarsest.shift_y) {
    const int count = std::min(1 << coarsest.shift_y, pixels.height - top);
    for (int row = 0; row < count; ++row) {
      pixels.row(top + row, &rows[row * row_size]);
    }
    for (std::size_t i = 0; i < count * row_size; ++i) {
      maps.main.words.push_back(quantised(rows[i], i % 2 == 0 ? input.width : input.height));
    }
    if (coarsest.shift_x > 0) {
      add_chroma_row(rows, count, pixels.width, input, maps.chroma);
    }
  }
  // The GPU reads packed chroma with its luma's sampler.
  narrow_if_possible(maps, layout_of(input.format).packs_chroma());
  return maps;
}

} // namespace

NodeKind remapping(const std::shared_ptr<Resource>& resource, const ImageInfo& input,
                   const PixelMap& pixels, bool keeps_size) {
  const auto maps = [resource, input, pixels] {
    return resource->derived<SourceMaps>(
        concat(describe(input), input.siting.x, ' ', input.siting.y),
        [&] { return build_maps(pixels, input); });
  };
  // Each frame asks, and the resource keeps the index of only one size.
  struct Kept {
    std::mutex mutex;
    std::shared_ptr<const MapIndex> index;
  };
  const auto index = [resource, input, maps, kept = std::make_shared<Kept>()]() -> const MapIndex& {
    const std::lock_guard lock(kept->mutex);
    if (!kept->index) {
      kept->index = resource->derived<MapIndex>(
          describe(input), [&input, built = maps()] { return MapIndex(built, input); });
    }
    return *kept->index;
  };
  const Remap remap{maps, index, keeps_size};
  return Resample{input, pixels.width, pixels.height, remap};
}

} // namespace rowflow::detail
