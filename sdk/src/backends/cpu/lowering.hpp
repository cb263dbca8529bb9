#pragma once

#include "backends/cpu/stages/reducer.hpp"
#include "backends/cpu/stages/tile_histogram.hpp"

namespace rowflow::detail::cpu {

/// A pass as stages that ask each other for rows.
struct Stages {
  Planes output;
  Planes unconverted; ///< What the last conversion reads, for a tensor that follows it directly.
  std::vector<std::shared_ptr<Tap>> taps; ///< In the order of the steps.
  std::shared_ptr<TileHistogram> census;  ///< If the last step is one.
};

/// Only the source may need its whole input. A stream's images have no height.
Stages build_stages(Context& context, const Pass& pass, bool is_stream);

} // namespace rowflow::detail::cpu
