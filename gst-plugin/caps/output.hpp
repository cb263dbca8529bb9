#pragma once

// What comes out for fixed input caps.

#include "caps/memory_kind.hpp"
#include "common/handles.hpp"

#include <rowflow/chain.hpp>

#include <functional>
#include <optional>

namespace rowflow::gst {

struct Output {
  std::optional<Chain> conversion; ///< What follows the chain, if downstream needs that.
  Owned<GstCaps> caps;
  bool is_relabelled = false; ///< The caps have the pixel aspect or the chroma site that it needs.
};

/// Gives the part of some caps that downstream takes.
using AskDownstream = std::function<Owned<GstCaps>(GstCaps*)>;

/// The chain's own result if downstream takes it in any of `kinds`, the input's first. Otherwise
/// the nearest to it that downstream takes, and failing that what it refuses. Throws if the chain
/// does not fit `input`.
Output choose_output(const Chain& chain, const GstCaps* input, MemoryKinds kinds,
                     const AskDownstream& ask);

/// Throws if there is more to say of refused `input` caps than that they do not match.
void explain_refusal(const Chain& chain, const GstCaps* input, const MemoryKinds& kinds);

} // namespace rowflow::gst
