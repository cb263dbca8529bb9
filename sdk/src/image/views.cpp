#include "image/views.hpp"

#include "common/arithmetic.hpp"
#include "common/byte_rows.hpp"
#include "common/edge.hpp"
#include "common/text.hpp"
#include "image/allocation.hpp"
#include "image/layout.hpp"
#include "image/packing.hpp"

#include <cstring>
#include <limits>

namespace rowflow {
namespace detail {
namespace {

/// A DRAM sector: no two rows share one, and the widest loads are aligned.
constexpr std::size_t kRowAlignment = 32;
constexpr std::size_t kMaxPitch = std::numeric_limits<std::int32_t>::max();

std::size_t aligned_pitch(const ImageInfo& info, int plane) {
  return round_up(row_bytes(info, plane), kRowAlignment);
}

ByteRows rows_in_plane(const ConstImageView& view, int plane) {
  return {view.planes.at(plane).data, view.planes.at(plane).pitch, row_bytes(view.info, plane),
          static_cast<std::size_t>(plane_height(view.info, plane))};
}

template <class Byte> BasicImageView<Byte> part_of(BasicImageView<Byte> view, const Rect& rect) {
  require_addressable(view.memory, "a region");
  require_inside(rect, view.info, "a region", ErrorCode::invalid_argument);
  require_chroma_origin(rect, view.info, "a region", ErrorCode::invalid_argument);
  ImageInfo before{view.info.format, rect.x, rect.y};
  before.packing = view.info.packing;
  if (before.packing != Packing::none &&
      rect.x % packed_layout(before.packing).group_pixels() != 0) {
    fail(ErrorCode::invalid_argument, "a region of packed samples must start on a multiple of ",
         packed_layout(before.packing).group_pixels(), " columns");
  }
  for (int index = 0; index < plane_count(view.info.format); ++index) {
    auto& plane = view.planes.at(index);
    plane.data = plane.row(plane_height(before, index)) + row_bytes(before, index);
  }
  view.info.width = rect.width;
  view.info.height = rect.height;
  if (rect.x % 2 != 0 || rect.y % 2 != 0) {
    view.info.mosaic = Mosaic::none; // Its top left 2x2 is another, as after such a crop.
  }
  if (rect.y % 2 != 0) {
    view.info.fields = swapped(view.info.fields);
  }
  return view;
}

} // namespace

void check_view(const ConstImageView& view, const ImageInfo& expected, std::string_view role) {
  constexpr ErrorCode kCode = ErrorCode::invalid_argument;
  if (!same_shape(view.info, expected)) {
    fail(kCode, "the ", role, " is ", describe(view.info), ", but must be ", describe(expected));
  }
  validate(view.memory);
  const std::size_t alignment =
      expected.packing != Packing::none ? 1 : rowflow::sample_size(expected.format);
  for (int index = 0; index < plane_count(expected.format); ++index) {
    const auto& plane = view.planes.at(index);
    if (plane.data == nullptr) {
      fail(kCode, "plane ", index, " of the ", role, " is null");
    }
    if (plane.pitch < row_bytes(expected, index) || plane.pitch > kMaxPitch) {
      fail(kCode, "plane ", index, " of the ", role, " has a pitch of ", plane.pitch,
           " bytes; it must be from ", row_bytes(expected, index), " to ", kMaxPitch);
    }
    if (reinterpret_cast<std::uintptr_t>(plane.data) % alignment != 0 ||
        plane.pitch % alignment != 0) {
      fail(kCode, "the address and pitch of the ", role, " must be multiples of ", alignment,
           " for ", to_string(expected.format));
    }
  }
}

void check_writable_view(const ConstImageView& view, const ImageInfo& expected,
                         std::string_view role) {
  check_view(view, expected, role);
  require_addressable(view.memory, "an output");
  for (int second = 1; second < plane_count(expected.format); ++second) {
    for (int first = 0; first < second; ++first) {
      if (share_a_byte(rows_in_plane(view, first), rows_in_plane(view, second))) {
        fail(ErrorCode::invalid_argument, "planes ", first, " and ", second, " of the ", role,
             " overlap; check their addresses and pitches");
      }
    }
  }
}

bool overlap(const ConstImageView& a, const ConstImageView& b) {
  if (a.memory == Memory::array || b.memory == Memory::array) {
    return false;
  }
  for (int i = 0; i < plane_count(a.info.format); ++i) {
    const ByteRows rows = rows_in_plane(a, i);
    for (int j = 0; j < plane_count(b.info.format); ++j) {
      if (share_a_byte(rows, rows_in_plane(b, j))) {
        return true;
      }
    }
  }
  return false;
}

bool same_pixels(const ConstImageView& a, const ConstImageView& b) {
  bool same = same_shape(a.info, b.info);
  for (int i = 0; same && i < plane_count(a.info.format); ++i) {
    same =
        a.planes.at(i).data == b.planes.at(i).data && a.planes.at(i).pitch == b.planes.at(i).pitch;
  }
  return same;
}

std::size_t plane_extent(const ConstImageView& view, int plane) {
  return view.planes.at(plane).pitch * (plane_height(view.info, plane) - 1) +
         row_bytes(view.info, plane);
}

std::size_t storage_bytes(const ImageInfo& info) {
  std::size_t bytes = 0;
  for (int plane = 0; plane < plane_count(info.format); ++plane) {
    bytes += aligned_pitch(info, plane) * plane_height(info, plane);
  }
  return bytes;
}

ImageView lay_out(const ImageInfo& info, Memory memory, std::uint8_t* data) {
  ImageView view{info, memory, {}};
  for (int plane = 0; plane < plane_count(info.format); ++plane) {
    view.planes.at(plane) = {data, aligned_pitch(info, plane)};
    data = view.planes.at(plane).row(plane_height(info, plane));
  }
  return view;
}

void copy_on_cpu(const ConstImageView& from, const ImageView& to) {
  for (int plane = 0; plane < plane_count(from.info.format); ++plane) {
    const std::size_t bytes = row_bytes(from.info, plane);
    const int rows = plane_height(from.info, plane);
    if (from.planes.at(plane).pitch == bytes && to.planes.at(plane).pitch == bytes) {
      std::memcpy(to.planes.at(plane).data, from.planes.at(plane).data, bytes * rows);
      continue;
    }
    for (int y = 0; y < rows; ++y) {
      std::memcpy(to.planes.at(plane).row(y), from.planes.at(plane).row(y), bytes);
    }
  }
}

} // namespace detail

ImageView region(const ImageView& view, const Rect& rect) try {
  const ImageView part = detail::part_of(view, rect);
  if (detail::layout_of(view.info.format).packs_chroma() && rect.width % 2 != 0 &&
      rect.x + rect.width < view.info.width) {
    detail::fail(ErrorCode::invalid_argument, "a writable region of ", to_string(view.info.format),
                 " needs an even width, since its last pixel is stored with the next one");
  }
  return part;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

ConstImageView region(const ConstImageView& view, const Rect& rect) try {
  return detail::part_of(view, rect);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
