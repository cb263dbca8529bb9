#pragma once

#include "caps/output.hpp"
#include "common/handles.hpp"
#include "memory/frame_access.hpp"
#include "metas/statistics_message.hpp"
#include "stream/filters.hpp"
#include "stream/further.hpp"
#include "stream/strip_filter.hpp"

#include <rowflow/region_map.hpp>

#include <array>
#include <memory>
#include <optional>

namespace rowflow::gst {

/// What only frames show of a stream, and a plan should be ready for.
struct Expectations {
  Memory memory = Memory::host;
  bool interlaced_frames = false; ///< Under `interlace-mode=mixed`.
};

/// All that a plan is made from.
struct Recipe {
  Chain chain;
  Owned<GstCaps> input_caps;
  Output output;
  SharedDevice device;
  std::optional<StreamMode> continuous; ///< Empty for whole frames.
  FurtherFormats further;               ///< Of the inputs that the chain names.
  Expectations expected{};
};

/// One chain, compiled for one set of caps. It knows nothing of the element, so any thread may
/// build it while another plan runs.
class Plan {
public:
  struct Outcome {
    int copies = 0;
    int compiles = 0;
    bool awaits_pinning = false;                 ///< The input may not need its copy the next time.
    std::optional<BlankMessage> blank_message{}; ///< Made while the GPU worked.
  };

  /// `imports` must outlive the plan, and is used only for frames. Throws if the chain does not
  /// fit. It goes on with the filters of an `earlier` plan if they suit, and so with what they have
  /// learned. The two must then be used by one thread.
  Plan(Recipe recipe, Imports& imports, const Plan* earlier);

  /// As the user gave it.
  [[nodiscard]] const Chain& chain() const { return recipe_.chain; }
  /// What frames go through: that chain, and the conversion that downstream may need.
  [[nodiscard]] const Chain& whole_chain() const { return whole_chain_; }
  /// Whether downstream gets another result than the chain's own, or other caps for it.
  [[nodiscard]] bool is_adapted() const {
    return recipe_.output.conversion.has_value() || recipe_.output.is_relabelled;
  }
  [[nodiscard]] const SharedDevice& device() const { return recipe_.device; }
  [[nodiscard]] GstCaps* input_caps() const { return recipe_.input_caps.get(); }
  [[nodiscard]] GstCaps* output_caps() const { return recipe_.output.caps.get(); }
  [[nodiscard]] const FrameFormat& input() const { return input_; }
  [[nodiscard]] const FurtherFormats& further() const { return recipe_.further; }
  [[nodiscard]] const FrameFormat& output() const { return output_; }
  /// What frames have shown so far.
  [[nodiscard]] const Expectations& expected() const { return recipe_.expected; }
  [[nodiscard]] int compiles() const {
    return strips_ ? strips_->compiles() : filters_->compiles() - earlier_compiles_;
  }
  /// Whether buffers go through `strips`, and not through `run`.
  [[nodiscard]] bool joins_strips() const { return strips_ != nullptr; }
  /// How many later buffers one waits for.
  [[nodiscard]] int lag() const { return strips_ ? strips_->lag() : 0; }
  /// Whether the chain only measures and the memory stays, so that no output buffer is needed.
  [[nodiscard]] bool passes_through() const { return passes_through_; }
  /// Whether it passes buffers through and adds nothing to them either.
  [[nodiscard]] bool does_nothing() const { return does_nothing_; }
  [[nodiscard]] bool moves_pixels() const { return chain().effect() >= Effect::positions; }
  [[nodiscard]] bool takes_regions() const { return takes_regions_; }
  [[nodiscard]] bool expects_regions() const { return expects_regions_; }
  /// For the boxes of one frame. It is made when first needed, since most streams have none.
  [[nodiscard]] const RegionMap& region_map(const GstBuffer* input) const;
  /// Whether a meta of `input` is true of the output, or will be once its boxes are moved.
  [[nodiscard]] bool preserves(const GstMeta& meta, GstBuffer* input) const;

  /// For the same frames, whole, on another device.
  [[nodiscard]] Recipe recipe_for(SharedDevice other) const;

  /// Becomes the plan for `chain`, if only adjustable parameters differ. Returns whether it did.
  bool set_levels(const Chain& chain);

  /// The next buffer follows no earlier one.
  void forget();

  [[nodiscard]] StripFilter& strips() { return *strips_; }

  /// `output` is null for a plan that passes through, and `regions` if none are known.
  Outcome run(GstBuffer* input, const FurtherFrames& further, GstBuffer* output,
              const std::vector<Rect>* regions, bool posts_message);
  /// Those of the last run.
  [[nodiscard]] const Statistics& statistics() const { return statistics_; }

  /// Whether another device could take these buffers over.
  [[nodiscard]] bool is_in_reach_of(const SharedDevice& other, GstBuffer* input,
                                    GstBuffer* output) const;

  /// The pixels of `input` in a new buffer of system memory, laid out as the caps imply.
  [[nodiscard]] Owned<GstBuffer> repack(GstBuffer* input) const;

private:
  Recipe recipe_;
  Imports& imports_;
  Chain whole_chain_;
  FrameFormat input_;
  FrameFormat output_;
  bool shows_input_; ///< The output comes from the main input, and not from another picture.
  std::shared_ptr<Filters> filters_; ///< Either this or `strips_` is null.
  int earlier_compiles_ = 0;
  std::unique_ptr<StripFilter> strips_;
  bool passes_through_ = false;
  bool does_nothing_ = false;
  bool takes_regions_ = false;
  bool expects_regions_ = false;
  mutable std::array<std::optional<RegionMap>, 2> region_maps_; ///< Progressive, and interlaced.
  Statistics statistics_;
};

} // namespace rowflow::gst
