#include "backends/cuda/codegen/reduction.hpp"

#include "operators/authoring.hpp"
#include "shared/totals.cuh"

namespace rowflow::detail::cuda {
namespace {

DeviceTap counter_of_bins(const TapOperation& tap, int channels, int most_shared_bytes) {
  const int bytes_per_copy = channels * tap.totals_per_channel * sizeof(kernels::u32);
  int copies = kernels::kWarpLanes;
  while (copies * bytes_per_copy > most_shared_bytes) {
    copies /= 2;
  }
  return {instantiate("Count", tap.device.type, copies), copies * bytes_per_copy};
}

} // namespace

DeviceTap device_tap(const TapOperation& tap, int channels, Orientation orientation,
                     int most_shared_bytes) {
  switch (tap.gathering) {
  case Gathering::summary:
    return {tap.device.type, channels * kernels::kSummaryBytes};
  case Gathering::row_sums:
    return {instantiate("RowSums", orientation.flip_y)};
  case Gathering::column_sums:
    return {instantiate("ColumnSums", orientation.flip_x)};
  case Gathering::bins:
    break;
  }
  return counter_of_bins(tap, channels, most_shared_bytes);
}

} // namespace rowflow::detail::cuda
