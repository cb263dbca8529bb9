#pragma once

#include "shared/arguments.cuh"

// Raw samples of 10 or 12 bits that share bytes. The host includes this file too.

namespace rowflow::kernels {

struct PackedLayout {
  enum class Order {
    mipi, ///< The high bytes of a group's samples, and then a byte with the rest of each.
    lsb,  ///< A stream of bits, each sample's lowest first.
    gige, ///< Two high bytes, and between them a byte with a nibble for the rest of each.
  };
  Order order;
  int bits;

  /// A group is the fewest pixels that fill whole bytes.
  constexpr int group_pixels() const { return bits == 10 && order != Order::gige ? 4 : 2; }
  constexpr int group_bytes() const { return group_pixels() + 1; }
};

/// Of a row. Only a stream of bits can end inside a group.
constexpr int packed_bytes(PackedLayout layout, int pixels) {
  return layout.order == PackedLayout::Order::lsb
             ? (pixels * layout.bits + 7) / 8
             : (pixels + layout.group_pixels() - 1) / layout.group_pixels() * layout.group_bytes();
}

/// A sample's low bits lie in one byte, and the others in a second. In a stream of bits those are
/// neighbours, and the sample starts `shift` bits into the first.
struct PackedSample {
  int low_byte;
  int high_byte;
  int shift; ///< Of the low bits in their byte.
};

constexpr PackedSample packed_sample(PackedLayout layout, int pixel) {
  const int first = pixel / layout.group_pixels() * layout.group_bytes();
  const int within = pixel % layout.group_pixels();
  switch (layout.order) {
  case PackedLayout::Order::mipi:
    return {first + layout.group_pixels(), first + within, within * (layout.bits - 8)};
  case PackedLayout::Order::gige:
    return {first + 1, first + 2 * within, 4 * within};
  case PackedLayout::Order::lsb:
    break;
  }
  return {pixel * layout.bits / 8, pixel * layout.bits / 8 + 1, pixel * layout.bits % 8};
}

constexpr u32 unpacked(PackedLayout layout, PackedSample sample, u32 low, u32 high) {
  if (layout.order == PackedLayout::Order::lsb) {
    return (high << 8 | low) >> sample.shift & ((1U << layout.bits) - 1);
  }
  return high << (layout.bits - 8) | (low >> sample.shift & ((1U << (layout.bits - 8)) - 1));
}

constexpr u32 packed_at(PackedLayout layout, const u8* row, int pixel) {
  const PackedSample sample = packed_sample(layout, pixel);
  return unpacked(layout, sample, row[sample.low_byte], row[sample.high_byte]);
}

} // namespace rowflow::kernels
