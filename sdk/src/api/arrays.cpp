#include "arrays/executor.hpp"
#include "backends/engine.hpp"
#include "common/access.hpp"
#include "common/edge.hpp"
#include "common/text.hpp"
#include "image/allocation.hpp"
#include "image/views.hpp"

#include <rowflow/arrays.hpp>

namespace rowflow {
namespace {

using detail::Array;
using detail::ArrayExecutor;
using detail::fail;

template <class Element> Array checked(const ArrayView<Element>& view, std::string_view role) {
  const Array array = detail::as_array(view);
  detail::check_array(array, sizeof(Element), role);
  return array;
}

void require_shape(const Array& array, std::size_t width, std::size_t height,
                   std::string_view role) {
  if (array.width != width || array.height != height) {
    fail(ErrorCode::invalid_argument, "the array '", role, "' is ", array.width, 'x', array.height,
         ", but must be ", width, 'x', height);
  }
}

void require_apart(const Array& input, const Array& output) {
  if (detail::overlap(input, output)) {
    fail(ErrorCode::invalid_argument,
         "the input and the output overlap; give the output memory of its own");
  }
}

template <class Count> Array checked_counts(const ArrayView<Count>& view) {
  const Array counts = checked(view, "counts");
  if (counts.size() == 0 || counts.size() > kMaxBins) {
    fail(counts.size() == 0 ? ErrorCode::invalid_argument : ErrorCode::limit_exceeded,
         "the array 'counts' has ", counts.size(), " bins; it must have from 1 to ", kMaxBins);
  }
  return counts;
}

template <class Count>
std::uint64_t count_ids(ArrayExecutor& executor, const ArrayView<const std::uint32_t>& ids,
                        const ArrayView<Count>& counts) {
  const Array input = checked(ids, "ids");
  const Array output = checked_counts(counts);
  require_apart(input, output);
  executor.histogram(input, output);
  return executor.finish().integer;
}

template <class Sample>
void count_pairs(ArrayExecutor& executor, const ArrayView<Sample>& x, const ArrayView<Sample>& y,
                 const ArrayView<std::uint32_t>& counts) {
  const Array first = checked(x, "x");
  const Array second = checked(y, "y");
  const Array output = checked_counts(counts);
  require_shape(second, x.width, x.height, "y");
  require_apart(first, output);
  require_apart(second, output);
  executor.joint_histogram(first, second, output);
  executor.finish();
}

template <class Element>
detail::ArrayResult sum_of(ArrayExecutor& executor, const ArrayView<Element>& values) {
  executor.sum(checked(values, "values"));
  return executor.finish();
}

template <class Element>
double dot_product(ArrayExecutor& executor, const ArrayView<Element>& a,
                   const ArrayView<Element>& b) {
  const Array first = checked(a, "a");
  const Array second = checked(b, "b");
  require_shape(second, a.width, a.height, "b");
  executor.dot(first, second);
  return executor.finish().real;
}

} // namespace

struct Arrays::Impl {
  std::unique_ptr<ArrayExecutor> executor;
};

ArrayExecutor& detail::Access::executor(Arrays& arrays) { return *arrays.impl_->executor; }

Arrays::Arrays(const Device& device, const SubmitOptions& options) try
    : impl_(std::make_unique<Impl>(
          Impl{detail::Access::engine(device)->prepare_arrays(detail::Access::stream(options))})) {
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Arrays::Arrays(Arrays&& other) noexcept = default;
Arrays& Arrays::operator=(Arrays&& other) noexcept = default;
Arrays::~Arrays() = default;

std::uint64_t Arrays::histogram(const ArrayView<const std::uint32_t>& ids,
                                const ArrayView<std::uint32_t>& counts) try {
  return count_ids(*impl_->executor, ids, counts);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::uint64_t Arrays::histogram(const ArrayView<const std::uint32_t>& ids,
                                const ArrayView<std::uint8_t>& counts) try {
  return count_ids(*impl_->executor, ids, counts);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

void Arrays::joint_histogram(const ArrayView<const std::uint8_t>& x,
                             const ArrayView<const std::uint8_t>& y,
                             const ArrayView<std::uint32_t>& counts) try {
  count_pairs(*impl_->executor, x, y, counts);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

void Arrays::joint_histogram(const ArrayView<const std::uint16_t>& x,
                             const ArrayView<const std::uint16_t>& y,
                             const ArrayView<std::uint32_t>& counts) try {
  count_pairs(*impl_->executor, x, y, counts);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

std::int64_t Arrays::sum(const ArrayView<const std::int32_t>& values) try {
  return sum_of(*impl_->executor, values).integer;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

double Arrays::sum(const ArrayView<const float>& values) try {
  return sum_of(*impl_->executor, values).real;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

double Arrays::sum(const ArrayView<const double>& values) try {
  return sum_of(*impl_->executor, values).real;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

double Arrays::dot(const ArrayView<const float>& a, const ArrayView<const float>& b) try {
  return dot_product(*impl_->executor, a, b);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

double Arrays::dot(const ArrayView<const double>& a, const ArrayView<const double>& b) try {
  return dot_product(*impl_->executor, a, b);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

void Arrays::transpose(const ArrayView<const void>& from, const ArrayView<void>& to,
                       std::size_t element_size) try {
  const Array input = detail::as_array(from, element_size);
  const Array output = detail::as_array(to, element_size);
  detail::check_array(input, 1, "from");
  detail::check_array(output, 1, "to");
  require_shape(output, input.height, input.width, "to");
  require_apart(input, output);
  impl_->executor->transpose(input, output);
  impl_->executor->finish();
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Difference Arrays::compare(const ConstImageView& a, const ConstImageView& b) try {
  validate(a.info);
  detail::check_view(a, a.info, "first image");
  detail::check_view(b, a.info, "second image");
  detail::require_addressable(a.memory, "the first image");
  detail::require_addressable(b.memory, "the second image");
  impl_->executor->compare(a, b);
  return impl_->executor->finish().difference;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
