#include "resources/number_array.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace rowflow::detail {
namespace {

template <class Number>
void read_elements(const char* data, bool is_swapped, std::size_t step, std::size_t count,
                   double* out, std::size_t out_step) {
  for (std::size_t i = 0; i < count; ++i) {
    const char* element = data + i * step * sizeof(Number);
    std::array<char, sizeof(Number)> reversed{};
    if (is_swapped) {
      std::reverse_copy(element, element + sizeof(Number), reversed.begin());
    }
    Number number = 0;
    std::memcpy(&number, is_swapped ? reversed.data() : element, sizeof(Number));
    out[i * out_step] = static_cast<double>(number);
  }
}

struct NumberType {
  std::string_view name;
  decltype(&read_elements<float>) read;
};

constexpr NumberType kNumberTypes[] = {
    {"f4", read_elements<float>},        {"f8", read_elements<double>},
    {"i1", read_elements<std::int8_t>},  {"u1", read_elements<std::uint8_t>},
    {"i2", read_elements<std::int16_t>}, {"u2", read_elements<std::uint16_t>},
    {"i4", read_elements<std::int32_t>}, {"u4", read_elements<std::uint32_t>},
    {"i8", read_elements<std::int64_t>}, {"u8", read_elements<std::uint64_t>},
    {"b1", read_elements<std::uint8_t>}};

const NumberType* number_type(std::string_view element) {
  const auto* found = std::find_if(std::begin(kNumberTypes), std::end(kNumberTypes),
                                   [&](const NumberType& type) { return type.name == element; });
  return found != std::end(kNumberTypes) ? found : nullptr;
}

} // namespace

std::size_t number_size(std::string_view element) {
  return number_type(element) != nullptr ? element.back() - '0' : 0;
}

std::uint64_t element_count(const std::vector<std::uint64_t>& shape) {
  constexpr std::uint64_t kFarTooMany = std::uint64_t{1} << 56;
  std::uint64_t count = 1;
  for (const std::uint64_t side : shape) {
    count = side != 0 && count > kFarTooMany / side ? kFarTooMany : count * side;
  }
  return count;
}

void check_array(const NpyHeader& layout, std::uint64_t file_size) {
  const std::size_t size = number_size(layout.element());
  if (size == 0) {
    fail(ErrorCode::file, "the array's type is ", excerpt(layout.type),
         ". Convert it with astype('float32').");
  }
  const std::uint64_t needed = size * element_count(layout.shape);
  if (const std::uint64_t present = file_size - layout.data_offset; present != needed) {
    fail(ErrorCode::file,
         present < needed ? "the file is truncated" : "the file goes on after its array",
         ": an array of shape (", join(layout.shape, ", "), ") needs ", needed, " bytes, and ",
         present, " follow the header");
  }
}

NumberArray::NumberArray(NpyHeader layout, SharedBytes bytes)
    : layout_(std::move(layout)), bytes_(std::move(bytes)) {
  check_array(layout_, bytes_->size());
}

std::size_t NumberArray::step(std::size_t axis) const {
  std::size_t step = 1;
  for (std::size_t i = 0; i < layout_.shape.size(); ++i) {
    step *= (layout_.is_fortran_order ? i < axis : i > axis) ? layout_.shape[i] : 1;
  }
  return step;
}

void NumberArray::read(std::size_t first, std::size_t step, std::size_t count, double* out,
                       std::size_t out_step) const {
  const std::string_view element = layout_.element();
  number_type(element)->read(bytes_->data() + layout_.data_offset + first * number_size(element),
                             layout_.is_swapped(), step, count, out, out_step);
}

std::vector<double> NumberArray::numbers() const {
  std::vector<double> numbers(element_count(layout_.shape));
  if (!layout_.is_fortran_order) {
    read(0, 1, numbers.size(), numbers.data(), 1);
    return numbers;
  }
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    std::size_t rest = i;
    std::size_t stored_at = 0;
    for (auto side = layout_.shape.rbegin(); side != layout_.shape.rend(); ++side) {
      stored_at = stored_at * *side + rest % *side;
      rest /= *side;
    }
    read(stored_at, 1, 1, &numbers[i], 1);
  }
  return numbers;
}

} // namespace rowflow::detail
