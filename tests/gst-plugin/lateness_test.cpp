// Frames that a sink reports as late.

#include "rig.hpp"
#include "support/catch.hpp"

namespace rowflow::test {
namespace {

constexpr ImageInfo kTiny{Format::gray8, 16, 8};

void report_lateness(Harness& harness) {
  gst_harness_push_upstream_event(
      harness.get(), gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 1.0, GST_SECOND, GST_SECOND));
}

void push_at(Harness& harness, GstClockTime time) {
  Ref<GstBuffer> input = to_buffer(noise(kTiny));
  input->pts = time;
  REQUIRE(harness.push(std::move(input)) == GST_FLOW_OK);
}

} // namespace

TEST_CASE("A frame that is already late is dropped, and counted") {
  Harness harness(Backend::reference, "blur");
  harness.send_caps(caps_text(kTiny));
  report_lateness(harness);
  push_at(harness, GST_SECOND);
  push_at(harness, 10 * GST_SECOND);
  REQUIRE(gst_harness_buffers_received(harness.get()) == 1);
  CHECK(Ref<GstBuffer>(gst_harness_pull(harness.get()))->pts == 10 * GST_SECOND);
  CHECK(harness.stat("frames") == 1);
  CHECK(harness.stat("dropped") == 1);
}

TEST_CASE("A chain that measures or learns takes late frames too, from when it is set") {
  Harness harness(Backend::reference, "blur");
  harness.send_caps(caps_text(kTiny));
  report_lateness(harness);
  harness.set_chain(GENERATE("measure", "blur | histogram", "motion", "autolevel(smoothing=0.5)"));
  push_at(harness, GST_SECOND);
  report_lateness(harness);
  push_at(harness, GST_SECOND + 1);
  CHECK(harness.stat("frames") == 2);
  CHECK(harness.stat("dropped") == 0);
}

TEST_CASE("Before a slow sink every frame is measured, and no element upstream drops one") {
  Pipeline pipeline("videotestsrc num-buffers=30 ! video/x-raw,format=RGB,framerate=300/1 ! "
                    "videoconvert ! video/x-raw,format=NV12 ! " +
                    element_text(Backend::cpu, "blur", "first") + " ! " +
                    element_text(Backend::cpu, "motion | measure") +
                    " ! identity sleep-time=10000 ! fakesink sync=true qos=true");
  CHECK(pipeline.play().statistics.size() == 30);
}

} // namespace rowflow::test
