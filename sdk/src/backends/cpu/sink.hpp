#pragma once

#include "backends/cpu/rows/plane.hpp"

namespace rowflow::detail::cpu {

/// Writes the work's output. The last stage writes straight into it if it can.
class Sink {
public:
  Sink(Context& context, Planes planes, Format format);

  /// A row of 4:2:0 chroma goes with the second of its two rows, or with the work's last.
  void write(Row y);

private:
  [[nodiscard]] u8* row_of(int channel, Row y) const;
  void write_plane(const Plane& plane, Row y, u8* to);
  void write_packed(Row y);
  void write_apart(Row y);

  Context& context_;
  Planes planes_;
  const Layout& layout_;
  RowBuffer buffer_;
};

} // namespace rowflow::detail::cpu
