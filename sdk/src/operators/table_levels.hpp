#pragma once

#include "operators/authoring.hpp"
#include "resources/table_meaning.hpp"

namespace rowflow::detail {

/// Of a frame of integers.
inline TableLevels table_levels(const ImageInfo& info) {
  const int max = sample_max(sample_type(info));
  const int steps = info.bits > 0 ? std::min(1 << info.bits, max + 1) : max + 1;
  return is_limited(info) && steps >= 256 ? TableLevels{steps / 256 * 16, steps / 256 * 235, max}
                                          : TableLevels{0, steps - 1, max};
}

/// The file that a parameter names, which is parsed once.
inline std::shared_ptr<const TableFile> table_file(Resource& file) {
  return file.derived<TableFile>("", [&file, bytes = file.bytes(Contents::text)] {
    return parse_table_file(*bytes, file.name());
  });
}

} // namespace rowflow::detail
