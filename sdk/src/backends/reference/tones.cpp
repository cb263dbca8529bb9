#include "backends/reference/interpreter.hpp"

namespace rowflow::detail::reference {

void apply(Interpreter& state, const Node& node, const TileHistogram& histogram) {
  const kernels::TileGrid& grid = histogram.grid;
  const Plane& plane = state.frame[0];
  const std::size_t levels = tile_entries(1, node.input->info);
  auto* counts = reinterpret_cast<std::uint32_t*>(state.buffers->address(*node.output));
  for (int y = 0; y < grid.tiles * grid.height; ++y) {
    const float* row = plane.row(inside(y, plane.height(), Border::reflect));
    for (int x = 0; x < grid.tiles * grid.width; ++x) {
      const int tile = y / grid.height * grid.tiles + x / grid.width;
      ++counts[tile * levels + static_cast<int>(row[inside(x, plane.width(), Border::reflect)])];
    }
  }
}

void apply(Interpreter& state, const Node& node, const LookUp& look_up) {
  const kernels::TileGrid& grid = look_up.grid;
  const int levels = sample_max(node.input_layout().type) + 1;
  const SampleType type = sample_type(node.output->info);
  const std::uint8_t* tables = state.buffers->address(*node.operand);
  state.frame[0].each([&](int x, int y, float& sample) {
    const auto entry = [&](int column, int row) -> float {
      const int index = (row * grid.tiles + column) * levels + static_cast<int>(sample);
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
