#pragma once

#include "memory/frame_access.hpp"
#include "stream/further.hpp"

#include <rowflow/filter.hpp>

#include <array>
#include <optional>

namespace rowflow::gst {

/// All the inputs of one frame as images, for as long as this object lives.
class InputAccess {
public:
  /// It reaches those of `frames` that are `wanted`, and gives them to `options`.
  InputAccess(const FurtherFrame& main, const FurtherFormats& wanted, const FurtherFrames& frames,
              const SharedDevice& device, SubmitOptions& options);

  [[nodiscard]] const ImageView& main_view() const { return main_->view(); }
  [[nodiscard]] int copies() const { return copies_; }
  [[nodiscard]] bool awaits_pinning() const { return awaits_pinning_; }

private:
  std::array<std::optional<FrameAccess>, kMaxPorts> accesses_;
  const FrameAccess* main_ = nullptr;
  int copies_ = 0;
  bool awaits_pinning_ = false;
};

} // namespace rowflow::gst
