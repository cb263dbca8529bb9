#pragma once

#include "common/npy_header.hpp"

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace rowflow::detail {

using SharedBytes = std::shared_ptr<const std::string>;

/// It stops far above any array that can be read, and so cannot overflow.
std::uint64_t element_count(const std::vector<std::uint64_t>& shape);

/// Numbers of one type in binary, as NumPy and OpenCV store them.
class NumberArray {
public:
  /// Throws ErrorCode::file unless the type is a number's and the bytes are as many as it needs.
  NumberArray(NpyHeader layout, SharedBytes bytes);

  [[nodiscard]] std::size_t size() const { return element_count(layout_.shape); }
  /// How many elements lie between neighbours along an axis.
  [[nodiscard]] std::size_t step(std::size_t axis) const;
  /// Writes `count` elements, which are `step` apart, to every `out_step`th place.
  void read(std::size_t first, std::size_t step, std::size_t count, double* out,
            std::size_t out_step) const;
  /// All of them, with the last axis running fastest.
  [[nodiscard]] std::vector<double> numbers() const;

private:
  NpyHeader layout_;
  SharedBytes bytes_;
};

/// An array of a file, which is decoded only if it is wanted.
struct StoredArray {
  std::string type; ///< NumPy's name for it, such as <f4.
  std::vector<std::uint64_t> shape;
  std::function<NumberArray()> load;
};

/// In bytes, for a type such as f4. It is 0 for one that is not read as a number.
std::size_t number_size(std::string_view element);

/// Throws what `NumberArray` would for a file of this size.
void check_array(const NpyHeader& layout, std::uint64_t file_size);

} // namespace rowflow::detail
