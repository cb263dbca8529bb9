#include "backends/cuda/driver/memory.hpp"
#include "frame_ring.hpp"
#include "gpu/gpu.hpp"
#include "gpu/yardsticks.hpp"
#include "image/layout.hpp"
#include "peers/peers.hpp"
#include "rig.hpp"

#include <algorithm>

namespace rowflow::bench {
namespace {

using detail::frame_bytes;

constexpr std::size_t kRingBytes = std::size_t{600} << 20; // Ten times the largest L2 cache.
constexpr std::size_t kMostFrames = 128;
constexpr std::size_t kFewestCalls = 8; // Spreads the cost of starting a graph.
/// A job so slow that a ring takes longer is not bound by memory, and gets a part of the ring.
constexpr double kLongestTrialUs = 25e3;

class GpuRig final : public Rig {
public:
  explicit GpuRig(const Device& device) : device_(device) {
    add_library("npp", load_npp);
    add_library("cub", load_cub);
    libraries_.emplace_back([this](const Case& spec) { return yardsticks_.peers(spec); });
    libraries_.emplace_back(scalar_peers);
  }

  std::size_t ring_size(std::size_t bytes) const override {
    // A board's CPU shares this memory, and a case has two rings and a peer's scratch.
    const std::size_t ring_bytes = std::min(kRingBytes, gpu_.free_bytes() / 8);
    return std::clamp<std::size_t>(ring_bytes / bytes, 1, kMostFrames);
  }

  Job limit(const Task& task) const override {
    const std::size_t written = task.output ? frame_bytes(*task.output) : 0;
    const Job job = task.further_bytes == 0
                        ? yardsticks_.limit(task.bytes_read, written)
                        : yardsticks_.limit(task.bytes_read, written,
                                            device_bytes(device_, task.further_bytes));
    const bool copies = task.spec.staged || task.spec.memory == Memory::host;
    return copies ? staged(job, task.spec.input, task.output) : in_place(job);
  }

  std::vector<Peer> peers(const Task& task) const override {
    const Case& spec = task.spec;
    std::vector<Peer> found;
    // The memory section compares kinds of memory, not libraries.
    if (spec.section == "memory") {
      return found;
    }
    for (const PeerLibrary& library : libraries_) {
      for (Peer& peer : library(spec)) {
        if (!peer.on_cpu && spec.memory != Memory::device) {
          peer.make = [this, &task, make = peer.make] { return for_host_frames(make(), task); };
        }
        found.push_back(std::move(peer));
      }
    }
    return found;
  }

  std::vector<std::string> absent_peers() const override { return absent_; }

  Job experiment(const Case& spec) const override {
    if (spec.subject == Subject::shared_tile) {
      return yardsticks_.shared_tile(spec.tile);
    }
    if (spec.staged) {
      return [this](From from, To to) { queue_copy(from, to); };
    }
    return in_place(yardsticks_.limit(frame_bytes(spec.input), frame_bytes(spec.input)));
  }

  Job staged(const Job& job, const ImageInfo& input,
             const std::optional<ImageInfo>& output) const override {
    const auto frame = [&](const ImageInfo& info) {
      return std::make_shared<FrameRing>(device_, info, Memory::device, 1);
    };
    return
        [this, job, in = frame(input), out = output ? frame(*output) : nullptr](From from, To to) {
          queue_copy(from, (*in)[0]);
          job((*in)[0], out ? (*out)[0] : to);
          if (out) {
            queue_copy((*out)[0], to);
          }
        };
  }

  std::unique_ptr<RowFilter> echo(int width) const override {
    return make_echo(device_, gpu_, yardsticks_, width);
  }

  std::int64_t device_bytes_in_use() const override {
    return free_at_first_ - static_cast<std::int64_t>(gpu_.free_bytes());
  }

  SubmitOptions submit_options() const override { return SubmitOptions().on_stream(gpu_.stream()); }

  void finish() const override { gpu_.finish(); }

  Trial back_to_back(const std::function<void(std::size_t)>& start, std::size_t frames,
                     Launch launch) const override {
    // The first call of a kernel loads it, which a graph cannot record.
    start(0);
    finish();
    const double us = std::max(gpu_.elapsed_us([&] { start(0); }), 1.0);
    const auto calls =
        std::clamp<std::size_t>(kLongestTrialUs / us, 1, std::max(frames, kFewestCalls));
    std::function<void()> enqueue = [=] {
      for (std::size_t call = 0; call < calls; ++call) {
        start(call % frames);
      }
    };
    if (launch == Launch::graph) {
      enqueue = gpu_.capture(enqueue);
    }
    // The graph points into what `start` keeps alive.
    return [this, enqueue, calls, start] { return gpu_.elapsed_us(enqueue) / calls; };
  }

  void fill(std::uint8_t* bytes, std::size_t size, Memory memory,
            std::uint8_t value) const override {
    if (memory == Memory::device) {
      gpu_.driver().fill(detail::cuda::device_address(bytes), value, size, gpu_.stream());
      finish();
    } else {
      std::fill_n(bytes, size, value);
    }
  }

  std::uint8_t* on_host(std::uint8_t* bytes, std::size_t size, Memory memory) override {
    if (memory != Memory::device) {
      return bytes;
    }
    if (!landing_ || landing_->size() < size) {
      landing_.emplace(device_, size, Memory::mapped);
    }
    gpu_.copy(bytes, landing_->data(), size);
    finish();
    return landing_->data();
  }

private:
  void add_library(const std::string& name, PeerLibrary (*load)(const Device&, const Gpu&)) {
    try {
      libraries_.push_back(load(device_, gpu_));
    } catch (const Error& error) {
      absent_.push_back("The peer " + name + " is absent: " + error.what());
    }
  }

  void queue_copy(From from, To to) const {
    gpu_.copy(from.planes[0].data, to.planes[0].data, frame_bytes(from.info));
  }

  /// Gives the job the GPU's addresses of mapped frames, and attaches managed ones to the stream.
  Job in_place(const Job& job) const {
    const auto reached = [this](const ImageView& frame) {
      return detail::cuda::reach(gpu_.context(), frame, gpu_.stream()).value_or(frame);
    };
    return [=](From from, To to) { job(reached(from), reached(to)); };
  }

  /// A library that reads a frame several times does best with a copy of it, unless it is managed.
  Contender for_host_frames(Contender peer, const Task& task) const {
    peer.job = task.spec.memory == Memory::managed ? in_place(peer.job)
                                                   : staged(peer.job, task.spec.input, task.output);
    return peer;
  }

  const Device& device_;
  Gpu gpu_;
  std::int64_t free_at_first_ = static_cast<std::int64_t>(gpu_.free_bytes());
  Yardsticks yardsticks_{gpu_};
  std::vector<PeerLibrary> libraries_;
  std::vector<std::string> absent_;
  std::optional<Buffer> landing_; ///< Pinned, and kept, because pinning is slow.
};

} // namespace

std::unique_ptr<Rig> make_gpu_rig(const Device& device) { return std::make_unique<GpuRig>(device); }

} // namespace rowflow::bench
