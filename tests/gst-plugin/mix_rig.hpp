#pragma once

#include "rig.hpp"

#include <string>

namespace rowflow::test {

inline constexpr GstClockTime kMs = GST_MSECOND;
/// Shows each byte of both inputs.
inline constexpr const char* kBlend = "r = input(right); blend(r)";

/// `rowflowmix name=filter` with its properties, in gst-launch's words.
std::string mix_text(Backend backend, const std::string& chain);

/// A playing `rowflowmix` between the sources `main` and `right`, which the test feeds, and a sink.
class Mix {
public:
  /// With a `clock` the sources are live. `after` is any elements before the sink, ending in "!".
  Mix(Backend backend, const std::string& chain, GstClock* clock = nullptr,
      const std::string& after = "");
  Mix(const Mix&) = delete;
  Mix& operator=(const Mix&) = delete;
  ~Mix();

  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] Ref<GstPad> pad(const char* name) const;

  /// These return at once.
  void send(const char* source, Ref<GstBuffer> buffer, const std::string& caps, GstClockTime time,
            GstClockTime duration = 10 * kMs);
  void send(const char* source, const Picture& picture, GstClockTime time,
            GstClockTime duration = 10 * kMs);
  void end(const char* source);

  /// Waits for the next output, and requires one.
  Ref<GstBuffer> pull();
  Picture pull_picture();
  /// Those of the last output.
  [[nodiscard]] const GstCaps* caps() const { return caps_.get(); }
  /// Waits for the end or for an error, and returns all that was posted.
  Messages finish();

  void set_chain(const std::string& chain);
  [[nodiscard]] std::uint64_t stat(const char* field) const;

private:
  Pipeline pipeline_;
  Ref<GstCaps> caps_;
};

/// Plays a pipeline whose `filter` is a `rowflowmix` with inputs of one rate. The frames at the
/// elements `main` and `right` must give those at `end`. Returns the copies that were made.
std::uint64_t check_mixed(Pipeline& pipeline, const std::string& chain, std::size_t frames);

} // namespace rowflow::test
