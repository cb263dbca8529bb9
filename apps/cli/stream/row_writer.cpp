#include "stream/row_writer.hpp"

namespace rowflow::cli {

RowWriter::RowWriter(const RawLayout& layout)
    : layout_(layout), zeros_(layout.pitch(0)), late_planes_(layout.planes() - 1) {}

void RowWriter::write(const FinishedRows& rows) {
  add_first_plane(rows.view);
  keep_late_planes(rows.view);
  if (!rows.ends_frame || late_planes_.empty()) {
    write_to_standard_output(spans_);
    return;
  }
  spans_.add(zeros_.data(), layout_.gap_after(0, static_cast<int>(rows.y) + rows.view.info.height));
  for (const std::vector<std::uint8_t>& plane : late_planes_) {
    spans_.add(plane.data(), plane.size());
  }
  write_to_standard_output(spans_);
  for (std::vector<std::uint8_t>& plane : late_planes_) {
    plane.clear();
  }
}

void RowWriter::add_first_plane(const ConstImageView& rows) {
  const std::size_t pixels = row_bytes(layout_.info());
  for (int y = 0; y < rows.info.height; ++y) {
    spans_.add(rows.planes[0].row(y), pixels);
    spans_.add(zeros_.data(), layout_.pitch(0) - pixels);
  }
}

void RowWriter::keep_late_planes(const ConstImageView& rows) {
  for (int plane = 1; plane < layout_.planes(); ++plane) {
    std::vector<std::uint8_t>& kept = late_planes_[plane - 1];
    const std::size_t pixels = row_bytes(layout_.info(), plane);
    for (int y = 0; y < plane_height(rows.info, plane); ++y) {
      kept.insert(kept.end(), rows.planes[plane].row(y), rows.planes[plane].row(y) + pixels);
      kept.insert(kept.end(), layout_.pitch(plane) - pixels, 0);
    }
  }
}

} // namespace rowflow::cli
