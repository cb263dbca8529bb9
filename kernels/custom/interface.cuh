#pragma once

// All that a user's file sees: it comes after this header, and before any other. docs/custom.md is
// the contract.

// What the C headers would give, which NVRTC lacks.
#define M_PI 3.14159265358979323846
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#define FLT_MAX 3.402823466e+38F
#define FLT_MIN 1.175494351e-38F
#define FLT_EPSILON 1.192092896e-07F
using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long long;

namespace rowflow::custom {

/// A window's samples, in registers.
template <int kReach, int kChannelCount> struct Held {
  static constexpr int kRadius = kReach;
  static constexpr int kChannels = kChannelCount;

  __forceinline__ float at(int dx, int dy, int channel) const {
    return samples[channel][kRadius + dy][kRadius + dx];
  }

  float samples[kChannels][2 * kRadius + 1][2 * kRadius + 1];
};

/// A window in a ring of rows in shared memory, each with `kWidth` of every channel.
template <int kReach, int kChannelCount, class StoredType, int kWidth> struct InRing {
  using Stored = StoredType;
  static constexpr int kRadius = kReach;
  static constexpr int kChannels = kChannelCount;
  static constexpr unsigned kRows = 2 * kRadius + 1;

  __forceinline__ Stored* row(int dy, int channel) const {
    const unsigned slot = oldest + kRadius + dy;
    return column + (min(slot, slot - kRows) * kChannels + channel) * kWidth;
  }
  __forceinline__ float at(int dx, int dy, int channel) const { return row(dy, channel)[dx]; }

  Stored* column;
  unsigned oldest;
};

template <class Samples> class View {
public:
  __forceinline__ View(const Samples& samples, int column, int row, int columns, int rows, int own,
                       float most)
      : x(column), y(row), width(columns), height(rows), channel(own), white(most),
        samples_(samples) {}

  __forceinline__ float operator()() const { return (*this)(0, 0); }
  __forceinline__ float operator()(int dx, int dy) const { return (*this)(dx, dy, channel); }
  __forceinline__ float operator()(int dx, int dy, int other) const {
    return samples_.at(min(max(dx, -radius), +radius), min(max(dy, -radius), +radius),
                       min(max(other, 0), channels - 1));
  }

  static constexpr int radius = Samples::kRadius;
  static constexpr int channels = Samples::kChannels;
  const int x;
  const int y;
  const int width;
  const int height;
  const int channel;
  const float white;

private:
  Samples samples_;
};

} // namespace rowflow::custom
