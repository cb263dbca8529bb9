#pragma once

#include "backends/cuda/codegen/program.hpp"

#include <set>

namespace rowflow::detail::cuda {

struct StageText {
  std::string user_code;         ///< It goes first in the kernel's text.
  std::set<std::string> headers; ///< Those that define the stages.
  std::string formulas;          ///< The classes of its expressions.
  std::string stages;            ///< Each with a comma before it.
  std::string chroma_stages;     ///< Likewise, for chroma. Their arguments come last.
};

/// Turns nodes into device stages, and gives `program` each one's arguments and shared memory.
StageText write_stages(const Pass& pass, Feed feed, const KernelTuning& tuning, Program& program);

/// The kernels of a pass that `runs_alone`. A transposition has one for its first plane, and one
/// for the others if they differ.
std::vector<std::string> standalone_sources(const Node& node);

} // namespace rowflow::detail::cuda
