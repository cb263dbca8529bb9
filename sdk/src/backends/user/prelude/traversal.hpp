#pragma once

// The CPU's counterpart of kernels/custom/stage.cuh.

namespace rowflow::custom {

template <int kReach, int kChannelCount> struct InRows {
  static constexpr int kRadius = kReach;
  static constexpr int kChannels = kChannelCount;

  float at(int dx, int dy, int channel) const {
    return windows->rows[channel][kRadius + dy][x + dx];
  }

  const detail::UserWindows* windows;
  int x;
};

/// Everything is inlined, so that offsets become constants and the loop can be vectorised.
template <class Call> [[gnu::flatten]] void fill_row(detail::UserRow row, float* __restrict__ out) {
  for (int x = 0; x < row.width; ++x) {
    out[x] = Call::call({{row.windows, x}, x, row.y, row.width, row.height, row.channel, row.white},
                        row.values);
  }
}

} // namespace rowflow::custom
