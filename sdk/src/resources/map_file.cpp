#include "common/npy_header.hpp"
#include "resources/pixel_map.hpp"
#include "resources/text_file.hpp"

#include <rowflow/format.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace rowflow::detail {
namespace {

std::size_t float_size(std::string_view type) {
  if (type.size() != 3 || type.find_first_of("<>=") != 0 ||
      (type.substr(1) != "f4" && type.substr(1) != "f8")) {
    fail(ErrorCode::file, "the array's type is ", excerpt(type),
         ", and a map must hold float32 or float64. Convert it with astype('float32').");
  }
  return type.back() - '0';
}

/// An axis of the array. The step is in values.
struct MapAxis {
  std::size_t count;
  std::size_t step;
};

struct Axes {
  MapAxis rows;
  MapAxis columns;
  MapAxis coordinates;
};

Axes axes_of(const NpyHeader& header) {
  const std::vector<std::uint64_t>& shape = header.shape;
  if (shape.size() != 3 || (shape[0] != 2 && shape[2] != 2)) {
    fail(ErrorCode::file, "the array's shape is (", join(shape, ", "),
         "), and a map's must be (height, width, 2) or (2, height, width). Save "
         "numpy.dstack((map_x, map_y)).");
  }
  const bool is_interleaved = shape[2] == 2;
  const std::uint64_t height = shape[is_interleaved ? 0 : 1];
  const std::uint64_t width = shape[is_interleaved ? 1 : 2];
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxSide ||
      width * height > kMaxPixels) {
    fail(ErrorCode::file, "the map is ", width, 'x', height, "; a side must be from 1 to ",
         kMaxSide, ", with at most ", kMaxPixels, " pixels in all");
  }
  std::array<MapAxis, 3> axes{};
  std::size_t step = 1;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::size_t axis = header.is_fortran_order ? i : axes.size() - 1 - i;
    axes[axis] = {shape[axis], step};
    step *= shape[axis];
  }
  return is_interleaved ? Axes{axes[0], axes[1], axes[2]} : Axes{axes[1], axes[2], axes[0]};
}

template <class Float, bool kIsSwapped>
void read_row(const char* data, const Axes& axes, int y, double* positions) {
  for (std::size_t x = 0; x < axes.columns.count; ++x) {
    const std::size_t first = y * axes.rows.step + x * axes.columns.step;
    for (const std::size_t index : {first, first + axes.coordinates.step}) {
      std::array<char, sizeof(Float)> bytes{};
      std::memcpy(bytes.data(), data + index * sizeof(Float), sizeof(Float));
      if constexpr (kIsSwapped) {
        std::reverse(bytes.begin(), bytes.end());
      }
      Float value = 0;
      std::memcpy(&value, bytes.data(), sizeof(Float));
      *positions++ = value;
    }
  }
}

template <class Float> auto row_reader(bool is_swapped) {
  return is_swapped ? read_row<Float, true> : read_row<Float, false>;
}

struct StoredMap {
  Axes axes;
  std::size_t offset; ///< Of the array, in the file.
  decltype(&read_row<float, false>) read;
};

StoredMap stored_map(std::string_view start, std::uint64_t file_size) {
  if (starts_with(start, "PK\3\4")) {
    fail(ErrorCode::file, "it is an archive, such as .npz. Save one array with numpy.save.");
  }
  const NpyHeader header = parse_npy_header(start);
  const std::size_t offset = header.data_offset;
  const std::size_t value_size = float_size(header.type);
  const Axes axes = axes_of(header);
  const std::uint64_t needed = std::uint64_t{2} * value_size * axes.rows.count * axes.columns.count;
  if (const std::uint64_t present = file_size - offset; present != needed) {
    fail(ErrorCode::file,
         present < needed ? "the file is truncated" : "the file goes on after its array",
         ": a map of ", axes.columns.count, 'x', axes.rows.count, " needs ", needed, " bytes, and ",
         present, " follow the header");
  }
  return {axes, offset,
          value_size == sizeof(float) ? row_reader<float>(header.is_swapped())
                                      : row_reader<double>(header.is_swapped())};
}

} // namespace

void check_map(std::string_view start, std::uint64_t file_size) { stored_map(start, file_size); }

PixelMap parse_map(std::shared_ptr<const std::string> npy_bytes) {
  const StoredMap map = stored_map(*npy_bytes, npy_bytes->size());
  return {static_cast<int>(map.axes.columns.count), static_cast<int>(map.axes.rows.count),
          [bytes = std::move(npy_bytes), map](int y, double* positions) {
            map.read(bytes->data() + map.offset, map.axes, y, positions);
          }};
}

} // namespace rowflow::detail
