// The kernels of graphs, as far as a machine with no GPU can check them. Compiling one also checks
// that its branches rejoin at one row.

#include "cuda/compile.hpp"
#include "graphs/jobs.hpp"
#include "support/random_graph.hpp"

namespace rowflow::test {
namespace {

std::vector<ChainOnFormat> usual_graphs() {
  return {{Format::gray8, kUnsharpMask}, {Format::gray8, kTopHat},  {Format::rgb, kPaintedEdges},
          {Format::rgb, kExcessGreen},   {Format::nv12, kHsvRange}, {Format::nv12, kBackground}};
}

std::string kernel_text(const std::string& chain, const ImageInfo& frame) {
  return detail::cuda::Program(passes_of(chain, frame).at(0)).aligned_source;
}

} // namespace

TEST_CASE("Graphs compile for sm_87 with no spill") {
  compile(usual_graphs(), kOrin);
  compile({{Format::i420, "r = input(right); s = measure; blend(r) | expr('v[3, 3] - s.mean')"}},
          kOrin);
}

TEST_CASE("Graphs compile for sm_90 with no spill") { compile(usual_graphs(), kHopper); }

TEST_CASE("Expressions compile for a GPU with no minimum of halves") {
  compile({{Format::rgb, kHsvRange}}, kTuring);
}

TEST_CASE("Graphs compile for rings and for CUDA arrays") {
  compile({{Format::nv12, "m = box(21) | threshold(99); mask(m)"}}, kOrin,
          detail::cuda::Feed::rows);
  compile({{Format::nv12, "r = input(right); blend(r)"}}, kOrin, detail::cuda::Feed::arrays);
}

TEST_CASE("Random graphs compile") {
  Random random(7);
  for (const Format format : {Format::gray8, Format::nv12, Format::bgra, Format::yuy2}) {
    const std::string chain = random_graph({4}, format, random);
    INFO(chain);
    for (const detail::Pass& pass : passes_of(chain, {format, 641, 480})) {
      if (!detail::cuda::runs_alone(pass)) {
        CHECK_NOTHROW(
            detail::cuda::compile_cubin(detail::cuda::Program(pass).general_source, kOrin, {}));
      }
    }
  }
}

TEST_CASE("Neither a parameter, a size nor a user's name reaches an expression's kernel") {
  const std::string text =
      kernel_text("smooth = blur; expr('v + amount * (v - smooth) / width', amount=1.5)",
                  {Format::gray8, 640, 480});
  CHECK(text ==
        kernel_text("b = blur; expr('v+k*(v-b)/width', k=-7)", {Format::gray8, 1920, 1080}));
  CHECK_THAT(text, !mentions("smooth") && !mentions("amount"));
}

} // namespace rowflow::test
