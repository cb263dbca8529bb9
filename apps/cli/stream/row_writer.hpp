#pragma once

#include "raw/raw_layout.hpp"
#include "stream/standard_io.hpp"

#include <rowflow/row_stream.hpp>

#include <cstdint>
#include <vector>

namespace rowflow::cli {

/// Writes finished rows to standard output as raw video, straight from the ring.
///
/// The planes after the first wait here for the end of their frame.
class RowWriter {
public:
  explicit RowWriter(const RawLayout& layout);

  /// The rows may be released once this returns.
  void write(const FinishedRows& rows);

private:
  void add_first_plane(const ConstImageView& rows);
  void keep_late_planes(const ConstImageView& rows);

  RawLayout layout_;
  std::vector<std::uint8_t> zeros_;
  std::vector<std::vector<std::uint8_t>> late_planes_;
  Spans spans_;
};

} // namespace rowflow::cli
