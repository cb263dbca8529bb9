#include "graph/graph.hpp"

#include "common/access.hpp"
#include "common/text.hpp"
#include "graph/tags.hpp"

#include <algorithm>
#include <utility>

namespace rowflow::detail {

Graph::Graph(const ImageInfo& input) {
  validate(input);
  Value& value = make_value(image_of(input));
  value.transform = Transform(input);
  output_ = &value;
}

Value& Graph::make_value(const ValueType& type) {
  Value& value = *values_.emplace_back(std::make_shared<Value>());
  static_cast<ValueType&>(value) = type;
  value.id = static_cast<int>(values_.size()) - 1;
  value.is_exact = sample_type(type.info) != SampleType::f32;
  return value;
}

const Value& Graph::add(NodeKind kind, const Value& input, const Value* operand) {
  const Declaration declared =
      std::visit([&](const auto& alternative) { return declare(alternative, input.info); }, kind);
  // An image may be the caller's, or have other readers, so only a copy of it can be changed.
  const bool needs_copy = (declared.traits & kInPlace) != 0 && input.has_rows();
  const Value& source = needs_copy ? add(Copy{}, input) : input;

  Value& output = make_value(declared.output);
  const Value* state = declared.state_bytes > 0
                           ? &make_value({ValueType::state, input.info, declared.state_bytes})
                           : nullptr;
  const Node& node = nodes.emplace_back(Node{std::move(kind), &source, declared.access, operand,
                                             &output, state, declared.traits, declared.chroma,
                                             declared.move, declared.chroma_access});

  require_fields_apart(node);
  pass_on_tags(node, output);
  if (output.kind == ValueType::totals) {
    output.first_word = std::exchange(total_words_, total_words_ + output.words());
  }
  return output;
}

void Graph::insert(NodeKind kind, std::size_t index) {
  const Value& result = add(std::move(kind), *nodes[index].input);
  nodes[index].input = &result;
  std::rotate(nodes.begin() + index, nodes.end() - 1, nodes.end());
}

void Graph::refuse_with(const std::string& message) {
  alarm_ += (alarm_.empty() ? "" : " Or: ") + message;
}

void Graph::check_alarm(const std::uint64_t* totals) const {
  if (has_alarm() && totals[alarm_word()] != 0) {
    fail(ErrorCode::invalid_argument, alarm_);
  }
}

void Graph::report(Report statistic, const Value* totals) {
  reports_.push_back(std::move(statistic));
  if (totals != nullptr) {
    values_[totals->id]->is_reported = true;
  }
}

void Graph::finish(const Value& result) {
  const bool is_at_hand =
      !nodes.empty() &&
      (nodes.back().output == &result || (nodes.back().input == &result && nodes.back().reduces()));
  output_ = is_at_hand ? &result : &add(Copy{}, result);
}

bool Graph::is_needed(const Value* value, std::size_t first) const {
  return value == output_ || std::any_of(nodes.begin() + first, nodes.end(),
                                         [value](const Node& node) { return node.reads(value); });
}

void Graph::replace(const Value* value, const Value* by) {
  for (Node& node : nodes) {
    node.input = node.input == value ? by : node.input;
    node.operand = node.operand == value ? by : node.operand;
  }
  output_ = output_ == value ? by : output_;
}

bool Graph::can_run_in_place() const {
  return output_->kind == ValueType::image &&
         std::all_of(nodes.begin(), nodes.end(), [](const Node& node) {
           return node.access.kind != AccessPattern::window &&
                  node.chroma_access.kind != AccessPattern::window && !node.move &&
                  !node.converts() && same_shape(node.input->info, node.output->info);
         });
}

void read_reports(const std::vector<Report>& reports, const std::uint64_t* totals,
                  Statistics& statistics, int rows) {
  Access::resize(statistics, reports.size());
  for (std::size_t i = 0; i < reports.size(); ++i) {
    Measurement& measurement = Access::measurement(statistics, i);
    static_cast<StatisticHeading&>(measurement) = reports[i].heading;
    measurement.channels.resize(reports[i].channels);
    for (int channel = 0; channel < reports[i].channels; ++channel) {
      measurement.channels[channel].integers.clear();
      reports[i].read(totals, rows, channel, measurement.channels[channel]);
    }
  }
}

} // namespace rowflow::detail
