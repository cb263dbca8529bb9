// Which frame of a further input `rowflowmix` takes for each of the main one.

#include "mix_rig.hpp"
#include "support/catch.hpp"

#include <gst/check/gsttestclock.h>

#include <atomic>
#include <random>

namespace rowflow::test {
namespace {

constexpr ImageInfo kTiny{Format::gray8, 8, 4};
constexpr const char* kShowRight = "r = input(right); blend(r, weight=1)";
constexpr GstClockTime kNoTime = GST_CLOCK_TIME_NONE;

using Times = std::vector<GstClockTime>;
using Numbers = std::vector<int>;

int number_of(const Picture& picture) { return picture.planes[0][0]; }

/// The numbers of the further frames that go with main frames at those times.
Numbers chosen(const Times& main, const Times& right, GstClockTime right_duration) {
  Mix mix(Backend::cpu, kShowRight);
  for (const GstClockTime time : main) {
    mix.send("main", flat(kTiny, 255), time, kNoTime);
  }
  for (std::size_t i = 0; i < right.size(); ++i) {
    mix.send("right", flat(kTiny, i), right[i], right_duration);
  }
  mix.end("right");
  Numbers numbers;
  for (const GstClockTime time : main) {
    const Ref<GstBuffer> output = mix.pull();
    CHECK((output->pts == time || time == kNoTime));
    numbers.push_back(number_of(read_picture(output.get(), mix.caps())));
  }
  mix.end("main");
  CHECK(mix.finish().errors.empty());
  return numbers;
}

Times in_ms(Times times) {
  for (GstClockTime& time : times) {
    time *= kMs;
  }
  return times;
}

/// A live mix, whose clock moves only when the test says so.
struct LiveMix {
  LiveMix()
      : clock((load_plugin(), gst_test_clock_new())), mix(Backend::cpu, kShowRight, clock.get()) {}

  /// Sets the time, and ends the waits that are over by then, until `is_done`.
  template <class Test> void run_at(GstClockTime time, const Test& is_done) {
    gst_test_clock_set_time(GST_TEST_CLOCK(clock.get()), time);
    for (int tries = 0; !is_done(); ++tries) {
      REQUIRE(tries < 60'000);
      if (GstClockID id = gst_test_clock_process_next_clock_id(GST_TEST_CLOCK(clock.get()))) {
        gst_clock_id_unref(id);
      }
      g_usleep(1000);
    }
  }

  int pull_at(GstClockTime time) {
    ++frames;
    run_at(time, [&] { return mix.stat("frames") >= frames; });
    return number_of(mix.pull_picture());
  }

  Ref<GstClock> clock;
  Mix mix;
  std::uint64_t frames = 0;
};

} // namespace

TEST_CASE("A further input gives the frame that is current, at any rate") {
  const GstClockTime duration = GENERATE(kNoTime, 20 * kMs);
  CHECK(chosen(in_ms({0, 10, 20, 30, 40}), in_ms({0, 20, 40}), duration) == Numbers{0, 0, 1, 1, 2});
  CHECK(chosen(in_ms({0, 50, 100}), in_ms({0, 20, 40, 60, 80, 100, 120}), duration) ==
        Numbers{0, 2, 5});
  // The first serves before its time, and the last after its end.
  CHECK(chosen(in_ms({0, 30, 50, 500}), in_ms({25, 45}), duration) == Numbers{0, 0, 1, 1});
}

TEST_CASE("Timestamps that a container has rounded still pair, and none pair in order") {
  CHECK(chosen({0, 33'333'333, 66'666'666, 100'000'000}, in_ms({0, 33, 67, 100}), 33'333'333) ==
        Numbers{0, 1, 2, 3});
  CHECK(chosen(in_ms({0, 1, 2}), in_ms({0, 1, 2}), kMs) == Numbers{0, 1, 2});
  CHECK(chosen(Times(4, kNoTime), Times(3, kNoTime), kNoTime) == Numbers{0, 1, 2, 2});
}

TEST_CASE("Frames pair by running time, and not by timestamp") {
  Mix mix(Backend::cpu, kShowRight);
  gst_pad_set_offset(Ref<GstPad>(gst_pad_get_peer(mix.pad("sink_right").get())).get(),
                     -20 * GST_MSECOND);
  for (int i = 0; i < 4; ++i) {
    mix.send("right", flat(kTiny, i), i * 10 * kMs);
  }
  mix.send("main", flat(kTiny, 255), 0);
  CHECK(number_of(mix.pull_picture()) == 2);
}

TEST_CASE("A live mix drops frames until each input has one, and then holds one that is late") {
  LiveMix live;
  live.mix.send("main", flat(kTiny, 255), 0);
  live.run_at(5 * kMs, [&] { return live.mix.stat("dropped") == 1; });
  CHECK(live.mix.stat("frames") == 0);

  live.mix.send("right", flat(kTiny, 1), 10 * kMs);
  live.mix.send("main", flat(kTiny, 255), 10 * kMs);
  CHECK(live.pull_at(5 * kMs) == 1); // It need not wait for its time.
  live.mix.send("main", flat(kTiny, 255), 20 * kMs);
  CHECK(live.pull_at(25 * kMs) == 1);

  // Far more than a pad queues.
  live.mix.send("main", flat(kTiny, 255), 200 * kMs);
  for (int i = 2; i <= 20; ++i) {
    live.mix.send("right", flat(kTiny, i), i * 10 * kMs);
  }
  CHECK(live.pull_at(30 * kMs) == 20);
  live.mix.end("main");
  CHECK(live.mix.finish().errors.empty());
}

TEST_CASE("A live input flows on while the main one stalls") {
  LiveMix live;
  std::atomic<int> arrived = 0;
  const Probe count(live.mix.pipeline().filter().get(), "sink_right",
                    [&](GstBuffer*, const GstCaps*) { ++arrived; });
  for (int i = 0; i < 20; ++i) {
    live.mix.send("right", flat(kTiny, i), i * 10 * kMs);
  }
  live.run_at(200 * kMs, [&] { return arrived == 20; });
  CHECK(live.mix.stat("frames") == 0);
}

TEST_CASE("After each seek a mix gives the frames of its target, and has forgotten earlier ones") {
  const std::string source = "videotestsrc name=";
  const std::string caps = " ! video/x-raw,format=GRAY8,width=8,height=4,framerate=";
  Pipeline pipeline(
      source + "main" + caps + "30/1 ! " +
      mix_text(Backend::cpu, "r = input(right); expr('(v + r) / 2') | expr('mix(last, v, 0.5)')") +
      " ! queue max-size-buffers=3 ! identity sleep-time=1000 ! fakesink name=sink " + source +
      "right" + caps + "15/1 ! filter.sink_right");
  const auto number = [](GstBuffer* buffer, const GstCaps* /*caps*/) {
    write_picture(flat(kTiny, gst_util_uint64_scale_round(buffer->pts, 30, GST_SECOND)), buffer);
  };
  const Probe main(pipeline.element("main").get(), "src", number);
  const Probe right(pipeline.element("right").get(), "src", number);
  std::atomic<int> first_after_flush = -1;
  const Probe arrive(pipeline.element("sink").get(), "sink",
                     [&](GstBuffer* buffer, const GstCaps* now) {
                       if (GST_BUFFER_IS_DISCONT(buffer)) {
                         first_after_flush = number_of(read_picture(buffer, now));
                       }
                     });
  const auto settles = [&] {
    return gst_element_get_state(pipeline.get(), nullptr, nullptr, 60 * GST_SECOND) ==
           GST_STATE_CHANGE_SUCCESS;
  };

  std::minstd_rand random;
  for (int seek = 0; seek < 100; ++seek) {
    gst_element_set_state(pipeline.get(), seek % 2 == 0 ? GST_STATE_PAUSED : GST_STATE_PLAYING);
    CHECK(settles());
    const int target = 2 * static_cast<int>(random() % 128);
    CHECK(gst_element_seek_simple(pipeline.get(), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                  gst_util_uint64_scale_ceil(target, GST_SECOND, 30)));
    CHECK(settles());
    CHECK(first_after_flush.exchange(-1) == target);
  }
  gst_element_set_state(pipeline.get(), GST_STATE_NULL);
}

TEST_CASE("A mix refuses a seek that an input cannot follow, and plays on") {
  Mix mix(Backend::cpu, kShowRight);
  mix.send("right", flat(kTiny, 1), 0, GST_SECOND);
  mix.send("main", flat(kTiny, 255), 0);
  mix.pull();
  CHECK_FALSE(
      gst_element_seek_simple(mix.pipeline().get(), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
  mix.end("right");
  mix.send("main", flat(kTiny, 255), 10 * kMs);
  CHECK(number_of(mix.pull_picture()) == 1);
}

TEST_CASE("A gap or a flush on a further input leaves the main one flowing") {
  Mix mix(Backend::cpu, kShowRight);
  const Ref<GstPad> right = mix.pad("sink_right");
  mix.send("right", flat(kTiny, 1), 0);
  mix.send("main", flat(kTiny, 255), 0);
  CHECK(number_of(mix.pull_picture()) == 1);
  gst_pad_send_event(right.get(), gst_event_new_gap(10 * kMs, 10 * kMs));
  mix.send("main", flat(kTiny, 255), 10 * kMs);
  CHECK(number_of(mix.pull_picture()) == 1);

  gst_pad_send_event(right.get(), gst_event_new_flush_start());
  gst_pad_send_event(right.get(), gst_event_new_flush_stop(FALSE));
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  gst_pad_send_event(right.get(), gst_event_new_segment(&segment));
  mix.send("main", flat(kTiny, 255), 20 * kMs);
  mix.send("right", flat(kTiny, 2), 500 * kMs);
  CHECK(number_of(mix.pull_picture()) == 2);
}

} // namespace rowflow::test
