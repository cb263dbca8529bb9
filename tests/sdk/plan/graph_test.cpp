#include "backends/cpu/engine.hpp"
#include "backends/engine.hpp"
#include "common/text.hpp"
#include "graph/graph.hpp"
#include "image/views.hpp"
#include "schedule/liveness.hpp"
#include "sdk/checks.hpp"
#include "support/cpu.hpp"
#include "support/gpu.hpp"
#include "support/passes.hpp"

#include <rowflow/describe.hpp>

namespace rowflow::test {
namespace {

using detail::Graph;
using detail::Value;

/// Each stage takes any image so far, so values fork, and some are never used.
Graph random_branches(const ImageInfo& input, Random& random) {
  Graph graph(input);
  std::vector<const Value*> images{&graph.input()};
  for (int i = random.between(2, 7); i > 0; --i) {
    const std::string stage = random.pick(
        {"blur", "sobel", "threshold(90)", "copy", "flip(vertical)", "transpose", "resize(40, 30)",
         "pixelate(4, [2 2 20 20])", "gray | equalize", "gray | motion", "gray | canny(60, 200)",
         "convert(rgb) | white_balance(auto)"});
    images.push_back(&detail::add_stages(graph, stage, *random.pick(images)));
    if (!random.one_in(3)) {
      detail::add_stages(graph, detail::concat("measure(name=s", i, ')'), *random.pick(images));
    }
  }
  graph.finish(*random.pick(images));
  return graph;
}

struct Results {
  std::vector<Image> images;
  std::vector<Statistics> statistics;
};

/// Of two frames, since some nodes keep state and buffers are used again.
Results results_on(const Device& device, const Graph& graph) {
  const auto executor = detail::Access::engine(device)->prepare(std::make_shared<Graph>(graph));
  Random random(1);
  Results results;
  for (int i = 0; i < 2; ++i) {
    const Image input = make_image(graph.input().info, Content::mixed, random);
    Image& output =
        results.images.emplace_back(reference_device(), graph.output().info, Memory::host);
    const auto frame = executor->submit({{input.view()}, {output.view()}});
    frame->finish();
    detail::read_reports(graph.reports(), frame->totals(), results.statistics.emplace_back());
  }
  return results;
}

void check_branches(const Device& device, int graphs) {
  for (int seed = 0; seed < graphs; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Graph graph =
        random_branches({random.pick({Format::gray8, Format::nv12, Format::rgb}), 160, 46}, random);
    const Results expected = results_on(reference_device(), graph);
    const Results actual = results_on(device, graph);
    for (std::size_t i = 0; i < expected.images.size(); ++i) {
      CHECK(differences(actual.images[i], expected.images[i]).empty());
      CHECK(differences(actual.statistics[i], expected.statistics[i]).empty());
    }
  }
}

std::vector<std::string> labels_of(const Graph& graph) {
  std::vector<std::string> labels;
  labels.reserve(graph.nodes.size());
  for (const detail::Node& node : graph.nodes) {
    labels.push_back(node.label);
  }
  return labels;
}

std::vector<std::string> rewritten_labels(const char* chain, Format format = Format::gray8) {
  return labels_of(detail::rewritten(graph_of(Chain::parse(chain), {format, 64, 48})));
}

} // namespace

TEST_CASE("the reference gives each reader of a value that value") {
  Graph graph({Format::gray8, 2, 1});
  const Value& brighter = detail::add_stages(graph, "add(10)", graph.input());
  detail::add_stages(graph, "invert | measure(name=negative)", brighter);
  detail::add_stages(graph, "measure(name=input)", graph.input());
  graph.finish(brighter);

  const auto executor =
      detail::Access::engine(reference_device())->prepare(std::make_shared<Graph>(graph));
  const Image input = make_image(graph.input().info, Samples{1, 3});
  Image output(reference_device(), graph.output().info, Memory::host);
  Statistics statistics;
  detail::read_reports(graph.reports(),
                       executor->submit({{input.view()}, {output.view()}})->totals(), statistics);
  CHECK(samples_of(output) == Samples{11, 13});
  CHECK(statistics.at("negative").value("mean") == 243);
  CHECK(statistics.at("input").value("mean") == 2);
}

TEST_CASE("graphs with branches equal the reference on cpu", "[cpu]") {
  check_branches(cpu_devices().front(), 150);
  check_branches(cpu_devices().back(), 150);
}

TEST_CASE("graphs with branches equal the reference on cuda", "[gpu]") {
  if (const std::optional<Device> gpu = open_gpu()) {
    check_branches(*gpu, 16);
  }
}

TEST_CASE("rewrites drop copies, and take a threshold before the root") {
  using Labels = std::vector<std::string>;
  CHECK(rewritten_labels("copy") == Labels{"copy"});
  CHECK(rewritten_labels("copy | blur | convert(gray8)") == Labels{"copy | blur | convert(gray8)"});
  CHECK(rewritten_labels("sobel | copy | threshold(9)") == Labels{"sobel | copy | threshold(9)"});
  CHECK(rewritten_labels("sobel | threshold(9)", Format::gray16).size() == 2);
  CHECK(rewritten_labels("sobel(border=blank) | threshold(9)").size() == 2);
  CHECK(rewritten_labels("sobel | histogram | threshold(9)").size() == 3);
}

TEST_CASE("a rewrite drops the nodes that nothing reads") {
  Graph graph({Format::gray8, 64, 48});
  detail::add_stages(graph, "equalize | box(9)", graph.input());
  graph.finish(detail::add_stages(graph, "invert", graph.input()));
  const Graph lean = detail::rewritten(graph);
  REQUIRE(lean.nodes.size() == 1);
  CHECK(lean.nodes.front().stage == "invert");
}

TEST_CASE("passes take turns with two buffers, and state has its own") {
  const ImageInfo frame{Format::gray8, 640, 480};
  const auto buffers_of = [&](const char* chain) {
    return detail::plan_buffers(passes_of(chain, frame)).buffers;
  };
  CHECK(buffers_of("blur | sobel | histogram").empty());
  CHECK(buffers_of("blur | pixelate(8)").empty());

  const auto images = buffers_of("box(31) | box(31) | box(31) | box(31) | box(31)");
  REQUIRE(images.size() == 2);
  CHECK(images[0].bytes == detail::storage_bytes(frame));
  CHECK(images[1].bytes == detail::storage_bytes(frame));

  const auto states = buffers_of("motion | motion");
  REQUIRE(states.size() == 2);
  CHECK((states[0].is_kept && states[1].is_kept));
}

TEST_CASE("each back end's budget decides where a graph is cut") {
  const auto cpu_passes = [](const char* chain) {
    return detail::partition(graph_of(Chain::parse(chain), {Format::gray8, 64, 48}),
                             detail::cpu::budget());
  };
  CHECK(passes_of("box(31) | box(31)", {Format::gray8, 64, 48}).size() == 2);
  CHECK(cpu_passes("box(31) | box(31)").size() == 1);
  CHECK(passes_of("motion | invert", {Format::gray8, 64, 48}).size() == 1);
  CHECK(cpu_passes("motion | invert").size() == 2);

  const auto twice = cpu_passes("debayer(rggb) | white_balance(auto)");
  REQUIRE(twice.size() == 2);
  CHECK(twice[0].store == detail::Pass::Store::nothing);
  CHECK(twice[1].loads_input());
}

TEST_CASE("what a chain says before it is planned is true of its graph") {
  for (const OperatorInfo& op : all_operators()) {
    const Chain chain = Chain::parse(op.example);
    if (!chain.files().empty()) {
      continue;
    }
    for (const Format format : all_formats()) {
      CAPTURE(op.example, to_string(format));
      const ImageInfo frame{format, 640, 480};
      if (!chain.output_format(format)) {
        CHECK_THROWS(graph_of(chain, frame));
        continue;
      }
      const Graph graph = graph_of(chain, frame);
      const auto count = [&](const auto& test) {
        return std::count_if(graph.nodes.begin(), graph.nodes.end(), test);
      };
      CHECK(graph.output().info.format == chain.output_format(format));
      CHECK(chain.swaps_axes() ==
            (count(std::mem_fn(&detail::Node::as<detail::Transpose>)) % 2 != 0));
      CHECK(chain.hides_regions() ==
            (count(std::mem_fn(&detail::Node::as<detail::BlockMeans>)) > 0));
      CHECK(chain.effect() >=
            (graph.output().transform.moves().empty() ? Effect::none : Effect::positions));
      const auto must_see_all = [](const detail::Node& node) {
        return node.output->is_reported ||
               (node.state != nullptr && !node.has(detail::kStandalone));
      };
      CHECK(chain.needs_every_frame() >= (count(must_see_all) > 0));
    }
  }
}

TEST_CASE("a chain tells the shape of the pixels that come out") {
  const auto aspect_after = [](const char* chain, PixelAspect aspect = {}) {
    ImageInfo input{Format::gray8, 1920, 1080};
    input.aspect = aspect;
    const PixelAspect result = Chain::parse(chain).output_info(input).aspect;
    return detail::concat(result.width, '/', result.height);
  };
  CHECK(aspect_after("blur", {10, 11}) == "10/11");
  CHECK(aspect_after("rotate(90)", {10, 11}) == "11/10");
  CHECK(aspect_after("resize(640, 640)") == "16/9");
  CHECK(aspect_after("resize(640, 640, fit=letterbox)") == "1/1");
  CHECK(aspect_after("crop(0, 0, 960, 1080) | resize(540, 540) | transpose") == "9/8");
  CHECK_REFUSED(aspect_after("blur", {0, 1}), invalid_argument, "must be positive");
}

} // namespace rowflow::test
