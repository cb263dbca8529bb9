#include "backends/cuda/arrays/transposer.hpp"

#include "common/arithmetic.hpp"
#include "shared/array_launches.cuh"

namespace rowflow::detail::cuda {

namespace arrays = kernels::arrays;

Transposer::Transposer(const Context& context, int element_bytes, const Graph* chain)
    : kernel_(context, transposition_source(element_bytes), arrays::kTileThreads, 0, chain),
      tile_columns_(arrays::tile_columns(element_bytes)) {}

void Transposer::queue(const std::uint8_t* source, std::ptrdiff_t source_pitch, std::uint8_t* sink,
                       std::ptrdiff_t sink_pitch, int width, int height, CUstream stream) const {
  const arrays::TransposeLaunch launch{source,
                                       sink,
                                       source_pitch,
                                       sink_pitch,
                                       static_cast<unsigned>(width),
                                       static_cast<unsigned>(height),
                                       divide_up<unsigned>(width, tile_columns_),
                                       divide_up<unsigned>(height, arrays::kTileRows)};
  kernel_.queue(launch, launch.tiles_across * launch.tiles_down, stream);
}

} // namespace rowflow::detail::cuda
