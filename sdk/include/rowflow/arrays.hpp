#pragma once

#include <rowflow/filter.hpp>
#include <rowflow/image.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace rowflow {

inline constexpr std::size_t kMaxElements = (std::size_t{1} << 31) - 1;
inline constexpr std::size_t kMaxBins = std::size_t{1} << 20;

/// Rows of elements in memory that someone else owns. `{data, count}` is a plain array on the host.
/// It may be empty. Rowflow never writes the padding between rows.
template <class Element> struct ArrayView {
  Element* data = nullptr;
  std::size_t width = 0; ///< Elements in a row.
  std::size_t height = 1;
  std::size_t pitch = 0; ///< Bytes from one row to the next. 0 means that there is no padding.
  Memory memory = Memory::host;

  template <class Const, class = std::enable_if_t<std::is_same_v<Const, const Element>>>
  operator ArrayView<Const>() const {
    return {data, width, height, pitch, memory};
  }
};

/// How two images differ, over the samples of all their channels. A NaN equals a NaN, and is
/// infinitely far from any number.
struct Difference {
  std::uint64_t samples = 0;   ///< How many were compared.
  std::uint64_t differing = 0; ///< 0 if the images are the same.
  double largest = 0;
  double mean_absolute = 0; ///< Over all samples, as is the next.
  double mean_square = 0;
};

/// Functions over arrays in any kind of memory. Each returns when its result is complete, and no
/// output may overlap an input.
///
/// The object keeps kernels and scratch memory, so a call like an earlier one compiles and
/// allocates nothing. One thread at a time may call it. Objects share no state with each other.
class ROWFLOW_API Arrays {
public:
  /// A stream in `options` must outlive the object.
  explicit Arrays(const Device& device, const SubmitOptions& options = {});
  Arrays(Arrays&& other) noexcept;
  Arrays& operator=(Arrays&& other) noexcept;
  ~Arrays();

  /// Sets element i of `counts`, numbered row after row, to the number of ids that equal i.
  /// Returns the number of ids that have no bin.
  std::uint64_t histogram(const ArrayView<const std::uint32_t>& ids,
                          const ArrayView<std::uint32_t>& counts);
  /// The same, with counts that stop at 255.
  std::uint64_t histogram(const ArrayView<const std::uint32_t>& ids,
                          const ArrayView<std::uint8_t>& counts);

  /// Counts the pairs of samples of two planes of one size. A pair goes to column
  /// floor(x * counts.width / 256) and row floor(y * counts.height / 256).
  void joint_histogram(const ArrayView<const std::uint8_t>& x,
                       const ArrayView<const std::uint8_t>& y,
                       const ArrayView<std::uint32_t>& counts);
  /// The same, with 65536 for 256.
  void joint_histogram(const ArrayView<const std::uint16_t>& x,
                       const ArrayView<const std::uint16_t>& y,
                       const ArrayView<std::uint32_t>& counts);

  /// Exact.
  std::int64_t sum(const ArrayView<const std::int32_t>& values);
  /// These four give the same bits whenever one device is given the same arrays.
  double sum(const ArrayView<const float>& values);
  double sum(const ArrayView<const double>& values);
  double dot(const ArrayView<const float>& a, const ArrayView<const float>& b);
  double dot(const ArrayView<const double>& a, const ArrayView<const double>& b);

  /// Row i of `to` becomes column i of `from`.
  template <class From, class Element>
  void transpose(const ArrayView<From>& from, const ArrayView<Element>& to) {
    constexpr std::size_t kSize = sizeof(Element);
    static_assert(std::is_same_v<std::remove_const_t<From>, Element>,
                  "the arrays must have one type of element, and `to` must be writable");
    static_assert(std::is_trivially_copyable_v<Element> &&
                      (kSize == 1 || kSize == 2 || kSize == 4 || kSize == 8),
                  "elements must be plain data of 1, 2, 4 or 8 bytes");
    transpose({from.data, from.width, from.height, from.pitch, from.memory},
              {to.data, to.width, to.height, to.pitch, to.memory}, kSize);
  }

  /// For images of one format and size. Bytes that mean nothing, such as the x of `rgbx`, are
  /// left out.
  Difference compare(const ConstImageView& a, const ConstImageView& b);

private:
  friend detail::Access;
  void transpose(const ArrayView<const void>& from, const ArrayView<void>& to,
                 std::size_t element_size);

  struct Impl;
  std::unique_ptr<Impl> impl_;
};

} // namespace rowflow
