#pragma once

#include "graph/graph.hpp"
#include "operators/stage.hpp"
#include "text/parameter.hpp"

#include <rowflow/chain.hpp>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow::detail {

using LowerFunction =
    std::function<const Value&(Graph& graph, const Stage& stage, const Value& input)>;

using NamedFormats = std::map<std::string, Format>;

/// What compiling ahead of time must know of an operator.
enum class SizeUse {
  none,
  depends, ///< Its kernels, or whether it fits, depend on the size of its input.
  sets,    ///< Its result has one size, whatever the input's.
};

/// How near an operator's picture of YUV comes to its picture of RGB. A test holds it to that.
struct OnYuv {
  enum Scope {
    any_picture,
    grays,            ///< It does to luma what it does to gray, and colours come out otherwise.
    full_range_grays, ///< It also goes by stored values, which limited range changes.
  };

  Scope scope = any_picture;
  std::string_view why_not{}; ///< A sentence for the manual, on where the two differ.
  /// In 8-bit levels of R, G and B, where none is clipped and colours change slowly. Going to YUV
  /// and back takes up 3.
  int tolerance = 4;
};

/// The one declaration of an operator, which the parser, the help and the tests all read.
struct Operator {
  std::string_view name;
  std::string_view summary;
  std::string_view example;
  Effect effect = Effect::samples;
  /// Required ones first.
  std::vector<Parameter> parameters;
  /// Adds its nodes to the graph, and returns its result. Throws if the stage does not fit.
  LowerFunction lower{};
  /// Null if every format goes through as it is. Caps are negotiated by this, before a size is
  /// known.
  std::optional<Format> (*output_format)(const Stage& stage, Format input) = nullptr;
  /// Null if rows never become columns.
  bool (*swaps_axes)(const Stage& stage) = nullptr;
  /// Null if its result never depends on earlier frames.
  bool (*remembers)(const Stage& stage) = nullptr;
  /// Whether its file or its text has more parameters, which are numbers.
  bool has_own_parameters = false;
  /// Null if every back end gives the same integers.
  bool (*approximates)(const Stage& stage) = nullptr;
  bool hides_regions = false;
  SizeUse size_use = SizeUse::none;
  /// Null unless it says how the chain's input is stored. It must then come first.
  ImageInfo (*reads_as)(const Stage& stage, ImageInfo input) = nullptr;
  OnYuv on_yuv{};
  /// Set in place of `lower` and what the element asks, if the operator stands for this chain of
  /// others.
  std::string (*parts)(const Stage& stage) = nullptr;
  /// Set in place of `output_format` if that depends on the formats of what the stage names.
  std::optional<Format> (*format_among)(const Stage& stage, Format input,
                                        const NamedFormats& named) = nullptr;
  bool starts_statement = false; ///< It takes no image.
  /// The names of a statistic's values, unless they are a list.
  std::vector<std::string> fields{};

  [[nodiscard]] Operator composed_of(std::string (*text)(const Stage&)) && {
    parts = text;
    return std::move(*this);
  }
  [[nodiscard]] Operator with(SizeUse use) && {
    size_use = use;
    return std::move(*this);
  }

  [[nodiscard]] Operator with(OnYuv likeness) && {
    on_yuv = likeness;
    return std::move(*this);
  }

  [[nodiscard]] bool is_statistic() const { return find_parameter("name").has_value(); }
  [[nodiscard]] std::optional<std::size_t> find_parameter(std::string_view parameter) const;

  // Sentences for error messages.
  [[nodiscard]] std::string parameter_list() const;
  [[nodiscard]] std::string unknown_parameter(std::string_view parameter) const;
  [[nodiscard]] std::string refusal(const Parameter& parameter, const Argument& argument) const;
};

/// For a lowering that needs other operators too. `text` is a chain of our own.
const Value& add_stages(Graph& graph, std::string_view text, const Value& input);

/// The samples of an input or a picture, with 16 bits for each if they are packed.
const Value& unpacked(Graph& graph, const Value& source);

/// A picture file as an image of the graph.
const Value& add_picture(Graph& graph, Resource& file);

/// Every operator, in the order in which the help lists them.
const std::vector<Operator>& operator_table();

/// Takes any letter case, and `-` for `_`. Null if there is none.
const Operator* find_operator(std::string_view name);

/// The error sentence for a name that `find_operator` does not know.
std::string unknown_operator(std::string_view name);

} // namespace rowflow::detail
