#pragma once

#include "streams/row_filter.hpp"
#include "tasks/contender.hpp"
#include "tasks/task.hpp"
#include "timing.hpp"

#include <rowflow/filter.hpp>

namespace rowflow::bench {

/// What measuring needs from a kind of device.
class Rig {
public:
  virtual ~Rig() = default;

  /// How many frames of this size to take in turn, so that none is found in a cache.
  [[nodiscard]] virtual std::size_t ring_size(std::size_t frame_bytes) const = 0;

  /// A job that moves the task's bytes and computes nothing.
  [[nodiscard]] virtual Job limit(const Task& task) const = 0;
  [[nodiscard]] virtual std::vector<Peer> peers(const Task& task) const = 0;
  /// For each peer that cannot run here, a sentence that says why.
  [[nodiscard]] virtual std::vector<std::string> absent_peers() const = 0;
  /// The job of a case that tries the hardware and not Rowflow: a transfer or a shared tile.
  [[nodiscard]] virtual Job experiment(const Case& spec) const = 0;
  /// Makes a job for frames on the host of one for frames in device memory, by copying them.
  [[nodiscard]] virtual Job staged(const Job& job, const ImageInfo& input,
                                   const std::optional<ImageInfo>& output) const = 0;

  /// The limit for a stream: a bare resident kernel that hands each row back.
  [[nodiscard]] virtual std::unique_ptr<RowFilter> echo(int width) const = 0;
  [[nodiscard]] virtual std::int64_t device_bytes_in_use() const = 0;

  /// Puts a filter's frames in the queue that the other jobs use.
  [[nodiscard]] virtual SubmitOptions submit_options() const = 0;
  /// Waits for all that jobs have started. After a fault of the device it throws for good.
  virtual void finish() const = 0;
  /// A trial that starts each frame of a ring back to back, timed by the device.
  [[nodiscard]] virtual Trial back_to_back(const std::function<void(std::size_t frame)>& start,
                                           std::size_t frames, Launch launch) const = 0;

  /// Overwrites bytes in any kind of memory, and waits.
  virtual void fill(std::uint8_t* bytes, std::size_t size, Memory memory,
                    std::uint8_t value) const = 0;
  /// The bytes where the CPU can read them, until the next call.
  [[nodiscard]] virtual std::uint8_t* on_host(std::uint8_t* bytes, std::size_t size,
                                              Memory memory) = 0;
};

Device open_device(Backend backend, int cpu_threads = 1);

/// The device must outlive the rig.
std::unique_ptr<Rig> make_rig(const Device& device);

// What it chooses from.

std::unique_ptr<Rig> make_cpu_rig();
/// For a `cuda` device on the first GPU's primary context. Only the calling thread may use it.
std::unique_ptr<Rig> make_gpu_rig(const Device& device);

} // namespace rowflow::bench
