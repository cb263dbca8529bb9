#pragma once

#include <rowflow/device.hpp>
#include <rowflow/format.hpp>
#include <rowflow/tensor.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string>

namespace rowflow::cli {

template <class... Parts> std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

inline void print_to_stderr(const std::string& message) {
  std::cerr << "rowflow: " << message << '\n';
}

inline std::string with_decimals(double value, int decimals) {
  return concat(std::fixed, std::setprecision(decimals), value);
}

/// Whether it is an integer so small that a double tells it from the next.
inline bool is_whole(double value) { return std::abs(value) < 1e15 && value == std::floor(value); }

/// An integer in full, and any other number to at least `digits` significant digits.
inline std::string number_text(double value, int digits) {
  if (std::isnan(value)) {
    return "nan";
  }
  const bool is_long = std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e15;
  return is_whole(value) || is_long ? concat(std::llround(value))
                                    : concat(std::setprecision(digits), value);
}

/// Such as "1 row" or "2 rows".
inline std::string counted(std::uint64_t count, const char* one, const char* many) {
  return concat(count, ' ', count == 1 ? one : many);
}

/// Such as "640x480 gray8" or "640x480 10-bit gray16".
inline std::string describe(const ImageInfo& info) {
  return concat(info.width, 'x', info.height, ' ', info.bits > 0 ? concat(info.bits, "-bit ") : "",
                to_string(info.format),
                info.packing != Packing::none ? concat(" packed as ", to_string(info.packing))
                                              : "");
}

/// Such as "reference (CPU)".
inline std::string describe(const Device& device) {
  return concat(to_string(device.backend()), " (", device.name(), ')');
}

/// As NumPy has it: the outermost first, which is a batch of one.
inline std::array<int, 4> shape_of(const TensorInfo& tensor) {
  return tensor.layout == TensorLayout::chw
             ? std::array{1, tensor.channels, tensor.height, tensor.width}
             : std::array{1, tensor.height, tensor.width, tensor.channels};
}

inline const char* type_name(const TensorInfo& tensor) {
  return tensor.type == TensorType::f32 ? "float32" : "float16";
}

inline const char* layout_name(const TensorInfo& tensor) {
  return tensor.layout == TensorLayout::chw ? "chw" : "hwc";
}

/// Such as "(1, 3, 480, 640) float32 tensor".
inline std::string describe(const TensorInfo& tensor) {
  const std::array<int, 4> shape = shape_of(tensor);
  return concat('(', shape[0], ", ", shape[1], ", ", shape[2], ", ", shape[3], ") ",
                type_name(tensor), " tensor");
}

} // namespace rowflow::cli
