#pragma once

// The words and types that CUDA adds to C++. The files of this folder are text for the compiler of
// the machine that runs Rowflow. They include no header, so that a file sees no more than NVRTC
// would show it, and compiles quickly.

#define __device__
#define __host__
#define __constant__
#define __forceinline__
#define __noinline__
#define __align__(bytes) __attribute__((aligned(bytes)))

#define NULL 0

using size_t = decltype(sizeof 0);
using ptrdiff_t = __PTRDIFF_TYPE__;

extern "C" void* memcpy(void* to, const void* from, size_t bytes);
extern "C" void* memset(void* to, int byte, size_t bytes);
extern "C" int printf(const char* format, ...);
template <class T> T __ldg(const T* from) { return *from; }

#define ROWFLOW_VECTORS(name, T)                                                                   \
  struct name##1 {                                                                                 \
    T x;                                                                                           \
  };                                                                                               \
  struct name##2 {                                                                                 \
    T x, y;                                                                                        \
  };                                                                                               \
  struct name##3 {                                                                                 \
    T x, y, z;                                                                                     \
  };                                                                                               \
  struct name##4 {                                                                                 \
    T x, y, z, w;                                                                                  \
  };                                                                                               \
  inline name##1 make_##name##1(T x) { return {x}; }                                               \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }                                       \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                               \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

ROWFLOW_VECTORS(char, signed char)
ROWFLOW_VECTORS(uchar, unsigned char)
ROWFLOW_VECTORS(short, short)
ROWFLOW_VECTORS(ushort, unsigned short)
ROWFLOW_VECTORS(int, int)
ROWFLOW_VECTORS(uint, unsigned)
ROWFLOW_VECTORS(long, long)
ROWFLOW_VECTORS(ulong, unsigned long)
ROWFLOW_VECTORS(longlong, long long)
ROWFLOW_VECTORS(ulonglong, unsigned long long)
ROWFLOW_VECTORS(float, float)
ROWFLOW_VECTORS(double, double)
