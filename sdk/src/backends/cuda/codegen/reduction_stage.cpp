#include "backends/cuda/codegen/device_stage.hpp"
#include "common/overloads.hpp"
#include "shared/totals.cuh"

#include <array>
#include <cstring>

namespace rowflow::detail::cuda {
namespace {

DeviceStage bin_finder(const Bins& bins, SampleType type) {
  if (type != SampleType::f32) {
    return {"histogram", instantiate("IntegerBins", device_name(type), bins.count,
                                     static_cast<int>(bins.low), static_cast<int>(bins.high))};
  }
  const std::array edges{bins.low, bins.high};
  std::vector<std::uint32_t> parameters(sizeof edges / sizeof(std::uint32_t));
  std::memcpy(parameters.data(), edges.data(), sizeof edges);
  return {"histogram", instantiate("FloatBins", bins.count, bins.includes_top), parameters};
}

ReductionStage bin_counter(const Bins& bins, const Layout& layout, int most_shared_bytes) {
  const int bytes_per_copy = layout.active_channels() * bins.count * sizeof(kernels::u32);
  int copies = kernels::kWarpLanes;
  while (copies * bytes_per_copy > most_shared_bytes) {
    copies /= 2;
  }
  ReductionStage stage{bin_finder(bins, layout.type), copies * bytes_per_copy};
  stage.type = instantiate("Count", stage.type, copies);
  return stage;
}

} // namespace

ReductionStage reduction_stage(const Node& node, Orientation way, int most_shared_bytes) {
  const Layout& layout = node.input_layout();
  const int summaries = layout.active_channels() * kernels::kSummaryBytes;
  const Overloads stage_of{
      [&](const Bins& bins) { return bin_counter(bins, layout, most_shared_bytes); },
      [&](const Summaries& /*summaries*/) {
        return ReductionStage{{"measure", "Measure<false>"}, summaries};
      },
      [&](const LineSums& lines) -> ReductionStage {
        switch (lines.of) {
        case LineSums::rows:
          return {{"profile", instantiate("RowSums", way.flip_y)}};
        case LineSums::columns:
          return {{"profile", instantiate("ColumnSums", way.flip_x)}};
        case LineSums::region:
          return {{"measure", "Measure<true>"}, summaries};
        case LineSums::squared_gradients_of_rows:
          break;
        }
        return {{"focus", instantiate("Focus", device_name(layout.type))}, summaries};
      }};
  const Reduction& reduction = *node.as<Reduction>();
  ReductionStage stage = std::visit(stage_of, reduction.arithmetic);
  if (const auto* holes = std::get_if<WithoutHoles>(&reduction.view)) {
    stage.type =
        instantiate("Seeing", instantiate("WithoutHoles", holes->counts_readings), stage.type);
    stage.parameters = {sample_bits(holes->hole, layout.type),
                        sample_bits(holes->instead, layout.type)};
  } else if (const auto* clipped = std::get_if<WithoutClipped>(&reduction.view)) {
    stage.type = instantiate("Seeing", "WithoutClipped", stage.type);
    stage.parameters = {static_cast<std::uint32_t>(clipped->level)};
  }
  return stage;
}

} // namespace rowflow::detail::cuda
