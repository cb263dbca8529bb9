// The lanes and the instructions that expressions are compiled to, where each would first go wrong.

#include "backends/cpu/expression/compiler.hpp"
#include "backends/cpu/expression/interleaving.hpp"
#include "common/text.hpp"
#include "support/comparison_case.hpp"
#include "support/passes.hpp"
#include "support/random_graph.hpp"

#include <algorithm>
#include <set>

namespace rowflow::test {
namespace {

namespace program = detail::cpu::program;
using detail::concat;
using program::Lane;

void check_on_every_cpu(const std::string& chain, const Image& input) {
  const Image right = run_reference(chain, input);
  for (const Device& cpu : cpu_devices()) {
    Filter filter(cpu, Chain::parse(chain), input.info());
    Image output(cpu, filter.output_info());
    filter.run(input, output);
    CAPTURE(chain, input.info().format, cpu.name());
    CHECK(differences(output, right) == kNoFault);
  }
}

/// Each mix of the values at which lanes end, among R, G and B.
Image corners(Format format) {
  const Samples levels = format == Format::rgb
                             ? Samples{0, 1, 2, 3, 64, 127, 128, 129, 254, 255}
                             : Samples{0, 1, 3, 255, 256, 32767, 32768, 32769, 65534, 65535};
  Samples samples;
  for (int i = 0; i < 1000; ++i) {
    samples.insert(samples.end(), {levels[i % 10], levels[i / 10 % 10], levels[i / 100]});
  }
  return make_image({format, 200, 5}, samples);
}

/// Mostly of whole numbers and binary fractions, with bounds at the ends of each kind of lane.
std::string near_lane_ends(int depth, Random& random) {
  const std::string_view pattern =
      depth <= 0 ? random.pick({"v.r", "v.g", "v.b", "v.r", "v.g", "v.b", "K", "y", "min(x, 99)"})
                 : random.pick({"(A + A)",
                                "(A - A)",
                                "(A * A)",
                                "(A / A)",
                                "(A + K)",
                                "(K - A)",
                                "(A * K)",
                                "(A / K)",
                                "abs(A - A)",
                                "abs(A)",
                                "min(A, A)",
                                "max(A, A)",
                                "floor(A / 4)",
                                "round(A * K)",
                                "clamp(A, K, K)",
                                "sqrt(A)",
                                "(A < K)",
                                "(K < A)",
                                "(A <= K)",
                                "(K <= A)",
                                "(A == K)",
                                "(A != A)",
                                "where(A < A, A, A)",
                                "where(A >= K, K, A)",
                                "(A > K or A > A)",
                                "(A and not A)"});
  std::string text;
  for (const char c : pattern) {
    text += c == 'A'   ? near_lane_ends(depth - random.between(1, 2), random)
            : c == 'K' ? random.pick({"0",     "1",     "2",     "-1",  "-2",        "3",
                                      "0.5",   "-0.5",  "0.25",  "1.5", "0.0078125", "127.5",
                                      "128",   "129",   "255",   "256", "257",       "-128",
                                      "32767", "32768", "65535", "0.3", "1000000000"})
                       : std::string(1, c);
  }
  return text;
}

template <class Ask>
auto ask_of_expression(const std::string& chain, Format format, const Ask& ask) {
  const detail::Graph graph = graph_of(Chain::parse(chain), {format, 64, 64});
  REQUIRE(graph.nodes.back().as<detail::Expression>() != nullptr);
  return ask(graph.nodes.back());
}

std::set<Lane> lanes_of(const std::string& arguments, Format format = Format::gray8) {
  return ask_of_expression(concat("expr(", arguments, ')'), format, [](const detail::Node& node) {
    std::set<Lane> lanes;
    for (const program::Step& step : program::compile(*node.as<detail::Expression>(), 1).steps) {
      lanes.insert(step.lane);
    }
    return lanes;
  });
}

} // namespace

TEST_CASE("an expression takes the narrowest lanes that are exact", "[cpu]") {
  CHECK(lanes_of("'v - v[1, 0]'") == std::set{Lane::u8});
  CHECK(lanes_of("'abs(v - v[1, 0]) > level', level=20.3") == std::set{Lane::u8});
  CHECK(lanes_of("'v + k * (v - v[1, 0])', k=1.5") == std::set{Lane::i16});
  CHECK(lanes_of("'v * v[1, 0] / 256'") == std::set{Lane::u16});
  CHECK(lanes_of("'abs(v - v[1, 0])'", Format::gray16) == std::set{Lane::u16});
  CHECK(lanes_of("'v * 0.3'") == std::set{Lane::f32});
}

TEST_CASE("RGB stays interleaved only if each channel is computed alike", "[cpu]") {
  const auto is_interleaved = [](const char* chain) {
    return ask_of_expression(chain, Format::bgra, program::runs_interleaved);
  };
  CHECK(is_interleaved("expr('v - v[1, 1] + y')"));
  CHECK(is_interleaved("e = gray; expr('where(e > 60, white, v)')"));
  CHECK_FALSE(is_interleaved("expr('v - v.g')"));
  CHECK_FALSE(is_interleaved("expr('v + x')"));
  CHECK_FALSE(is_interleaved("expr('v', 'v', 'v + 1')"));
  CHECK_FALSE(is_interleaved("a = convert(rgba); expr('v - a')"));
  CHECK_FALSE(is_interleaved("s = measure; expr('v - s.mean')"));
}

TEST_CASE("random expressions at the ends of their lanes", "[cpu]") {
  Random random(1);
  for (const Format format : {Format::rgb, Format::rgb48}) {
    const Image input = corners(format);
    for (int round = 0; round < 500; ++round) {
      const std::string text = near_lane_ends(random.between(1, 4), random);
      check_on_every_cpu(
          concat("expr('", text, "', format=", random.pick({"gray8", "gray16", "grayf32"}), ')'),
          input);
    }
  }
}

TEST_CASE("random expressions of every format and width", "[cpu][threads]") {
  Random random(2);
  for (int round = 0; round < 6; ++round) {
    for (const Format format : all_formats()) {
      FormulaRecipe recipe{{"v"}, random.between(1, 3), random.between(0, 2), random.one_in(4)};
      const std::string other = random.pick({"", "a = gray | dilate; ", "a = flip(horizontal); "});
      recipe.images.resize(other.empty() ? 1 : 2, "a");
      const std::string chain = concat(other, "expr(", random_formula(recipe, random), ')');
      // Shorter than a block, about one, and more than a chunk of floats.
      const int width = random.pick({1, 40, 126, 1150});
      const Size size{width + random.between(0, 5), random.between(1, 7)};
      const std::string faults =
          faults_of(every_cpu(), chain, format, {{size}, {Memory::host}, random.one_in(2)}, random);
      INFO(faults);
      CHECK(faults.empty());
    }
  }
}

TEST_CASE("hue and saturation are right for each spread of each value", "[cpu]") {
  Samples samples;
  for (int i = 0; i < 256 * 256; ++i) {
    const double colour[] = {1.0 * (i >> 8), 1.0 * (i & 255), 1.0 * (i * 37 % 251)};
    samples.insert(samples.end(), {colour[i % 3], colour[(i + 1) % 3], colour[(i + 2) % 3]});
  }
  check_on_every_cpu("expr('v.hue', 'v.sat', 'v.val')",
                     make_image({Format::rgb, 4096, 16}, samples));
}

TEST_CASE("a reader keeps its row while another runs ahead through a statistic", "[cpu][threads]") {
  compare(every_cpu(),
          {{Format::gray8, "s = focus; b = s | box(9); s | expr('v - b + 128')"},
           {Format::gray8, "s = invert | focus; b = s | box(9); s | expr('v - b + 128')"}},
          {{{140, 30}}, {Memory::host}});
}

} // namespace rowflow::test
