#include "schedule/partition.hpp"

#include "common/arithmetic.hpp"
#include "schedule/chroma.hpp"

#include <algorithm>
#include <functional>

namespace rowflow::detail {
namespace {

/// Each takes a share of a block's shared memory.
constexpr int kMaxTaps = 4;
constexpr int kMaxTapsBesideTiles = 2;
/// Where depths meet, a row of wide samples takes twice the usual registers.
constexpr int kMaxMixedRegisterRows = 8;

bool mixed_depths_fit(const Pass& pass) {
  return !mixes_depths(pass) || (register_rows(pass) <= kMaxMixedRegisterRows &&
                                 std::none_of(pass.begin(), pass.end(), [](const Step& step) {
                                   return step.as_window() != nullptr &&
                                          needs_tile(*step.as_window()) &&
                                          layout_of(step.input.format).type != SampleType::u8;
                                 }));
}

bool has_room(const Pass& pass) {
  const auto taps = std::count_if(pass.begin(), pass.end(), std::mem_fn(&Step::counts));
  return taps <= (has_tiles(pass) ? kMaxTapsBesideTiles : kMaxTaps) && windows_fit(pass) &&
         mixed_depths_fit(pass);
}

bool discards_pixels(const Step& step) {
  return step.as<GeometryOperation>() != nullptr &&
         std::int64_t{step.output.width} * step.output.height <
             std::int64_t{step.input.width} * step.input.height;
}

bool can_follow_conversion(const Pass& pass, const Step& step) {
  const ChromaRoute route = route_chroma(pass);
  // Chroma is averaged as it is written, and repeated in the coordinates of the output.
  // `pixelate` comes after the sink.
  return step.as<ConvertOperation>() == nullptr &&
         (!route.splits || step.is_any<PixelateOperation>()) &&
         !(route.joins && step.as<GeometryOperation>() != nullptr);
}

/// How many stages' worth of kernel arguments it takes.
std::size_t arguments_of(const Step& step) {
  if (const UserCall* call = step.as_user_call()) {
    return std::max<std::size_t>(
        divide_up<std::size_t>(call->values.size(), kernels::kMaxParameters), 1);
  }
  return step.is_any<RidgeOperation>() ? 2 : 1;
}

bool can_join(Pass pass, const Step& step) {
  if (gathers_through(pass, step)) {
    return true;
  }
  if (step.needs_whole_input() || pass.back().is_any<TransposeOperation, PixelateOperation>()) {
    return false;
  }
  // These work in the coordinates of the output.
  const auto is_anchored = [](const Step& earlier) {
    return earlier.is_any<GatherOperation, DemosaicOperation, EdgeOperation>() ||
           earlier.knows_place();
  };
  if (step.as<GeometryOperation>() != nullptr &&
      std::any_of(pass.begin(), pass.end(), is_anchored)) {
    return false;
  }
  // A prelude's totals are for the next pass, and the others for the host.
  if (step.is_prelude && step.first_total != step.end_total &&
      pass.front().first_total != step.first_total) {
    return false;
  }
  if (conversion_in(pass) != nullptr && !can_follow_conversion(pass, step)) {
    return false;
  }
  // A pass visits only the pixels that it writes, and a statistic must see those that a crop drops.
  if (discards_pixels(step) && pass.front().first_total != step.first_total) {
    return false;
  }
  pass.push_back(step);
  return has_room(pass);
}

} // namespace

bool only_measures(const Pass& pass) {
  return std::all_of(pass.begin(), pass.end(),
                     [](const Step& step) { return step.stage.op->effect == Effect::none; });
}

bool gathers_through(const Pass& pass, const Step& step) {
  return pass.size() == 1 && pass.front().is_any<GrayOperation>() && step.is_any<GatherOperation>();
}

const Step* gather_in(const Pass& pass) {
  const auto found =
      std::find_if(pass.begin(), pass.end(), std::mem_fn(&Step::is_any<GatherOperation>));
  return found != pass.end() ? &*found : nullptr;
}

bool writes_frame(const Pass& pass) {
  return !only_measures(pass) && !pass.back().is_any<RidgeOperation>();
}

std::vector<Pass> split_into_passes(const Steps& steps, std::size_t most_steps) {
  std::vector<Pass> passes;
  std::size_t arguments = 0;
  for (const Step& step : steps) {
    arguments += arguments_of(step);
    if (passes.empty() || arguments > most_steps || !can_join(passes.back(), step)) {
      passes.emplace_back();
      arguments = arguments_of(step);
    }
    passes.back().push_back(step);
  }
  return passes;
}

} // namespace rowflow::detail
