#include "operators/authoring.hpp"
#include "operators/script.hpp"

// Where a graph's further images come from, and where its further results go.

namespace rowflow::detail {
namespace {

const Value& lower_input(Graph& graph, const Stage& stage, const Value& /*input*/) {
  // No statement or file can have this name.
  Named& named = graph.names["input " + stage.word("port")];
  if (named.image == nullptr) {
    named.image = &unpacked(
        graph, graph.add_input(stage.word("port"), stage.frames.value_or(graph.input().info)));
  }
  return *named.image;
}

const Value& lower_load(Graph& graph, const Stage& stage, const Value& /*input*/) {
  return add_picture(graph, *stage.resource("file"));
}

const Value& lower_output(Graph& graph, const Stage& stage, const Value& input) {
  graph.add_output(stage.word("port"), input);
  return input;
}

} // namespace

std::vector<Operator> ports_operators() {
  Operator input{"input",
                 "Starts a statement from a further live input",
                 "r = input(right); absdiff(r)",
                 Effect::size,
                 {Parameter::text("port", "The name by which its frames are given")},
                 lower_input};
  input.starts_statement = true;
  input.format_among = [](const Stage& stage, Format /*input*/, const NamedFormats& named) {
    return std::optional(stage.frames ? stage.frames->format : named.at(std::string(kInputName)));
  };

  Operator load{"load",
                "Starts a statement from a picture file. What depends on it alone is computed once",
                "back = load(golden.png) | blur; blur | absdiff(back)",
                Effect::size,
                {Parameter::file("file", "A gray or colour picture")},
                lower_load};
  load.starts_statement = true;
  load.size_use = SizeUse::depends;
  load.output_format = [](const Stage& stage, Format /*input*/) {
    return std::optional(stage.resource("file")->picture()->info.format);
  };

  return {input,
          load,
          {"output",
           "Keeps the image as a further result, and lets it go on",
           "blur | output(soft) | sobel",
           Effect::none,
           {Parameter::text("port", "The name by which the result is taken")},
           lower_output}};
}

} // namespace rowflow::detail
