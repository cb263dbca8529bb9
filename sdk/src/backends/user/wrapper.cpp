#include "backends/user/wrapper.hpp"

#include "common/text.hpp"

namespace rowflow::detail {
namespace {

/// In a namespace, a user's overload would hide CUDA's own. The pragma makes an error of a missing
/// return.
constexpr const char* kPreamble =
    R"(template <int kRadius> using Window = rowflow::custom::View<RowflowSamples<kRadius>>;
using Pixel = Window<0>;
using ::abs, ::fabs, ::fabsf, ::floorf, ::fmaxf, ::fminf, ::fmodf, ::max, ::min, ::sqrtf;
#pragma nv_diag_error 940
)";

} // namespace

std::string alias_of(const UserFunction& function) {
  return concat("custom-", digest(function.text), ".cu");
}

std::string wrapped(const UserFunction& function, std::string_view space,
                    std::string_view samples) {
  const std::string window = concat("Window<", function.radius, '>');
  std::string types = function.takes_reference ? concat("const ", window, '&') : window;
  std::string arguments = "in";
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    types += function.parameters[i].is_integer ? ", int" : ", float";
    arguments += concat(", values[", i, ']');
  }
  std::string undefinitions;
  for (const std::string& macro : function.macros) {
    undefinitions += concat("#undef ", macro, '\n');
  }
  // The declaration has the function inlined, however long it is.
  const std::string call =
      concat("static __forceinline__ float filter(", types, ");\nstruct RowflowCall {\n",
             "  using Samples = RowflowSamples<", function.radius, ">;\n",
             "  static constexpr int kValues = ", function.parameters.size(), ";\n",
             "  static __forceinline__ float call(const ", window, "& in, const float* values) {\n",
             "    return filter(", arguments, ");\n  }\n};\n");
  return concat("namespace ", space, " {\n",
                "template <int kRadius> using RowflowSamples = ", samples, ";\n", kPreamble, call,
                "#line 1 \"", alias_of(function), "\"\n", function.text, "\n\n}\n", undefinitions,
                "#pragma nv_diag_default 940\n#line 1 \"pass.cu\"\n");
}

} // namespace rowflow::detail
