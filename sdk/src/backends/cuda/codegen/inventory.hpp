#pragma once

#include "operators/operator.hpp"
#include "operators/script.hpp"

#include <set>
#include <string>
#include <vector>

// Which kernels a chain can need. Their text does not depend on the GPU, so this needs none.

namespace rowflow::detail::cuda {

/// The text of each kernel that a filter or a stream can ask for on frames like `input`, whatever
/// their memory, matrix, range and bits. A size of 0x0 stands for all, or is refused.
std::set<std::string> kernels_of_chain(const Script& script, ImageInfo input);

/// The graph of a frame for which they are made.
Graph graph_of_chain(const Script& script, const ImageInfo& input);

} // namespace rowflow::detail::cuda
