#include "common/edge.hpp"
#include "common/npy_header.hpp"
#include "common/text.hpp"
#include "image/allocation.hpp"
#include "io/canvas.hpp"
#include "io/codecs.hpp"

#include <rowflow/io.hpp>

#include <array>

namespace rowflow {
namespace detail::io {
namespace {

/// Of version 1.0, padded so that the data is aligned.
void write_npy_header(OutputFile& file, std::string_view type, const std::vector<int>& shape) {
  constexpr std::size_t kAlignment = 64;
  constexpr std::size_t kPreambleBytes = 10;
  std::string fields = concat("{'descr': '", type, "', 'fortran_order': False, 'shape': (",
                              join(shape, ", "), "), }");
  fields.append(kAlignment - 1 - (kPreambleBytes + fields.size()) % kAlignment, ' ');
  fields += '\n';
  const std::string header = concat(kNpyMagic, '\1', '\0', static_cast<char>(fields.size() & 0xff),
                                    static_cast<char>(fields.size() >> 8), fields);
  file.write(header.data(), header.size());
}

Number npy_number(const NpyHeader& header) {
  const std::string_view element = header.element();
  if (element.size() == 2 && element.find_first_of("buif") == 0 &&
      element.find_first_of("1248") == 1) {
    const Number number{element[0] == 'f'   ? Number::floating
                        : element[0] == 'i' ? Number::signed_integer
                                            : Number::unsigned_integer,
                        8 * (element[1] - '0')};
    if (number.can_be_read()) {
      return number;
    }
  }
  fail(ErrorCode::file, "the array's type is ", excerpt(header.type),
       ", and a picture must hold integers, floats or booleans");
}

enum NpyAxis : std::size_t { kNpyRows, kNpyColumns, kNpyChannels };

struct NpyPicture {
  std::array<std::uint64_t, 3> sides{};
  std::array<NpyAxis, 3> stored{kNpyRows, kNpyColumns, kNpyChannels}; ///< The slowest first.
};

NpyPicture npy_picture(const NpyHeader& header) {
  const auto counts_channels = [](std::uint64_t side) {
    return side == 1 || side == 3 || side == 4;
  };
  std::vector<std::uint64_t> shape = header.shape;
  if (shape.size() == 4 && shape.front() == 1) {
    shape.erase(shape.begin()); // A batch of one.
  }
  if (shape.size() == 2) {
    shape.push_back(1);
  }
  if (shape.size() != 3 || !(counts_channels(shape.back()) || counts_channels(shape.front()))) {
    fail(ErrorCode::file, "the array's shape is (", join(header.shape, ", "),
         "), and a picture's must be (height, width), (height, width, channels) or (channels, "
         "height, width), with 1, 3 or 4 channels");
  }
  NpyPicture picture;
  if (!counts_channels(shape.back())) {
    picture.stored = {kNpyChannels, kNpyRows, kNpyColumns};
  }
  for (std::size_t i = 0; i < shape.size(); ++i) {
    picture.sides[picture.stored[i]] = shape[i];
  }
  if (header.is_fortran_order) {
    std::reverse(picture.stored.begin(), picture.stored.end());
  }
  return picture;
}

/// Leaves the file at the array's first element.
NpyHeader read_npy_header(InputFile& file) {
  std::string start(std::min<std::uint64_t>(file.make_seekable(), kNpyStartBytes), '\0');
  file.read(start.data(), start.size());
  NpyHeader header = parse_npy_header(start);
  if (fseeko(file.stream(), header.data_offset, SEEK_SET) != 0) {
    fail_with_errno();
  }
  return header;
}

void require_elements_of(const TensorInfo& tensor, const ConstImageView& elements) {
  const ImageInfo wanted = tensor_view(tensor, nullptr, Memory::host).info;
  const ImageInfo& given = elements.info;
  if (given.format != wanted.format || given.width != wanted.width ||
      given.height != wanted.height) {
    fail(ErrorCode::invalid_argument, "the image is not that tensor's");
  }
  if (!cpu_can_touch(elements.memory)) {
    fail(ErrorCode::invalid_argument,
         "the CPU cannot reach the tensor; copy it to mapped memory first");
  }
  require_rows(elements);
}

} // namespace

Image read_npy(const Device& device, InputFile& file) {
  const NpyHeader header = read_npy_header(file);
  const Number number = npy_number(header);
  const auto [sides, stored] = npy_picture(header);
  const int channels = static_cast<int>(sides[kNpyChannels]);
  const ImageInfo info = Canvas::frame(sides[kNpyColumns], sides[kNpyRows], channels, number);
  const std::size_t size = number.bits / 8;
  const std::uint64_t array_bytes = size * info.width * info.height * channels;
  file.require_bytes(array_bytes, info);
  if (file.remaining() > array_bytes) {
    fail(ErrorCode::file, "the file goes on after its array, as if it held several");
  }

  Canvas canvas(device, info, channels, number);
  const bool is_boolean = header.element().front() == 'b';
  const bool is_swapped = header.is_swapped();
  std::vector<double> values(std::min<std::uint64_t>(array_bytes / size, 4096));
  std::vector<std::uint8_t> bytes;
  std::array<std::uint64_t, 3> at{};
  for (std::uint64_t left = array_bytes / size; left > 0; left -= values.size()) {
    values.resize(std::min<std::uint64_t>(left, values.size()));
    bytes.resize(values.size() * size);
    file.read(bytes.data(), bytes.size());
    for (auto element = bytes.begin(); is_swapped && element != bytes.end(); element += size) {
      std::reverse(element, element + size);
    }
    number.read(bytes.data(), values);
    for (const double value : values) {
      canvas.set(at[kNpyColumns], at[kNpyRows], at[kNpyChannels],
                 is_boolean && value != 0 ? UINT8_MAX : value);
      for (auto axis = stored.rbegin(); axis != stored.rend() && ++at[*axis] == sides[*axis];
           ++axis) {
        at[*axis] = 0;
      }
    }
  }
  return std::move(canvas).finish();
}

void write_npy(Raster& raster, OutputFile& file) {
  raster.use_little_endian();
  std::vector<int> shape{raster.height(), raster.width()};
  if (raster.channels() > 1) {
    shape.push_back(raster.channels());
  }
  write_npy_header(file, raster.is_float() ? "<f4" : raster.is_16_bit() ? "<u2" : "|u1", shape);
  for (int y = 0; y < raster.height(); ++y) {
    const std::vector<std::uint8_t>& row = raster.row(y);
    file.write(row.data(), row.size());
  }
}

} // namespace detail::io

void save_tensor(const TensorInfo& tensor, const ConstImageView& elements, const std::string& path,
                 IfExists if_exists) try {
  try {
    detail::io::require_elements_of(tensor, elements);
    detail::io::OutputFile file(path, if_exists);
    detail::io::write_npy_header(
        file, tensor.type == TensorType::f32 ? "<f4" : "<f2",
        tensor.layout == TensorLayout::chw
            ? std::vector{1, tensor.channels, tensor.height, tensor.width}
            : std::vector{1, tensor.height, tensor.width, tensor.channels});
    for (int y = 0; y < elements.info.height; ++y) {
      file.write(elements.planes[0].row(y), row_bytes(elements.info));
    }
    file.commit();
  } catch (const Error& error) {
    detail::fail(error.code(), "cannot write '", path, "': ", error.what());
  }
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
