#include "graph/graph.hpp"

#include "common/access.hpp"
#include "common/text.hpp"
#include "graph/tags.hpp"

#include <algorithm>
#include <locale>
#include <utility>

namespace rowflow::detail {

std::size_t port_number(const std::vector<Port>& ports, std::string_view name,
                        std::string_view role) {
  const auto is_same_letter = [](char ours, char theirs) {
    return ours == std::tolower(theirs, std::locale::classic());
  };
  for (std::size_t i = 0; i < ports.size(); ++i) {
    const std::string& own = ports[i].name;
    if (std::equal(own.begin(), own.end(), name.begin(), name.end(), is_same_letter)) {
      return i;
    }
  }
  std::vector<std::string_view> names;
  for (const Port& port : ports) {
    if (!port.name.empty()) {
      names.push_back(port.name);
    }
  }
  fail(ErrorCode::invalid_argument, "the chain has no ", role, '(', name, ").",
       suggestion(name, names),
       names.empty() ? " It has only its main " + std::string(role)
                     : " It has: " + join(names, ", "),
       '.');
}

Graph::Graph(const ImageInfo& input) { outputs_.push_back({"", &add_input("", input)}); }

Value& Graph::make_source(const ImageInfo& info) {
  validate(info);
  Value& value = make_value(image_of(info));
  value.transform = Transform(info);
  return value;
}

const Value& Graph::add_input(std::string name, const ImageInfo& info) {
  Value& value = make_source(info);
  value.shown_input = value.input_number = inputs_.size();
  inputs_.push_back({std::move(name), &value});
  return value;
}

const Value& Graph::add_painting(const ImageInfo& info, Painting painting) {
  Value& value = make_source(info);
  value.painting = std::move(painting);
  value.is_constant = true;
  return value;
}

void Graph::add_output(std::string name, const Value& value) {
  // A node must make each output. Rewriting drops the copy where one already does.
  const bool is_own = value.kind == ValueType::tensor && !output_number(&value);
  outputs_.push_back({std::move(name), is_own ? &value : &add(Copy{}, value)});
}

std::optional<std::size_t> Graph::output_number(const Value* value) const {
  for (std::size_t i = 1; i < outputs_.size(); ++i) {
    if (outputs_[i].value == value) {
      return i;
    }
  }
  return std::nullopt;
}

std::vector<const Value*> Graph::paintings() const {
  std::vector<const Value*> painted;
  for (const std::shared_ptr<Value>& value : values_) {
    if (value->painting && is_needed(value.get(), 0)) {
      painted.push_back(value.get());
    }
  }
  return painted;
}

Value& Graph::make_value(const ValueType& type) {
  Value& value = *values_.emplace_back(std::make_shared<Value>());
  static_cast<ValueType&>(value) = type;
  value.id = static_cast<int>(values_.size()) - 1;
  value.is_exact = sample_type(type.info) != SampleType::f32;
  return value;
}

const Value& Graph::add(NodeKind kind, const Value& input, const Value* operand,
                        std::vector<Input> others) {
  const Declaration declared =
      std::visit([&](const auto& alternative) { return declare(alternative, input.info); }, kind);
  // An image may be the caller's, or have other readers, so only a copy of it can be changed.
  const bool needs_copy = (declared.traits & kInPlace) != 0 && input.has_rows();
  const Value& source = needs_copy ? add(Copy{}, input) : input;

  Value& output = make_value(declared.output);
  const Value* state = declared.state_bytes > 0
                           ? &make_value({ValueType::state, input.info, declared.state_bytes})
                           : nullptr;
  const Node& node = nodes.emplace_back(
      Node{std::move(kind), &source, declared.access, operand, &output, state, declared.traits,
           declared.chroma, declared.move, declared.chroma_access, std::move(others)});

  require_fields_apart(node);
  pass_on_tags(node, output);
  if (node.as<Copy>() != nullptr) {
    output.shape = input.shape;
  }
  if (output.kind == ValueType::totals) {
    output.first_word = std::exchange(total_words_, total_words_ + output.words());
  }
  return output;
}

void Graph::insert(NodeKind kind, const Value& made) {
  const auto index = std::find_if(nodes.begin(), nodes.end(),
                                  [&](const Node& node) { return node.output == &made; }) -
                     nodes.begin();
  const Value& result = add(std::move(kind), *nodes[index].input);
  nodes[index].input = &result;
  // What follows from it is then made for each frame too.
  for (auto node = nodes.begin() + index; node != nodes.end(); ++node) {
    amend(*node->output).is_constant &=
        !node->any_input([](const Input& one) { return !one.value->is_constant; });
  }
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
  statistic.totals = totals;
  reports_.push_back(std::move(statistic));
  if (totals != nullptr) {
    values_[totals->id]->is_reported = true;
  }
}

void Graph::finish(const Value& result) {
  const auto last = std::find_if_not(nodes.rbegin(), nodes.rend(), [&](const Node& node) {
    return node.input == &result && node.reduces();
  });
  const bool is_at_hand = last == nodes.rend() ? !nodes.empty() : last->output == &result;
  const bool is_own = !result.is_constant && !output_number(&result);
  outputs_.front().value = is_at_hand && is_own ? &result : &add(Copy{}, result);
}

bool Graph::is_needed(const Value* value, std::size_t first) const {
  return value == &output() || output_number(value) ||
         std::any_of(nodes.begin() + first, nodes.end(),
                     [value](const Node& node) { return node.reads(value); });
}

void Graph::replace(const Value* value, const Value* by) {
  const auto swap = [&](const Value*& read) { read = read == value ? by : read; };
  for (Node& node : nodes) {
    swap(node.input);
    swap(node.operand);
    for (Input& other : node.others) {
      swap(other.value);
    }
  }
  for (Port& port : outputs_) {
    swap(port.value);
  }
}

bool Graph::can_run_in_place() const {
  const Value* latest = &input();
  for (const Node& node : nodes) {
    const bool leaves_path = node.any_input(
        [latest](const Input& one) { return one.value->has_rows() && one.value != latest; });
    if (leaves_path || node.has_window() || node.chroma_access.kind == AccessPattern::window ||
        node.move || node.converts() || !same_shape(node.input->info, node.output->info)) {
      return false;
    }
    latest = node.output->has_rows() ? node.output : latest;
  }
  return output().kind == ValueType::image && outputs_.size() == 1;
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
