#pragma once

#include "backends/cpu/lowering.hpp"
#include "backends/cpu/rows/channel_rows.hpp"

namespace rowflow::detail::cpu {

/// Writes the work's output as a tensor, from rows of gray or RGB.
class TensorSink {
public:
  /// The pass ends with `ToTensor`.
  TensorSink(Context& context, const Stages& stages, const Pass& pass);

  void write(Row y);

private:
  void make_elements(Row y);

  Context& context_;
  TensorInfo shape_;
  bool is_large_;
  Rect varied_;
  SampleType element_type_;
  ChannelRows rows_;
  /// Set if `rows_` are converted from YUV, which `mix_` can do on the way to the elements.
  std::optional<ChannelRows> yuv_rows_;
  Mix mix_;
  Elements elements_;
  std::array<int, 3> sources_{}; ///< The input's channel for each of the tensor's.
  RowBuffer apart_;
  RowBuffer short_row_;
};

} // namespace rowflow::detail::cpu
