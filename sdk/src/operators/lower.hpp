#pragma once

#include "operators/operator.hpp"

#include <string_view>
#include <vector>

namespace rowflow::detail {

/// The graph of a chain. Throws if the frame is invalid or a stage does not fit it.
Graph lower(const std::vector<Stage>& stages, const ImageInfo& input);

/// For an operator that is composed of others: adds the nodes of chain text of our own.
const Value& add_stages(Graph& graph, std::string_view text, const Value& input);

} // namespace rowflow::detail
