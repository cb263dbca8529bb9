#pragma once

// CUDA's intrinsics for floats, doubles and integers. The compiler's command defines the C
// library's rounding modes as ROWFLOW_RD, ROWFLOW_RU and ROWFLOW_RZ.

namespace rowflow::math {

// The GPU's quick approximations are the accurate functions here.
inline float __cosf(float x) { return cosf(x); }
inline float __exp10f(float x) { return exp10f(x); }
inline float __expf(float x) { return expf(x); }
inline float __fdividef(float x, float y) { return x / y; }
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __log10f(float x) { return log10f(x); }
inline float __log2f(float x) { return log2f(x); }
inline float __logf(float x) { return logf(x); }
inline float __powf(float x, float y) { return powf(x, y); }
inline void __sincosf(float x, float* s, float* c) { sincosf(x, s, c); }
inline float __sinf(float x) { return sinf(x); }
inline float __tanf(float x) { return tanf(x); }
inline float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

namespace parts {

extern "C" int fegetround();
extern "C" int fesetround(int);

template <class T> T opaque(T value) {
  const volatile T copy = value;
  return copy;
}

/// Volatile copies keep the arithmetic between the two changes of mode.
template <class R, class Operation, class... T>
R rounded(int mode, Operation operation, T... operands) {
  const int before = fegetround();
  fesetround(mode);
  const R result = opaque<R>(operation(opaque(operands)...));
  fesetround(before);
  return result;
}

template <class To, class From> To same_bits(From from) {
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
}

/// As a GPU converts, which saturates. NaN gives 0 from a float to 32 bits, and else the top bit.
template <class To, class From> To saturated(From whole) {
  constexpr bool kIsSigned = static_cast<To>(-1) < 0;
  constexpr To kTopBit = static_cast<To>(1ULL << (8 * sizeof(To) - 1));
  constexpr To kLeast = kIsSigned ? kTopBit : 0;
  constexpr To kMost = ~kLeast;
  if (isnan(whole)) {
    return sizeof(To) == 4 && sizeof(From) == 4 ? 0 : kTopBit;
  }
  return whole <= static_cast<From>(kLeast)  ? kLeast
         : whole >= static_cast<From>(kMost) ? kMost
                                             : static_cast<To>(whole);
}

} // namespace parts

#define ROWFLOW_LIST(...) __VA_ARGS__
#define ROWFLOW_DIRECTED(R, name, near, mode, parameters, arguments)                               \
  inline R name parameters { return parts::rounded<R>(mode, near, ROWFLOW_LIST arguments); }
#define ROWFLOW_ROUNDED(R, name, parameters, arguments, value)                                     \
  inline R name##_rn parameters { return value; }                                                  \
  ROWFLOW_DIRECTED(R, name##_rd, name##_rn, ROWFLOW_RD, parameters, arguments)                     \
  ROWFLOW_DIRECTED(R, name##_ru, name##_rn, ROWFLOW_RU, parameters, arguments)                     \
  ROWFLOW_DIRECTED(R, name##_rz, name##_rn, ROWFLOW_RZ, parameters, arguments)
#define ROWFLOW_ARITHMETIC(T, prefix, fused)                                                       \
  ROWFLOW_ROUNDED(T, prefix##add, (T x, T y), (x, y), (x + y))                                     \
  ROWFLOW_ROUNDED(T, prefix##sub, (T x, T y), (x, y), (x - y))                                     \
  ROWFLOW_ROUNDED(T, prefix##mul, (T x, T y), (x, y), (x * y))                                     \
  ROWFLOW_ROUNDED(T, prefix##div, (T x, T y), (x, y), (x / y))                                     \
  ROWFLOW_ROUNDED(T, prefix##rcp, (T x), (x), 1 / x)                                               \
  ROWFLOW_ROUNDED(T, prefix##sqrt, (T x), (x), sqrt(x))                                            \
  ROWFLOW_ROUNDED(T, fused, (T x, T y, T z), (x, y, z), fma(x, y, z))
ROWFLOW_ARITHMETIC(float, __f, __fmaf)
ROWFLOW_ARITHMETIC(double, __d, __fma)
ROWFLOW_ROUNDED(float, __double2float, (double x), (x), static_cast<float>(x))

#define ROWFLOW_CONVERSIONS(T, I, name)                                                            \
  inline I __##T##2##name##_rn(T x) { return parts::saturated<I>(rint(x)); }                       \
  inline I __##T##2##name##_rd(T x) { return parts::saturated<I>(floor(x)); }                      \
  inline I __##T##2##name##_ru(T x) { return parts::saturated<I>(ceil(x)); }                       \
  inline I __##T##2##name##_rz(T x) { return parts::saturated<I>(x); }                             \
  ROWFLOW_ROUNDED(T, __##name##2##T, (I x), (x), static_cast<T>(x))
ROWFLOW_CONVERSIONS(float, int, int)
ROWFLOW_CONVERSIONS(float, unsigned, uint)
ROWFLOW_CONVERSIONS(float, long long, ll)
ROWFLOW_CONVERSIONS(float, unsigned long long, ull)
ROWFLOW_CONVERSIONS(double, int, int)
ROWFLOW_CONVERSIONS(double, unsigned, uint)
ROWFLOW_CONVERSIONS(double, long long, ll)
ROWFLOW_CONVERSIONS(double, unsigned long long, ull)

inline int __float_as_int(float x) { return parts::same_bits<int>(x); }
inline unsigned __float_as_uint(float x) { return parts::same_bits<unsigned>(x); }
inline float __int_as_float(int x) { return parts::same_bits<float>(x); }
inline float __uint_as_float(unsigned x) { return parts::same_bits<float>(x); }
inline long long __double_as_longlong(double x) { return parts::same_bits<long long>(x); }
inline double __longlong_as_double(long long x) { return parts::same_bits<double>(x); }
inline int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
  return parts::same_bits<double>(static_cast<unsigned long long>(high) << 32 |
                                  static_cast<unsigned>(low));
}

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned long long __brevll(unsigned long long x) {
  x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
  x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
  return __builtin_bswap64((x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f));
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }
inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selector) {
  const unsigned long long bytes = static_cast<unsigned long long>(y) << 32 | x;
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) {
    result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  }
  return result;
}
inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return (static_cast<unsigned long long>(high) << 32 | low) << min(shift, 32U) >> 32;
}
inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return (static_cast<unsigned long long>(high) << 32 | low) >> min(shift, 32U);
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}

inline int __mul24(int x, int y) { return (x * 256 >> 8) * (y * 256 >> 8); }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline int __mulhi(int x, int y) { return 1LL * x * y >> 32; }
inline unsigned __umulhi(unsigned x, unsigned y) { return 1ULL * x * y >> 32; }
inline long long __mul64hi(long long x, long long y) { return static_cast<__int128>(x) * y >> 64; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return static_cast<unsigned __int128>(x) * y >> 64;
}
inline int __hadd(int x, int y) { return (0LL + x + y) >> 1; }
inline int __rhadd(int x, int y) { return (1LL + x + y) >> 1; }
inline unsigned __uhadd(unsigned x, unsigned y) { return (0ULL + x + y) >> 1; }
inline unsigned __urhadd(unsigned x, unsigned y) { return (1ULL + x + y) >> 1; }
inline unsigned __sad(int x, int y, unsigned z) { return z + max(x, y) - min(x, y); }
inline unsigned __usad(unsigned x, unsigned y, unsigned z) { return z + max(x, y) - min(x, y); }

} // namespace rowflow::math
