#include "stream/row_reader.hpp"

#include <algorithm>

namespace rowflow::cli {

RowReader::RowReader(const StandardInput& input, RowStream& stream, RawLayout::Padding padding)
    : input_(input), stream_(stream), layout_(stream.input_info(), padding),
      last_plane_(layout_.planes() - 1),
      rows_per_line_(RawLayout::pairs_rows(layout_.info().format) ? 2 : 1) {
  const ImageInfo& frame = layout_.info();
  for (int plane = 0; plane < last_plane_; ++plane) {
    early_planes_.emplace_back(layout_.pitch(plane) * plane_height(frame, plane) +
                               layout_.gap_after(plane, frame.height));
  }
}

InputEnd RowReader::read_all() {
  while (read_early_planes() && read_last_plane()) {
    position_ = {position_.frames + 1};
  }
  return position_;
}

bool RowReader::read_early_planes() {
  spans_.clear();
  for (std::vector<std::uint8_t>& plane : early_planes_) {
    spans_.add(plane.data(), plane.size());
  }
  while (!spans_.empty()) {
    const std::size_t bytes = input_.read_some(spans_);
    if (bytes == 0) {
      return false;
    }
    position_.loose_bytes += bytes;
    spans_.skip(bytes);
  }
  return true;
}

bool RowReader::read_last_plane() {
  const std::size_t pixels = row_bytes(layout_.info(), last_plane_);
  const std::size_t pitch = layout_.pitch(last_plane_);
  // A line that has begun stays in its slot, which is acquired again.
  std::size_t begun = 0;
  while (position_.rows < layout_.info().height) {
    // With half of the ring, reading and writing overlap.
    const ImageView slots = stream_.acquire(std::max(stream_.depth() / 2, 1));
    if (slots.info.height == 0) {
      return false;
    }
    spans_.clear();
    for (int line = 0; line < plane_height(slots.info, last_plane_); ++line) {
      spans_.add(slots.planes[last_plane_].row(line), pixels);
      spans_.add(discarded_padding_.data(), pitch - pixels);
    }
    spans_.skip(begun);
    const std::size_t bytes = input_.read_some(spans_);
    if (bytes == 0) {
      return false;
    }
    const std::size_t lines = (begun + bytes) / pitch;
    begun = (begun + bytes) % pitch;
    position_.loose_bytes += bytes;
    commit(slots, std::min(static_cast<int>(lines) * rows_per_line_, slots.info.height));
  }
  return true;
}

void RowReader::commit(ImageView slots, int rows) {
  if (rows == 0) {
    return;
  }
  slots.info.height = rows;
  for (int plane = 0; plane <= last_plane_; ++plane) {
    const int lines = plane_height(slots.info, plane);
    const std::size_t pitch = layout_.pitch(plane);
    position_.loose_bytes -= lines * pitch;
    if (plane < last_plane_) {
      const int first = plane == 0 ? position_.rows : position_.rows / rows_per_line_;
      for (int line = 0; line < lines; ++line) {
        std::copy_n(&early_planes_[plane][(first + line) * pitch], row_bytes(slots.info, plane),
                    slots.planes[plane].row(line));
      }
    }
  }
  stream_.commit(rows);
  position_.rows += rows;
}

} // namespace rowflow::cli
