#pragma once

#include "common/text.hpp"

#include <string>

namespace rowflow::test {

struct KnownValue {
  const char* expression; ///< In which `one` is 1, though the compiler cannot know it.
  double value;
};

/// From tables of the functions, and from CUDA's definitions of its intrinsics.
inline constexpr KnownValue kKnownValues[] = {
    {"sqrtf(2 * one) + sqrt(4.0 * one) + rsqrtf(4 * one)", 3.91421356},
    {"expf(one) + __expf(one) + exp(one)", 8.15484549},
    {"__logf(2 * one) + __log2f(8 * one) + __log10f(100 * one)", 5.69314718},
    {"pow(3 * one, 2) + powf(4, one / 2) + __powf(2, 3 * one) + exp10f(2 * one)", 119},
    {"atan2f(one, one) + __sinf(one) + __cosf(one)", 2.16717145},
    {"sinpif(one / 6) + cospif(one * 3) + sinpif(one * 1001)", -0.5},
    {"hypotf(3, 4 * one) + norm3df(1, 2, 2 * one) + rnorm4df(1, 1, 1, one)", 8.5},
    {"cbrtf(27 * one) + rcbrtf(8 * one)", 3.5},
    {"erfinvf(one / 2)", 0.47693628},
    {"erfinvf(-0.9F * one)", -1.16308715},
    {"erfinvf(1e-20F * one) * 1e20F", 0.88622693},
    {"erfcinvf(1e-10F * one)", 4.57282497},
    {"erfcxf(one) + erfcxf(30 * one)", 0.44637946},
    {"normcdff(one)", 0.84134475},
    {"normcdfinvf(0.975F * one)", 1.95996398},
    {"cyl_bessel_i0f(one) + cyl_bessel_i1f(2 * one)", 2.85670273},
    {"j0f(one) + y1f(one) + jnf(2, one)", 0.09888835},
    {"tgammaf(5 * one) + lgammaf(one)", 24},
    {"roundf(2.5F * one) + 10 * rintf(2.5F * one) + 100 * floorf(-one / 2)", -77},
    {"fmodf(7 * one, 4) + copysignf(2, -one) + ldexpf(one, 4)", 17},
    {"fminf(NAN * one, 2) + fmaxf(3, NAN * one) + min(one, 0.5) + max(column, 1 << 10)", 1029.5},
    {"signbit(fminf(0 * one, -0.0F)) + 2 * signbit(fmaxf(-0.0F, 0 * one))", 1},
    {"abs(-one / 2) + abs(-3) + isinf(INFINITY * one) + isfinite(NAN * one)", 4.5},
    {"__saturatef(2 * one) + __saturatef(NAN * one) + __saturatef(-one)", 1},
    {"__fdividef(one, 4) + fdividef(one, 2) + __frcp_rn(8 * one)", 0.875},
    {"__float_as_int(__fadd_ru(one, 1e-20F)) - __float_as_int(__fsub_rz(one, 1e-20F))", 2},
    {"__float_as_int(__fdiv_ru(one, 3)) - __float_as_int(__fdiv_rd(one, 3))", 1},
    {"__int2float_ru(16777217 * int(one)) - __int2float_rd(16777217 * int(one))", 2},
    {"__float2int_rn(2.5F * one) + 10 * __float2int_ru(one / 9) + __float2int_rz(NAN * one)", 12},
    {"(__float2int_rz(1e20F * one) == 2147483647) + __float2uint_rd(-one)", 1},
    {"__popc(0xf0f) + __clz(0) + __clz(1) + __ffs(8) + (__brev(6) >> 28)", 81},
    {"__byte_perm(0x44332211, 0x88776655, 0x0071) & 0xffff", 0x8822},
    {"__mul24(-3, 0x1000002) + __mulhi(1 << 30, 16) + int(__sad(2, 9, 1)) + __rhadd(1, 2)", 8},
    {"make_float3(one, 2, 3).z + make_uchar4(1, 2, 3, 4).w + fdivide(0.0, 2.0)", 7},
    // The square is 1 + 2^-11 + 2^-24, whose last term only a fused operation keeps.
    {"((one + 0x1p-12F) * (one + 0x1p-12F) - (1 + 0x1p-11F)) * 0x1p24F", 0},
    {"fmaf(one + 0x1p-12F, one + 0x1p-12F, -1 - 0x1p-11F) * 0x1p24F", 1}};

/// Gives one of them for each column of a frame of ones. Inlined for each pixel of a GPU's lane,
/// they would take most of a minute to compile.
inline std::string code_of_known_values() {
  std::string code = "__device__ __noinline__ float known(int column, float one) {\n";
  for (const KnownValue& known : kKnownValues) {
    code += detail::concat("  if (column-- == 0) return ", known.expression, ";\n");
  }
  return code + "  return 0;\n}\nfloat filter(Pixel in) { return known(in.x, in()); }\n";
}

} // namespace rowflow::test
