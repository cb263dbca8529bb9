// Functions of one sample that integers look up in a table.

#include "operators/authoring.hpp"
#include "operators/table.hpp"
#include "resources/table_file.hpp"

#include <numeric>

namespace rowflow::detail {
namespace {

template <class Formula> SampleOperation tabled(SampleType type, Formula formula) {
  SampleOperation operation{per_sample(type, formula), Curve{}, {}};
  operation.device = [type, define = operation.define](Orientation /*orientation*/) {
    return DeviceStage{instantiate("LookUp", device_name(type)), {}, share(tabulate(define, type))};
  };
  return operation;
}

Operation bind_gamma(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  const double exponent = 1 / stage.number("value");
  SampleOperation operation = tabled(type, [exponent, max = sample_max(type)](Window in) {
    return in() > 0 ? max * std::pow(in() / max, exponent) : 0;
  });
  if (type == SampleType::f32) {
    operation.device = symmetric({"Power", {bits_of(static_cast<float>(exponent))}});
  }
  return operation;
}

std::optional<Format> integer_format(const Stage& /*stage*/, Format input) {
  return layout_of(input).type != SampleType::f32 ? std::optional(input) : std::nullopt;
}

Operation bind_lut(const Stage& stage, const ImageInfo& input) {
  const SampleType type = sample_type(input);
  if (type == SampleType::f32) {
    fail(ErrorCode::invalid_chain, "floats cannot be looked up. Put convert(gray16) first.");
  }
  const std::shared_ptr<Resource> file = stage.resource("table");
  const auto table =
      file ? file->derived<std::vector<double>>(
                 "", [bytes = file->bytes(Contents::text)] { return parse_table(*bytes); })
           : std::make_shared<const std::vector<double>>(stage.numbers("table"));
  const int max = sample_max(type);
  if (table->size() != max + std::size_t{1}) {
    fail(ErrorCode::invalid_chain, "the table has ", table->size(), " entries, and ",
         8 * sample_size(type), "-bit samples need ", max + 1);
  }
  const auto wrong = std::find_if(table->begin(), table->end(),
                                  [max](double entry) { return !(entry >= 0 && entry <= max); });
  if (wrong != table->end()) {
    fail(ErrorCode::invalid_chain, "the table's entry for ", wrong - table->begin(), " is ",
         format_number(*wrong), "; entries must be from 0 to ", max);
  }
  return tabled(type, [table](Window in) { return (*table)[static_cast<std::size_t>(in())]; });
}

} // namespace

std::vector<std::uint8_t> tabulate(const SampleOperation::Definition& define, SampleType type) {
  std::vector<float> samples(sample_max(type) + 1);
  std::iota(samples.begin(), samples.end(), 0.0F);
  std::vector<float> results(samples.size());
  define(Window(samples.data(), 0), results.data(), static_cast<int>(samples.size()));
  return type == SampleType::u8
             ? std::vector<std::uint8_t>(results.begin(), results.end())
             : bytes_of(std::vector<std::uint16_t>(results.begin(), results.end()));
}

std::vector<Operator> curve_operators() {
  return {
      {"gamma",
       "Raises each sample, as a share of white, to the power of 1 / value",
       "gamma(2.2)",
       Effect::samples,
       {Parameter::number("value", 0.01, 100, "Above 1 brightens").adjustable()},
       bind_gamma},
      {"lut",
       "Replaces each sample with its entry in a table; not for floats",
       "lut(curve.txt)",
       Effect::samples,
       {Parameter::table("table", "256 entries for 8-bit samples, and 65536 for 16-bit")
            .adjustable()},
       bind_lut,
       integer_format},
  };
}

} // namespace rowflow::detail
