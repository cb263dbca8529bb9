#pragma once

#include "backends/cuda/codegen/tuning.hpp"
#include "backends/cuda/wiring.hpp"
#include "schedule/placement.hpp"

#include <map>
#include <string>
#include <vector>

namespace rowflow::detail::cuda {

/// The text of the stages of a pass's first plane. In a straight pass each takes the row of the one
/// before it. In any other they are the nodes of kernels/walk/graph.cuh, which name their inputs.
class StageList {
public:
  /// A row of the kernel, and by how many rows it is delayed.
  struct Row {
    int number = 0;
    int delay = 0;
  };

  StageList(const Pass& pass, Feed feed, int rows_in_flight);

  [[nodiscard]] bool is_graph() const { return is_graph_; }

  /// Has the next stage take an image of node number `node`, with any chroma joined. Its images are
  /// numbered without its tables.
  void take(std::size_t node, std::size_t image);
  /// `arguments` is the number of its own. Its row is then the one to be taken.
  void add(const std::string& stage, std::size_t arguments);
  /// The same for a stage that takes a list of rows.
  void add(const std::string& stage, std::size_t arguments, const std::vector<Row>& rows);
  /// What the next stage would take.
  [[nodiscard]] Row row() const { return row_; }
  /// Once a node's last stage is there.
  void end(std::size_t node) { made_[node] = row_; }

  /// Each stage has a comma before it.
  [[nodiscard]] std::string text();

private:
  Row row_of(const Wiring::Edge& edge);
  void append(const std::string& node);

  const Pass& pass_;
  Feed feed_;
  int rows_in_flight_;
  Wiring wiring_;
  std::vector<Placement> placements_;
  bool is_graph_;
  std::string text_;
  int rows_ = 1;
  Row row_;
  std::map<std::size_t, Row> made_;   ///< By the number of the node.
  std::map<std::size_t, Row> loaded_; ///< By the number of the plane.
};

} // namespace rowflow::detail::cuda
