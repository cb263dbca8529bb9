#pragma once

#include "tasks/contender.hpp"

namespace rowflow::bench {

class Rig;

/// A case with all that is slow to make: its kernels and the reference's result.
struct Task {
  Task(const Case& what, const ConstImageView& frame) : spec(what), input(frame) {}
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  /// Rowflow's way to the result. `from` and `to` are the frames that are checked, and the task
  /// must outlive the contender.
  [[nodiscard]] virtual Contender contender(const Rig& rig, From from, To to) = 0;

  const Case& spec;
  ConstImageView input; ///< In host memory.
  Expected expected;
  std::optional<ImageInfo> output; ///< None if only numbers come out.
  std::size_t bytes_read = 0;      ///< Of the input.
  /// Of pictures and of further inputs and outputs, which lie in the same place for each frame.
  std::size_t further_bytes = 0;
  std::optional<std::uint32_t> launches; ///< Known once the contender's numbers have been read.
};

// Any thread may call these.

/// Leaves the kernel in the disk cache. An array function compiles only when it is called.
void warm_array_kernel(const Device& device, const ArrayCall& call);
std::unique_ptr<Task> make_array_task(const Device& device, const Case& spec,
                                      const ConstImageView& noise);
/// For any subject but planning and arrays.
std::unique_ptr<Task> make_chain_task(const Device& device, const Case& spec,
                                      const ConstImageView& scene);

} // namespace rowflow::bench
