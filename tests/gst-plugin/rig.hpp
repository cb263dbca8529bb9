#pragma once

// Two ways to drive the element: frame by frame on the test's thread, or in a whole pipeline.

#include "frames.hpp"

#include <gst/check/gstharness.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace rowflow::test {

/// Starts GStreamer, once, with the plugin that was built beside this program. If its leak tracer
/// finds anything alive at exit, the program aborts.
void load_plugin();

/// Whether a plugin that is installed has it.
bool has_element(const char* name);

/// What was posted on a bus.
struct Messages {
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
  std::vector<std::string> copy_warnings; ///< Apart, since most tests push memory of their own.
  std::vector<Ref<GstStructure>> statistics;
  int latency_changes = 0;
  std::pair<GQuark, gint> last_error_code{};

  void add(GstMessage* message);
  [[nodiscard]] bool last_error_is(GQuark domain, gint code) const {
    return last_error_code == std::pair(domain, code);
  }
};

Histogram histogram_in(const GstStructure* message, const std::string& field = "histogram");
std::uint64_t number_in(const GstStructure* structure, const char* field);
/// Empty if there is no such field.
std::string text_in(const GstStructure* structure, const char* field);

Ref<GstStructure> stats_of(GstElement* element);
/// Whether that chain is the one that frames go through.
bool is_running(GstElement* element, const std::string& chain);

/// Shows `watch` each buffer that crosses a pad, while it lives.
class Probe {
public:
  using Watch = std::function<void(GstBuffer*, const GstCaps*)>;

  Probe(GstElement* element, const char* pad, Watch watch);
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  ~Probe() { gst_pad_remove_probe(pad_.get(), id_); }

private:
  Watch watch_;
  Ref<GstPad> pad_;
  gulong id_;
};

/// One element, playing, between two test pads.
class Harness {
public:
  /// With `continuous`, buffers are strips, in that mode.
  Harness(Backend backend, const std::string& chain, std::optional<StreamMode> continuous = {});
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;
  ~Harness();

  [[nodiscard]] GstHarness* get() const { return harness_.get(); }
  [[nodiscard]] GstElement* element() const { return harness_->element; }

  void set_chain(const std::string& chain);
  [[nodiscard]] std::string chain() const;
  [[nodiscard]] std::uint64_t stat(const char* field) const;
  /// All that the element has posted so far.
  const Messages& messages();

  void send_caps(const std::string& caps);
  GstFlowReturn push(Ref<GstBuffer> buffer);
  /// Pushes a buffer, and requires one to come out.
  Ref<GstBuffer> transform(Ref<GstBuffer> buffer);
  /// Sends the picture's caps if none were sent, and returns what comes out.
  Picture filter(const Picture& picture, const Layout& layout = {});
  [[nodiscard]] Picture read(const Ref<GstBuffer>& output) const;
  [[nodiscard]] Ref<GstCaps> output_caps() const;
  [[nodiscard]] GstVideoInfo output_video() const;
  /// Whether the element takes these caps. Unlike `send_caps`, it lets them be refused.
  bool try_caps(const std::string& caps);

  /// The element's answer to an allocation query for the caps that were sent.
  [[nodiscard]] Ref<GstQuery> query_allocation() const;

private:
  Ref<GstBus> bus_;
  std::unique_ptr<GstHarness, decltype(&gst_harness_teardown)> harness_{nullptr,
                                                                        gst_harness_teardown};
  Messages messages_;
};

/// What one run of a pipeline did, seen at its element named `filter`.
struct Run {
  std::vector<Picture> inputs;
  std::vector<Picture> outputs;
  std::size_t foreign_inputs = 0; ///< Those not in our memory, which a GPU must copy.
  Messages messages;
  Ref<GstStructure> stats;
};

/// A pipeline in gst-launch's words. It makes no assertion, so any thread may run one.
class Pipeline {
public:
  explicit Pipeline(const std::string& description);

  /// The `rowflow` named `filter`.
  [[nodiscard]] Ref<GstElement> filter() const { return element("filter"); }
  [[nodiscard]] Ref<GstElement> element(const char* name) const;
  [[nodiscard]] GstElement* get() const { return pipeline_.get(); }

  /// Plays to the end or to an error, and returns to the NULL state.
  Messages play();
  /// The same, and records what `filter` does.
  Run run();

private:
  Ref<GstElement> pipeline_;
};

/// Whether the peer of `asking` offers any of `caps`, when asked with that filter or with none.
bool offers(GstPad* asking, const char* caps, const char* filter = nullptr);

/// `rowflow` with its properties, in gst-launch's words.
std::string element_text(Backend backend, const std::string& chain,
                         const std::string& name = "filter");

/// Such as the open files in /proc/self/fd.
std::ptrdiff_t entries_in(const char* folder);

/// `videotestsrc` and its caps, ready for the next element.
std::string test_source(const ImageInfo& info, int frames, const std::string& pattern = "snow");

/// Requires that many frames to have come out, each as the reference has it, with no error.
void check_frames(const Run& run, const std::string& chain, std::size_t frames);

} // namespace rowflow::test
