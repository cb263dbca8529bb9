#pragma once

#include "raw/raw_layout.hpp"
#include "stream/standard_io.hpp"

#include <rowflow/row_stream.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace rowflow::cli {

/// Where the input ended.
struct InputEnd {
  std::int64_t frames = 0;     ///< Whole ones.
  int rows = 0;                ///< Whole rows after them.
  std::size_t loose_bytes = 0; ///< Read, and not part of any whole row.
};

/// A stream's producer, which reads raw video straight into the slots.
///
/// A planar row is whole only once its last plane arrives, so the planes before that one wait here.
class RowReader {
public:
  RowReader(const StandardInput& input, RowStream& stream, RawLayout::Padding padding);

  /// Commits each row as it arrives, until the input ends or the stream is cancelled.
  InputEnd read_all();

private:
  bool read_early_planes();
  bool read_last_plane();
  void commit(ImageView slots, int rows);

  const StandardInput& input_;
  RowStream& stream_;
  RawLayout layout_;
  int last_plane_;
  int rows_per_line_; ///< A line is a row of the last plane.
  std::vector<std::vector<std::uint8_t>> early_planes_;
  std::array<std::uint8_t, 4> discarded_padding_{};
  Spans spans_;
  InputEnd position_;
};

} // namespace rowflow::cli
