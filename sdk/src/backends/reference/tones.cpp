#include "backends/host/tone_tables.hpp"
#include "backends/reference/interpreter.hpp"
#include "schedule/buffers.hpp"

namespace rowflow::detail::reference {

void Interpreter::apply(const CensusOperation& operation, const Step& step) const {
  const kernels::TileGrid& grid = operation.grid;
  const Plane& plane = frame[0];
  const std::size_t levels = tone_space(step).levels;
  auto* counts =
      reinterpret_cast<std::uint32_t*>(workspace + step.workspace + kernels::ToneSpace::kCounts);
  for (int y = 0; y < grid.tiles * grid.height; ++y) {
    const float* row = plane.row(inside(y, plane.height(), Border::reflect));
    for (int x = 0; x < grid.tiles * grid.width; ++x) {
      const int tile = y / grid.height * grid.tiles + x / grid.width;
      ++counts[tile * levels + static_cast<int>(row[inside(x, plane.width(), Border::reflect)])];
    }
  }
  make_tone_tables(step, workspace);
}

void Interpreter::apply(const ToneOperation& operation, const Step& step) {
  const kernels::TileGrid& grid = operation.grid;
  const kernels::ToneSpace space = tone_space(step);
  const SampleType type = layout_of(step.output.format).type;
  const std::uint8_t* tables = workspace + step.workspace + space.tables();
  frame[0].each([&](int x, int y, float& sample) {
    const auto entry = [&](int column, int row) -> float {
      const int index = (row * grid.tiles + column) * space.levels + static_cast<int>(sample);
      return type == SampleType::u8 ? tables[index]
                                    : reinterpret_cast<const std::uint16_t*>(tables)[index];
    };
    const kernels::TilePair across = kernels::tiles_around(x, 1.0F / grid.width, grid.tiles);
    const kernels::TilePair down = kernels::tiles_around(y, 1.0F / grid.height, grid.tiles);
    const auto column = [&](int tile) {
      return kernels::blended(entry(tile, down.first), entry(tile, down.second), down.share);
    };
    sample = to_sample(kernels::blended(column(across.first), column(across.second), across.share),
                       type);
  });
}

} // namespace rowflow::detail::reference
