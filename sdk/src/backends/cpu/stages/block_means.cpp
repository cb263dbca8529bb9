#include "backends/cpu/stages/block_means.hpp"

#include <cstring>

namespace rowflow::detail::cpu {

BlockAverager::BlockAverager(const Kernels& kernels, const ImageInfo& frame, int block)
    : kernels_(kernels), type_(sample_type(frame)), block_(block),
      sums_(static_cast<int>(row_bytes(frame) * sizeof(std::uint32_t)) + 8),
      means_(frame.width * sample_size(type_)) {}

template <class Sample>
void BlockAverager::find_means(const kernels::Channel& channel, kernels::Stretch blocks,
                               kernels::Stretch rows) {
  constexpr bool kIsFloat = std::is_same_v<Sample, float>;
  using Total = std::conditional_t<kIsFloat, double, std::uint32_t>;
  const auto columns_of = [&](int block) {
    return kernels::samples_of_block(block, block_, channel.shift_x, channel.width);
  };
  const int left = columns_of(blocks.first).first;
  const int count = (columns_of(blocks.end - 1).end - left - 1) * channel.step + 1;
  auto* sums = reinterpret_cast<Total*>(sums_.row());
  std::fill_n(sums, count, 0);
  for (int y = rows.first; y < rows.end; ++y) {
    kernels_.add_to_columns(
        type_, channel.first + y * channel.pitch + left * channel.step * sizeof(Sample), 1,
        sums_.row(), count, {});
  }
  for (int block = blocks.first; block < blocks.end; ++block) {
    const auto [first, end] = columns_of(block);
    const int samples = std::max(end - first, 1) * (rows.end - rows.first);
    Total sum = kIsFloat ? 0 : samples / 2;
    for (int x = first; x < end; ++x) {
      sum += sums[(x - left) * channel.step];
    }
    std::fill_n(reinterpret_cast<Sample*>(means_.row()) + first, end - first, sum / samples);
  }
}

template <class Sample>
void BlockAverager::apply(const kernels::Channel& channel, const kernels::Regions& regions,
                          int block_row) {
  const kernels::Stretch rows =
      kernels::samples_of_block(block_row, block_, channel.shift_y, channel.height);
  const auto each_part = [&](const auto& visit) {
    std::for_each(regions.at, regions.at + regions.count, [&](const kernels::Region& region) {
      const kernels::Stretch ys = kernels::common_part(
          rows, kernels::samples_under(region.top, region.bottom, channel.shift_y));
      if (ys.first < ys.end) {
        visit(region, ys);
      }
    });
  };
  each_part([&](const kernels::Region& region, kernels::Stretch /*ys*/) {
    find_means<Sample>(channel, kernels::blocks_under(region.left, region.right, block_), rows);
  });
  each_part([&](const kernels::Region& region, kernels::Stretch ys) {
    const auto [first, end] = kernels::samples_under(region.left, region.right, channel.shift_x);
    const auto* means = reinterpret_cast<const Sample*>(means_.row());
    const int step = channel.step;
    for (int y = ys.first; y < ys.end; ++y) {
      auto* row = reinterpret_cast<Sample*>(channel.first + y * channel.pitch);
      if (step == 1) {
        std::copy(means + first, means + end, row + first);
        continue;
      }
      for (int x = first; x < end; ++x) {
        row[x * step] = means[x];
      }
      if (channel.has_spare && end == channel.width) {
        row[end * step] = means[end - 1];
      }
    }
  });
}

void BlockAverager::apply(const ImageView& frame, const kernels::Regions& regions) {
  if (regions.count == 0) {
    return;
  }
  const kernels::Stretch rows =
      kernels::blocks_under(regions.hull.top, regions.hull.bottom, block_);
  for (int row = rows.first; row < rows.end; ++row) {
    for (int index = 0; index < averaged_channels(frame.info.format); ++index) {
      for (int field = 0; field < field_count(frame.info); ++field) {
        with_sample_type(type_, [&](auto sample) {
          apply<decltype(sample)>(channel_of(frame, index, field), regions, row);
        });
      }
    }
  }
}

} // namespace rowflow::detail::cpu
