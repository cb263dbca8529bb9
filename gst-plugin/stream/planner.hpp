#pragma once

#include "common/controls.hpp"
#include "common/pads.hpp"
#include "stream/plan.hpp"

#include <future>
#include <memory>
#include <optional>

namespace rowflow::gst {

/// Makes the plans of a started element: it picks the output's memory and the device, and compiles
/// on a thread of its own while frames flow. Only the streaming thread calls.
class Planner {
public:
  /// A plan that was made meanwhile. `get` throws what making it threw.
  struct Finished {
    ChainSlot::Setting setting;
    std::future<std::unique_ptr<Plan>> plan;
  };

  /// Throws if the device cannot be opened.
  Planner(const Pads& pads, Controls& controls, Imports& imports);

  /// The one for frames that are not in CUDAMemory.
  [[nodiscard]] const SharedDevice& device() const { return device_; }
  /// The one for frames in this kind of memory.
  const SharedDevice& device_for(MemoryKind kind);
  [[nodiscard]] bool is_continuous() const { return continuous_.has_value(); }
  [[nodiscard]] SharedDevice open_cpu() const;
  /// Makes all later plans for this device.
  void change_device(SharedDevice device) { device_ = std::move(device); }

  /// The further inputs that later plans can choose from. Returns whether they have changed.
  bool set_further(const FurtherFormats& further);
  [[nodiscard]] bool has_further_in(MemoryKind kind) const;

  /// With the memory and the format that downstream takes: the input's and the chain's if it can.
  /// Throws if the chain does not fit.
  Recipe recipe(const Chain& set, GstCaps* input_caps);
  [[nodiscard]] bool downstream_takes(GstCaps* caps) const;
  /// Throws unless downstream takes what the recipe gives.
  void check_downstream_takes(const Recipe& recipe) const;
  /// Given the `running` plan of the same chain, it keeps what that has learned if it can.
  [[nodiscard]] std::unique_ptr<Plan> make(Recipe recipe, const Plan* running = nullptr) const;

  /// One plan is in the making at a time, until `take_finished` has seen it done.
  [[nodiscard]] bool is_busy() const { return making_.has_value(); }
  void start(ChainSlot::Setting setting, Recipe recipe);
  /// The plan in the making is no longer wanted.
  void abandon() { is_wanted_ = false; }
  /// Never waits for a compiler.
  std::optional<Finished> take_finished();

private:
  [[nodiscard]] Owned<GstCaps> ask_downstream(GstCaps* caps) const;
  const SharedDevice& device_in_pipelines_context();

  Pads pads_;
  Controls& controls_;
  Imports& imports_;
  DeviceOptions options_;
  std::optional<StreamMode> continuous_;
  FurtherFormats further_;
  SharedDevice device_;
  SharedDevice cuda_memory_device_;
  std::optional<Finished> making_; ///< Destroying it waits for its thread.
  bool is_wanted_ = false;
};

} // namespace rowflow::gst
