#include "operators/authoring.hpp"

namespace rowflow::detail {
namespace {

constexpr Packing kNamedPackings[] = {Packing::mipi10, Packing::mipi12, Packing::lsb10,
                                      Packing::lsb12,  Packing::gige10, Packing::gige12};

ImageInfo as_packed(const Stage& stage, ImageInfo input) {
  for (const Packing packing : kNamedPackings) {
    if (input.format == Format::gray16 && to_string(packing) == stage.word("packing")) {
      input.packing = packing;
    }
  }
  return input;
}

const Value& lower_unpack(Graph& graph, const Stage& /*stage*/, const Value& input) {
  if (input.info.packing == Packing::none) {
    fail(ErrorCode::invalid_chain,
         "it must come first, and the frame must be called gray16, with its width in pixels");
  }
  return graph.add(Unpack{}, input);
}

} // namespace

std::vector<Operator> unpack_operators() {
  std::vector<std::string_view> names;
  for (const Packing packing : kNamedPackings) {
    names.push_back(to_string(packing));
  }
  Operator unpack{"unpack",
                  "Says that the 10- or 12-bit samples of a gray16 input are packed, and reads "
                  "them so. It comes first",
                  "unpack(mipi10)",
                  Effect::samples,
                  {Parameter::choice("packing", names,
                                     "mipi is RAW10 and RAW12, lsb is GenICam's 10p and 12p, and "
                                     "gige is its 10Packed and 12Packed")},
                  lower_unpack,
                  [](const Stage& /*stage*/, Format input) {
                    return input == Format::gray16 ? std::optional(input) : std::nullopt;
                  }};
  unpack.reads_as = as_packed;
  return {unpack};
}

} // namespace rowflow::detail
