#pragma once

#include "cpu/channel_rows.hpp"
#include "plan/steps.hpp"

namespace rowflow::detail::cpu {

/// Writes the work's output as a tensor, from rows of gray or RGB.
class TensorSink {
public:
  /// The pass ends with a `TensorOperation`.
  TensorSink(Context& context, const Planes& planes, const Pass& pass);

  void write(Row y);

private:
  Context& context_;
  TensorInfo shape_;
  bool is_large_;
  Rect varied_;
  SampleType element_type_;
  ChannelRows rows_;
  Elements elements_;
  std::array<int, 3> sources_{}; ///< The input's channel for each of the tensor's.
  RowBuffer apart_;
  RowBuffer short_row_;
};

} // namespace rowflow::detail::cpu
