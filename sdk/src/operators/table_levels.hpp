#pragma once

#include "operators/authoring.hpp"
#include "resources/table_meaning.hpp"

namespace rowflow::detail {

/// Of a frame of integers.
inline TableLevels table_levels(const ImageInfo& info) {
  const Levels levels(info);
  return {static_cast<int>(levels.black), static_cast<int>(levels.white),
          sample_max(sample_type(info)), greatest_sample(info)};
}

/// The file that a parameter names, which is parsed once.
inline std::shared_ptr<const TableFile> table_file(Resource& file) {
  return file.derived<TableFile>("", [&file, bytes = file.bytes(Contents::text)] {
    return parse_table_file(*bytes, file.name());
  });
}

} // namespace rowflow::detail
