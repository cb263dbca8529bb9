#include "cuda/compile.hpp"
#include "custom/builtins.hpp"
#include "custom/code.hpp"
#include "custom_examples.hpp"

#include <rowflow/compile.hpp>

namespace rowflow::test {
namespace {

void compile_ahead(const Chain& chain) {
  CompileOptions options;
  options.architecture = kOrin;
  compile_kernels(chain, Format::gray8, Scratch().path(), options);
}

std::string source_of_code(const Chain& chain) {
  return detail::cuda::Program(detail::partition(graph_of(chain, {Format::gray8, 64, 48}),
                                                 detail::cuda::frame_budget())
                                   .at(0))
      .general_source;
}

} // namespace

TEST_CASE("The custom examples compile for sm_87 with no spill") {
  compile({{Format::nv12, "blur | " + custom_stage(kUnsharp) + " | sobel"},
           {Format::rgb, custom_stage(kSpotlight)},
           {Format::rgba, custom_stage(kBilateral)}},
          kOrin);
}

TEST_CASE("A compile error shows the user's file and line, and nothing of ours") {
  const Chain chain =
      with_code("#include <math.h>\r\nfloat filter(Pixel in) {\r\n  return in() * gian;\r\n}\r\n",
                "blur | custom('my \"best\".cu')");
  const std::string message = refusal([&] { compile_ahead(chain); }, ErrorCode::invalid_chain);
  CHECK_THAT(message, mentions("my \"best\".cu:3: error") && mentions("gian") &&
                          mentions("return in() * gian;"));
  CHECK_THAT(message, !mentions(".cuh") && !mentions("pass.cu"));
}

TEST_CASE("A user's file sees none of the kernels") {
  CHECK_REFUSED(
      compile_ahead(with_code("float filter(Pixel in) { return rowflow::kernels::kWarpLanes; }")),
      invalid_chain, "mine.cu:1: error");
}

TEST_CASE("A user's names and macros cannot disturb the kernels") {
  const std::string code = "#define kPixels oops\nstruct Walk {};\nconstexpr int Main = 2;\n"
                           "float filter(Pixel in) { return in() * Main; } // \\";
  CHECK_NOTHROW(detail::cuda::compile_cubin(
      source_of_code(with_code(code, "custom(a.cu) | custom(a.cu)")), kOrin));
}

TEST_CASE("A user's file has the usual constants and types, and can overload CUDA's functions") {
  const std::string code = R"(#include <stdint.h>
float min(float a, float b, float c) { return min(min(a, b), c); }
float filter(Pixel in) { return min(in() * M_PI, FLT_MAX, INFINITY) + uint8_t{1} + isnan(NAN); })";
  CHECK_NOTHROW(detail::cuda::compile_cubin(source_of_code(with_code(code)), kOrin));
}

TEST_CASE("NVRTC has the functions that the CPU is tested for") {
  CHECK_NOTHROW(
      detail::cuda::compile_cubin(source_of_code(with_code(code_of_known_values())), kOrin));
}

TEST_CASE("A function that may return nothing does not compile") {
  CHECK_REFUSED(compile_ahead(with_code("float filter(Pixel in) {\n if (in.x > 1) return 0;\n}")),
                invalid_chain, "mine.cu:3: error");
}

TEST_CASE("Neither a file's name nor its values reach the kernel's text") {
  CHECK(source_of_code(with_code(kUnsharp, "custom(a.cu, strength=3)")) ==
        source_of_code(with_code(kUnsharp, "custom('\"; b.cu')")));
}

} // namespace rowflow::test
