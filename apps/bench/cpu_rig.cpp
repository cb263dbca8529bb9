#include "image/layout.hpp"
#include "peers/peers.hpp"
#include "rig.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace rowflow::bench {
namespace {

Peer on_one_thread(const Case& spec) {
  return {"single", "Rowflow on one thread", [&spec] {
            const auto filter = std::make_shared<Filter>(open_device(Backend::cpu),
                                                         Chain::parse(spec.chain), spec.input);
            return Contender{
                [filter](From from, To to) { filter->run(from, to); }, {}, Launch::blocking};
          }};
}

class CpuRig final : public Rig {
public:
  /// Several times any L2 cache. The larger frames of the scaling section come from main memory.
  std::size_t ring_size(std::size_t frame_bytes) const override {
    constexpr std::size_t kRingBytes = 8 << 20; // Four frames of 1080p, as in a camera's pool.
    return std::clamp<std::size_t>(kRingBytes / frame_bytes, 2, 64);
  }

  /// Copies as many bytes as are both read and written, and only reads or writes the rest.
  Job limit(const Task& task) const override {
    const std::size_t read = task.bytes_read;
    const std::size_t written = task.output ? detail::frame_bytes(*task.output) : 0;
    const std::size_t both = std::min(read, written);
    return [=, further = std::vector<std::uint8_t>(task.further_bytes, 1)](From from, To to) {
      const std::uint8_t* bytes = from.planes[0].data;
      const auto either = [](std::uint8_t a, std::uint8_t b) -> std::uint8_t { return a | b; };
      [[maybe_unused]] const volatile std::uint8_t seen = std::accumulate(
          further.begin(), further.end(),
          std::accumulate(bytes + both, bytes + read, std::uint8_t{0}, either), either);
      if (written > 0) {
        std::memcpy(to.planes[0].data, bytes, both);
        std::memset(to.planes[0].data + both, 0, written - both);
      }
    };
  }

  std::vector<Peer> peers(const Task& task) const override {
    if (task.spec.threads) {
      return *task.spec.threads > 1 ? std::vector{on_one_thread(task.spec)} : std::vector<Peer>{};
    }
    std::vector<Peer> all = scalar_peers(task.spec);
#ifdef ROWFLOW_HAS_OPENCV
    const std::vector<Peer> opencv = opencv_peers(task.spec);
    all.insert(all.end(), opencv.begin(), opencv.end());
#endif
    return all;
  }

  std::vector<std::string> absent_peers() const override {
#ifdef ROWFLOW_HAS_OPENCV
    return {};
#else
    return {"Without OpenCV: this build did not find its core and imgproc modules"};
#endif
  }

  Job experiment(const Case& spec) const override {
    throw Error(ErrorCode::unavailable, spec.name + " needs a GPU");
  }

  Job staged(const Job& job, const ImageInfo& /*input*/,
             const std::optional<ImageInfo>& /*output*/) const override {
    return job;
  }

  std::unique_ptr<RowFilter> echo(int /*width*/) const override {
    throw Error(ErrorCode::unavailable, "a resident kernel needs a GPU");
  }
  std::int64_t device_bytes_in_use() const override { return 0; }

  SubmitOptions submit_options() const override { return {}; }
  void finish() const override {}

  Trial back_to_back(const std::function<void(std::size_t)>& start, std::size_t frames,
                     Launch /*launch*/) const override {
    const auto run_ring = [=] {
      for (std::size_t frame = 0; frame < frames; ++frame) {
        start(frame);
      }
    };
    return [=] { return wall_clock_us(run_ring) / frames; };
  }

  void fill(std::uint8_t* bytes, std::size_t size, Memory /*memory*/,
            std::uint8_t value) const override {
    std::memset(bytes, value, size);
  }

  std::uint8_t* on_host(std::uint8_t* bytes, std::size_t /*size*/, Memory /*memory*/) override {
    return bytes;
  }
};

} // namespace

std::unique_ptr<Rig> make_cpu_rig() { return std::make_unique<CpuRig>(); }

} // namespace rowflow::bench
