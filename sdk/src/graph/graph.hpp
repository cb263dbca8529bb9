#pragma once

#include "graph/node.hpp"
#include "graph/report.hpp"

#include <rowflow/filter.hpp>

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow::detail {

/// An image that the caller gives or takes. The main input and output have no name.
struct Port {
  std::string name;
  const Value* value = nullptr;
};

/// Takes any letter case. Throws if no port has the name; `role` is what it is called then.
std::size_t port_number(const std::vector<Port>& ports, std::string_view name,
                        std::string_view role);

/// What a name in a chain stands for.
struct Named {
  const Value* image = nullptr;
  std::vector<std::size_t> reports{}; ///< The numbers of its statement's statistics.
  bool is_file = false;
};

/// A chain for one format and size, as nodes and the values between them. Copies share the values.
class Graph {
public:
  /// Throws if the frame is invalid.
  explicit Graph(const ImageInfo& input);

  /// Appends a node, and returns its result.
  const Value& add(NodeKind kind, const Value& input, const Value* operand = nullptr,
                   std::vector<Input> others = {});
  /// Throws if the frame is invalid.
  const Value& add_input(std::string name, const ImageInfo& info);
  const Value& add_painting(const ImageInfo& info, Painting painting);
  void add_output(std::string name, const Value& value);
  /// Puts a node that changes nothing before the one that makes `made`, which then reads its
  /// result.
  void insert(NodeKind kind, const Value& made);
  /// For an operator that knows more of its result than the nodes declare.
  [[nodiscard]] Value& amend(const Value& value) { return *values_[value.id]; }
  /// What the caller is told of a frame for which a node raises the alarm.
  void refuse_with(const std::string& message);
  /// Gives the caller a statistic with each frame, read from `totals` if it has any.
  void report(Report statistic, const Value* totals = nullptr);
  /// Names the result. The last node then makes it or reads it, so that the last pass can store it.
  void finish(const Value& result);

  [[nodiscard]] const Value& input() const { return *values_.front(); }
  [[nodiscard]] const Value& output() const { return *outputs_.front().value; }
  [[nodiscard]] const std::vector<Port>& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<Port>& outputs() const { return outputs_; }
  /// Nothing unless it is an output that has a name.
  [[nodiscard]] std::optional<std::size_t> output_number(const Value* value) const;
  /// Those that a node reads.
  [[nodiscard]] std::vector<const Value*> paintings() const;
  [[nodiscard]] std::size_t value_count() const { return values_.size(); }
  [[nodiscard]] const std::vector<Report>& reports() const { return reports_; }
  /// The words of all totals, and after them that of the alarm.
  [[nodiscard]] std::size_t total_words() const { return total_words_ + (has_alarm() ? 1 : 0); }
  [[nodiscard]] bool has_alarm() const { return !alarm_.empty(); }
  [[nodiscard]] std::size_t alarm_word() const { return total_words_; }
  /// Throws if it was raised.
  void check_alarm(const std::uint64_t* totals) const;

  /// Whether a node from number `first` on reads the value, or it is an output.
  [[nodiscard]] bool is_needed(const Value* value, std::size_t first) const;
  /// Has every reader of one value read another in its place.
  void replace(const Value* value, const Value* by);
  /// Whether each pixel is read before it is written, and for no other pixel.
  [[nodiscard]] bool can_run_in_place() const;

  std::vector<Node> nodes;            ///< Each comes after those that make its inputs.
  std::string text;                   ///< Of the chain.
  std::map<std::string, Named> names; ///< For lowering: the statements so far, and picture files.

private:
  Value& make_value(const ValueType& type);
  Value& make_source(const ImageInfo& info);

  std::vector<std::shared_ptr<Value>> values_;
  std::vector<Port> inputs_;
  std::vector<Port> outputs_;
  std::vector<Report> reports_;
  std::size_t total_words_ = 0;
  std::string alarm_;
};

/// A graph that gives the same bytes with less work. The reference back end runs the original, so
/// each comparison with it checks that.
Graph rewritten(Graph graph);

} // namespace rowflow::detail
