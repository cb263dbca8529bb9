#pragma once

#include "backends/job.hpp"
#include "image/allocation.hpp"
#include "schedule/liveness.hpp"

#include <rowflow/image.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rowflow::detail {

/// The buffers of one filter. They serve any graph that differs only in adjustable parameters.
class Buffers {
public:
  Buffers(BufferPlan plan, const std::function<Allocation(const BufferPlan::Buffer&)>& allocate);

  [[nodiscard]] std::uint8_t* address(const Value& value) const;
  /// Where a value lies, which may be an image of the job's. Of a value with no rows, only the
  /// first plane's address is set.
  [[nodiscard]] ConstImageView view_of(const Value& value, const Job& job) const;
  /// Where a pass's result goes, if anywhere.
  [[nodiscard]] std::optional<ImageView> target_of(const Pass& pass, const Job& job) const;
  /// For a value that has a buffer.
  [[nodiscard]] ImageView view(const Value& value) const;

private:
  std::vector<std::optional<std::size_t>> buffer_of_;
  std::vector<std::optional<std::size_t>> output_of_;
  std::vector<Allocation> buffers_;
};

/// Differs between two graphs of one filter if their constant images do.
std::string constants_of(const Graph& graph);

} // namespace rowflow::detail
