#include "image/layout.hpp"

#include "common/edge.hpp"
#include "common/enum_names.hpp"
#include "common/text.hpp"
#include "image/packing.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow {
namespace detail {
namespace {

constexpr EnumNames<ColorMatrix, 3> kMatrices{"ColorMatrix", {"bt601", "bt709", "bt2020"}};
constexpr EnumNames<ColorRange, 3> kRanges{"ColorRange", {"standard", "full", "limited"}};
constexpr EnumNames<Mosaic, 5> kMosaics{"Mosaic", {"none", "rggb", "bggr", "grbg", "gbrg"}};
constexpr EnumNames<FieldOrder, 3> kFieldOrders{"FieldOrder",
                                                {"progressive", "top_first", "bottom_first"}};
constexpr EnumNames<Packing, 7> kPackings{
    "Packing", {"none", "mipi10", "mipi12", "lsb10", "lsb12", "gige10", "gige12"}};

std::vector<Component> interleaved(std::initializer_list<int> offsets) {
  std::vector<Component> components;
  for (const int offset : offsets) {
    components.push_back({0, offset, static_cast<int>(offsets.size())});
  }
  return components;
}

std::vector<Component> planar(int u_plane, int v_plane, int shift_x, int shift_y) {
  return {{}, {u_plane, 0, 1, shift_x, shift_y}, {v_plane, 0, 1, shift_x, shift_y}};
}

std::vector<Component> semi_planar(int u_offset, int v_offset, int shift_x = 1, int shift_y = 1) {
  return {{}, {1, u_offset, 2, shift_x, shift_y}, {1, v_offset, 2, shift_x, shift_y}};
}

std::vector<Component> packed_422(int y_offset, int u_offset, int v_offset) {
  return {{0, y_offset, 2}, {0, u_offset, 4, 1}, {0, v_offset, 4, 1}};
}

/// In the order of `Format`.
const std::vector<Layout>& layouts() {
  using S = SampleType;
  static const std::vector<Layout> table{
      {Format::gray8, "gray8", Family::gray, S::u8, interleaved({0})},
      {Format::gray16, "gray16", Family::gray, S::u16, interleaved({0})},
      {Format::grayf32, "grayf32", Family::gray, S::f32, interleaved({0})},
      {Format::nv12, "nv12", Family::yuv, S::u8, semi_planar(0, 1)},
      {Format::nv21, "nv21", Family::yuv, S::u8, semi_planar(1, 0)},
      {Format::i420, "i420", Family::yuv, S::u8, planar(1, 2, 1, 1)},
      {Format::yv12, "yv12", Family::yuv, S::u8, planar(2, 1, 1, 1)},
      {Format::y42b, "y42b", Family::yuv, S::u8, planar(1, 2, 1, 0)},
      {Format::y444, "y444", Family::yuv, S::u8, planar(1, 2, 0, 0)},
      {Format::yuy2, "yuy2", Family::yuv, S::u8, packed_422(0, 1, 3)},
      {Format::uyvy, "uyvy", Family::yuv, S::u8, packed_422(1, 0, 2)},
      {Format::rgb, "rgb", Family::rgb, S::u8, interleaved({0, 1, 2})},
      {Format::bgr, "bgr", Family::rgb, S::u8, interleaved({2, 1, 0})},
      {Format::rgba, "rgba", Family::rgb, S::u8, interleaved({0, 1, 2, 3})},
      {Format::bgra, "bgra", Family::rgb, S::u8, interleaved({2, 1, 0, 3})},
      {Format::rgbx, "rgbx", Family::rgb, S::u8, interleaved({0, 1, 2, 3})},
      {Format::bgrx, "bgrx", Family::rgb, S::u8, interleaved({2, 1, 0, 3})},
      {Format::rgb48, "rgb48", Family::rgb, S::u16, interleaved({0, 1, 2})},
      {Format::rgba64, "rgba64", Family::rgb, S::u16, interleaved({0, 1, 2, 3})},
      {Format::nv16, "nv16", Family::yuv, S::u8, semi_planar(0, 1, 1, 0)},
      {Format::nv24, "nv24", Family::yuv, S::u8, semi_planar(0, 1, 0, 0)},
      {Format::p010, "p010", Family::yuv, S::u16, semi_planar(0, 1), 10, 6},
      {Format::i420_10le, "i420_10le", Family::yuv, S::u16, planar(1, 2, 1, 1), 10},
  };
  return table;
}

/// The last channel in a plane, which is the coarsest where luma and chroma share one.
const Component& component_in(Format format, int plane) {
  const auto& components = layout_of(format).components;
  const auto found = std::find_if(components.rbegin(), components.rend(),
                                  [&](const Component& c) { return c.plane == plane; });
  if (found == components.rend()) {
    fail(ErrorCode::invalid_argument, to_string(format), " has no plane ", plane);
  }
  return *found;
}

void validate_tags(const ImageInfo& info) {
  kMatrices.validate(info.matrix);
  kRanges.validate(info.range);
  kMosaics.validate(info.mosaic);
  kFieldOrders.validate(info.fields);
  kPackings.validate(info.packing);
  constexpr ErrorCode kCode = ErrorCode::invalid_argument;
  if (info.bits < 0 || info.bits > 8 * sample_size(sample_type(info))) {
    fail(kCode, "the samples of ", to_string(info.format), " cannot have ", info.bits, " bits");
  }
  if (info.aspect.width < 1 || info.aspect.height < 1) {
    fail(kCode, "both sides of a pixel aspect must be positive");
  }
  if (!(std::abs(info.siting.x - 0.5F) <= kFarthestSiting &&
        std::abs(info.siting.y - 0.5F) <= kFarthestSiting)) {
    fail(kCode, "chroma cannot lie more than ", kFarthestSiting, " pixels from its own");
  }
  if (info.packing != Packing::none && info.format != Format::gray16) {
    fail(kCode, "packed samples need the format gray16, and not ", to_string(info.format));
  }
}

} // namespace

const Layout& layout_of(Format format) {
  const auto index = static_cast<std::size_t>(format);
  if (index >= layouts().size()) {
    fail(ErrorCode::invalid_argument, static_cast<int>(format), " is not a rowflow::Format");
  }
  return layouts()[index];
}

Rect subsampled(const Rect& rect, const Component& component) {
  return {rect.x >> component.shift_x, rect.y >> component.shift_y,
          subsampled(rect.width, component.shift_x), subsampled(rect.height, component.shift_y)};
}

std::uint64_t frame_bytes(const ImageInfo& info) {
  std::uint64_t bytes = 0;
  for (int plane = 0; plane < plane_count(info.format); ++plane) {
    bytes += row_bytes(info, plane) * plane_height(info, plane);
  }
  return bytes;
}

std::string describe(const ImageInfo& info) {
  return concat(info.width, 'x', info.height, ' ', to_string(info.format),
                info.packing != Packing::none ? concat(" packed as ", to_string(info.packing))
                                              : "");
}

bool same_shape(const ImageInfo& a, const ImageInfo& b) {
  return a.format == b.format && a.width == b.width && a.height == b.height &&
         a.packing == b.packing;
}

void require_inside(const Rect& rect, const ImageInfo& info, std::string_view what,
                    ErrorCode code) {
  if (rect.x < 0 || rect.y < 0 || rect.width < 1 || rect.height < 1 ||
      rect.width > info.width - rect.x || rect.height > info.height - rect.y) {
    fail(code, what, " of ", rect.width, 'x', rect.height, " at (", rect.x, ", ", rect.y,
         ") does not lie inside the ", info.width, 'x', info.height, " frame");
  }
}

void require_chroma_origin(const Rect& rect, const ImageInfo& info, std::string_view what,
                           ErrorCode code) {
  const Component& coarsest = layout_of(info.format).components.back();
  if (rect.x % (1 << coarsest.shift_x) != 0 || rect.y % (1 << coarsest.shift_y) != 0) {
    fail(code, what, " at (", rect.x, ", ", rect.y, ") does not start on a chroma sample of ",
         to_string(info.format), ". Make ", coarsest.shift_y > 0 ? "x and y" : "x",
         " even, or convert to gray or RGB first.");
  }
}

} // namespace detail

std::vector<Format> all_formats() try {
  std::vector<Format> formats;
  for (const detail::Layout& layout : detail::layouts()) {
    formats.push_back(layout.format);
  }
  return formats;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::string_view to_string(Format format) try {
  return detail::layout_of(format).name;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::string_view to_string(Mosaic mosaic) try {
  return detail::kMosaics.name_of(mosaic);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::string_view to_string(Packing packing) try {
  return detail::kPackings.name_of(packing);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Format parse_format(std::string_view name) try {
  const std::string wanted = detail::canonical_name(name);
  std::vector<std::string_view> names;
  for (const detail::Layout& layout : detail::layouts()) {
    const bool has_byte_order = layout.type != detail::SampleType::u8;
    const std::string_view suffix = layout.shift > 0 ? "_10le" : "_le";
    if (wanted == layout.name ||
        (has_byte_order && wanted == detail::concat(layout.name, suffix))) {
      return layout.format;
    }
    names.push_back(layout.name);
  }
  detail::fail(ErrorCode::invalid_argument, "unknown format '", name, "'.",
               detail::suggestion(name, names), " The formats are ", detail::join(names, ", "),
               '.');
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

int sample_size(Format format) try {
  return detail::sample_size(detail::layout_of(format).type);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

int plane_count(Format format) try {
  int count = 0;
  for (const detail::Component& component : detail::layout_of(format).components) {
    count = std::max(count, component.plane + 1);
  }
  return count;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::size_t row_bytes(const ImageInfo& info, int plane) try {
  const detail::Component& component = detail::component_in(info.format, plane);
  if (info.packing != Packing::none) {
    return kernels::packed_bytes(detail::packed_layout(info.packing), info.width);
  }
  return static_cast<std::size_t>(detail::subsampled(info.width, component.shift_x)) *
         component.step * sample_size(info.format);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

int plane_height(const ImageInfo& info, int plane) try {
  return detail::subsampled(info.height, detail::component_in(info.format, plane).shift_y);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

void validate(const ImageInfo& info) try {
  detail::validate_tags(info);
  if (info.width < 1 || info.height < 1) {
    detail::fail(ErrorCode::invalid_argument, "a frame of ", info.width, 'x', info.height,
                 " is empty; the smallest is 1x1");
  }
  if (info.width > kMaxSide || info.height > kMaxSide ||
      std::int64_t{info.width} * info.height > kMaxPixels) {
    detail::fail(ErrorCode::limit_exceeded, "a frame of ", info.width, 'x', info.height,
                 " is too large; the limits are ", kMaxSide, " pixels a side and ", kMaxPixels,
                 " pixels a frame");
  }
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
