#include "arrays/executor.hpp"
#include "common/access.hpp"
#include "frame_ring.hpp"
#include "image/layout.hpp"
#include "rig.hpp"
#include "tasks/task.hpp"

#include <rowflow/arrays.hpp>

namespace rowflow::bench {
namespace {

using detail::Array;
using detail::ArrayExecutor;

/// Float sums may be added in any order.
constexpr Tolerance kFloatSums{0, 0, 1e-5};

bool is_float(const ArrayCall& call) { return call.type.rfind("float", 0) == 0; }

std::size_t count_bytes(const ArrayCall& call) {
  return call.function == ArrayCall::capped_histogram ? 1 : 4;
}

/// Turns random bytes into fractions from 0 to 1, or into ids that all have a bin.
template <class Element> Image make_elements(const ConstImageView& noise, int bins) {
  Image frame(Device::open(Backend::reference), noise.info, Memory::host);
  for (int y = 0; y < noise.info.height; ++y) {
    const auto* bits = reinterpret_cast<const std::uint32_t*>(noise.planes[0].row(y));
    auto* row = reinterpret_cast<Element*>(frame.view().planes[0].row(y));
    for (std::size_t x = 0; x < noise.info.width / sizeof(Element); ++x) {
      row[x] =
          static_cast<Element>(std::is_integral_v<Element> ? bits[x] % bins : bits[x] * 0x1p-32);
    }
  }
  return frame;
}

/// The upper or the lower half of a frame, or all of it if the function takes one array.
ConstImageView part(const ArrayCall& call, const ConstImageView& frame, int index) {
  const int rows = frame.info.height / call.arrays();
  return region(frame, {0, index * rows, frame.info.width, rows});
}

Array as_elements(const ArrayCall& call, const ConstImageView& frame) {
  Array array = detail::as_array(frame, 0);
  array.element_bytes = call.element_bytes;
  array.width /= call.element_bytes;
  array.is_float = is_float(call);
  return array;
}

/// The public functions check their arguments, do just this, and wait, which no graph can record.
void start(ArrayExecutor& executor, const ArrayCall& call, const ConstImageView& from,
           const ImageView& to, Buffer& counts) {
  const auto input = [&](int index) { return as_elements(call, part(call, from, index)); };
  const auto bins = [&](std::size_t rows) {
    const std::size_t width = call.bins / rows;
    return Array{counts.data(),    width, rows, width * count_bytes(call), counts.memory(),
                 count_bytes(call)};
  };
  switch (call.function) {
  case ArrayCall::sum:
    return executor.sum(input(0));
  case ArrayCall::dot:
    return executor.dot(input(0), input(1));
  case ArrayCall::histogram:
  case ArrayCall::capped_histogram:
    return executor.histogram(input(0), bins(1));
  case ArrayCall::joint_histogram:
    return executor.joint_histogram(input(0), input(1), bins(256));
  case ArrayCall::transpose:
    return executor.transpose(input(0), as_elements(call, to));
  case ArrayCall::compare:
    return executor.compare(part(call, from, 0), part(call, from, 1));
  }
}

Numbers array_numbers(const ArrayCall& call, const detail::ArrayResult& result,
                      const std::uint8_t* counts) {
  const Difference& difference = result.difference;
  switch (call.function) {
  case ArrayCall::sum:
  case ArrayCall::dot:
    return {{"total", {is_float(call) ? result.real : static_cast<double>(result.integer)}}};
  case ArrayCall::compare:
    return {{"differing", {static_cast<double>(difference.differing)}},
            {"largest", {difference.largest}},
            {"mean_absolute", {difference.mean_absolute}},
            {"mean_square", {difference.mean_square}}};
  case ArrayCall::transpose:
    return {};
  default:
    return {{"counts", count_bytes(call) == 1 ? read_values<std::uint8_t>(counts, call.bins)
                                              : read_values<std::uint32_t>(counts, call.bins)},
            {"ids with no bin", {static_cast<double>(result.integer)}}};
  }
}

ImageInfo transposed(const ArrayCall& call, const ImageInfo& frame) {
  return {Format::gray8, frame.height * call.element_bytes, frame.width / call.element_bytes};
}

/// One whole call on a frame in host memory.
Expected compute(const Device& device, const ArrayCall& call, const ConstImageView& from) {
  Expected result;
  if (call.function == ArrayCall::transpose) {
    result.image.emplace(device, transposed(call, from.info), Memory::host);
  }
  Buffer counts(device, std::max(call.bins, 1) * count_bytes(call), Memory::host);
  Arrays arrays(device);
  ArrayExecutor& executor = detail::Access::executor(arrays);
  start(executor, call, from, result.image ? result.image->view() : ImageView{}, counts);
  result.numbers = array_numbers(call, executor.finish(), counts.data());
  return result;
}

class ArrayTask final : public Task {
public:
  ArrayTask(const Device& device, const Case& what, const ArrayCall& call,
            const ConstImageView& noise)
      : Task(what, noise), device_(device), call_(call) {
    if (is_float(call)) {
      elements_ =
          (call.element_bytes == 4 ? make_elements<float> : make_elements<double>)(noise, 1);
    } else if (call.function == ArrayCall::histogram ||
               call.function == ArrayCall::capped_histogram) {
      elements_ = make_elements<std::uint32_t>(noise, call.bins);
    }
    if (elements_) {
      input = elements_->view();
    }

    expected = compute(Device::open(Backend::reference), call, input);
    if (expected.image) {
      output = expected.image->info();
    }
    bytes_read = detail::frame_bytes(spec.input);
  }

  Contender contender(const Rig& rig, From checked_from, To checked_to) override {
    const auto arrays = std::make_shared<Arrays>(device_, rig.submit_options());
    const auto counts = device_bytes(device_, call_.bins * count_bytes(call_));
    const Job job = [=](From from, To to) {
      start(detail::Access::executor(*arrays), call_, from, to, *counts);
    };
    // The counts are the graph's. What the call returns is that of one more call after it.
    const auto numbers = [=](const std::uint8_t* answer) {
      job(checked_from, checked_to);
      return array_numbers(call_, detail::Access::executor(*arrays).finish(), answer);
    };
    return {job, is_float(call_) ? kFloatSums : Tolerance{}, Launch::graph, counts, numbers};
  }

private:
  const Device& device_;
  const ArrayCall& call_;
  std::optional<Image> elements_;
};

} // namespace

void warm_array_kernel(const Device& device, const ArrayCall& call) {
  const ImageInfo info{Format::gray8, 256, 16};
  std::vector<std::uint8_t> zeros(detail::frame_bytes(info));
  compute(device, call, packed_view(info, Memory::host, zeros.data()));
}

std::unique_ptr<Task> make_array_task(const Device& device, const Case& spec,
                                      const ConstImageView& noise) {
  if (!spec.array) {
    throw Error(ErrorCode::internal, spec.name + " is not an array function");
  }
  return std::make_unique<ArrayTask>(device, spec, *spec.array, noise);
}

} // namespace rowflow::bench
