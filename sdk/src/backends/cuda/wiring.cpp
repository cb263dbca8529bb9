#include "backends/cuda/wiring.hpp"

#include "backends/cuda/budget.hpp"

#include <map>

namespace rowflow::detail::cuda {
namespace {

/// Past this, loading an image again costs less than the registers in which it would wait.
constexpr int kMostDelayedRows = 8;

struct WiredRow {
  Wiring::Edge edge;
  int lag = 0;
};

/// A crop or a flip moves every image, so the source's rows serve only from the last one before the
/// trunk begins.
std::size_t source_node_of(const Pass& pass) {
  std::size_t first = 0;
  for (std::size_t i = 0; i < pass.nodes.size() && !pass.is_on_trunk(pass.nodes[i]); ++i) {
    first = pass.nodes[i].move ? i + 1 : first;
  }
  return first;
}

class Wirer {
public:
  Wirer(const Pass& pass, Wiring& wiring) : pass_(pass), wiring_(wiring) {}

  void wire() {
    for (; index_ < pass_.nodes.size(); ++index_) {
      if (index_ == wiring_.source_node) {
        rows_[&pass_.source()] = {};
      }
      wire(pass_.nodes[index_]);
    }
    const WiredRow& result = rows_.at(&pass_.result());
    wiring_.result = result.edge;
    wiring_.result.delay = pass_.reach().y - result.lag;
    if (!pass_.is_straight()) {
      wiring_.delayed_rows += (pass_.luma_reach().y - result.lag) *
                              layout_of(pass_.result().info.format).active_channels();
    }
  }

private:
  void wire(const Node& node) {
    std::vector<Input> images = node.inputs();
    images.erase(std::remove_if(images.begin() + 1, images.end(),
                                [](const Input& input) { return !input.value->has_rows(); }),
                 images.end());
    int lag = 0;
    for (const Input& input : images) {
      const auto row = rows_.find(input.value);
      const bool has_row = row != rows_.end() && input.part != Input::alpha;
      lag = std::max(lag, (has_row ? row->second.lag : 0) + input.access.radius_y);
    }
    std::vector<Wiring::Edge>& edges = wiring_.edges.emplace_back();
    for (const Input& input : images) {
      const bool is_trunks = edges.empty() && pass_.is_on_trunk(node);
      edges.push_back(edge_for(input, lag - input.access.radius_y, is_trunks));
    }
    if (node.move) {
      rows_.clear();
    }
    rows_[node.reduces() ? node.input : node.output] = {{Wiring::Edge::node, index_}, lag};
  }

  Wiring::Edge edge_for(const Input& input, int lag, bool is_trunks) {
    const Layout& layout = layout_of(input.value->info.format);
    const bool is_made = pass_.makes(input.value);
    const bool needs_memory =
        input.part == Input::alpha || (input.part == Input::with_chroma && !is_trunks);
    wiring_.is_possible = wiring_.is_possible && !(is_made && needs_memory);
    if (input.part == Input::alpha) {
      return load(input.value, 3, lag).edge;
    }
    const auto row = rows_.find(input.value);
    const int room = std::clamp(spare_rows_ - wiring_.delayed_rows, 0, kMostDelayedRows);
    if (row == rows_.end() ||
        (!is_made && (lag - row->second.lag) * layout.active_channels() > room)) {
      rows_[input.value] = load(input.value, 0, lag);
    }
    Wiring::Edge edge = rows_[input.value].edge;
    edge.delay = lag - rows_[input.value].lag;
    wiring_.delayed_rows += edge.delay * layout.active_channels();
    if (needs_memory) {
      edge.chroma = load(input.value, 1, lag).edge.number;
      if (layout.components[2].plane != layout.components[1].plane) {
        load(input.value, 2, lag);
      }
    }
    return edge;
  }

  WiredRow load(const Value* value, int channel, int lag) {
    wiring_.planes.push_back({value, channel, index_, lag});
    return {{Wiring::Edge::plane, wiring_.planes.size() - 1}, lag};
  }

  const Pass& pass_;
  Wiring& wiring_;
  int spare_rows_ = spare_rows(pass_);
  std::size_t index_ = 0;
  std::map<const Value*, WiredRow> rows_;
};

} // namespace

Wiring::Wiring(const Pass& pass) : source_node(source_node_of(pass)) { Wirer(pass, *this).wire(); }

} // namespace rowflow::detail::cuda
