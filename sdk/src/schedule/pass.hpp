#pragma once

#include "graph/graph.hpp"

#include <algorithm>
#include <memory>
#include <vector>

namespace rowflow::detail {

/// How far, in pixels, an output pixel's inputs reach.
struct Reach {
  int x = 0;
  int y = 0;
};

/// What a pass does with the chroma of YUV. A conversion is the last node that may need it.
struct ChromaPath {
  bool moves = false;      ///< It goes from the source to the result, in a walk of its own.
  bool joins = false;      ///< A conversion takes it in.
  bool splits = false;     ///< A conversion gives it out.
  bool is_neutral = false; ///< What moves or joins has lost its colour, so nothing is read.
};

/// Nodes that work together in one sweep over a frame, or a standalone node. Each takes the image
/// that the one before it made or counted, so rows go through them in order.
struct Pass {
  enum class Store { nothing, buffer, output };

  std::shared_ptr<const Graph> graph; ///< It owns the values.
  std::vector<Node> nodes;
  Store store = Store::nothing; ///< Where the result goes.

  [[nodiscard]] const Node& front() const { return nodes.front(); }
  [[nodiscard]] const Node& back() const { return nodes.back(); }

  /// The value that it loads.
  [[nodiscard]] const Value& source() const { return *front().input; }
  [[nodiscard]] bool loads_input() const { return &source() == &graph->input(); }
  /// The last image or tensor that it makes, or else its source.
  [[nodiscard]] const Value& result() const;
  /// The frame whose pixels it visits. A tensor is stored in another shape.
  [[nodiscard]] const ImageInfo& extent() const {
    return back().output->kind == ValueType::tensor ? back().input->info : result().info;
  }

  /// The first node that `test` holds for, or null.
  template <class Test> [[nodiscard]] const Node* find(const Test& test) const {
    const auto found = std::find_if(nodes.begin(), nodes.end(), test);
    return found != nodes.end() ? &*found : nullptr;
  }
  template <class Test> [[nodiscard]] bool any(const Test& test) const {
    return find(test) != nullptr;
  }
  [[nodiscard]] bool makes(const Value* value) const {
    return any([value](const Node& node) { return node.output == value; });
  }
  [[nodiscard]] int reductions() const;
  /// The node that resizes or remaps its source, or null.
  [[nodiscard]] const Node* resampler() const;
  /// The first that converts, or null.
  [[nodiscard]] const Node* conversion() const;

  /// How many rows the input of node number `index` lags behind the source. A window gives a row
  /// once it has those below it, so each adds its radius.
  [[nodiscard]] int lag(std::size_t index) const;
  /// The further of luma's and chroma's.
  [[nodiscard]] Reach reach() const;
  /// In samples of chroma.
  [[nodiscard]] Reach chroma_reach() const;
  [[nodiscard]] ChromaPath chroma() const;

  /// Its nodes' totals are the words [first, end) of the frame's.
  [[nodiscard]] std::size_t first_word() const;
  [[nodiscard]] std::size_t end_word() const;
};

} // namespace rowflow::detail
