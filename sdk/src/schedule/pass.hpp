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

/// The images that one pass can load besides its source.
inline constexpr std::size_t kMaxLoads = 7;

/// Nodes that work together in one sweep over a frame, or a standalone node. Rows go through them
/// in order. They may fork and rejoin, and load several images, but only the last image is stored.
struct Pass {
  /// `output` is the main one, which a caller who wants only statistics may leave out.
  enum class Store { nothing, buffer, output };

  std::shared_ptr<const Graph> graph; ///< It owns the values.
  std::vector<Node> nodes;
  Store store = Store::nothing; ///< Where the result goes.

  [[nodiscard]] const Node& front() const { return nodes.front(); }
  [[nodiscard]] const Node& back() const { return nodes.back(); }

  /// The value from which its result has its chroma and alpha.
  [[nodiscard]] const Value& source() const;
  /// The other images that it loads.
  [[nodiscard]] std::vector<const Value*> loads() const;
  [[nodiscard]] bool loads(const Value* value) const {
    return !makes(value) && any([value](const Node& node) { return node.reads(value); });
  }
  /// Whether it loads an image that the caller gives.
  [[nodiscard]] bool loads_input() const;
  /// It runs once, and not for each frame.
  [[nodiscard]] bool is_constant() const { return front().output->is_constant; }
  /// Whether each node takes only the image that the one before it made or counted.
  [[nodiscard]] bool is_straight() const;
  /// The straight pass from the source to the result. It alone decides what becomes of chroma.
  [[nodiscard]] Pass trunk() const;
  /// Whether the node is on that, or counts an image that is.
  [[nodiscard]] bool is_on_trunk(const Node& node) const;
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
  /// The first on the trunk that converts, or null.
  [[nodiscard]] const Node* conversion() const;

  /// By the longest path from what is loaded. A window gives a row once it has those below it, so
  /// `y` is also the most rows by which a value lags.
  [[nodiscard]] Reach luma_reach() const;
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
