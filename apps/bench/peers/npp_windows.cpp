// NPP's counterparts of the window operators, and of the chains that have them.

#include "cases/catalogue.hpp"
#include "peers/npp.hpp"

namespace rowflow::bench {
namespace {

/// NPP's 3x3 Gaussian has a sigma of 1, not our binomial weights, so a pixel whose gradient is near
/// the threshold can fall on the other side: about 0.2% of this scene, of which 10% is edges.
constexpr Tolerance kNearThreshold{0, 0.01};
/// NPP may round between the rows and the columns, and we are within 1 of the exact result.
constexpr Tolerance kTwoRoundings{2};

NppiSize square(int side) { return {side, side}; }
NppiPoint centre(int side) { return {side / 2, side / 2}; }

template <class Value> Value* unwrap(const std::pair<std::shared_ptr<Buffer>, Value>& held) {
  return data<Value>(held.first);
}
template <class Plain> Plain unwrap(Plain argument) { return argument; }

/// An argument that is an array of `Value` in device memory, which the job keeps alive.
template <class Value> auto array_of(std::shared_ptr<Buffer> buffer) {
  return std::pair(std::move(buffer), Value{});
}

/// For the functions named `...Border`, whose own arguments come before the kind of border.
template <class Sample = Npp8u, class Call, class... Own>
Contender bordered(const Tolerance& tolerance, const Call& call, Own... own) {
  return {[=](From from, To to) {
            call(data<Sample>(from), step(from), size_of(from), kOrigin, data<Sample>(to), step(to),
                 size_of(to), unwrap(own)..., NPP_BORDER_REPLICATE);
          },
          tolerance};
}

/// The same, where nothing has to be uploaded first.
template <class Function, class... Own>
NppMaker one_window(const Tolerance& tolerance, Function function, Own... own) {
  return [=](Npp& npp, const Case&) { return bordered(tolerance, npp.bind(function), own...); };
}

/// NPP convolves, where our masks are not flipped.
template <class Value, class Weights> auto upload_flipped(Npp& npp, const Weights& weights) {
  return array_of<Value>(npp.upload(std::vector<Value>(weights.rbegin(), weights.rend())));
}

Contender float_filter(Npp& npp, Format format, const std::vector<double>& mask, int side) {
  const auto filter = [&](const Tolerance& tolerance, const auto& call, auto sample) {
    return bordered<decltype(sample)>(tolerance, call, upload_flipped<Npp32f>(npp, mask),
                                      square(side), centre(side));
  };
  if (format == Format::grayf32) {
    return filter(kFloatRounding, NPP_CALL(npp, "if", nppiFilterBorder_32f_C1R), Npp32f{});
  }
  if (format == Format::rgb) {
    return filter(kRounding, NPP_CALL(npp, "if", nppiFilterBorder32f_8u_C3R), Npp8u{});
  }
  return filter(kRounding, NPP_CALL(npp, "if", nppiFilterBorder32f_8u_C1R), Npp8u{});
}

auto integer_filter(const std::vector<int>& mask, int side, int divisor) {
  return [=](Npp& npp, const Case& spec) {
    const auto filter = [&](const auto& call, auto sample) {
      return bordered<decltype(sample)>(divisor == 1 ? kExact : kRounding, call,
                                        upload_flipped<Npp32s>(npp, mask), square(side),
                                        centre(side), divisor);
    };
    switch (spec.input.format) {
    case Format::gray16:
      return filter(NPP_CALL(npp, "if", nppiFilterBorder_16u_C1R), Npp16u{});
    case Format::rgb:
      return filter(NPP_CALL(npp, "if", nppiFilterBorder_8u_C3R), Npp8u{});
    case Format::rgba: // It filters alpha too. Weights that add up to 1 leave it opaque.
      return filter(NPP_CALL(npp, "if", nppiFilterBorder_8u_C4R), Npp8u{});
    case Format::grayf32: {
      std::vector<double> weights(mask.begin(), mask.end());
      for (double& weight : weights) {
        weight /= divisor;
      }
      return float_filter(npp, Format::grayf32, weights, side);
    }
    default:
      return filter(NPP_CALL(npp, "if", nppiFilterBorder_8u_C1R), Npp8u{});
    }
  };
}

Contender dense_filter(Npp& npp, const Case& spec) {
  return float_filter(npp, spec.input.format, spec.mask->weights, spec.mask->side);
}

/// NPP's "Gaussian" with weights of the caller's is its separable filter.
Contender separable(Npp& npp, Format format, const std::vector<double>& factor) {
  const auto filter = [&](const auto& call) {
    return bordered(kTwoRoundings, call, static_cast<int>(factor.size()),
                    upload_flipped<Npp32f>(npp, factor));
  };
  return format == Format::rgb ? filter(NPP_CALL(npp, "if", nppiFilterGaussAdvancedBorder_8u_C3R))
                               : filter(NPP_CALL(npp, "if", nppiFilterGaussAdvancedBorder_8u_C1R));
}

Contender separable_filter(Npp& npp, const Case& spec) {
  return separable(npp, spec.input.format, spec.mask->factor);
}

Contender gaussian_5(Npp& npp, const Case& /*spec*/) {
  return separable(npp, Format::gray8, {1 / 16.0, 4 / 16.0, 6 / 16.0, 4 / 16.0, 1 / 16.0});
}

Contender dilate_7(Npp& npp, const Case& /*spec*/) {
  return bordered(kExact, NPP_CALL(npp, "im", nppiDilateBorder_8u_C1R),
                  array_of<Npp8u>(npp.upload(std::vector<Npp8u>(7 * 7, 1))), square(7), centre(7));
}

// Not every earlier release has a median with a border.
#if NPP_VER_MAJOR * 100 + NPP_VER_MINOR >= 1108
#define ROWFLOW_NPP_HAS_MEDIAN
auto median(int side) {
  return [=](Npp& npp, const Case& spec) {
    const auto query = NPP_CALL(npp, "if", nppiFilterMedianBorderGetBufferSize_8u_C1R);
    ScratchSize size;
    query(size_of(spec.input), square(side), size, NPP_BORDER_REPLICATE);
    Contender filter =
        bordered(kExact, NPP_CALL(npp, "if", nppiFilterMedianBorder_8u_C1R), square(side),
                 centre(side), array_of<Npp8u>(npp.bytes(size.bytes())));
    filter.launch = Launch::stream;
    return filter;
  };
}
#endif

/// By way of a frame of 16-bit magnitudes, so `from` may be `to`.
Contender sobel(Npp& npp, const Case& spec) {
  return {[gradient = NPP_CALL(npp, "if", nppiGradientVectorSobelBorder_8u16s_C1R),
           saturate = NPP_CALL(npp, "idei", nppiConvert_16s8u_C1R),
           magnitudes = npp.frame(Format::gray16, size_of(spec.input))](From from, To to) {
            gradient(data(from), step(from), size_of(from), kOrigin, nullptr, 0, nullptr, 0,
                     data<Npp16s>(*magnitudes), step(*magnitudes), nullptr, 0, size_of(to),
                     NPP_MASK_SIZE_3_X_3, nppiNormL2, NPP_BORDER_REPLICATE);
            saturate(data<Npp16s>(*magnitudes), step(*magnitudes), data(to), step(to), size_of(to));
          },
          kRounding};
}

Contender edges(Npp& npp, const Case& spec) {
  const Contender gauss =
      bordered(kExact, NPP_CALL(npp, "if", nppiFilterGaussBorder_8u_C1R), NPP_MASK_SIZE_3_X_3);
  return {[blur = gauss.job, magnitude = sobel(npp, spec).job,
           compare = NPP_CALL(npp, "itc", nppiCompareC_8u_C1R),
           gray = npp.frame(Format::gray8, size_of(spec.input))](From from, To to) {
            blur(from, *gray);
            magnitude(*gray, *gray);
            compare(data(*gray), step(*gray), Npp8u{40}, data(to), step(to), size_of(to),
                    NPP_CMP_GREATER);
          },
          kNearThreshold};
}

void add_mask(std::vector<NppRecipe>& recipes, const std::string& name,
              const std::vector<int>& mask, int divisor = 1) {
  for (const char* format : {"gray8", "gray16", "grayf32", "rgb", "rgba"}) {
    recipes.push_back({name, format, "FilterBorder", integer_filter(mask, 3, divisor)});
  }
}

} // namespace

std::vector<NppRecipe> npp_window_recipes() {
  const std::vector<int> binomial{1,  4, 6, 4,  1,  4,  16, 24, 16, 4, 6, 24, 36,
                                  24, 6, 4, 16, 24, 16, 4,  1,  4,  6, 4, 1};
  const NppMaker erode = one_window(kExact, NPP_FUNCTION("im", nppiErode3x3Border_8u_C1R));
  const NppMaker dilate = one_window(kExact, NPP_FUNCTION("im", nppiDilate3x3Border_8u_C1R));
  const auto box = NPP_FUNCTION("if", nppiFilterBoxBorder_8u_C1R);
  std::vector<NppRecipe> recipes{
      {kEdges, "gray8", "FilterGaussBorder, GradientVectorSobelBorder, Convert, CompareC", edges},
      {"sobel", "gray8", "GradientVectorSobelBorder, Convert", sobel},
      {"sobel_top", "gray8", "FilterSobelHorizBorder",
       one_window(kExact, NPP_FUNCTION("if", nppiFilterSobelHorizBorder_8u_C1R))},
      {"sobel_right", "gray8", "FilterSobelVertBorder",
       one_window(kExact, NPP_FUNCTION("if", nppiFilterSobelVertBorder_8u_C1R))},
      {"gaussian(5)", "gray8", "FilterBorder", integer_filter(binomial, 5, 256)},
      {"gaussian(5)", "gray8", "FilterGaussAdvancedBorder", gaussian_5},
      {"gaussian(31)", "gray8", "FilterGaussAdvancedBorder", separable_filter},
      {"convolve(15x15 separable)", "gray8", "FilterGaussAdvancedBorder", separable_filter},
      {"convolve(15x15 separable)", "rgb", "FilterGaussAdvancedBorder", separable_filter},
      {"convolve(", "gray8", "FilterBorder32f", dense_filter},
      {"convolve(", "rgb", "FilterBorder32f", dense_filter},
      {"convolve(", "grayf32", "FilterBorder", dense_filter},
      {"box(3)", "gray8", "FilterBoxBorder", one_window(kRounding, box, square(3), centre(3))},
      {"box(15)", "gray8", "FilterBoxBorder", one_window(kRounding, box, square(15), centre(15))},
      {"erode", "gray8", "Erode3x3Border", erode},
      {"dilate", "gray8", "Dilate3x3Border", dilate},
      {"dilate(7)", "gray8", "FilterMaxBorder",
       one_window(kExact, NPP_FUNCTION("if", nppiFilterMaxBorder_8u_C1R), square(7), centre(7))},
      {"dilate(7)", "gray8", "DilateBorder", dilate_7},
      {"open", "gray8", "Erode3x3Border, Dilate3x3Border", one_then_other(erode, dilate)},
      {"close", "gray8", "Dilate3x3Border, Erode3x3Border", one_then_other(dilate, erode)},
  };
#ifdef ROWFLOW_NPP_HAS_MEDIAN
  recipes.push_back({"median(3)", "gray8", "FilterMedianBorder", median(3)});
  recipes.push_back({"median(5)", "gray8", "FilterMedianBorder", median(5)});
#endif
  add_mask(recipes, "blur", {1, 2, 1, 2, 4, 2, 1, 2, 1}, 16);
  add_mask(recipes, "sharpen", {0, -1, 0, -1, 5, -1, 0, -1, 0});
  add_mask(recipes, "emboss", {-2, -1, 0, -1, 1, 1, 0, 1, 2});
  add_mask(recipes, "outline", {-1, -1, -1, -1, 8, -1, -1, -1, -1});
  add_mask(recipes, "sobel_left", {1, 0, -1, 2, 0, -2, 1, 0, -1});
  add_mask(recipes, "sobel_right", {-1, 0, 1, -2, 0, 2, -1, 0, 1});
  add_mask(recipes, "sobel_top", {1, 2, 1, 0, 0, 0, -1, -2, -1});
  add_mask(recipes, "sobel_bottom", {-1, -2, -1, 0, 0, 0, 1, 2, 1});
  return recipes;
}

} // namespace rowflow::bench
