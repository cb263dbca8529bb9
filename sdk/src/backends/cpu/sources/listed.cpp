#include "backends/cpu/sources/source.hpp"

#include <numeric>

// Resizes whose taps are listed.

namespace rowflow::detail::cpu {
namespace {

using kernels::AxisTap;

int weight_of(const ListedAxis& axis, Row at) {
  return std::accumulate(axis.list(at), axis.list(at) + axis.each, 0,
                         [](int sum, const AxisTap& tap) { return sum + tap.weight; });
}

/// Whether each column is the input's own.
bool changes_nothing(const ListedAxis& across, const Plane& input) {
  int x = 0;
  return across.size() == input.width &&
         std::all_of(across.taps.begin(), across.taps.end(),
                     [&](const AxisTap& tap) { return tap.first == x++ && tap.weight != 0; });
}

/// Sums down columns in SIMD, as `area` does. With holes, each column has a weight of its own.
template <class Sample> class ListedRows {
  static constexpr bool kIsFloat = std::is_same_v<Sample, float>;
  using ColumnSum = std::conditional_t<kIsFloat, double, std::uint32_t>;

public:
  ListedRows(Context& context, Plane input, const Resample& gather, int channel)
      : context_(context), input_(std::move(input)),
        across_(gather.listed_across(layout_of(gather.input.format).components[channel])),
        down_(gather.listed_down(layout_of(gather.input.format).components[channel])),
        keeps_columns_(changes_nothing(across_, input_)), skips_holes_(gather.skips_holes),
        buffer_(input_.bytes()), sums_(input_.samples()), weights_(input_.width) {
    std::memcpy(fill_.data(), fill_pixel(gather, input_, channel).bytes(), input_.pixel_bytes());
  }

  [[nodiscard]] Plane shape() const {
    return {input_.type, input_.step, across_.size(), down_.size()};
  }

  const u8* operator()(Row y, u8* room) {
    const AxisTap* rows = down_.list(y);
    if (keeps_columns_ && !skips_holes_ && rows->weight != 0 &&
        rows->weight == weight_of(down_, y)) {
      return input_.get(rows->first, room);
    }
    std::fill(sums_.begin(), sums_.end(), 0);
    std::fill(weights_.begin(), weights_.end(), skips_holes_ ? 0 : weight_of(down_, y));
    std::for_each_n(rows, down_.each, [this](const AxisTap& row) { add_row(row); });
    auto* out = reinterpret_cast<Sample*>(room);
    for (int x = 0; x < across_.size(); ++x) {
      for (int sample = 0; sample < input_.step; ++sample) {
        *out++ = mean_at(x, sample);
      }
    }
    return room;
  }

private:
  void add_row(const AxisTap& row) {
    if (row.weight == 0) {
      return;
    }
    const u8* bytes = input_.get(row.first, buffer_.row());
    if (!skips_holes_) {
      return context_.kernels.add_to_columns(input_.type, bytes, row.weight,
                                             reinterpret_cast<u8*>(sums_.data()), input_.samples(),
                                             context_.ahead());
    }
    const auto* samples = reinterpret_cast<const Sample*>(bytes);
    const Sample hole = fill_[0];
    const auto weight = static_cast<std::uint32_t>(row.weight);
    for (int x = 0; x < input_.width; ++x) {
      const bool counts = kernels::is_reading(samples[x], hole);
      sums_[x] += counts ? static_cast<ColumnSum>(samples[x]) * weight : 0;
      weights_[x] += counts ? weight : 0;
    }
  }

  [[nodiscard]] Sample mean_at(int x, int sample) const {
    kernels::WeightedMean<Sample> mean;
    std::for_each_n(across_.list(x), across_.each, [&](const AxisTap& column) {
      if (const auto weight = static_cast<std::uint64_t>(column.weight); weight != 0) {
        mean.sum += sums_[column.first * input_.step + sample] * weight;
        mean.total += weights_[column.first] * weight;
      }
    });
    return mean.or_else(fill_[sample]);
  }

  Context& context_;
  Plane input_;
  ListedAxis across_;
  ListedAxis down_;
  bool keeps_columns_;
  bool skips_holes_;
  std::array<Sample, 4> fill_{};
  RowBuffer buffer_;
  std::vector<ColumnSum> sums_;
  std::vector<std::uint32_t> weights_;
};

} // namespace

Plane resized_by_lists(Context& context, const Plane& input, const Resample& gather, int channel) {
  return with_sample_type(input.type, [&](auto sample) {
    ListedRows<decltype(sample)> rows(context, input, gather, channel);
    const Plane shape = rows.shape();
    return shape.made_by(std::move(rows));
  });
}

} // namespace rowflow::detail::cpu
