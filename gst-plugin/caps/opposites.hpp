#pragma once

#include "caps/memory_kind.hpp"
#include "caps/trials.hpp"
#include "common/handles.hpp"

#include <vector>

namespace rowflow::gst {

struct FormatPair {
  Format input;
  Format output; ///< It may have no caps.
};

/// Of each format that the chain takes. Those that pass unchanged come first, so that a source with
/// a choice sends what is wanted.
std::vector<FormatPair> format_pairs(const Chain& chain);

/// Collects what may be opposite the structures of raw video or tensors that it is given.
class Opposites {
public:
  /// The chain must outlive it.
  explicit Opposites(const Chain& chain);

  void add_outputs(const GstStructure* input, MemoryKind kind);
  void add_inputs(const GstStructure* output, MemoryKind kind);

  Owned<GstCaps> direct{gst_caps_new_empty()};    ///< Through the chain as it is.
  Owned<GstCaps> converted{gst_caps_new_empty()}; ///< With a `convert` after it.
  /// Inputs whose result may have another size or shape than was given. Planning then says so.
  Owned<GstCaps> doubtful{gst_caps_new_empty()};

private:
  void add_inputs_of_video(const GstStructure* output, MemoryKind kind);
  void add_inputs_of_tensors(const GstStructure* output, MemoryKind kind);
  /// All but the format.
  [[nodiscard]] Owned<GstStructure> opposite_of(const GstStructure* given) const;
  Owned<GstStructure> with_format(const GstStructure* opposite, Format format, FormatPair pair);
  /// The only one from which the chain gives the size of `output`, if there is one.
  std::optional<Trials::Size> input_size_for(const GstStructure* output);

  const Chain& chain_;
  std::vector<FormatPair> pairs_;
  bool gives_tensors_;
  Trials trials_;
};

} // namespace rowflow::gst
