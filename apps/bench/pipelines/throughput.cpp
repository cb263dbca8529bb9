// Several pipelines in one process, beside a kernel that only copies such frames.

#include "backends/cuda/driver/memory.hpp"
#include "common/text.hpp"
#include "gpu/yardsticks.hpp"
#include "image/layout.hpp"
#include "pipelines/frames.hpp"
#include "pipelines/measures.hpp"
#include "timing.hpp"

#include <gst/app/gstappsrc.h>

#include <algorithm>
#include <deque>

namespace rowflow::bench {
namespace {

constexpr int kFrames = 400; // For each pipeline, in each round.
constexpr int kRing = 4;

class Pipeline {
public:
  Pipeline(const std::string& chain, const Uploader& uploader) : chain_(chain) {
    const std::string text = detail::concat("appsrc name=source max-bytes=0 caps=", kCaps,
                                            " ! rowflow name=filter backend=cuda chain=\"", chain,
                                            "\" ! fakesink name=sink");
    pipeline_.reset(GST_ELEMENT_CAST(gst_object_ref_sink(gst_parse_launch(text.c_str(), nullptr))));
    for (Ref<GstBuffer>& buffer : ring_) {
      buffer = uploader.make();
    }
  }
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }

  /// Queues the frames, and one more that goes through before the clock starts.
  void preroll() {
    gst_element_set_state(pipeline_.get(), GST_STATE_PAUSED);
    const Ref<GstElement> source = element("source");
    for (int frame = 0; frame <= kFrames; ++frame) {
      gst_app_src_push_buffer(GST_APP_SRC(source.get()),
                              gst_buffer_ref(ring_[frame % kRing].get()));
    }
    gst_app_src_end_of_stream(GST_APP_SRC(source.get()));
    await(GST_MESSAGE_ASYNC_DONE);
  }

  void play() { gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING); }
  void finish() { await(GST_MESSAGE_EOS); }

  void check() {
    GstSample* read = nullptr;
    g_object_get(element("sink").get(), "last-sample", &read, nullptr);
    const Ref<GstSample> last(read);
    require_right(gst_sample_get_buffer(read), chain_);
    require_no_copies(element("filter").get());
  }

  void stop() { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }

private:
  [[nodiscard]] Ref<GstElement> element(const char* name) const {
    return Ref<GstElement>(gst_bin_get_by_name(GST_BIN(pipeline_.get()), name));
  }

  void await(GstMessageType type) {
    const Ref<GstMessage> message(
        gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline_.get()), 60 * GST_SECOND,
                                   static_cast<GstMessageType>(type | GST_MESSAGE_ERROR)));
    if (!message || GST_MESSAGE_TYPE(message.get()) != type) {
      detail::fail(ErrorCode::internal, "a pipeline failed; GST_DEBUG=2 shows why");
    }
  }

  std::string chain_;
  Ref<GstBuffer> ring_[kRing];
  Ref<GstElement> pipeline_;
};

/// The copy kernel on a stream and on frames of its own.
struct Copier {
  explicit Copier(const Device& device) : output(device, kFrame) {
    for (int frame = 0; frame < kRing; ++frame) {
      copy(device, noise(), inputs.emplace_back(device, kFrame));
    }
  }

  /// Queues one frame, on the stream of `runner`.
  void queue(int frame, const Copier& runner) {
    const auto reached = [&](Image& image) {
      return detail::cuda::reach(gpu.context(), image.view(), runner.gpu.stream()).value();
    };
    runner.job(reached(inputs[frame % kRing]), reached(output));
  }

  Gpu gpu;
  Yardsticks yardsticks{gpu};
  Job job = yardsticks.limit(detail::frame_bytes(kFrame), detail::frame_bytes(kFrame));
  std::vector<Image> inputs;
  Image output;
};

} // namespace

Throughput measure_throughput(const Device& device, const std::string& chain, int count) {
  const Uploader uploader(kCaps);
  std::deque<Pipeline> pipelines;
  std::deque<Copier> copiers;
  for (int i = 0; i < count; ++i) {
    pipelines.emplace_back(chain, uploader);
    copiers.emplace_back(device);
  }
  const auto on_all = [&](void (Pipeline::*step)()) {
    std::for_each(pipelines.begin(), pipelines.end(), std::mem_fn(step));
  };
  const Trial through_pipelines = [&] {
    on_all(&Pipeline::preroll);
    const double us = wall_clock_us([&] {
      on_all(&Pipeline::play);
      on_all(&Pipeline::finish);
    });
    on_all(&Pipeline::check);
    on_all(&Pipeline::stop);
    return us;
  };
  const auto through_copies = [&](bool on_one_stream) {
    return wall_clock_us([&] {
      for (int frame = 0; frame < kFrames; ++frame) {
        for (Copier& copier : copiers) {
          copier.queue(frame, on_one_stream ? copiers.front() : copier);
        }
      }
      for (const Copier& copier : copiers) {
        copier.gpu.finish();
      }
    });
  };

  constexpr Schedule kRounds{5, 0, 0, 5};
  const std::vector<Timing> timings =
      time_in_turn({through_pipelines, [&] { return through_copies(true); },
                    [&] { return through_copies(false); }},
                   kRounds);
  for (const Copier& copier : copiers) {
    require_right(device, copier.output, "copy");
  }
  const auto rate = [&](double us) { return 1e6 * count * kFrames / us; };
  return {rate(timings[0].median_us), rate(std::min(timings[1].median_us, timings[2].median_us))};
}

} // namespace rowflow::bench
