#include "resources/user_function.hpp"

#include "common/arithmetic.hpp"
#include "resources/text_file.hpp"

#include <algorithm>
#include <array>

namespace rowflow::detail {
namespace {

constexpr std::size_t kMostCodeBytes = 1 << 20;
constexpr std::string_view kExample = "float filter(Window<1> in, float strength = 0.5)";

struct CodeToken {
  std::string_view text;
  int line = 0;
};

bool is_in_name(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
bool is_name(std::string_view word) {
  return !word.empty() && is_in_name(word[0]) && !is_digit(word[0]);
}

/// Of the name, the number, the quoted text or the sign at the start.
std::size_t token_length(std::string_view rest) {
  const bool is_number =
      is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]));
  std::size_t end = 1;
  if (rest[0] == '"' || rest[0] == '\'') {
    while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n') {
      end += rest[end] == '\\' ? 2 : 1;
    }
    return std::min(end + (end < rest.size() && rest[end] == rest[0] ? 1 : 0), rest.size());
  }
  const auto goes_on = [&](char c, char before) {
    const bool is_exponent = (c == '-' || c == '+') && (before == 'e' || before == 'E');
    return is_in_name(c) || (is_number && (c == '.' || c == '\'' || is_exponent));
  };
  while ((is_number || is_in_name(rest[0])) && end < rest.size() &&
         goes_on(rest[end], rest[end - 1])) {
    ++end;
  }
  return end;
}

/// With no comments.
std::vector<CodeToken> tokens_of(std::string_view rest) {
  std::vector<CodeToken> tokens;
  int line = 1;
  while (!rest.empty()) {
    std::size_t length = 1;
    if (starts_with(rest, "//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (starts_with(rest, "/*")) {
      const std::size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos) {
        fail_at_line(line, "this comment is never closed");
      }
      length = end + 2;
    } else if (static_cast<unsigned char>(rest[0]) > ' ') {
      length = token_length(rest);
      tokens.push_back({rest.substr(0, length), line});
    }
    line += static_cast<int>(std::count(rest.begin(), rest.begin() + length, '\n'));
    rest.remove_prefix(length);
  }
  return tokens;
}

/// CUDA's functions that IEEE 754 does not define to the bit. Those that are also usual names for
/// variables count only when they are called.
bool is_approximate(std::string_view name, bool is_called) {
  constexpr std::string_view kAlways =
      " acos acosh asin asinh atan atan2 atanh cbrt cos cosh cospi cyl_bessel_i0 cyl_bessel_i1 erf "
      "erfc erfcinv erfcx erfinv exp exp10 exp2 expm1 fdivide hypot lgamma log log10 log1p log2 "
      "norm3d norm4d normcdf normcdfinv pow rcbrt rhypot rnorm rnorm3d rnorm4d frsqrt_rn rsqrt sin "
      "sincos "
      "sincospi sinh sinpi tan tanh tgamma ";
  constexpr std::string_view kIfCalled = " j0 j1 jn norm y0 y1 yn ";
  name.remove_prefix(starts_with(name, "__") ? 2 : 0);
  const auto is_listed = [&](std::string_view stem) {
    const std::string word = ' ' + std::string(stem) + ' ';
    return kAlways.find(word) != std::string_view::npos ||
           (is_called && kIfCalled.find(word) != std::string_view::npos);
  };
  return is_name(name) &&
         (is_listed(name) || (name.back() == 'f' && is_listed(name.substr(0, name.size() - 1))));
}

class Reader {
public:
  explicit Reader(const std::string& text) : source_(text), tokens_(tokens_of(text)) {
    function_.text = text;
  }

  UserFunction read() {
    std::optional<std::size_t> signature;
    std::vector<int> open_braces;
    int bodies = 0;
    while (next_ < tokens_.size()) {
      if (take("#")) {
        read_directive();
        continue;
      }
      const CodeToken token = tokens_[next_++];
      function_.approximates = function_.approximates || is_approximate(token.text, peek() == "(");
      if (token.text == "{") {
        open_braces.push_back(token.line);
      } else if (token.text == "}") {
        if (open_braces.empty()) {
          fail_at_line(token.line, "this } closes nothing");
        }
        open_braces.pop_back();
      } else if (open_braces.empty() && token.text == "filter" && peek() == "(") {
        signature = signature.value_or(next_);
        if (has_body() && ++bodies > 1) {
          fail_at_line(token.line, "there is a second filter. Keep one, even under #if.");
        }
      }
    }
    if (!open_braces.empty()) {
      fail_at_line(open_braces.back(), "this { is never closed, or one inside it");
    }
    if (!signature) {
      fail(ErrorCode::file, "the file has no function named filter outside any namespace, such as ",
           kExample);
    }
    next_ = *signature;
    read_signature();
    return function_;
  }

private:
  [[nodiscard]] std::string_view peek() const {
    return next_ < tokens_.size() ? tokens_[next_].text : "";
  }
  [[nodiscard]] int line() const { return tokens_[std::min(next_, tokens_.size() - 1)].line; }

  bool take(std::string_view word) {
    const bool is_next = peek() == word;
    next_ += is_next ? 1 : 0;
    return is_next;
  }

  [[noreturn]] void expected(std::string_view what) const {
    fail_at_line(line(), "expected ", what, ", as in ", kExample, ", and not ",
                 peek().empty() ? "the end of the file" : excerpt(peek()));
  }

  std::string_view take_name() { return is_name(peek()) ? tokens_[next_++].text : ""; }

  /// The cache knows a kernel by this file alone, so it can include no other.
  void read_directive() {
    const CodeToken hash = tokens_[next_ - 1];
    if (take("define") && is_name(peek())) {
      function_.macros.emplace_back(take_name());
    } else if (take("include")) {
      std::string header;
      const char* end = hash.text.data();
      for (; next_ < tokens_.size() && line() == hash.line; ++next_) {
        header += peek();
        end = peek().data() + peek().size();
      }
      if (!is_built_in(header)) {
        fail_at_line(hash.line, "the file must stand alone, so it cannot include ", excerpt(header),
                     ". CUDA's math functions need no header.");
      }
      std::fill_n(function_.text.begin() + (hash.text.data() - source_.data()),
                  end - hash.text.data(), ' ');
    }
  }

  static bool is_built_in(const std::string& header) {
    const std::string name = header.size() > 2 ? header.substr(1, header.size() - 2) : "";
    constexpr std::array kHeaders{"cuda.h", "cuda_runtime.h", "device_launch_parameters.h",
                                  "math.h", "cmath",          "float.h",
                                  "cfloat", "stdint.h",       "cstdint"};
    return std::count(kHeaders.begin(), kHeaders.end(), name) > 0;
  }

  /// A number, or a name that is defined as one.
  double take_number(std::string_view what) {
    const double sign = take("-") ? -1 : 1;
    std::string_view word = is_name(peek()) ? definition_of(peek()) : peek();
    if (!word.empty() && (word.back() == 'f' || word.back() == 'F')) {
      word.remove_suffix(1);
    }
    const std::optional<double> number = parse_number(word);
    if (!number) {
      expected(what);
    }
    ++next_;
    return sign * *number;
  }

  /// For `#define NAME 1` or `NAME = 1;`.
  [[nodiscard]] std::string_view definition_of(std::string_view name) const {
    std::string_view found;
    for (std::size_t i = 1; i + 3 < next_; ++i) {
      const bool is_macro =
          tokens_[i - 1].text == "define" && tokens_[i + 2].line > tokens_[i].line;
      const bool is_constant = tokens_[i + 1].text == "=" && tokens_[i + 3].text == ";";
      if (tokens_[i].text == name && (is_macro || is_constant)) {
        if (!found.empty()) {
          fail_at_line(tokens_[i].line, excerpt(name),
                       " is in filter's signature, so it can have only one value");
        }
        found = tokens_[i + (is_macro ? 1 : 2)].text;
      }
    }
    return found;
  }

  /// Whether a { follows the next ).
  [[nodiscard]] bool has_body() const {
    const auto close =
        std::find_if(tokens_.begin() + next_, tokens_.end() - 1, [](const CodeToken& token) {
          return token.text == ")" || token.text == "filter";
        });
    return close + 1 < tokens_.end() && close[1].text == "{";
  }

  void read_signature() {
    if (next_ < 2 || tokens_[next_ - 2].text != "float") {
      fail_at_line(line(), "filter must return float, as in ", kExample);
    }
    take("(");
    bool is_constant = take("const");
    if (take("Window")) {
      read_radius();
    } else if (!take("Pixel")) {
      expected("Pixel or Window<radius>");
    }
    is_constant = take("const") || is_constant;
    function_.takes_reference = take("&");
    if (function_.takes_reference && !is_constant) {
      fail_at_line(line(), "filter cannot change its window, so take that by value or as const");
    }
    take_name();
    while (take(",")) {
      read_parameter();
    }
    if (!take(")")) {
      expected("',' or ')'");
    }
  }

  void read_radius() {
    if (!take("<")) {
      expected("a radius");
    }
    const double radius = take_number("a radius");
    if (!is_whole(radius) || radius < 0 || radius > kMaxUserRadius) {
      fail_at_line(line(), "a window's radius must be an integer from 0 to ", kMaxUserRadius);
    }
    function_.radius = static_cast<int>(radius);
    if (!take(">")) {
      expected("'>'");
    }
  }

  void read_parameter() {
    take("const");
    UserParameter parameter{"", take("int")};
    if (!parameter.is_integer && !take("float")) {
      expected("a parameter of type float or int");
    }
    parameter.name = take_name();
    if (parameter.name.empty()) {
      expected("the parameter's name");
    }
    if (take("=")) {
      parameter.default_value = take_number("a plain number");
    }
    if (function_.parameters.size() == kMaxUserParameters) {
      fail_at_line(line(), "filter can have at most ", kMaxUserParameters, " parameters");
    }
    function_.parameters.push_back(parameter);
  }

  const std::string& source_;
  std::vector<CodeToken> tokens_;
  std::size_t next_ = 0;
  UserFunction function_;
};

} // namespace

UserFunction parse_user_function(std::string_view bytes) {
  if (bytes.size() > kMostCodeBytes) {
    fail(ErrorCode::file, "the file has ", bytes.size(), " bytes, and code may have at most 1 MiB");
  }
  const std::string text = plain_text(bytes);
  return Reader(text).read();
}

} // namespace rowflow::detail
