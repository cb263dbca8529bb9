#pragma once

#include "backends/cpu/rows/plane.hpp"
#include "shared/tone_tables.cuh"

namespace rowflow::detail::cpu {

/// Lets rows through, and counts their levels for a `TileHistogram`. Each row must be asked for
/// once in a frame.
class TileCounter final : public Rows {
public:
  TileCounter(Context& context, Plane input, kernels::TileGrid grid, u8* counts);

  const u8* get(Row y, u8* room) override;
  /// Adds what it has counted to `counts`.
  void flush();

private:
  void count(const u8* row, int tile_row);
  template <class Sample> void count_singly(const Sample* row, int tile, int first, int end);

  Context& context_;
  Plane input_;
  kernels::TileGrid grid_;
  std::uint32_t* counts_;

  /// The one row of tiles that has counts here, as bytes or as words.
  std::optional<int> tile_row_;
  std::vector<ByteCounts> byte_counts_;
  std::vector<std::uint32_t> word_counts_;
};

} // namespace rowflow::detail::cpu
