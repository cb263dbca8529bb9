#pragma once

#include "common/controls.hpp"
#include "common/handles.hpp"
#include "stream/backlog.hpp"
#include "stream/incoming_regions.hpp"
#include "stream/planner.hpp"
#include "stream/pools.hpp"

#include <rowflow/error.hpp>

#include <functional>
#include <memory>

namespace rowflow::gst {

/// The element between start and stop: the plan that frames go through, and its changes. Only the
/// streaming thread calls.
class Stream {
public:
  /// Tells the element of a plan that has taken over. There was none before the first.
  using PlanWatch = std::function<void(const Plan& plan, const Plan* previous)>;

  /// Throws if the chain does not parse or the device cannot be opened.
  Stream(const Pads& pads, Controls& controls, PlanWatch watch);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  /// Null until caps arrive.
  [[nodiscard]] const Plan* plan() const { return plan_.get(); }
  [[nodiscard]] bool is_continuous() const { return planner_.is_continuous(); }

  /// Plans for new caps, before the base class negotiates them. Throws if the chain does not fit.
  /// If the frames stay as they are, so does what the chain has learned from them.
  void set_input_caps(GstCaps* caps, const FurtherFormats& further = {});
  [[nodiscard]] bool has_input_caps(const GstCaps* caps) const;
  /// Plans again if the caps name no colours, and the surface in `input` has others than planned.
  void follow_surface(GstBuffer* input);
  /// Plans again if downstream now wants another format or kind of memory.
  void follow_downstream();
  /// Between two frames: changes to a chain that was set, once it is ready, or warns why not.
  /// For one that hides, it waits.
  void update_chain();

  [[nodiscard]] const SharedDevice& device_for(MemoryKind kind) {
    return planner_.device_for(kind);
  }
  [[nodiscard]] IncomingRegions& regions() { return regions_; }

  bool propose_allocation(GstQuery* query);
  /// The same for an input that may have no plan yet, and of which `held` buffers are kept.
  bool propose_allocation(const FrameFormat& input, guint held, GstQuery* query);
  bool decide_allocation(GstQuery* query);
  /// Upstream is about to free its buffers.
  void release_inputs() { imports_.release_inputs(); }

  /// Null if `input` may pass through as it is, else a copy that downstream can read.
  Owned<GstBuffer> repack_for_downstream(GstBuffer* input);
  /// `output` is null when passing through. The plan then has the frame's statistics. It may
  /// return a blank message for them.
  std::optional<BlankMessage> process(GstBuffer* input, GstBuffer* output,
                                      const FurtherFrames& further = {});

  /// For a plan that joins strips: `output` waits in the backlog for the result of `input`.
  void feed(GstBuffer* input, Owned<GstBuffer> output);
  /// Finishes the strips in the backlog, as a new plan also does. The next starts a new image.
  void end_image();
  /// The same for a caller that has cleared the backlog. Earlier frames are forgotten too.
  void forget_image();
  [[nodiscard]] Backlog& backlog() { return backlog_; }

private:
  /// Returns whether `work` went through. If it throws, the chain is rejected with a warning.
  template <class Work> bool try_chain(const ChainSlot::Setting& setting, const Work& work);
  void plan_for(GstCaps* caps);
  /// Returns whether the chain differs only in levels from the running one, which then takes them.
  bool take_levels(const ChainSlot::Setting& setting);
  void adopt_finished_plan();
  /// Tells other threads of the chain that now runs.
  void show_chain();
  void install(std::unique_ptr<Plan> plan);
  /// Returns whether `on-error` asks for the CPU and the CPU can go on, and then prepares that.
  /// The buffers are those of the frame that met the fault, if one did.
  bool leave_gpu(const Error& error, const GstCaps* input_caps, GstBuffer* input = nullptr,
                 GstBuffer* output = nullptr);
  void note_input(GstBuffer* input);
  void warn_if_copies_go_on(const Plan::Outcome& outcome, const FurtherFrames& further);

  Pads pads_;
  Controls& controls_;
  PlanWatch watch_;
  Imports imports_;
  Planner planner_;
  Pools pools_;
  IncomingRegions regions_;
  Owned<GstCaps> sent_caps_; ///< As upstream has them. The plan's may also name their colours.
  std::unique_ptr<Plan> plan_;
  Backlog backlog_;
  const char* input_type_ = nullptr;
  int frames_copied_in_a_row_ = 0;
  bool has_warned_of_copies_ = false;
};

} // namespace rowflow::gst
