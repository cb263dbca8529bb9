#pragma once

#include "image/allocation.hpp"
#include "schedule/liveness.hpp"

#include <rowflow/image.hpp>

#include <functional>
#include <optional>
#include <vector>

namespace rowflow::detail {

/// The buffers of one filter. They serve any graph that differs only in adjustable parameters.
class Buffers {
public:
  Buffers(BufferPlan plan, const std::function<Allocation(const BufferPlan::Buffer&)>& allocate);

  [[nodiscard]] std::uint8_t* address(const Value& value) const;
  /// What a pass loads. Of a value with no rows, only the first plane's address is set.
  [[nodiscard]] ConstImageView source_of(const Pass& pass, const ConstImageView& input) const;
  /// Where its result goes, if anywhere.
  [[nodiscard]] std::optional<ImageView> target_of(const Pass& pass,
                                                   const std::optional<ImageView>& output) const;

private:
  [[nodiscard]] ImageView view(const Value& value) const;

  std::vector<std::optional<std::size_t>> buffer_of_;
  std::vector<Allocation> buffers_;
};

} // namespace rowflow::detail
