// NPP's counterparts of canny, flatfield, custom and the inspection job.

#include "cases/catalogue.hpp"
#include "cases/files.hpp"
#include "peers/camera.hpp"
#include "peers/npp.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::bench {
namespace {

using Calls = std::vector<Job>;

/// A gain in steps of 1/128 is off by up to a level before it is rounded.
constexpr Tolerance kCoarseGains{2};
/// Those levels decide some gradients near the threshold, and with them some columns' sums.
constexpr Tolerance kNearThreshold{0, 0.05, 0.5};

/// Its edges are not OpenCV's, and so not ours. Its rows say by how much.
Contender canny(Npp& npp, const Case& spec) {
  const detail::Stage stage = stage_of(spec, "canny");
  ScratchSize size;
  using Query = NppFunction<decltype(nppiFilterCannyBorderGetBufferSize)>;
  npp.bind(Query{"if", "nppiFilterCannyBorderGetBufferSize"})(size_of(spec.input), size);
  const Job job = [call = NPP_CALL(npp, "if", nppiFilterCannyBorder_8u_C1R),
                   scratch = npp.bytes(size.bytes()),
                   low = static_cast<Npp16s>(stage.number("low")),
                   high = static_cast<Npp16s>(stage.number("high"))](From from, To to) {
    call(data(from), step(from), size_of(from), kOrigin, data(to), step(to), size_of(to),
         NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, low, high, nppiNormL1, NPP_BORDER_REPLICATE,
         data(scratch));
  };
  return sequence({job}, kExact, Launch::stream);
}

/// With bytes for gains, which is the quickest way.
Calls flat_field_calls(Npp& npp, const Case& spec) {
  constexpr int kFractionBits = 7;
  const FlatField field = flat_field_of(spec);
  std::vector<Npp8u> gains(field.gains.size());
  std::transform(field.gains.begin(), field.gains.end(), gains.begin(),
                 [](float gain) { return std::lround(gain * (1 << kFractionBits)); });
  const auto by_field = [&](const auto& call, const std::vector<Npp8u>& values, int shift,
                            bool is_in_place) {
    return Job([=, plane = npp.upload(values)](From from, To to) {
      const ImageView& in = is_in_place ? to : from;
      call(data(plane), in.info.width, data(in), step(in), data(to), step(to), size_of(to), shift);
    });
  };
  Calls calls;
  if (!field.darks.empty()) {
    calls.push_back(by_field(NPP_CALL(npp, "ial", nppiSub_8u_C1RSfs), field.darks, 0, false));
  }
  calls.push_back(
      by_field(NPP_CALL(npp, "ial", nppiMul_8u_C1RSfs), gains, kFractionBits, !calls.empty()));
  return calls;
}

Contender flat_field(Npp& npp, const Case& spec) {
  return sequence(flat_field_calls(npp, spec), kCoarseGains);
}

const NppRecipe* recipe_of(const std::vector<NppRecipe>& recipes, std::string_view name) {
  const auto found = std::find_if(recipes.begin(), recipes.end(), [&](const NppRecipe& recipe) {
    return recipe.name == name && recipe.format == "gray8";
  });
  return found != recipes.end() ? &*found : nullptr;
}

Contender inspection(Npp& npp, const Case& spec) {
  const auto window = [&](std::string_view name) {
    return recipe_of(npp_window_recipes(), name)->make(npp, spec).job;
  };
  Contender job = recipe_of(npp_number_recipes(), "profile(columns)")->make(npp, spec);
  job.job = [flatten = flat_field(npp, spec).job, median = window("median(3)"),
             sobel = window("sobel"), compare = NPP_CALL(npp, "itc", nppiCompareC_8u_C1R),
             close = window("close"), profile = job.job,
             level = static_cast<Npp8u>(stage_of(spec, "threshold").number("level")),
             gray = npp.frame(Format::gray8, size_of(spec.input))](From from, To to) {
    flatten(from, to);
    median(to, *gray);
    sobel(*gray, to);
    compare(data(to), step(to), level, data(*gray), step(*gray), size_of(to), NPP_CMP_GREATER);
    close(*gray, to);
    profile(to, to);
  };
  job.tolerance = kNearThreshold;
  job.launch = Launch::stream;
  job.calls = 9;
  return job;
}

} // namespace

std::vector<NppRecipe> npp_inspection_recipes() {
  const std::vector<NppRecipe> windows = npp_window_recipes();
  std::vector<NppRecipe> recipes{
      {"canny(", "gray8", "FilterCannyBorder", canny},
      {kLineField, "gray8", "Sub, Mul", flat_field},
      {"flatfield(flat.pgm)", "gray8", "Mul", flat_field},
      {kCustomBlur, "gray8", "FilterBorder", recipe_of(windows, "blur")->make}};
  if (recipe_of(windows, "median(3)") != nullptr) {
    recipes.push_back(
        {kInspectionJob, "gray8",
         "Sub, Mul, FilterMedianBorder, GradientVectorSobelBorder, Convert, CompareC, "
         "Dilate3x3Border, Erode3x3Border, SumWindowColumnBorder",
         inspection});
  }
  return recipes;
}

} // namespace rowflow::bench
