#pragma once

#include "graph/graph.hpp"

// What a pass does with formats. It holds one conversion at most.

namespace rowflow::detail {

/// Null if it holds none.
const Step* conversion_in(const Pass& pass);

/// Whether it has both 8-bit samples and wider ones.
bool mixes_depths(const Pass& pass);

struct ChromaRoute {
  bool moves = false;      ///< It goes from the input to the output, past the stages.
  bool joins = false;      ///< A conversion takes it in.
  bool splits = false;     ///< A conversion gives it out.
  bool is_neutral = false; ///< What moves or joins has lost its colour, so nothing is read.
};

ChromaRoute route_chroma(const Pass& pass);

} // namespace rowflow::detail
