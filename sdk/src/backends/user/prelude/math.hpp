#pragma once

// CUDA's math functions. Each has three forms, such as sqrt(double), sqrt(float) and sqrtf(float).
// The namespace keeps them apart from the C library's.

namespace rowflow::math {

// Those that the C library has. `R` is the result, and `T` is float or double.
#define ROWFLOW_FORM(Real, name, builtin, R, parameters, arguments)                                \
  namespace of_##Real {                                                                            \
    using T = Real;                                                                                \
    inline R name parameters { return builtin arguments; }                                         \
  }
#define ROWFLOW_FROM_C(R, name, parameters, arguments)                                             \
  ROWFLOW_FORM(double, name, __builtin_##name, R, parameters, arguments)                           \
  ROWFLOW_FORM(float, name, __builtin_##name##f, R, parameters, arguments)                         \
  ROWFLOW_FORM(float, name##f, __builtin_##name##f, R, parameters, arguments)                      \
  using of_double::name, of_float::name, of_float::name##f;
#define ROWFLOW_OF_ONE(name) ROWFLOW_FROM_C(T, name, (T x), (x))
#define ROWFLOW_OF_TWO(name) ROWFLOW_FROM_C(T, name, (T x, T y), (x, y))

// clang-format off
ROWFLOW_OF_ONE(acos)  ROWFLOW_OF_ONE(acosh)  ROWFLOW_OF_ONE(asin)   ROWFLOW_OF_ONE(asinh)
ROWFLOW_OF_ONE(atan)  ROWFLOW_OF_ONE(atanh)  ROWFLOW_OF_ONE(cbrt)   ROWFLOW_OF_ONE(ceil)
ROWFLOW_OF_ONE(cos)   ROWFLOW_OF_ONE(cosh)   ROWFLOW_OF_ONE(erf)    ROWFLOW_OF_ONE(erfc)
ROWFLOW_OF_ONE(exp)   ROWFLOW_OF_ONE(exp2)   ROWFLOW_OF_ONE(expm1)  ROWFLOW_OF_ONE(fabs)
ROWFLOW_OF_ONE(floor) ROWFLOW_OF_ONE(lgamma) ROWFLOW_OF_ONE(log)    ROWFLOW_OF_ONE(log10)
ROWFLOW_OF_ONE(log1p) ROWFLOW_OF_ONE(log2)   ROWFLOW_OF_ONE(logb)   ROWFLOW_OF_ONE(nearbyint)
ROWFLOW_OF_ONE(rint)  ROWFLOW_OF_ONE(round)  ROWFLOW_OF_ONE(sin)    ROWFLOW_OF_ONE(sinh)
ROWFLOW_OF_ONE(sqrt)  ROWFLOW_OF_ONE(tan)    ROWFLOW_OF_ONE(tanh)   ROWFLOW_OF_ONE(tgamma)
ROWFLOW_OF_ONE(trunc)
ROWFLOW_OF_TWO(atan2) ROWFLOW_OF_TWO(copysign)  ROWFLOW_OF_TWO(fdim) ROWFLOW_OF_TWO(fmod)
ROWFLOW_OF_TWO(hypot) ROWFLOW_OF_TWO(nextafter) ROWFLOW_OF_TWO(pow)  ROWFLOW_OF_TWO(remainder)
ROWFLOW_FROM_C(T, fma, (T x, T y, T z), (x, y, z))
ROWFLOW_FROM_C(T, frexp, (T x, int* exponent), (x, exponent))
ROWFLOW_FROM_C(T, ldexp, (T x, int exponent), (x, exponent))
ROWFLOW_FROM_C(T, modf, (T x, T* whole), (x, whole))
ROWFLOW_FROM_C(T, remquo, (T x, T y, int* quotient), (x, y, quotient))
ROWFLOW_FROM_C(T, scalbn, (T x, int exponent), (x, exponent))
ROWFLOW_FROM_C(T, scalbln, (T x, long exponent), (x, exponent))
ROWFLOW_FROM_C(int, ilogb, (T x), (x))
ROWFLOW_FROM_C(long, lrint, (T x), (x))
ROWFLOW_FROM_C(long, lround, (T x), (x))
ROWFLOW_FROM_C(long long, llrint, (T x), (x))
ROWFLOW_FROM_C(long long, llround, (T x), (x))
    // clang-format on

    inline float pow(float x, int power) {
  return powf(x, static_cast<float>(power));
}
inline double pow(double x, int power) { return pow(x, static_cast<double>(power)); }
inline float nanf(const char* /*tag*/) { return __builtin_nanf(""); }
inline double nan(const char* /*tag*/) { return __builtin_nan(""); }

// fmin and fmax ignore one NaN, and put -0 below 0. They make no call, so that loops are
// vectorised.
#define ROWFLOW_EXACT(T)                                                                           \
  inline bool isnan(T x) { return __builtin_isnan(x); }                                            \
  inline bool isinf(T x) { return __builtin_isinf(x); }                                            \
  inline bool isfinite(T x) { return __builtin_isfinite(x); }                                      \
  inline bool signbit(T x) { return __builtin_signbit(x); }                                        \
  inline T abs(T x) { return fabs(x); }                                                            \
  inline T fmax(T a, T b) {                                                                        \
    const T most = (a > b) | (b != b) ? a : b;                                                     \
    return (a == 0) & (b == 0) ? a + b : most;                                                     \
  }                                                                                                \
  inline T fmin(T a, T b) { return -fmax(-a, -b); }
ROWFLOW_EXACT(float)
ROWFLOW_EXACT(double)
inline float fminf(float a, float b) { return fmin(a, b); }
inline float fmaxf(float a, float b) { return fmax(a, b); }

#define ROWFLOW_REAL_EXTREMES(R, A, B)                                                             \
  inline R min(A a, B b) { return fmin(static_cast<R>(a), static_cast<R>(b)); }                    \
  inline R max(A a, B b) { return fmax(static_cast<R>(a), static_cast<R>(b)); }
ROWFLOW_REAL_EXTREMES(float, float, float)
ROWFLOW_REAL_EXTREMES(double, double, double)
ROWFLOW_REAL_EXTREMES(double, float, double)
ROWFLOW_REAL_EXTREMES(double, double, float)

#define ROWFLOW_EXTREMES(prefix, R, A, B)                                                          \
  inline R prefix##min(A a, B b) { return static_cast<R>(a) < static_cast<R>(b) ? a : b; }         \
  inline R prefix##max(A a, B b) { return static_cast<R>(a) > static_cast<R>(b) ? a : b; }
#define ROWFLOW_INTEGER(T)                                                                         \
  inline T abs(T x) { return x < 0 ? -x : x; }                                                     \
  ROWFLOW_EXTREMES(, T, T, T)                                                                      \
  ROWFLOW_EXTREMES(, unsigned T, unsigned T, unsigned T)                                           \
  ROWFLOW_EXTREMES(, unsigned T, T, unsigned T)                                                    \
  ROWFLOW_EXTREMES(, unsigned T, unsigned T, T)
ROWFLOW_INTEGER(int)
ROWFLOW_INTEGER(long)
ROWFLOW_INTEGER(long long)
ROWFLOW_EXTREMES(u, unsigned, unsigned, unsigned)
ROWFLOW_EXTREMES(ll, long long, long long, long long)
ROWFLOW_EXTREMES(ull, unsigned long long, unsigned long long, unsigned long long)
inline long labs(long x) { return abs(x); }
inline long long llabs(long long x) { return abs(x); }

// Those that standard C lacks are worked out in double precision.

namespace posix {
extern "C" double j0(double), j1(double), jn(int, double), y0(double), y1(double), yn(int, double);
} // namespace posix
using posix::j0, posix::j1, posix::jn, posix::y0, posix::y1, posix::yn;

namespace parts {

inline constexpr double kPi = 3.14159265358979323846;
inline constexpr double kRootOfPi = 1.77245385090551602730;
inline constexpr double kRootOfTwo = 1.41421356237309504880;

inline double bessel_i(int order, double x) {
  double term = order == 0 ? 1 : x / 2;
  double sum = term;
  for (int k = 1; fabs(term) > 1e-17 * fabs(sum); ++k) {
    term *= x * x / (4.0 * k * (k + order));
    sum += term;
  }
  return sum;
}

template <class T> double length(int count, const T* coordinates) {
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    sum = hypot(sum, static_cast<double>(coordinates[i]));
  }
  return sum;
}

} // namespace parts

inline double exp10(double x) { return pow(10.0, x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline double rcbrt(double x) { return 1 / cbrt(x); }
inline double normcdf(double x) { return erfc(-x / parts::kRootOfTwo) / 2; }
inline double cyl_bessel_i0(double x) { return parts::bessel_i(0, x); }
inline double cyl_bessel_i1(double x) { return parts::bessel_i(1, x); }

inline double sinpi(double x) {
  const double turn = remainder(x, 2.0);
  return sin(parts::kPi * (fabs(turn) > 0.5 ? copysign(1.0, turn) - turn : turn));
}
inline double cospi(double x) { return sinpi(0.5 - fabs(remainder(x, 2.0))); }

inline double erfcx(double x) {
  if (x < 25) {
    return exp(x * x) * erfc(x);
  }
  double series = 1; // Asymptotic, since erfc would underflow.
  for (int k = 15; k > 0; k -= 2) {
    series = 1 - series * k / (2 * x * x);
  }
  return series / (x * parts::kRootOfPi);
}

/// By Newton's method on the logarithm of erfc, which is concave, from above the root.
inline double erfcinv(double y) {
  const double tail = y > 1 ? 2 - y : y;
  double x = sqrt(-log(tail));
  for (int step = 0; step < 7 && isfinite(x); ++step) {
    const double scaled = erfcx(x);
    x += (log(scaled) - x * x - log(tail)) * scaled * parts::kRootOfPi / 2;
  }
  return y > 1 ? -x : x;
}
inline double erfinv(double y) {
  const double x = copysign(erfcinv(1 - fabs(y)), y);
  // One more step restores what the subtraction lost of a small argument.
  return fabs(y) < 0.5 ? x - (erf(x) - y) * exp(x * x) * parts::kRootOfPi / 2 : x;
}
inline double normcdfinv(double p) { return -parts::kRootOfTwo * erfcinv(2 * p); }

inline double rhypot(double x, double y) { return 1 / hypot(x, y); }
inline double norm3d(double x, double y, double z) { return hypot(hypot(x, y), z); }
inline double rnorm3d(double x, double y, double z) { return 1 / norm3d(x, y, z); }
inline double norm4d(double x, double y, double z, double w) { return hypot(norm3d(x, y, z), w); }
inline double rnorm4d(double x, double y, double z, double w) { return 1 / norm4d(x, y, z, w); }
inline double norm(int count, const double* values) { return parts::length(count, values); }
inline double rnorm(int count, const double* values) { return 1 / norm(count, values); }

#define ROWFLOW_FROM_DOUBLE(name)                                                                  \
  inline float name##f(float x) { return name(static_cast<double>(x)); }                           \
  inline float name(float x) { return name##f(x); }

// clang-format off
ROWFLOW_FROM_DOUBLE(cospi)   ROWFLOW_FROM_DOUBLE(cyl_bessel_i0) ROWFLOW_FROM_DOUBLE(cyl_bessel_i1)
ROWFLOW_FROM_DOUBLE(erfcinv) ROWFLOW_FROM_DOUBLE(erfcx)         ROWFLOW_FROM_DOUBLE(erfinv)
ROWFLOW_FROM_DOUBLE(exp10)   ROWFLOW_FROM_DOUBLE(j0)            ROWFLOW_FROM_DOUBLE(j1)
ROWFLOW_FROM_DOUBLE(normcdf) ROWFLOW_FROM_DOUBLE(normcdfinv)    ROWFLOW_FROM_DOUBLE(rcbrt)
ROWFLOW_FROM_DOUBLE(rsqrt)   ROWFLOW_FROM_DOUBLE(sinpi)         ROWFLOW_FROM_DOUBLE(y0)
ROWFLOW_FROM_DOUBLE(y1)
    // clang-format on

    inline float jnf(int order, float x) {
  return jn(order, x);
}
inline float ynf(int order, float x) { return yn(order, x); }
inline float rhypotf(float x, float y) { return rhypot(x, y); }
inline float norm3df(float x, float y, float z) { return norm3d(x, y, z); }
inline float rnorm3df(float x, float y, float z) { return rnorm3d(x, y, z); }
inline float norm4df(float x, float y, float z, float w) { return norm4d(x, y, z, w); }
inline float rnorm4df(float x, float y, float z, float w) { return rnorm4d(x, y, z, w); }
inline float normf(int count, const float* values) { return parts::length(count, values); }
inline float rnormf(int count, const float* values) { return 1 / parts::length(count, values); }
inline double fdivide(double x, double y) { return x / y; }
inline float fdividef(float x, float y) { return x / y; }

#define ROWFLOW_BOTH(T, name, sine, cosine)                                                        \
  inline void name(T x, T* s, T* c) {                                                              \
    *s = sine(x);                                                                                  \
    *c = cosine(x);                                                                                \
  }
ROWFLOW_BOTH(double, sincos, sin, cos)
ROWFLOW_BOTH(float, sincos, sin, cos)
ROWFLOW_BOTH(float, sincosf, sin, cos)
ROWFLOW_BOTH(double, sincospi, sinpi, cospi)
ROWFLOW_BOTH(float, sincospi, sinpi, cospi)
ROWFLOW_BOTH(float, sincospif, sinpi, cospi)

} // namespace rowflow::math

using namespace rowflow::math;
