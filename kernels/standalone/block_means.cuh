#pragma once

#include "shared/blocks.cuh"
#include "walk/lanes.cuh"

// Gives regions the means of their blocks. It works on a frame where that lies,
// and touches only the blocks under regions. A few threads read all of a block before they write
// it.

namespace rowflow::kernels {

template <class Sample> struct BlockMeans {
  using Launch = BlockMeansLaunch;
  static constexpr int kThreads = kBlockMeansThreads;
  static constexpr int kResidentBlocks = 1;

  static __forceinline__ void run(const Launch& launch) {
    const u32 across = launch.columns.end - launch.columns.first;
    const u32 down = launch.rows.end - launch.rows.first;
    const u32 task = blockIdx.x * (kThreads / launch.group) + threadIdx.x / launch.group;
    const u32 index = task / (across * down);
    const Channel channel = index == 0   ? launch.channels[0]
                            : index == 1 ? launch.channels[1]
                                         : launch.channels[2];
    const Stretch columns = samples_of_block(launch.columns.first + task % across, launch.block,
                                             channel.shift_x, channel.width);
    const Stretch rows = samples_of_block(launch.rows.first + task / across % down, launch.block,
                                          channel.shift_y, channel.height);
    const int member = threadIdx.x % launch.group;
    const auto each_sample = [&](Stretch xs, Stretch ys, const auto& visit) {
      for (int x = xs.first + member; x < xs.end; x += launch.group) {
#pragma unroll 4
        for (int y = ys.first; y < ys.end; ++y) {
          visit(reinterpret_cast<Sample*>(channel.first + y * channel.pitch) + x * channel.step, x);
        }
      }
    };
    const auto each_part = [&](const auto& visit) {
      for (int i = 0; i < launch.regions.count && index < launch.channel_count; ++i) {
        const Region region = launch.regions.at[i];
        const Stretch xs =
            common_part(columns, samples_under(region.left, region.right, channel.shift_x));
        const Stretch ys =
            common_part(rows, samples_under(region.top, region.bottom, channel.shift_y));
        if (xs.first < xs.end && ys.first < ys.end) {
          visit(xs, ys);
        }
      }
    };

    bool is_shown = false;
    each_part([&](Stretch, Stretch) { is_shown = true; });
    Either<kSame<Sample, float>, double, u32> sum = 0;
    if (is_shown) {
      each_sample(columns, rows, [&](const Sample* sample, int /*x*/) { sum += *sample; });
    }
    __syncwarp();
    for (int distance = 1; distance < launch.group; distance *= 2) {
      sum += __shfl_xor_sync(kAllLanes, sum, distance);
    }
    if (is_shown) {
      const u32 count = (columns.end - columns.first) * (rows.end - rows.first);
      const Sample mean = (sum + (kSame<Sample, float> ? 0 : count / 2)) / count;
      each_part([&](Stretch xs, Stretch ys) {
        each_sample(xs, ys, [&](Sample* sample, int x) {
          *sample = mean;
          if (channel.has_spare && x + 1 == channel.width) {
            sample[channel.step] = mean;
          }
        });
      });
    }
  }
};

} // namespace rowflow::kernels
