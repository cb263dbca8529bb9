#include "backends/cuda/codegen/window_stage.hpp"

#include "backends/cuda/budget.hpp"
#include "graph/bilateral.hpp"

#include <cstdint>
#include <variant>

namespace rowflow::detail::cuda {
namespace {

/// The only wide mask is a box.
std::string fold_of(const Node& node) {
  const SampleArithmetic& arithmetic = node.function()->arithmetic;
  if (const auto* rank = std::get_if<Rank>(&arithmetic)) {
    return instantiate("Picked", *rank == Rank::greatest);
  }
  const SampleType type = node.input_layout().type;
  const auto area = static_cast<int>(std::get<WeightedSum>(arithmetic).weights.divisor);
  return instantiate("Summed",
                     type == SampleType::f32
                         ? instantiate("Scaling", bits_of(static_cast<float>(1.0 / area)), false, 0)
                         : instantiate("Rounding", device_name(type), area, 0,
                                       std::int64_t{area} * sample_max(type), false, 0));
}

} // namespace

DeviceStage rank_stage(const Node& node) {
  const SampleFunction& function = *node.function();
  const int size = 2 * function.radius_x + 1;
  if (const auto* shaped = std::get_if<ShapedExtreme>(&function.arithmetic)) {
    return {"shaped_extreme", instantiate("ShapedExtreme", shaped->rank == Rank::greatest,
                                          join(shaped->heights, ", "))};
  }
  const auto* rank = std::get_if<Rank>(&function.arithmetic);
  if (rank != nullptr && *rank != Rank::middle) {
    return {"rank", instantiate("Extreme", size, *rank == Rank::greatest)};
  }
  const auto* readings = std::get_if<MedianOfReadings>(&function.arithmetic);
  DeviceStage stage{"rank", instantiate(readings != nullptr ? "MedianOfReadings" : "Median", size)};
  if (form_of(node) == WindowForm::whole_tile) {
    stage = {"large_median",
             instantiate("LargeMedian", size, 2 * function.radius_y + 1, readings != nullptr)};
  }
  if (readings != nullptr) {
    stage.parameters = {sample_bits(readings->hole, node.input_layout().type)};
  }
  return stage;
}

DeviceStage bilateral_stage(const Node& node, Orientation way) {
  const auto& filter = std::get<Bilateral>(node.function()->arithmetic);
  const SampleType type = node.input_layout().type;
  if (type == SampleType::u8) {
    return {"bilateral",
            instantiate("BilateralOfBytes", filter.radius, filter.shift_x, filter.shift_y),
            {},
            share(ByteWeights(filter).tables(filter.radius, coupled_channels(node)))};
  }
  return {"bilateral",
          instantiate("BilateralOfReals", device_name(type), filter.radius, filter.shift_x,
                      filter.shift_y, way.flip_x, way.flip_y),
          {bits_of(filter.by_difference), bits_of(filter.by_distance)}};
}

DeviceStage wide_stage(const Node& node) {
  const SampleFunction& function = *node.function();
  return {"wide",
          std::holds_alternative<Identity>(function.arithmetic)
              ? instantiate("Untouched", function.radius_x, function.radius_y)
              : instantiate("FoldedRow", fold_of(node), function.radius_x, function.radius_y)};
}

std::string folding_source(const Node& node, const std::string& plain) {
  const SampleFunction& function = *node.function();
  return std::holds_alternative<Identity>(function.arithmetic)
             ? plain
             : instantiate("FoldedColumns", plain, fold_of(node), function.radius_y,
                           border_name(function.border),
                           node.chroma == Chroma::filtered && node.input_layout().packs_chroma());
}

std::string_view traversal_of(const Node& node) {
  const WindowForm form = form_of(node);
  return form == WindowForm::wide         ? "AlongRow"
         : form == WindowForm::whole_tile ? "OverTile"
         : needs_tile(node)               ? "InTile"
                                          : "InRegisters";
}

} // namespace rowflow::detail::cuda
