// How graphs are cut into passes, and what those load.

#include "backends/cuda/wiring.hpp"
#include "graphs/jobs.hpp"
#include "sdk/checks.hpp"
#include "support/passes.hpp"
#include "support/random_graph.hpp"

#include <rowflow/describe.hpp>
#include <rowflow/row_stream.hpp>

#include <set>

namespace rowflow::test {
namespace {

constexpr ImageInfo kGrayFrame{Format::gray8, 640, 480};

std::vector<PassInfo> explained(const std::string& chain, Format format = Format::gray8) {
  const auto golden = [](const std::string& /*name*/) {
    return "P5 640 480 255\n" + std::string(std::size_t{640} * 480, 'a');
  };
  return explain(Chain::parse(chain, golden), {format, 640, 480});
}

} // namespace

TEST_CASE("Branches that rejoin stay in one pass") {
  for (const Format format : {Format::gray8, Format::rgb, Format::nv12}) {
    CAPTURE(to_string(format));
    for (const std::string& chain :
         {kUnsharpMask, kTopHat, kPaintedEdges, kExcessGreen, kHsvRange, std::string("unsharp"),
          std::string("tophat(3)"), std::string("adaptive_threshold(31)"),
          std::string("f = flip(horizontal); absdiff(f)"),
          std::string("z = zone([0 0; 9 0; 9 9]); mask(z)"),
          std::string("r = input(right); absdiff(r) | threshold(9) | measure"),
          std::string("absdiff(golden.pgm) | threshold(25) | measure")}) {
      CAPTURE(chain);
      CHECK(explained(chain, format).size() == 1);
    }
  }
}

TEST_CASE("A graph's halo is its longest path") {
  const std::vector<PassInfo> passes =
      explained("a = blur; b = gaussian(5) | sobel; a | expr('v[0, 1] - b')");
  REQUIRE(passes.size() == 1);
  CHECK(passes[0].radius == 3);
  CHECK(passes[0].stages == "a = blur; b = gaussian(5) | sobel; a | expr('v[0, 1] - b')");
}

TEST_CASE("A short path waits in registers, and a long one is loaded again") {
  const detail::cuda::Wiring near(passes_of("s = gaussian(5); absdiff(s)", kGrayFrame).at(0));
  CHECK(near.planes.empty());
  CHECK(near.edges.back().at(0).delay == 2);

  const detail::cuda::Wiring far(passes_of("s = box(31); absdiff(s)", kGrayFrame).at(0));
  REQUIRE(far.planes.size() == 1);
  CHECK(far.planes[0].lag == 15);
  CHECK(far.delayed_rows == 0);
}

TEST_CASE("A picture is converted and filtered once, and not for each frame") {
  const std::vector<PassInfo> passes = explained(
      "back = load(golden.pgm) | resize(64, 48) | resize(640, 480) | box(31); absdiff(back)",
      Format::nv12);
  REQUIRE(passes.size() == 1);
  CHECK(passes[0].bytes_read == 2 * 640 * 480);
}

TEST_CASE("An expression waits for its statistic, and an output is stored once") {
  CHECK(explained("s = measure; expr('v - s.mean + 128')").size() == 2);
  const std::vector<PassInfo> passes = explained("blur | output(soft) | sobel");
  REQUIRE(passes.size() == 2);
  CHECK(passes[0].bytes_written + passes[1].bytes_written == 2 * 640 * 480);
}

TEST_CASE("Every pass of a random graph finds its images, and fits a launch") {
  Random random(11);
  for (int trial = 0; trial < 300; ++trial) {
    const Format format = random.pick(all_formats());
    const std::string chain = random_graph({random.between(2, 9)}, format, random);
    INFO(chain << " on " << to_string(format));
    std::set<const detail::Value*> stored;
    for (const detail::Pass& pass : passes_of(chain, {format, 64, 48})) {
      std::vector<const detail::Value*> loaded = pass.loads();
      loaded.push_back(&pass.source());
      for (const detail::Value* value : loaded) {
        CHECK((value->input_number || !value->has_rows() || stored.count(value) > 0));
      }
      if (pass.store != detail::Pass::Store::nothing) {
        stored.insert(&pass.result());
      }
      if (!detail::cuda::runs_alone(pass)) {
        const detail::cuda::Wiring wiring(pass);
        CHECK(wiring.is_possible);
        CHECK(wiring.planes.size() <= kernels::kMostLoadedPlanes);
      }
    }
  }
}

TEST_CASE("A stream refuses what is not one input and local stages") {
  const auto stream = [](const char* chain) {
    return RowStream(reference_device(), Chain::parse(chain), kGrayFrame).radius();
  };
  CHECK(stream(kTopHat.c_str()) == 2);
  CHECK_REFUSED(stream("r = input(right); absdiff(r)"), invalid_chain, "a second input");
  CHECK_REFUSED(stream("blur | output(soft) | sobel"), invalid_chain, "a second output");
  CHECK_REFUSED(stream("s = measure; expr('v - s.mean')"), invalid_chain, "needs the whole frame");
  CHECK_REFUSED(stream("denoise"), invalid_chain, "frames only");
}

} // namespace rowflow::test
