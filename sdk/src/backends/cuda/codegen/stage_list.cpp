#include "backends/cuda/codegen/stage_list.hpp"

#include "backends/cuda/codegen/device_stage.hpp"
#include "backends/cuda/codegen/source_and_sink.hpp"

#include <algorithm>
#include <functional>

namespace rowflow::detail::cuda {
namespace {

std::string edge_text(StageList::Row row) { return instantiate("Edge", row.number, row.delay); }

} // namespace

StageList::StageList(const Pass& pass, Feed feed, int rows_in_flight)
    : pass_(pass), feed_(feed), rows_in_flight_(rows_in_flight), wiring_(pass),
      placements_(place_nodes(pass)),
      is_graph_(!pass.is_straight() || pass.any(std::mem_fn(&Node::as<Expression>))) {}

void StageList::take(std::size_t node, std::size_t image) {
  const Wiring::Edge& edge = wiring_.edges[node][image];
  row_ = row_of(edge);
  if (edge.chroma) {
    // It reads no arguments, so any will do.
    add(join_of(*wiring_.planes[*edge.chroma].value, *edge.chroma, placements_[node].orientation,
                feed_),
        0);
  }
}

void StageList::add(const std::string& stage, std::size_t arguments) {
  append(is_graph_ ? instantiate("Node", stage, arguments, edge_text(row_)) : stage);
}

void StageList::add(const std::string& stage, std::size_t arguments, const std::vector<Row>& rows) {
  std::vector<std::string> edges(rows.size());
  std::transform(rows.begin(), rows.end(), edges.begin(), edge_text);
  append(instantiate("Node", stage, arguments, instantiate("Edges", join(edges, ", "))));
}

std::string StageList::text() {
  if (!is_graph_) {
    return text_;
  }
  const std::string result = edge_text(row_of(wiring_.result));
  return ",\n    " + instantiate("Graph", pass_.reach().x, pass_.reach().y, result + text_);
}

StageList::Row StageList::row_of(const Wiring::Edge& edge) {
  Row row;
  if (edge.from == Wiring::Edge::node) {
    row = made_.at(edge.number);
  } else if (edge.from == Wiring::Edge::plane) {
    if (loaded_.count(edge.number) == 0) {
      const Wiring::Plane& plane = wiring_.planes[edge.number];
      append(instantiate(
          "Load", load_of(*plane.value, plane.channel, placements_[plane.node].orientation, feed_),
          edge.number, plane.lag, rows_in_flight_));
      loaded_[edge.number] = row_;
    }
    row = loaded_[edge.number];
  }
  return {row.number, row.delay + edge.delay};
}

void StageList::append(const std::string& node) {
  text_ += ",\n    " + node;
  row_ = {rows_++, 0};
}

} // namespace rowflow::detail::cuda
