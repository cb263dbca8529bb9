#include "arrays/array.hpp"

#include "common/byte_rows.hpp"
#include "common/text.hpp"
#include "image/allocation.hpp"
#include "image/layout.hpp"

#include <cstring>

namespace rowflow::detail {
namespace {

/// With `kMaxElements`, no offset can overflow. It also catches a negative pitch.
constexpr std::size_t kMaxPadding = std::size_t{1} << 31;

} // namespace

Array as_array(const ConstImageView& image, int plane) {
  const SampleType type = layout_of(image.info.format).type;
  const std::size_t sample_bytes = sample_size(type);
  return {const_cast<std::uint8_t*>(image.planes.at(plane).data),
          row_bytes(image.info, plane) / sample_bytes,
          static_cast<std::size_t>(plane_height(image.info, plane)),
          image.planes.at(plane).pitch,
          image.memory,
          sample_bytes,
          type == SampleType::f32};
}

void check_array(const Array& array, std::size_t alignment, std::string_view role) {
  constexpr ErrorCode kCode = ErrorCode::invalid_argument;
  require_addressable(array.memory, role);
  if (array.width > kMaxElements || array.height > kMaxElements || array.size() > kMaxElements) {
    fail(ErrorCode::limit_exceeded, "the array '", role, "' has ", array.width, 'x', array.height,
         " elements; the limit is ", kMaxElements, " in all");
  }
  if (array.size() == 0) {
    return;
  }
  if (array.data == nullptr) {
    fail(kCode, "the array '", role, "' is null");
  }
  if (array.pitch < array.row_bytes() || array.pitch - array.row_bytes() > kMaxPadding) {
    fail(kCode, "the array '", role, "' has a pitch of ", array.pitch, " bytes; it must be from ",
         array.row_bytes(), " to ", array.row_bytes() + kMaxPadding, ", or 0 for no padding");
  }
  if (reinterpret_cast<std::uintptr_t>(array.data) % alignment != 0 ||
      array.pitch % alignment != 0) {
    fail(kCode, "the address and pitch of the array '", role, "' must be multiples of ", alignment);
  }
}

bool overlap(const Array& a, const Array& b) {
  return share_a_byte({a.data, a.pitch, a.row_bytes(), a.height},
                      {b.data, b.pitch, b.row_bytes(), b.height});
}

void copy_on_cpu(const Array& from, const Array& to) {
  for (std::size_t y = 0; y < from.height; ++y) {
    std::memcpy(to.row(y), from.row(y), from.row_bytes());
  }
}

} // namespace rowflow::detail
