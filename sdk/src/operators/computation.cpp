#include "operators/computation.hpp"

#include "operators/authoring.hpp"
#include "operators/term_writer.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

bool is_gray(Format format) { return layout_of(format).family == Family::gray; }
bool is_rgb(Format format) { return layout_of(format).family == Family::rgb; }

Format rgb_as_deep_as(Format format) {
  return layout_of(format).type == SampleType::u16 ? Format::rgb48 : Format::rgb;
}

/// What the expression itself gives. A conversion then makes any other `format=` of it.
Format own_format(const Computation& computation, Format piped) {
  if (const std::optional<Format>& asked = computation.format) {
    const bool is_kept = *asked == piped && (computation.formulas.size() == 1 || is_rgb(piped));
    if (is_gray(*asked)) {
      return *asked;
    }
    return is_kept ? piped : rgb_as_deep_as(*asked);
  }
  std::set<std::string> colours;
  for (const auto& [name, named] : computation.names) {
    if (!is_gray(named.image->info.format)) {
      colours.insert(name);
    }
  }
  return computed_format(computation.formulas, piped, colours);
}

/// The tags of a result in `format`. One with the piped image's chroma must have its range.
ImageInfo result_info(const ImageInfo& piped, Format format, bool in_limited_range) {
  if (format == piped.format && is_yuv(piped)) {
    return piped;
  }
  ImageInfo info = format == piped.format ? piped : declare(ToGray{}, piped).output.info;
  if (layout_of(format).type != sample_type(piped)) {
    info.bits = 0;
    in_limited_range = false;
  }
  info.format = format;
  info = full_range_of(info).info;
  info.range = in_limited_range ? ColorRange::limited : info.range;
  return info;
}

/// Gives the hole where there is no reading. An integer reading stops a level short of it.
int apart_from_holes(TermWriter& writer, int result, double hole, const ImageInfo& output) {
  TermList& terms = writer.terms;
  if (sample_type(output) != SampleType::f32 && (hole == 0 || hole == greatest_sample(output))) {
    result = terms.apply(hole == 0 ? Term::greatest : Term::least, result,
                         terms.constant(hole == 0 ? 1 : hole - 1));
  }
  const int is_hole = writer.write_is_hole();
  return terms.apply(Term::choose, is_hole, terms.constant(hole), result);
}

bool has_colour(const Value& image) { return is_yuv(image.info) && !image.is_colourless; }

/// Puts first the input that the result is to follow from, and drops those that no term reads.
std::vector<Input> inputs_of(Expression& expression, const TermWriter& writer, const Value& piped) {
  std::vector<int> read;
  for (const Term& term : expression.terms) {
    if ((term.op == Term::sample || term.op == Term::field) &&
        std::count(read.begin(), read.end(), term.input) == 0) {
      read.push_back(term.input);
    }
  }
  const Layout& layout = layout_of(expression.output.format);
  const bool keeps_rest = layout.channels() > layout.active_channels();
  const auto own = std::find_if(read.begin(), read.end(), [&](int number) {
    const Input& input = writer.inputs[number];
    return input.part == Input::active &&
           (keeps_rest ? input.value == &piped : writer.is_of_piped(input));
  });
  if (own == read.end()) {
    read.insert(read.begin(), -1);
  } else {
    std::rotate(read.begin(), own, own + 1);
  }

  std::vector<Input> inputs;
  inputs.reserve(read.size());
  for (const int number : read) {
    inputs.push_back(number < 0 ? Input{&piped} : writer.inputs[number]);
  }
  for (Term& term : expression.terms) {
    if (term.op == Term::sample || term.op == Term::field) {
      term.input = static_cast<int>(std::find(read.begin(), read.end(), term.input) - read.begin());
      if (Input& input = inputs[term.input];
          term.op == Term::sample && term.index > 0 && is_yuv(input.value->info)) {
        input.part = Input::with_chroma;
      }
    }
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto [radius_x, radius_y] = expression.radii(static_cast<int>(i));
    if (inputs[i].value->has_rows()) {
      inputs[i].access = AccessPattern::around(radius_x, radius_y, expression.border);
    }
  }
  return inputs;
}

/// One kernel must be able to hold any expression.
void check_limits(const std::vector<Input>& inputs) {
  if (inputs.size() > kMaxExpressionInputs) {
    fail(ErrorCode::limit_exceeded, "it reads ", inputs.size(),
         " images and statistics, and the limit is ", kMaxExpressionInputs,
         ". Split it into two stages.");
  }
  int rows = 0;
  for (const Input& input : inputs) {
    if (input.access.radius_y > 0) {
      rows +=
          (2 * input.access.radius_y + 1) *
          (input.part == Input::alpha ? 1 : layout_of(input.value->info.format).active_channels());
    }
  }
  if (rows > kMaxNeighbourRows) {
    fail(ErrorCode::limit_exceeded, "its neighbours span ", rows,
         " rows, with those of each image and channel counted, and the limit is ",
         kMaxNeighbourRows, ". Split it into two stages.");
  }
}

const Value& add_expression(Graph& graph, Expression expression, std::vector<Input> inputs) {
  std::vector<const Value*> images;
  int reach = 0;
  bool mixes_rows = false;
  for (const Input& input : inputs) {
    if (input.value->has_rows()) {
      images.push_back(input.value);
      reach = std::max(reach, input.access.radius_y);
      mixes_rows = mixes_rows || reach > 0 ||
                   (input.part == Input::with_chroma &&
                    layout_of(input.value->info.format).components[1].shift_y > 0);
    }
  }
  const auto add = [&](const std::vector<const Value*>& frames) -> const Value& {
    auto frame = frames.begin();
    for (Input& input : inputs) {
      input.value = input.value->has_rows() ? *frame++ : input.value;
    }
    expression.output.height = frames.front()->info.height;
    expression.output.fields = frames.front()->info.fields;
    return graph.add(expression, *frames.front(), nullptr, {inputs.begin() + 1, inputs.end()});
  };
  // The graph refuses what needs a pixel's true row.
  return mixes_rows && !expression.has(Term::row)
             ? field_by_field(graph, images, reach, expression.border, add)
             : add(images);
}

/// A window that only picks its centre has the same blank border.
const Value& with_blank_border(Graph& graph, const Value& image, const std::vector<Input>& inputs) {
  Mask centre;
  for (const Input& input : inputs) {
    centre.width = std::max(centre.width, 2 * input.access.radius_x + 1);
    centre.height = std::max(centre.height, 2 * input.access.radius_y + 1);
  }
  centre.weights.resize(std::size_t{1} * centre.width * centre.height);
  centre.weights[centre.weights.size() / 2] = 1;
  return centre.weights.size() == 1
             ? image
             : add_to_picture(graph, convolution(centre, sample_type(image.info), Border::blank),
                              image);
}

} // namespace

Format computed_format(const std::vector<Formula>& formulas, Format piped,
                       const std::set<std::string>& colours) {
  if (formulas.size() > 1) {
    return is_rgb(piped) ? piped : rgb_as_deep_as(piped);
  }
  const Formula& formula = formulas.front();
  const bool reads_colour =
      std::any_of(formula.begin(), formula.end(), [&](const FormulaTerm& term) {
        return term.kind == FormulaTerm::name && term.members.empty() &&
               (term.word == "v" || colours.count(term.word) > 0);
      });
  return reads_colour ? piped : ToGray::format_of(piped);
}

Computation computing(const std::string& text, const std::map<std::string, const Value*>& images,
                      std::map<std::string, double> parameters) {
  Computation computation{{parse_formula(text)}, {}, std::move(parameters)};
  for (const auto& [name, image] : images) {
    computation.names[name] = {image};
  }
  return computation;
}

const Value& add_computation(Graph& graph, const Computation& computation, const Value& piped) {
  const Format format = own_format(computation, piped.info.format);
  const Value& image = is_rgb(format) && is_yuv(piped.info) ? as_rgb(graph, piped) : piped;
  const bool is_on_chroma =
      computation.is_on_chroma && layout_of(format).family == Family::yuv &&
      (has_colour(image) ||
       std::any_of(computation.names.begin(), computation.names.end(),
                   [](const auto& one) { return has_colour(*one.second.image); }));

  TermWriter writer(graph, computation, image, is_rgb(format));
  std::vector<int> results(is_rgb(format) || is_on_chroma ? 3 : 1);
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i] =
        writer.write(computation.formulas[i % computation.formulas.size()], static_cast<int>(i));
  }

  Expression expression;
  expression.parameters = writer.parameters;
  expression.border = computation.border == Border::blank ? Border::replicate : computation.border;
  expression.makes_new_levels =
      computation.makes_new_levels || std::all_of(results.begin(), results.end(), [&](int result) {
        return writer.terms.is_condition(result);
      });
  expression.output = result_info(image.info, format, writer.is_in_limited_range());
  if (expression.makes_new_levels) {
    expression.output = full_range_of(expression.output).info;
  }
  for (int& result : results) {
    if (writer.terms.is_condition(result)) {
      const int white = writer.terms.constant(greatest_sample(expression.output));
      result = writer.terms.apply(Term::choose, result, white, writer.terms.constant(0));
    }
  }
  std::optional<double> hole =
      is_gray(format) && !expression.makes_new_levels ? image.hole : std::nullopt;
  if (hole && layout_of(format).type != SampleType::f32) {
    hole = std::min<double>(nearest_sample(*hole, layout_of(format).type),
                            greatest_sample(expression.output));
  }
  if (hole && !computation.sees_holes) {
    results[0] = apart_from_holes(writer, results[0], *hole, expression.output);
  }
  writer.terms.finish(results, expression);

  const std::vector<Input> inputs = inputs_of(expression, writer, image);
  check_limits(inputs);
  const std::vector<TermRange> ranges = ranges_of(expression);
  const bool can_exceed =
      std::any_of(expression.results.begin(), expression.results.end(), [&](int result) {
        return ranges[result].high > greatest_sample(expression.output);
      });
  const Value* value = &add_expression(graph, std::move(expression), inputs);
  graph.amend(*value).hole = hole;
  if (can_exceed) {
    value = &within_bits(graph, *value, is_on_chroma);
  }
  if (computation.border == Border::blank) {
    value = &with_blank_border(graph, *value, inputs);
  }
  const Format asked = computation.format.value_or(format);
  return asked == format ? *value
                         : add_stages(graph, concat("convert(", to_string(asked), ')'), *value);
}

} // namespace rowflow::detail
