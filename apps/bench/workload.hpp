#pragma once

#include "frame_ring.hpp"
#include "rig.hpp"

namespace rowflow::bench {

/// The frames of one task, filled with its input. Rowflow, the limit and the peers all work on
/// these. It must outlive its trials.
class Workload {
public:
  Workload(const Device& device, Rig& rig, const Task& task, Memory input, Memory output,
           Pace pace);

  /// The frames that `check` looks at.
  [[nodiscard]] const ImageView& from() const { return inputs_[0]; }
  [[nodiscard]] ImageView to() const { return output(0); }

  [[nodiscard]] Trial trial(const Job& job, Launch launch) const;

  /// Runs for the first time the very trial that will be timed, into poisoned memory: neither an
  /// earlier result nor a graph that recorded nothing can pass. Says what is wrong, if anything.
  [[nodiscard]] std::optional<std::string> check(const Contender& contender,
                                                 const Trial& trial) const;

private:
  [[nodiscard]] ImageView output(std::size_t frame) const {
    return outputs_ ? (*outputs_)[frame] : ImageView{};
  }

  Rig& rig_;
  const Expected& expected_;
  Pace pace_;
  FrameRing inputs_;
  std::optional<FrameRing> outputs_;
  /// Of all trials, so that none gets the frame that another just had.
  mutable std::size_t turns_ = 0;
};

} // namespace rowflow::bench
