// The definition of each array function, in plain scalar code.

#include "arrays/comparison.hpp"
#include "arrays/executor.hpp"
#include "backends/host/engine.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

namespace rowflow::detail {
namespace {

void require_on_host(std::initializer_list<Memory> kinds) {
  std::for_each(kinds.begin(), kinds.end(), require_cpu_access);
}

template <class Visit> void for_each_place(const Array& array, Visit visit) {
  for (std::size_t y = 0; y < array.height; ++y) {
    for (std::size_t x = 0; x < array.width; ++x) {
      visit(x, y);
    }
  }
}

template <class Count> void clear(const Array& counts) {
  for_each_place(counts, [&](std::size_t x, std::size_t y) { counts.row<Count>(y)[x] = 0; });
}

/// Returns how many have no bin.
template <class Count> std::int64_t count_ids(const Array& ids, const Array& counts) {
  clear<Count>(counts);
  std::int64_t outside = 0;
  for_each_place(ids, [&](std::size_t x, std::size_t y) {
    const std::uint32_t id = ids.row<std::uint32_t>(y)[x];
    if (id >= counts.size()) {
      ++outside;
      return;
    }
    Count& count = counts.row<Count>(id / counts.width)[id % counts.width];
    if (count < std::numeric_limits<Count>::max()) {
      ++count;
    }
  });
  return outside;
}

template <class Sample> void count_pairs(const Array& a, const Array& b, const Array& counts) {
  constexpr std::uint64_t kLevels = std::numeric_limits<Sample>::max() + 1;
  clear<std::uint32_t>(counts);
  for_each_place(a, [&](std::size_t x, std::size_t y) {
    const std::size_t column = a.row<Sample>(y)[x] * counts.width / kLevels;
    const std::size_t row = b.row<Sample>(y)[x] * counts.height / kLevels;
    ++counts.row<std::uint32_t>(row)[column];
  });
}

template <class Total, class Element> Total sum_of(const Array& values) {
  Total total = 0;
  for_each_place(values, [&](std::size_t x, std::size_t y) { total += values.row<Element>(y)[x]; });
  return total;
}

template <class Element> double dot_product(const Array& a, const Array& b) {
  double total = 0;
  for_each_place(a, [&](std::size_t x, std::size_t y) {
    total += static_cast<double>(a.row<Element>(y)[x]) * b.row<Element>(y)[x];
  });
  return total;
}

/// A float holds every integer sample exactly.
float gap_between(float a, float b) {
  if (std::isnan(a) || std::isnan(b)) {
    return std::isnan(a) && std::isnan(b) ? 0 : std::numeric_limits<float>::infinity();
  }
  return a == b ? 0 : std::abs(a - b);
}

template <class Sample>
DifferenceTotals differences(const Array& a, const Array& b, const Filler& filler) {
  DifferenceTotals totals;
  for_each_place(a, [&](std::size_t x, std::size_t y) {
    const double gap = gap_between(a.row<Sample>(y)[x], b.row<Sample>(y)[x]);
    if (gap != 0 && !filler.is_at(x)) {
      totals.add({1, gap, gap, gap * gap});
    }
  });
  return totals;
}

class ReferenceArrays final : public ArrayExecutor {
public:
  void histogram(const Array& ids, const Array& counts) override {
    require_on_host({ids.memory, counts.memory});
    result_.integer = counts.element_bytes == 1 ? count_ids<std::uint8_t>(ids, counts)
                                                : count_ids<std::uint32_t>(ids, counts);
  }

  void joint_histogram(const Array& x, const Array& y, const Array& counts) override {
    require_on_host({x.memory, y.memory, counts.memory});
    (x.element_bytes == 1 ? count_pairs<std::uint8_t> : count_pairs<std::uint16_t>)(x, y, counts);
  }

  void sum(const Array& values) override {
    require_on_host({values.memory});
    if (!values.is_float) {
      result_.integer = sum_of<std::int64_t, std::int32_t>(values);
    } else {
      result_.real = values.element_bytes == sizeof(float) ? sum_of<double, float>(values)
                                                           : sum_of<double, double>(values);
    }
  }

  void dot(const Array& a, const Array& b) override {
    require_on_host({a.memory, b.memory});
    result_.real =
        a.element_bytes == sizeof(float) ? dot_product<float>(a, b) : dot_product<double>(a, b);
  }

  void transpose(const Array& from, const Array& to) override {
    require_on_host({from.memory, to.memory});
    const std::size_t bytes = from.element_bytes;
    for_each_place(from, [&](std::size_t x, std::size_t y) {
      std::memcpy(to.row(x) + y * bytes, from.row(y) + x * bytes, bytes);
    });
  }

  void compare(const ConstImageView& a, const ConstImageView& b) override {
    require_on_host({a.memory, b.memory});
    const int bytes = sample_size(a.info.format);
    const auto between = bytes == 1   ? differences<std::uint8_t>
                         : bytes == 2 ? differences<std::uint16_t>
                                      : differences<float>;
    DifferenceTotals totals;
    for (int plane = 0; plane < plane_count(a.info.format); ++plane) {
      totals.add(between(as_array(a, plane), as_array(b, plane), Filler(a.info)));
    }
    result_.difference = totals.summary(a.info);
  }

  ArrayResult finish() override { return std::exchange(result_, {}); }

private:
  ArrayResult result_;
};

} // namespace

std::unique_ptr<ArrayExecutor> make_reference_arrays() {
  return std::make_unique<ReferenceArrays>();
}

} // namespace rowflow::detail
