#pragma once

// The weights of a bilateral filter. The host includes this file too.

namespace rowflow::kernels {

/// A neighbour that weighs less than 2 to the minus this is left out, and so is a NaN.
constexpr float kFaintestExponent = 60;

/// Adding this rounds a small float to a whole number, which the sum has in its lowest bits.
constexpr float kRoundingLift = 3 << 22;

/// Of the series for 2^x, which is good to 3e-6 from -0.5 to 0.5.
constexpr int kPowerDegree = 5;
constexpr float power_coefficient(int degree) {
  const float coefficients[] = {1, 0.69314718F, 0.24022651F, 0.05550411F, 0.00961813F, 0.00133336F};
  return coefficients[degree];
}

constexpr float two_to_the(float x) {
  float sum = power_coefficient(kPowerDegree);
  for (int degree = kPowerDegree - 1; degree >= 0; --degree) {
    sum = sum * x + power_coefficient(degree);
  }
  return sum;
}

/// The window is a disc. Offsets are in pixels.
constexpr bool is_in_disc(int dx, int dy, int radius) {
  return dx * dx + dy * dy <= radius * radius;
}

/// 8-bit samples look their weights up by difference, in a table that an offset shares with its
/// mirror images. The centre has none.
constexpr int weight_table_of(int dx, int dy) {
  const int across = dx < 0 ? -dx : dx;
  const int down = dy < 0 ? -dy : dy;
  const int longer = across > down ? across : down;
  return longer * (longer + 1) / 2 + (across + down - longer) - 1;
}

constexpr int weight_tables(int radius) { return weight_table_of(radius, 0) + 1; }

/// Of one table, whose entries have 16 bits. A difference is summed over `channels`.
constexpr int weight_table_bytes(int channels) { return 2 * 256 * channels; }

/// What the centre weighs in those units.
constexpr int kCentreWeight = 32767;

/// How much of a warp's shared memory the tables take. None if they are so large that they stay in
/// device memory.
constexpr int shared_weight_bytes(int radius, int channels) {
  const int bytes = weight_tables(radius) * weight_table_bytes(channels);
  return bytes <= 9 << 10 ? bytes : 0;
}

} // namespace rowflow::kernels
