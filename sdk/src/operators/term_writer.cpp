#include "operators/term_writer.hpp"

#include "operators/authoring.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

constexpr std::pair<std::string_view, Term::Op> kPlainOperations[] = {
    {"+", Term::add},       {"-", Term::subtract},   {"*", Term::multiply},
    {"/", Term::divide},    {"<", Term::less},       {"<=", Term::at_most},
    {"==", Term::equal},    {"!=", Term::unequal},   {"and", Term::both},
    {"or", Term::either},   {"not", Term::opposite}, {"abs", Term::magnitude},
    {"floor", Term::floor}, {"round", Term::round},  {"sqrt", Term::root},
    {"where", Term::choose}};

Family family_of(const Value& image) { return layout_of(image.info.format).family; }

ImageInfo gray_info(const ImageInfo& info) { return declare(ToGray{}, info).output.info; }

const Value& table_of(Graph& graph, const Report& report) {
  for (const Node& node : graph.nodes) {
    if (node.as<ReadFields>() != nullptr && node.input == report.totals) {
      return *node.output;
    }
  }
  return graph.add(ReadFields{report.fields}, *report.totals);
}

} // namespace

const Value& as_rgb(Graph& graph, const Value& image) {
  if (!is_yuv(image.info) && !is_limited(image.info)) {
    return image;
  }
  return converted(graph, image, [bits = gray_info(image.info).bits](ImageInfo& info) {
    if (is_yuv(info)) {
      info.format = sample_type(info) == SampleType::u8 ? Format::rgb : Format::rgb48;
    }
    info.range = ColorRange::standard;
    info.bits = bits;
  });
}

TermWriter::TermWriter(Graph& graph, const Computation& computation, const Value& piped,
                       bool is_rgb)
    : graph_(graph), computation_(computation), piped_(piped), is_rgb_(is_rgb) {}

int TermWriter::write(const Formula& formula, int channel) {
  std::vector<int> numbers;
  for (const FormulaTerm& term : formula) {
    numbers.push_back(term.kind == FormulaTerm::number ? terms.constant(term.value)
                      : term.kind == FormulaTerm::name ? write_name(term, channel)
                                                       : write_call(term, numbers));
  }
  return numbers.back();
}

bool TermWriter::is_of_piped(const Input& input) const {
  const auto is_form_in = [&](const std::map<const Value*, const Value*>& forms) {
    const auto form = forms.find(&piped_);
    return form != forms.end() && form->second == input.value;
  };
  return input.value == &piped_ || is_form_in(rgb_) || is_form_in(luma_);
}

int TermWriter::write_call(const FormulaTerm& call, const std::vector<int>& numbers) {
  const auto operand = [&](std::size_t i) {
    return i < call.operands.size() ? numbers[call.operands[i]] : -1;
  };
  const int a = operand(0);
  const int b = operand(1);
  const int c = operand(2);
  const std::string& word = call.word;
  for (const auto& [sign, op] : kPlainOperations) {
    if (word == sign) {
      return terms.apply(op, a, b, c);
    }
  }
  if (word == ">" || word == ">=") {
    return terms.apply(word == ">" ? Term::less : Term::at_most, b, a);
  }
  if (word == "negate") {
    return terms.apply(Term::subtract, terms.constant(0), a);
  }
  if (word == "%") {
    const int times = terms.apply(Term::floor, terms.apply(Term::divide, a, b));
    return terms.apply(Term::subtract, a, terms.apply(Term::multiply, b, times));
  }
  if (word == "clamp") {
    return terms.apply(Term::least, terms.apply(Term::greatest, a, b), c);
  }
  if (word == "mix") {
    return terms.apply(Term::add, a,
                       terms.apply(Term::multiply, terms.apply(Term::subtract, b, a), c));
  }
  int extreme = a;
  for (std::size_t i = 1; i < call.operands.size(); ++i) {
    extreme = terms.apply(word == "min" ? Term::least : Term::greatest, extreme, operand(i));
  }
  return extreme;
}

int TermWriter::write_name(const FormulaTerm& name, int channel) {
  if (const auto given = computation_.parameters.find(name.word);
      given != computation_.parameters.end()) {
    return parameter(name.word, given->second);
  }
  const auto named = computation_.names.find(name.word);
  if (named == computation_.names.end() && name.word != "v") {
    return write_plain(name.word, channel);
  }
  const Value& image = name.word == "v" ? piped_ : *named->second.image;
  if (name.members.empty()) {
    return write_own_channel(image, name, channel);
  }
  const int field = name.word == "v" ? -1 : write_field(named->second, name, channel);
  return field >= 0 ? field : write_channel(image, name, name.members.front().word);
}

int TermWriter::write_plain(const std::string& word, int channel) {
  if (word == "x" || word == "y") {
    return terms.add({word == "x" ? Term::column : Term::row});
  }
  if (word == "width" || word == "height") {
    return parameter(word, word == "width" ? piped_.info.width : piped_.info.height);
  }
  if (word == "last") {
    Term last{Term::last, {write_own_channel(piped_, {}, channel), -1, -1}};
    last.index = channel;
    return terms.add(last);
  }
  reads_stored_ = true;
  const Levels levels(piped_.info);
  return terms.constant(channel > 0 && !is_rgb_ ? levels.neutral
                        : word == "black"       ? levels.black
                                                : levels.white);
}

int TermWriter::write_own_channel(const Value& image, const FormulaTerm& place, int channel) {
  const Family family = family_of(image);
  const Value& form = is_rgb_ && family == Family::yuv    ? rgb_of(image)
                      : !is_rgb_ && family == Family::rgb ? luma_of(image)
                                                          : image;
  note_range(image, form);
  return sample(form, place, family_of(form) == Family::gray ? 0 : channel);
}

int TermWriter::write_channel(const Value& image, const FormulaTerm& place,
                              const std::string& name) {
  if (name == "luma") {
    const Value& luma = family_of(image) == Family::rgb ? luma_of(image) : image;
    note_range(image, luma);
    return sample(luma, place, 0);
  }
  if (name == "alpha") {
    return has_alpha(image.info.format) ? sample(image, place, 3)
                                        : terms.constant(greatest_sample(gray_info(image.info)));
  }
  const Value& rgb = rgb_of(image);
  if (name == "hue" || name == "sat" || name == "val") {
    return write_hsv(rgb, place, name);
  }
  return sample(rgb, place,
                family_of(rgb) == Family::gray || name == "r" ? 0
                : name == "g"                                 ? 1
                                                              : 2);
}

int TermWriter::write_hsv(const Value& rgb, const FormulaTerm& place, const std::string& name) {
  if (family_of(rgb) == Family::gray) {
    return name == "val" ? sample(rgb, place, 0) : terms.constant(0);
  }
  const int r = sample(rgb, place, 0);
  const int g = sample(rgb, place, 1);
  const int b = sample(rgb, place, 2);
  const auto extreme = [&](Term::Op op) { return terms.apply(op, terms.apply(op, r, g), b); };
  const auto minus = [&](int left, int right) { return terms.apply(Term::subtract, left, right); };
  const int value = extreme(Term::greatest);
  const int spread = minus(value, extreme(Term::least));
  // OpenCV has its fixed point for 8 bits only.
  const auto share = [&](int part, int whole, double scale) {
    const int divisor = terms.apply(Term::greatest, whole, terms.constant(1));
    if (sample_type(rgb.info) == SampleType::u8) {
      return terms.apply(Term::ratio, part, divisor, terms.constant(scale));
    }
    return terms.apply(Term::round,
                       terms.apply(Term::multiply, terms.apply(Term::divide, part, divisor),
                                   terms.constant(scale)));
  };
  if (name != "hue") {
    return name == "val" ? value : share(spread, value, greatest_sample(rgb.info));
  }
  constexpr int kSixth = 30;
  const auto from = [&](int sixths, int ahead, int behind) {
    return terms.apply(Term::add, minus(ahead, behind),
                       terms.apply(Term::multiply, spread, terms.constant(sixths)));
  };
  const int unless_red =
      terms.apply(Term::choose, terms.apply(Term::equal, value, g), from(2, b, r), from(4, r, g));
  const int hue =
      share(terms.apply(Term::choose, terms.apply(Term::equal, value, r), minus(g, b), unless_red),
            spread, kSixth);
  return terms.apply(Term::choose, terms.apply(Term::less, hue, terms.constant(0)),
                     terms.apply(Term::add, hue, terms.constant(6 * kSixth)), hue);
}

/// -1 if no statistic of the statement has such a field.
int TermWriter::write_field(const Named& named, const FormulaTerm& name, int channel) {
  for (auto number = named.reports.rbegin(); number != named.reports.rend(); ++number) {
    const Report& report = graph_.reports()[*number];
    const std::vector<std::string>& fields = report.heading.fields;
    const std::string& word = name.members.front().word;
    const auto field = std::find(fields.begin(), fields.end(), word);
    if (field == fields.end() || report.fields.empty()) {
      continue;
    }
    if (name.members.size() > 1) {
      if (report.channels == 1) {
        fail(ErrorCode::invalid_chain, name.word, " measured gray or luma, so ", name.word, '.',
             word, " has no R, G or B. Put convert(rgb) before the statistic.");
      }
      channel = static_cast<int>(std::string_view("rgb").find(name.members[1].word));
    } else if (report.channels > 1 && !is_rgb_) {
      fail(ErrorCode::invalid_chain, name.word, " measured R, G and B. Name one, as in ", name.word,
           '.', word, ".g, or put gray before the statistic.");
    }
    Term term{Term::field};
    term.input = input_number(table_of(graph_, report), Input::active);
    term.index =
        static_cast<int>(channel % report.channels * fields.size() + (field - fields.begin()));
    return terms.add(term);
  }
  return -1;
}

int TermWriter::sample(const Value& image, const FormulaTerm& place, int channel) {
  const SampleType type = sample_type(image.info);
  const int input = input_number(image, channel == 3 ? Input::alpha : Input::active);
  const float most = type == SampleType::f32 ? HUGE_VALF : static_cast<float>(sample_max(type));
  const int term =
      terms.add({Term::sample, TermList::kNone, most, input, channel, place.dx, place.dy});
  if (image.hole) {
    holes_[term] = static_cast<float>(*image.hole);
  }
  return term;
}

void TermWriter::note_range(const Value& image, const Value& form) {
  if (&image == &piped_) {
    reads_stored_ = true;
  } else {
    are_others_limited_ = are_others_limited_.value_or(true) && is_limited(form.info);
  }
}

bool TermWriter::is_in_limited_range() const {
  return reads_stored_ ? is_limited(piped_.info) : are_others_limited_.value_or(false);
}

int TermWriter::write_is_hole() {
  sample(piped_, {}, 0);
  int is_hole = -1;
  for (const auto& [term, hole] : holes_) {
    // In floats NaN is one too, and it is neither less nor greater.
    const int value = terms.constant(hole);
    const int is_below = terms.apply(Term::less, term, value);
    const int is_own = terms.apply(
        Term::opposite, terms.apply(Term::either, is_below, terms.apply(Term::less, value, term)));
    is_hole = is_hole < 0 ? is_own : terms.apply(Term::either, is_hole, is_own);
  }
  return is_hole;
}

int TermWriter::parameter(const std::string& name, double value) {
  const auto [entry, is_new] = parameter_numbers_.emplace(name, parameters.size());
  if (is_new) {
    parameters.push_back(static_cast<float>(value));
  }
  Term term{Term::parameter};
  term.index = entry->second;
  return terms.add(term);
}

int TermWriter::input_number(const Value& value, Input::Part part) {
  const auto known = std::find_if(inputs.begin(), inputs.end(), [&](const Input& input) {
    return input.value == &value && input.part == part;
  });
  const auto number = static_cast<int>(known - inputs.begin());
  if (known == inputs.end()) {
    inputs.push_back(
        {&value, {value.has_rows() ? AccessPattern::point : AccessPattern::whole}, part});
  }
  return number;
}

const Value& TermWriter::rgb_of(const Value& image) {
  const Value*& rgb = rgb_[&image];
  return *(rgb = rgb != nullptr ? rgb : &as_rgb(graph_, image));
}

/// Beside the luma of YUV, it has that one's matrix and range, so that the same picture is equal.
const Value& TermWriter::luma_of(const Value& image) {
  const Value*& luma = luma_[&image];
  const ImageInfo own = gray_info(piped_.info);
  if (luma == nullptr && family_of(piped_) != Family::rgb &&
      (is_yuv(piped_.info) || is_limited(own))) {
    luma = &converted(graph_, image, [&](ImageInfo& info) {
      info.format = own.format;
      info.matrix = own.matrix;
      info.range = own.range;
      info.bits = own.bits;
    });
  }
  return *(luma = luma != nullptr ? luma : &graph_.add(kGrayOfRgb, image));
}

} // namespace rowflow::detail
