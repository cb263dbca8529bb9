#pragma once

#include "graph/node.hpp"

// How what is known of a node's input carries over to its result.

namespace rowflow::detail {

/// Completes the result, which has what the node declared.
void pass_on_tags(const Node& node, Value& output);

/// Throws, naming the cure, if the node would mix the two fields of an interlaced input.
void require_fields_apart(const Node& node);

} // namespace rowflow::detail
