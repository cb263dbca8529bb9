// NPP's counterparts of the statistics and of the array functions that give numbers.

#include "peers/npp.hpp"

#include <cmath>

namespace rowflow::bench {
namespace {

/// NPP adds up in floats in places.
constexpr Tolerance kFloatSums{0, 0, 1e-3};

Contender histogram(Npp& npp, const Case& spec) {
  constexpr int kBins = 256;
  const auto counts = npp.bytes(kBins * sizeof(Npp32s));
  const auto scratch = npp.scratch(NPP_CALL(npp, "ist", nppiHistogramEvenGetBufferSize_8u_C1R),
                                   size_of(spec.input), kBins + 1);
  const Job job = [=, call = NPP_CALL(npp, "ist", nppiHistogramEven_8u_C1R)](From from, To) {
    call(data(from), step(from), size_of(from), data<Npp32s>(counts), int{kBins + 1}, 0, int{kBins},
         data(scratch));
  };
  return {job, kExact, Launch::stream, counts, values_named<Npp32s>("histogram", kBins)};
}

/// The sum follows from the mean. It is spared the third call that `nonzero` would need.
Contender measure(Npp& npp, const Case& spec) {
  struct Answer {
    Npp64f mean;
    Npp64f stddev;
    alignas(8) Npp8u min;
    alignas(8) Npp8u max;
  };
  const NppiSize size = size_of(spec.input);
  const auto answer = npp.bytes(sizeof(Answer));
  const Job job =
      [=, extremes = NPP_CALL(npp, "ist", nppiMinMax_8u_C1R),
       moments = NPP_CALL(npp, "ist", nppiMean_StdDev_8u_C1R),
       for_extremes = npp.scratch(NPP_CALL(npp, "ist", nppiMinMaxGetBufferHostSize_8u_C1R), size),
       for_moments = npp.scratch(NPP_CALL(npp, "ist", nppiMeanStdDevGetBufferHostSize_8u_C1R),
                                 size)](From from, To) {
        auto* out = data<Answer>(answer);
        extremes(data(from), step(from), size, &out->min, &out->max, data(for_extremes));
        moments(data(from), step(from), size, data(for_moments), &out->mean, &out->stddev);
      };
  return {job, kFloatSums, Launch::graph, answer, [](const std::uint8_t* bytes) {
            Answer read{};
            std::memcpy(&read, bytes, sizeof read);
            return Numbers{{"measure.min", {static_cast<double>(read.min)}},
                           {"measure.max", {static_cast<double>(read.max)}},
                           {"measure.mean", {read.mean}},
                           {"measure.stddev", {read.stddev}}};
          }};
}

/// A window as long as the frame, on one line of results. Floats hold these sums exactly.
template <class Call>
Contender window_sums(Npp& npp, const Call& call, NppiSize results, int length) {
  const int count = results.width * results.height;
  const auto sums = npp.bytes(count * sizeof(Npp32f));
  const Job job = [=](From from, To) {
    call(data(from), step(from), size_of(from), kOrigin, data<Npp32f>(sums),
         static_cast<int>(results.width * sizeof(Npp32f)), results, length, 0,
         NPP_BORDER_REPLICATE);
  };
  return {job, kExact, Launch::graph, sums, values_named<Npp32f>("profile", count)};
}

Contender row_sums(Npp& npp, const Case& spec) {
  return window_sums(npp, NPP_CALL(npp, "if", nppiSumWindowRowBorder_8u32f_C1R),
                     {1, spec.input.height}, spec.input.width);
}

Contender column_sums(Npp& npp, const Case& spec) {
  return window_sums(npp, NPP_CALL(npp, "if", nppiSumWindowColumnBorder_8u32f_C1R),
                     {spec.input.width, 1}, spec.input.height);
}

/// Both gradients go into one frame, one under the other, so that one norm covers them.
Contender focus(Npp& npp, const Case& spec) {
  const NppiSize size = size_of(spec.input);
  const NppiSize both{size.width, 2 * size.height};
  const auto norm = npp.bytes(sizeof(Npp64f));
  const Job job = [=, gradient = NPP_CALL(npp, "if", nppiGradientVectorSobelBorder_8u16s_C1R),
                   l2 = NPP_CALL(npp, "ist", nppiNorm_L2_16s_C1R),
                   gradients = npp.frame(Format::gray16, both),
                   scratch = npp.scratch(NPP_CALL(npp, "ist", nppiNormL2GetBufferHostSize_16s_C1R),
                                         both)](From from, To) {
    auto* gx = data<Npp16s>(*gradients);
    const int pitch = step(*gradients);
    gradient(data(from), step(from), size, kOrigin, gx, pitch, gx + size.width * size.height, pitch,
             nullptr, 0, nullptr, 0, size, NPP_MASK_SIZE_3_X_3, nppiNormL2, NPP_BORDER_REPLICATE);
    l2(gx, pitch, both, data<Npp64f>(norm), data(scratch));
  };
  return {job, kFloatSums, Launch::graph, norm, [=](const std::uint8_t* bytes) {
            const double root = read_values<Npp64f>(bytes, 1).front();
            return Numbers{{"focus.focus", {root * root / size.width / size.height}}};
          }};
}

/// The sum of one array, or the dot product of two.
template <class Real, int kArrays, class Function, class Query>
NppMaker total_by(Function function, Query query) {
  return [=](Npp& npp, const Case& spec) {
    const auto call = npp.bind(function);
    const std::size_t count = spec.array->elements(spec.input);
    const auto total = npp.bytes(sizeof(Real));
    const auto scratch = npp.scratch(npp.bind(query), count);
    const Job job = [call, count, total, scratch](From from, To) {
      if constexpr (kArrays == 1) {
        call(data<Real>(from), count, data<Real>(total), data(scratch));
      } else {
        call(data<Real>(from), data<Real>(from) + count, count, data<Real>(total), data(scratch));
      }
    };
    return Contender{job, kFloatSums, Launch::graph, total, values_named<Real>("total", 1)};
  };
}

/// The three norms of the difference. It is spared counting the samples that differ.
Contender compare(Npp& npp, const Case& spec) {
  const NppiSize size{spec.input.width, spec.input.height / 2};
  const auto norms = npp.bytes(3 * sizeof(Npp64f));
  const auto norm = [&](int index, const auto& call, const auto& query) -> Job {
    return [=, scratch = npp.scratch(query, size)](From from, To) {
      call(data(from), step(from), from.planes[0].row(size.height), step(from), size,
           data<Npp64f>(norms) + index, data(scratch));
    };
  };
  const std::vector<Job> jobs{norm(0, NPP_CALL(npp, "ist", nppiNormDiff_Inf_8u_C1R),
                                   NPP_CALL(npp, "ist", nppiNormDiffInfGetBufferHostSize_8u_C1R)),
                              norm(1, NPP_CALL(npp, "ist", nppiNormDiff_L1_8u_C1R),
                                   NPP_CALL(npp, "ist", nppiNormDiffL1GetBufferHostSize_8u_C1R)),
                              norm(2, NPP_CALL(npp, "ist", nppiNormDiff_L2_8u_C1R),
                                   NPP_CALL(npp, "ist", nppiNormDiffL2GetBufferHostSize_8u_C1R))};
  const Job all = [=](From from, To to) {
    for (const Job& job : jobs) {
      job(from, to);
    }
  };
  const double samples = spec.array->elements(spec.input);
  return {all, kFloatSums, Launch::graph, norms, [=](const std::uint8_t* bytes) {
            const std::vector<double> read = read_values<Npp64f>(bytes, 3);
            return Numbers{{"largest", {read[0]}},
                           {"mean_absolute", {read[1] / samples}},
                           {"mean_square", {read[2] * read[2] / samples}}};
          }};
}

} // namespace

std::vector<NppRecipe> npp_number_recipes() {
  return {
      {"histogram", "gray8", "HistogramEven", histogram},
      {"measure", "gray8", "MinMax, Mean_StdDev", measure},
      {"profile(rows)", "gray8", "SumWindowRowBorder", row_sums},
      {"profile(columns)", "gray8", "SumWindowColumnBorder", column_sums},
      {"focus", "gray8", "GradientVectorSobelBorder, Norm_L2", focus},
      {"sum", "float32", "Sum",
       total_by<Npp32f, 1>(NPP_FUNCTION("s", nppsSum_32f),
                           NPP_FUNCTION("s", nppsSumGetBufferSize_32f))},
      {"sum", "float64", "Sum",
       total_by<Npp64f, 1>(NPP_FUNCTION("s", nppsSum_64f),
                           NPP_FUNCTION("s", nppsSumGetBufferSize_64f))},
      {"dot", "float32", "DotProd",
       total_by<Npp32f, 2>(NPP_FUNCTION("s", nppsDotProd_32f),
                           NPP_FUNCTION("s", nppsDotProdGetBufferSize_32f))},
      {"dot", "float64", "DotProd",
       total_by<Npp64f, 2>(NPP_FUNCTION("s", nppsDotProd_64f),
                           NPP_FUNCTION("s", nppsDotProdGetBufferSize_64f))},
      {"compare", "uint8", "NormDiff_Inf, NormDiff_L1, NormDiff_L2", compare},
  };
}

} // namespace rowflow::bench
