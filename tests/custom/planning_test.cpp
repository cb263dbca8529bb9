// What is known of a user's file with no compiler.

#include "custom/code.hpp"
#include "custom_examples.hpp"

namespace rowflow::test {
namespace {

std::vector<PassInfo> planned(const Chain& chain) {
  return explain(chain, {Format::gray8, 64, 48});
}

} // namespace

TEST_CASE("the radius is read from the signature, however the file is written") {
  for (const char* code : {"float filter(Window<2> in) { return in(); }",
                           "\xEF\xBB\xBF// float filter(Pixel in)\r\n__device__ float\r\nfilter ( "
                           "const Window < 2 > & in )\r\n{}\r\n",
                           "#include <cuda_runtime.h>\n#define R 2\nstatic float filter(Window<R> "
                           "w, const float a = -.5e-1f) {}",
                           "constexpr int kR = 2; float g() { return filter(0); } /* } */ float "
                           "filter(Window<kR>, int n = 3);"}) {
    CAPTURE(code);
    CHECK(planned(with_code(code)).at(0).radius == 2);
  }
}

TEST_CASE("a custom stage fuses with its neighbours") {
  const std::vector<PassInfo> passes = planned(with_code(
      kUnsharp, "flip(vertical) | blur | custom(a.cu) | custom(a.cu) | sobel | histogram"));
  REQUIRE(passes.size() == 1);
  CHECK(passes[0].radius == 4);
}

TEST_CASE("a file that cannot be planned is refused with its line") {
  const auto [code, reason] = GENERATE(table<std::string, std::string>(
      {{"float f(Pixel in) {}", "no function named filter"},
       {"\nint filter(Pixel in) {}", "line 2: filter must return float"},
       {"float filter(float in) {}", "line 1: expected Pixel or Window<radius>"},
       {"float filter(Window<8> in) {}", "from 0 to 7"},
       {"float filter(Pixel in,\n double d) {}",
        "line 2: expected a parameter of type float or int"},
       {"float filter(Pixel in, float d = 1 / 3) {}", "expected ',' or ')'"},
       {"float filter(Pixel in, float Border = 1) {}", "Border of filter needs another name"},
       {"\n\n#include \"pass.cuh\"\nfloat filter(Pixel in) {}",
        "line 3: the file must stand alone"},
       {"float filter(Pixel in) {}\n}", "line 2: this } closes nothing"},
       {"float filter(Pixel in) {} /*", "never closed"},
       {"float g() {\n return 1;\nfloat filter(Pixel in) {}", "line 1: this { is never closed"},
       {"#if 0\nfloat filter(Pixel in) {}\n#else\nfloat filter(Pixel in) {}\n#endif",
        "line 4: there is a second filter"},
       {"#if A\n#define R 1\n#else\n#define R 2\n#endif\nfloat filter(Window<R> in) {}",
        "line 4: 'R'"},
       {"float filter(Pixel& in) {}", "by value or as const"},
       {"float filter(Pixel", "the end of the file"}}));
  const auto plan = [text = code] { return planned(with_code(text)); };
  CHECK_REFUSED(plan(), file, reason);
  CHECK_REFUSED(plan(), file, "mine.cu");
}

TEST_CASE("a chain's values are checked against the function's parameters") {
  const std::string code = "float filter(Pixel in, float edgeGain, int steps = 1) {}";
  CHECK(planned(with_code(code, "custom(a.cu, EdgeGain=2, border=blank)")).size() == 1);
  CHECK_REFUSED(planned(with_code(code)), invalid_chain, "no default for edgeGain");
  CHECK_REFUSED(planned(with_code(code, "custom(a.cu, edgegain=1, step=2)")), invalid_chain,
                "Did you mean 'steps'?");
  CHECK_REFUSED(planned(with_code(code, "custom(a.cu, edgegain=1, steps=2.5)")), invalid_chain,
                "steps must be an integer");
  CHECK_REFUSED(planned(with_code(code, "custom(a.cu, edgegain=1e39)")), invalid_chain,
                "edgeGain must be a number");
  CHECK_REFUSED(Chain::parse("custom(a.cu, gain=high)"), invalid_chain,
                "column 19: gain must be a number");
  CHECK_REFUSED(Chain::parse("custom(a.cu, 3)"), invalid_chain, "go by name");
  CHECK_REFUSED(Chain::parse("custom(a.cu, gain=1, GAIN=2)"), invalid_chain, "given twice");
}

TEST_CASE("a custom stage prints back, and its values are levels") {
  Chain chain = Chain::parse("custom('my file.cu', Z=1, a-b=-0.5, border=reflect)");
  CHECK(chain.to_string() == "custom('my file.cu', border=reflect, a_b=-0.5, z=1)");
  CHECK(chain.set_levels(Chain::parse("custom('my file.cu', reflect, z=3)")));
  CHECK(chain.to_string() == "custom('my file.cu', border=reflect, z=3)");
  CHECK_FALSE(chain.set_levels(Chain::parse("custom(other.cu, reflect, z=3)")));
}

TEST_CASE("a chain is exact unless its file names a function that processors round apart") {
  const auto is_exact = [](const std::string& body) {
    return with_code("float filter(Pixel in) { " + body + " }").is_exact(Format::nv12);
  };
  CHECK(is_exact("float y0 = 1, f = 2; return sqrtf(fmaf(y0, f, in())); /* No expf(1). */"));
  for (const char* body : {"return __expf(in());", "return pow(in(), 2);", "return erf(in());",
                           "return y0f(in());", "\n#define WAVE sinf\nreturn WAVE(in());"}) {
    CAPTURE(body);
    CHECK_FALSE(is_exact(body));
  }
}

} // namespace rowflow::test
