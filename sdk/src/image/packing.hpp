#pragma once

#include "shared/packed.cuh"

#include <rowflow/format.hpp>

namespace rowflow::detail {

constexpr kernels::PackedLayout packed_layout(Packing packing) {
  using Order = kernels::PackedLayout::Order;
  const bool has_ten_bits =
      packing == Packing::mipi10 || packing == Packing::lsb10 || packing == Packing::gige10;
  return {packing <= Packing::mipi12  ? Order::mipi
          : packing <= Packing::lsb12 ? Order::lsb
                                      : Order::gige,
          has_ten_bits ? 10 : 12};
}

} // namespace rowflow::detail
