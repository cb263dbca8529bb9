#include "support/random_graph.hpp"

#include "common/text.hpp"

#include <rowflow/chain.hpp>

#include <set>

// Each draw is a statement of its own, so that the order does not depend on the compiler.

namespace rowflow::test {
namespace {

using detail::concat;

class FormulaMaker {
public:
  FormulaMaker(const FormulaRecipe& recipe, Random& random) : recipe_(recipe), random_(random) {}

  std::string arguments() {
    const bool is_mask = random_.one_in(5);
    std::string text = is_mask ? condition(recipe_.depth) : number(recipe_.depth);
    // Each image must be used, and count for something.
    for (const std::string& image : recipe_.images) {
      if (image != "v" && used_.count(image) == 0) {
        text = is_mask ? concat('(', text, ") != (", image, " > 100)")
                       : concat('(', text, " + ", image, ") / 2");
      }
    }
    text = concat('\'', text, '\'');
    for (const std::string& name : parameters_) {
      text += concat(", ", name, '=', random_.pick({-1.25, 0.5, 1.0, 2.0, 40.0, 99.5, 128.0}));
    }
    return text + (random_.one_in(2) ? random_.pick({", border=reflect", ", border=blank"}) : "");
  }

private:
  std::string sample() {
    std::string text = *used_.insert(random_.pick(recipe_.images)).first;
    if (recipe_.radius > 0 && random_.one_in(3)) {
      const int dx = random_.between(-recipe_.radius, recipe_.radius);
      text += concat('[', dx, ", ", random_.between(-recipe_.radius, recipe_.radius), ']');
    }
    return random_.one_in(4)
               ? text + random_.pick({".r", ".g", ".b", ".luma", ".alpha", ".hue", ".sat", ".val"})
               : text;
  }

  std::string leaf() {
    switch (random_.between(0, 9)) {
    case 0:
      return random_.pick({"0", "1", "3", "7", "100", "255", "0.3", "2.5"});
    case 1:
      return *parameters_.insert(random_.pick({"p", "q", "level", "gain", "k"})).first;
    case 2:
      return recipe_.has_rows
                 ? random_.pick({"x", "y", "x", "y", "width", "height", "black", "white"})
                 : random_.pick({"x", "width", "black", "white"});
    case 3:
      return recipe_.has_last           ? "last"
             : !recipe_.numbers.empty() ? random_.pick(recipe_.numbers)
                                        : sample();
    default:
      return sample();
    }
  }

  std::string condition(int depth) {
    if (depth > 1 && random_.one_in(3)) {
      const std::string left = condition(depth - 1);
      const std::string sign = random_.pick({" and ", " or ", " and not "});
      return concat('(', left, sign, condition(depth - 1), ')');
    }
    const std::string left = number(depth - 1);
    const std::string sign = random_.pick({" < ", " <= ", " > ", " >= ", " > ", " == ", " != "});
    return concat('(', left, sign, number(depth - 2), ')');
  }

  std::string number(int depth) {
    if (depth <= 0) {
      return leaf();
    }
    // A and B are numbers, and C is a condition.
    const std::string_view pattern =
        random_.pick({"(A + B)",          "(A - B)",        "(A - B + 128)",
                      "abs(A - B)",       "(A * B / 200)",  "(2 * A - B)",
                      "(A * -3 + 4 * B)", "(90 * A / B)",   "(A % B)",
                      "min(A, B)",        "max(A, B)",      "clamp(A, 20, B)",
                      "floor(A / 3)",     "round(A * 0.5)", "(12 * sqrt(A - 9))",
                      "mix(A, B, 0.3)",   "where(C, A, B)", "where(C, A, B)",
                      "(A * C)",          "(200 + -A)"});
    std::string text;
    for (const char c : pattern) {
      text += c == 'A'   ? number(depth - 1)
              : c == 'B' ? number(depth - random_.between(1, 2))
              : c == 'C' ? condition(depth - 1)
                         : std::string(1, c);
    }
    return text;
  }

  const FormulaRecipe& recipe_;
  Random& random_;
  std::set<std::string> parameters_;
  std::set<std::string> used_;
};

class GraphMaker {
public:
  GraphMaker(const GraphRecipe& recipe, Format format, Random& random)
      : recipe_(recipe), is_float_(format == Format::grayf32), random_(random) {}

  std::string text() {
    std::string text;
    for (int i = 1; i < recipe_.statements; ++i) {
      const std::string name = concat('n', i);
      text += concat(name, " = ", statement(name), "; ");
      names_.push_back(name);
      unused_.insert(name);
    }
    text += statement("");
    if (!unused_.empty()) {
      text += " | " + expression({unused_.begin(), unused_.end()});
    }
    return text;
  }

private:
  std::string name() {
    std::string picked = random_.pick(names_);
    unused_.erase(picked);
    return picked;
  }

  std::string statement(const std::string& own) {
    std::string text = name();
    for (int stages = random_.between(1, 2); stages > 0; --stages) {
      text += " | " + (names_.size() > 1 && random_.one_in(3) ? join() : stage());
    }
    if (!is_float_ && !recipe_.is_streamed && !own.empty() && random_.one_in(5)) {
      const bool is_focus = random_.one_in(2);
      text += is_focus ? " | focus" : " | gray | measure";
      if (!is_focus) {
        fields_.push_back(own + random_.pick({".mean", ".min", ".max", ".stddev"}));
      }
    }
    return text;
  }

  std::string stage() {
    if (random_.one_in(4)) {
      return random_.pick({"gray", "invert", "threshold(0.4)", "flip(horizontal)",
                           recipe_.is_streamed ? "copy" : "flip(vertical)",
                           is_float_ ? "copy" : "convert(rgb)",
                           is_float_ ? "copy" : "convert(gray16)"});
    }
    const std::string window =
        is_float_ ? random_.pick({"median(3, ", "erode(3, ", "dilate(5, ", "erode(9, "})
                  : random_.pick({"blur(", "sobel(", "median(3, ", "erode(3, ", "gaussian(5, ",
                                  "box(7, ", "dilate(11, ", "convolve([1 2 3 2 1], divisor=9, "});
    return concat(window, "border=", random_.pick({"replicate", "replicate", "reflect", "blank"}),
                  ')');
  }

  std::string join() {
    const std::string other = name();
    switch (random_.between(0, 6)) {
    case 0:
      return concat("absdiff(", other, ')');
    case 1:
      return concat("blend(", other, ", ", random_.one_in(2) ? name() : "0.3", ')');
    case 2:
      return concat("mask(", other, ')');
    default:
      return expression({other});
    }
  }

  std::string expression(std::vector<std::string> images) {
    images.emplace_back("v");
    const int radius = random_.pick({0, 0, 1, 1, 3});
    const bool has_last = !recipe_.is_streamed && random_.one_in(8);
    return concat(
        "expr(",
        random_formula({images, 2, radius, has_last, fields_, !recipe_.is_streamed}, random_), ')');
  }

  const GraphRecipe& recipe_;
  bool is_float_;
  Random& random_;
  std::vector<std::string> names_{"in"};
  std::set<std::string> unused_;
  std::vector<std::string> fields_;
};

} // namespace

std::string random_formula(const FormulaRecipe& recipe, Random& random) {
  return FormulaMaker(recipe, random).arguments();
}

std::string random_graph(const GraphRecipe& recipe, Format format, Random& random) {
  while (true) {
    std::string text = GraphMaker(recipe, format, random).text();
    try {
      if (Chain::parse(text).output_info({format, 8, 8}).width > 0) {
        return text;
      }
    } catch (const Error& error) {
      if (error.code() != ErrorCode::limit_exceeded) {
        throw;
      }
    }
  }
}

} // namespace rowflow::test
