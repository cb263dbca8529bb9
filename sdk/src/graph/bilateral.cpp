#include "graph/bilateral.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::detail {
namespace {

int high_half(std::int64_t a, std::int64_t b) { return static_cast<int>(a * b >> 16); }

/// With 15 bits after the point.
int rounded_product(int a, int b) { return (a * b + (1 << 14)) >> 15; }

} // namespace

std::vector<Bilateral::Neighbour> Bilateral::neighbours() const {
  std::vector<Neighbour> all;
  for (int dy = -(radius >> shift_y); dy <= radius >> shift_y; ++dy) {
    for (int dx = -(radius >> shift_x); dx <= radius >> shift_x; ++dx) {
      const int across = dx * (1 << shift_x);
      const int down = dy * (1 << shift_y);
      if ((dx != 0 || dy != 0) && kernels::is_in_disc(across, down, radius)) {
        all.push_back({dx, dy, across * across + down * down});
      }
    }
  }
  return all;
}

ByteWeights::ByteWeights(const Bilateral& filter) : by_distance(filter.by_distance) {
  constexpr double kUnit = 1 << 13;
  constexpr double kLastRoot = 4.01 * kUnit; // With room for what the products drop.
  constexpr double kLargestDifference = 3 * 255;
  const double wanted = std::max(filter.by_difference * kUnit, 1e-3);
  const double exact = wanted < 4 * kUnit - 1 ? wanted : std::ceil(kLastRoot);
  limit = static_cast<int>(std::min(std::ceil(kLastRoot / exact), kLargestDifference));
  gain = static_cast<int>(std::ceil(exact));
  trim = static_cast<int>(std::min(std::round(std::pow(exact / gain, 2) * 0x10000), 65535.0));
}

int ByteWeights::exponent_at(int squared_distance) const {
  const double exponent = std::ldexp(squared_distance * by_distance, kExponentBits);
  return static_cast<int>(std::min<double>(std::round(exponent), kLastExponent));
}

int ByteWeights::weight(int difference, int exponent_of_place) const {
  const int root = std::min(difference, limit) * gain;
  const int exponent =
      std::min(high_half(high_half(root, root), trim) + exponent_of_place, kLastExponent);
  const int fraction = exponent % (1 << kExponentBits) << (15 - kExponentBits);
  const int mantissa =
      kParabola[0] +
      rounded_product(fraction, kParabola[1] + rounded_product(fraction, kParabola[2]));
  return rounded_product(mantissa, -(0x8000 >> (exponent >> kExponentBits)));
}

std::vector<std::uint16_t> ByteWeights::tables(int radius, int channels) const {
  const int entries = kernels::weight_table_bytes(channels) / 2;
  std::vector<std::uint16_t> all(std::size_t{1} * kernels::weight_tables(radius) * entries);
  for (int dx = 1; dx <= radius; ++dx) {
    for (int dy = 0; dy <= dx && kernels::is_in_disc(dx, dy, radius); ++dy) {
      const int of_place = exponent_at(dx * dx + dy * dy);
      for (int difference = 0; difference < entries; ++difference) {
        all[kernels::weight_table_of(dx, dy) * entries + difference] = weight(difference, of_place);
      }
    }
  }
  return all;
}

} // namespace rowflow::detail
