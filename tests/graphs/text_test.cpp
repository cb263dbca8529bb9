// Statements, names and expressions as text: what they mean, and how they are refused.

#include "common/text.hpp"
#include "graphs/jobs.hpp"
#include "sdk/checks.hpp"
#include "support/random_graph.hpp"

namespace rowflow::test {
namespace {

/// The `^` in `marked` stands before the place that the error must point at.
void check_error_at(std::string marked, const std::string& cause,
                    ErrorCode code = ErrorCode::invalid_chain) {
  INFO(marked);
  const std::size_t at = marked.find('^');
  marked.erase(at, 1);
  const auto plan = [&] {
    static_cast<void>(Chain::parse(marked).output_info({Format::gray8, 8, 6}));
  };
  CHECK_THAT(refusal(plan, code),
             mentions(detail::concat("column ", at + 1, ':')) && mentions(cause));
}

Samples of_ramp(const Chain& chain) {
  return filtered(reference_device(), chain, make_image({Format::gray8, 4, 1}, {10, 20, 40, 80}));
}
Samples of_ramp(const char* chain) { return of_ramp(Chain::parse(chain)); }

std::string repeated(const std::string& text, int times) {
  return detail::join(std::vector<std::string>(times, text), "");
}

} // namespace

TEST_CASE("A statement starts from the input, unless it begins with a name") {
  CHECK(of_ramp("a = add(1); add(2) | absdiff(a)") == Samples{1, 1, 1, 1});
  CHECK(of_ramp("a = add(1); a | add(2) | absdiff(in)") == Samples{3, 3, 3, 3});
  CHECK(of_ramp("A = add(1);\n# a comment; with a semicolon\nb = a; B;") ==
        Samples{11, 21, 41, 81});
  CHECK(of_ramp("in") == Samples{10, 20, 40, 80});
}

TEST_CASE("A name hides an operator and a term") {
  CHECK(of_ramp("invert = add(1); invert | invert") == Samples{244, 234, 214, 174});
  CHECK(of_ramp("mask = threshold(30); mask(mask)") == Samples{0, 0, 40, 80});
  CHECK(of_ramp("y = add(5); expr('y + x')") == Samples{15, 26, 47, 88});
}

TEST_CASE("A name is its statement's statistic too") {
  Statistics statistics;
  run_reference("a = measure; b = add(2) | histogram | measure; c = measure(name=own); in",
                make_image({Format::gray8, 4, 1}, {10, 20, 40, 80}), statistics);
  CHECK(statistics.size() == 4);
  CHECK(statistics.at("a").value("max") == 80);
  CHECK(statistics.at("b").value("max") == 82);
  CHECK(statistics.at("own").value("min") == 10);
  CHECK(Chain::parse("s = sobel | measure; in").effect() == Effect::none);
}

TEST_CASE("An expression may go on over several lines") {
  CHECK(of_ramp("expr('v\r\n\t+ 1')") == Samples{11, 21, 41, 81});
  CHECK_REFUSED(Chain::parse("expr('v +\n  soft')"), invalid_chain, "line 2, column 3");
}

TEST_CASE("A graph prints as text that parses to itself") {
  CHECK(Chain::parse("G=gray;blur=g|blur;in|blur|absdiff(BLUR)").to_string() ==
        "g = gray; blur = g | blur; in | blur | absdiff(blur)");
  Random random(3);
  for (int trial = 0; trial < 50; ++trial) {
    const std::string printed = Chain::parse(random_graph({4}, Format::rgb, random)).to_string();
    CHECK(Chain::parse(printed).to_string() == printed);
  }
}

TEST_CASE("A chain that follows another takes its result as the input") {
  const Chain first = Chain::parse("a = add(1); x = a | add(1); a | expr('x + a - v')");
  const Chain second = Chain::parse("a = gain(2); expr('a - in + in[1, 0] * 0 + x')");
  CHECK(of_ramp(first.then(second)) == Samples{12, 23, 44, 85});
  CHECK(of_ramp(Chain::parse(first.then(second).to_string())) == Samples{12, 23, 44, 85});
  CHECK(of_ramp(Chain::parse("add(5)").then(Chain::parse("gain(2) | absdiff(in)"))) ==
        Samples{15, 25, 45, 85});
  CHECK(Chain::parse("a = measure; focus").then(second).to_string() ==
        "a2 = measure(name=a); before = focus(name=focus); a = before | gain(2); "
        "before | expr('a - before + before[1, 0] * 0 + x')");
  CHECK(first.then(Chain::parse("blur")).size() == first.size() + 1);
}

TEST_CASE("Formats follow through statements") {
  const auto format_of = [](const char* chain, Format input) {
    const Chain parsed = Chain::parse(chain);
    CHECK(parsed.output_format(input) == parsed.output_info({input, 8, 8}).format);
    return parsed.output_format(input);
  };
  CHECK(format_of(kPaintedEdges.c_str(), Format::nv12) == Format::nv12);
  CHECK(format_of("expr('v.r > 9')", Format::nv12) == Format::gray8);
  CHECK(format_of("g = gray; expr('g * 2')", Format::rgb48) == Format::gray16);
  CHECK(format_of("c = copy; expr('c * 2')", Format::bgra) == Format::bgra);
  CHECK(format_of("expr('v', '0', 'x')", Format::nv12) == Format::rgb);
  CHECK(format_of("expr('v.b', 'v.g', 'v.r')", Format::bgra) == Format::bgra);
  CHECK(format_of("expr('v', format=nv12)", Format::gray8) == Format::nv12);
  CHECK(format_of("expr('v', format=grayf32)", Format::rgb) == Format::grayf32);
  CHECK_FALSE(Chain::parse("m = motion; absdiff(m)").output_format(Format::rgb));
  CHECK_FALSE(Chain::parse(kBackground).is_exact(Format::gray8));
}

TEST_CASE("Errors of names point at their column") {
  check_error_at("soft = blur; absdiff(^sofd)", "unknown name 'sofd'. Did you mean 'soft'?");
  check_error_at("soft = blur; ^sfot | sobel", "Did you mean 'soft'?");
  check_error_at("soft = blur; expr('v - ^sofft')", "Did you mean 'soft'?");
  check_error_at("^soft = blur; sobel", "'soft' is never used");
  check_error_at("^blur; sobel", "nothing can use this statement");
  check_error_at("a = blur; ^a = sobel; a", "names an earlier statement");
  check_error_at("a = absdiff(^b); b = blur; a | absdiff(b)",
                 "used before its statement has ended");
  check_error_at("a = blur; ^b = a | sobel", "names the last statement");
  check_error_at("^in = blur; sobel", "has a meaning of its own");
  check_error_at("^a-b = blur; sobel", "cannot be a name");
  check_error_at("a = blur ^b = sobel", "expected ';' between statements");
  check_error_at("a = blur; gray | ^a", "'a' is a name");
  check_error_at("blur;^; sobel", "expected an operator");
  check_error_at("gray | ^input(right)", "must begin a statement");
  check_error_at("t = tensor; ^t | blur", "is a tensor");
  check_error_at("output(a) | ^output(A)", "two outputs are named 'a'");
  check_error_at("mask(^zone)", "needs its extension");
}

TEST_CASE("Sizes that differ are refused where the name stands") {
  check_error_at("small = resize(4, 3); absdiff(^small)",
                 "'small' is 4x3, and the image that absdiff takes is 8x6");
  check_error_at("t = transpose; expr('v - ^t.luma')", "is 6x8");
  CHECK(of_ramp("s = resize(1, 1, area) | measure; expr('s.mean')") == Samples{38, 38, 38, 38});
}

TEST_CASE("Errors of expressions point at their column") {
  check_error_at("expr('v + ^')", "the text ends here");
  check_error_at("expr('(v + 1^')", "expected ')'");
  check_error_at("expr('v ^2')", "expected an operator");
  check_error_at("expr('v > 1 ^&& v < 9')", "Write and.");
  check_error_at("expr('v ^** 2')", "There is no power");
  check_error_at("expr('v ^= 2')", "Write == to compare");
  check_error_at("expr('1 < v ^< 9')", "comparisons do not chain");
  check_error_at("expr('^sqr(v)')", "Did you mean 'sqrt'?");
  check_error_at("expr('^clamp(v, 1)')", "takes 3 values");
  check_error_at("expr('^2v')", "'2v' is not a decimal number");
  check_error_at("expr('^1e39')", "too large");
  check_error_at("expr('v[^8, 0]')", "from -7 to 7");
  check_error_at("expr('v[0, ^x]')", "a whole number of pixels");
  check_error_at("expr('v.r^[1, 0]')", "as in v[1, 0].r");
  check_error_at("expr('v.^huee')", "Did you mean 'hue'?");
  check_error_at("expr('^hue > 9')", "write v.hue");
  check_error_at("b = blur; expr('b.^mean')", "s = measure");
  check_error_at("s = measure; expr('s.^meen')", "Did you mean 'mean'?");
  check_error_at("expr('^x.r')", "x is one number");
  check_error_at("expr('v > ^level')", "as in level=1");
  check_error_at("expr('v > ^levle', level=3)", "Did you mean 'level'?");
  check_error_at("expr('v', ^level=3)", "does not use 'level'");
  check_error_at("expr('v * ^white', white=3)", "needs another name");
  check_error_at("^expr('v', 'v')", "one text, or three");
}

TEST_CASE("Graphs and expressions have limits") {
  const auto parse = [](const std::string& chain) {
    return Chain::parse(chain).output_info({Format::rgb, 8, 8});
  };
  CHECK_NOTHROW(parse("expr('-v" + repeated(" + v", 255) + "')"));
  CHECK_REFUSED(parse("expr('v" + repeated(" + v", 256) + "')"), limit_exceeded, "512 terms");
  CHECK_NOTHROW(parse("expr('" + repeated("(", 32) + 'v' + repeated(")", 32) + "')"));
  CHECK_REFUSED(parse("expr('" + repeated("(", 30000) + "')"), limit_exceeded, "32 deep");
  CHECK_REFUSED(parse("expr('" + repeated("-", 30000) + "')"), limit_exceeded, "32 deep");
  CHECK_REFUSED(parse("a = copy" + repeated(" | copy", 63) + "; a | copy"), limit_exceeded,
                "65 stages");
  CHECK_REFUSED(parse("b = blur; expr('v[0, 7] + b[0, 7]')"), limit_exceeded, "span 90 rows");
  CHECK_REFUSED(parse("expr('v * k', k=1e10)"), invalid_chain, "k must be a number from");

  std::string inputs;
  std::string outputs = "copy";
  for (int i = 1; i < 8; ++i) {
    inputs += detail::concat("s", i, " = input(i", i, ") | measure; ");
    outputs += detail::concat(" | output(o", i, ')');
  }
  CHECK_NOTHROW(parse(inputs + outputs));
  CHECK_REFUSED(parse(inputs + "input(more)"), limit_exceeded, "8 inputs");
  CHECK_REFUSED(parse(outputs + " | output(more)"), limit_exceeded, "8 outputs");
}

} // namespace rowflow::test
