#include "common/text.hpp"
#include "operators/operator.hpp"
#include "operators/script.hpp"
#include "operators/stage.hpp"

#include <cstring>

namespace rowflow::detail {
namespace {

/// A table can fill pages.
std::string abridged(const std::string& stage) {
  constexpr std::size_t kMostShown = 100;
  const std::size_t list = stage.find('[');
  return list != std::string::npos && stage.size() > kMostShown
             ? stage.substr(0, stage.find(' ', list)) + " ...])"
             : stage;
}

const Value& add_stage(Graph& graph, const Stage& stage, const Value& input) {
  const auto is_new = [first = static_cast<int>(graph.value_count())](const Node& node) {
    return node.output->id >= first;
  };
  const Value* result = stage.parts.empty() ? &stage.op->lower(graph, stage, input) : &input;
  for (const Stage& part : stage.parts) {
    result = &add_stage(graph, part, *result);
  }
  const std::string text = stage.to_string();
  for (Node& node : graph.nodes) {
    // What is made only once is made again when its own text changes.
    if (is_new(node) && (node.stage.empty() || !node.output->is_constant)) {
      node.stage = text;
    }
  }
  // `explain` shows a composed operator as its parts, since those may fall in different passes.
  if (!graph.nodes.empty() && is_new(graph.nodes.back()) && graph.nodes.back().label.empty()) {
    graph.nodes.back().label = text;
  }
  return *result;
}

/// Loads the pictures that a stage names, and checks that all its images have one size.
void prepare_operands(Graph& graph, const Stage& stage, const Value& input) {
  for (const auto& [parameter, file] : stage.resources) {
    if (stage.mentions_name(file->name())) {
      graph.names[file->name()] = {&add_picture(graph, *file), {}, true};
    }
  }
  for (const Mention& mention : stage.mentions) {
    const ImageInfo& info = graph.names.at(mention.name).image->info;
    const ImageInfo& piped = input.info;
    if (mention.is_image && (info.width != piped.width || info.height != piped.height)) {
      stage.source->fail_at(mention.offset,
                            concat('\'', mention.name, "' is ", info.width, 'x', info.height,
                                   ", and the image that ", stage.op->name, " takes is ",
                                   piped.width, 'x', piped.height,
                                   ". They must have one size: resize or crop one of them",
                                   graph.names.at(mention.name).is_file
                                       ? concat(", as in: fitted = load(", to_text(mention.name),
                                                ") | resize(", piped.width, ", ", piped.height, ')')
                                       : "."));
    }
  }
}

const Value& add_users_stage(Graph& graph, const Stage& stage, const Value& input) {
  prepare_operands(graph, stage, input);
  try {
    return add_stage(graph, stage, input);
  } catch (const Error& error) {
    fail(error.code(), abridged(stage.to_string()),
         stage.op->starts_statement ? "" : " on " + describe(input.info), ": ", error.what());
  }
}

/// What a statement starts from, in its own words. Empty for the input.
std::string start_of(const Script& script, const Statement& statement) {
  if (statement.first < statement.end && script.stages[statement.first].op->starts_statement) {
    return script.stages[statement.first].to_string();
  }
  return statement.from != kInputName ? statement.from : "";
}

/// For `explain`, the first label from node number `first` on says which statement it begins.
void label_statement(Graph& graph, std::size_t first, const Statement& statement,
                     const std::string& from) {
  for (; first < graph.nodes.size(); ++first) {
    if (std::string& label = graph.nodes[first].label;
        !label.empty() && !graph.nodes[first].output->is_constant) {
      label = concat("; ", statement.name, statement.name.empty() ? "" : " = ", from,
                     from.empty() ? "" : " | ", label);
      return;
    }
  }
}

/// Null unless the first stage says how the input is stored.
const Stage* reader_of(const Script& script) {
  const bool has_one =
      script.statements.front().end > 0 && script.stages.front().op->reads_as != nullptr;
  return has_one ? &script.stages.front() : nullptr;
}

} // namespace

ImageInfo as_read(const Script& script, ImageInfo input) {
  const Stage* reader = reader_of(script);
  return reader != nullptr ? reader->op->reads_as(*reader, input) : input;
}

Graph lower(const Script& script, const ImageInfo& input) {
  Graph graph(as_read(script, input));
  const Stage* reader = reader_of(script);
  const Value* value = reader != nullptr ? &add_users_stage(graph, *reader, graph.input())
                                         : &unpacked(graph, graph.input());
  graph.names[std::string(kInputName)] = {value};
  for (const Statement& statement : script.statements) {
    const std::size_t first_node = graph.nodes.size();
    const std::size_t first_report = graph.reports().size();
    value = graph.names.at(statement.from).image;
    for (std::size_t i = statement.first; i < statement.end; ++i) {
      value =
          &script.stages[i] == reader ? value : &add_users_stage(graph, script.stages[i], *value);
    }
    Named& named = graph.names[statement.name] = {value};
    for (std::size_t i = first_report; i < graph.reports().size(); ++i) {
      named.reports.push_back(i);
    }
    if (script.statements.size() > 1) {
      label_statement(graph, first_node, statement, start_of(script, statement));
    }
  }
  graph.finish(*value);
  graph.text = script.to_string();
  return graph;
}

const Value& unpacked(Graph& graph, const Value& source) {
  const Packing packing = source.info.packing;
  return packing == Packing::none
             ? source
             : add_stages(graph, concat("unpack(", to_string(packing), ')'), source);
}

const Value& add_picture(Graph& graph, Resource& file) {
  const std::shared_ptr<const Picture> picture = file.picture();
  const auto paint = [picture](const ImageView& canvas) {
    const std::size_t bytes = row_bytes(picture->info);
    for (int y = 0; y < picture->info.height; ++y) {
      std::memcpy(canvas.planes[0].row(y), picture->bytes.data() + y * bytes, bytes);
    }
  };
  return graph.add_painting(picture->info, {file.name(), paint});
}

const Value& add_stages(Graph& graph, std::string_view text, const Value& input) {
  const Value* value = &input;
  for (const Stage& stage : parse_stages(text)) {
    value = &add_stage(graph, stage, *value);
  }
  return *value;
}

} // namespace rowflow::detail
