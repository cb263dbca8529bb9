// Highway includes this file again for each instruction set, and with it every -inl.hpp. Those have
// no include guard for that reason, and nothing else may include them.

#include "backends/cpu/simd/kernels.hpp"

#include "backends/cpu/simd/targets.hpp"
#include "graph/kinds.hpp"
#include "shared/running_average.cuh"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/simd/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h> // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rowflow::detail::cpu::HWY_NAMESPACE {

#if !ROWFLOW_TARGET_HAS_KERNELS

const Kernels* kernels() { return nullptr; }

#else

#include "backends/cpu/simd/sweep-inl.hpp"
// Builds on that.
#include "backends/cpu/simd/narrow-inl.hpp"
// These build on both.
#include "backends/cpu/simd/bilateral-inl.hpp"
#include "backends/cpu/simd/color-inl.hpp"
#include "backends/cpu/simd/fields-inl.hpp"
#include "backends/cpu/simd/gradient-inl.hpp"
#include "backends/cpu/simd/mosaic-inl.hpp"
#include "backends/cpu/simd/pixels-inl.hpp"
#include "backends/cpu/simd/points-inl.hpp"
#include "backends/cpu/simd/ranks-inl.hpp"
#include "backends/cpu/simd/raw-inl.hpp"
#include "backends/cpu/simd/resampling-inl.hpp"
#include "backends/cpu/simd/small_mask-inl.hpp"
#include "backends/cpu/simd/statistics-inl.hpp"
#include "backends/cpu/simd/sums-inl.hpp"
// These build on the gradient, and on colour.
#include "backends/cpu/simd/edges-inl.hpp"
#include "backends/cpu/simd/tensor-inl.hpp"

// program.cpp has it, so that the two files compile side by side.
void execute(const program::Run& run, int count, const Ahead& ahead);

const Kernels* kernels() {
  static const Kernels table = [] {
    Kernels all{};
    all.instruction_set = HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET);
    all.linear = linear;
    all.choose = choose;
    all.ramp = ramp;
    all.at_most = at_most;
    all.look_up = look_up;
    all.widen = widen;
    all.pair_up = pair_up;
    all.add_up = add_up;
    all.small_mask = small_mask;
    all.gradient = gradient;
    all.choose_by_gradient = choose_by_gradient;
    all.sum_squared_gradients = sum_squared_gradients;
    all.extreme = extreme;
    all.sort_columns = sort_columns;
    all.median = median;
    all.median_of_many = median_of_many;
    all.bilateral = bilateral;
    all.copy = copy;
    all.split = split;
    all.join = join;
    all.restore_alpha = restore_alpha;
    all.mirror = mirror;
    all.transpose = transpose;
    all.luma = luma;
    all.mix = mix;
    all.mix_triples = mix_triples;
    all.repeat_chroma = repeat_chroma;
    all.average_chroma = average_chroma;
    all.to_elements = to_elements;
    all.mix_to_elements = mix_to_elements;
    all.pick = pick;
    all.interpolate = interpolate;
    all.halve = halve;
    all.average_squares = average_squares;
    all.interpolate_each = interpolate_each;
    all.fetch_corners = fetch_corners;
    all.demosaic = demosaic;
    all.unpack = unpack;
    all.union_of = union_of;
    all.drop_clipped = drop_clipped;
    all.replace_unclipped = replace_unclipped;
    all.slopes = slopes;
    all.suppress_non_maxima = suppress_non_maxima;
    all.draw_edges = draw_edges;
    all.flatten = flatten;
    all.to_floats = to_floats;
    all.round_floats = round_floats;
    all.blend_entries = blend_entries;
    all.follow = follow;
    all.execute = execute;
    all.count_bytes = count_bytes;
    all.find_bins = find_bins;
    all.summarise = summarise;
    all.sum = sum;
    all.add_to_columns = add_to_columns;
    return all;
  }();
  return &table;
}

#endif

} // namespace rowflow::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowflow::detail::cpu {

HWY_EXPORT(kernels);

const Kernels* best_kernels() { return HWY_DYNAMIC_DISPATCH(kernels)(); }

} // namespace rowflow::detail::cpu
#endif
