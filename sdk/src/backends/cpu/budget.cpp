#include "backends/cpu/budget.hpp"

#include "schedule/partition.hpp"

#include <algorithm>
#include <iterator>

namespace rowflow::detail::cpu {
namespace {

bool changes_pixels(const Step& step) { return step.stage.op->effect != Effect::none; }

/// A mosaic has a third of the bytes of its RGB, and bilinear interpolation takes less time than
/// joining, storing, loading and splitting those.
bool is_cheaper_to_repeat(const Pass& pass) {
  const auto is_bilinear = [](const Step& step) {
    const auto* demosaic = step.as<DemosaicOperation>();
    return demosaic != nullptr && !demosaic->is_malvar;
  };
  return std::any_of(pass.begin(), pass.end(), is_bilinear) &&
         std::all_of(pass.begin(), pass.end(), [&](const Step& step) {
           // A prelude here scales the sensor's levels.
           return !changes_pixels(step) || is_bilinear(step) || step.is_prelude ||
                  step.as<GeometryOperation>() != nullptr;
         });
}

} // namespace

std::vector<Trip> split_into_trips(const Steps& steps) {
  std::vector<Trip> trips(1);
  for (const Step& step : steps) {
    // A resize asks only for the rows that it needs.
    const bool reads_through =
        step.as_resize() != nullptr && gathers_through(trips.back().pass, step);
    if (Trip& before = trips.back();
        !reads_through && !before.pass.empty() &&
        (step.needs_whole_input() ||
         before.pass.back().is_any<MotionOperation, PixelateOperation>())) {
      Trip next;
      // Such a step waits only for sums, and then takes its rows in order.
      if (step.as<RecolorOperation>() != nullptr && is_cheaper_to_repeat(before.pass)) {
        std::copy_if(before.pass.begin(), before.pass.end(), std::back_inserter(next.pass),
                     changes_pixels);
      }
      before.writes = next.pass.empty() && writes_frame(before.pass);
      trips.push_back(std::move(next));
    }
    trips.back().pass.push_back(step);
    trips.back().last_step = &step - steps.data();
  }
  return trips;
}

} // namespace rowflow::detail::cpu
