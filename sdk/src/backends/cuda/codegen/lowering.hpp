#pragma once

#include "backends/cuda/codegen/program.hpp"

namespace rowflow::detail::cuda {

struct StageText {
  std::string user_code; ///< It goes first in the kernel's text.
  std::string stages;    ///< Each with a comma before it.
};

/// Turns steps into device stages, and gives `program` each one's arguments and shared memory.
StageText write_stages(const Pass& pass, Feed feed, const KernelTuning& tuning, Program& program);

} // namespace rowflow::detail::cuda
