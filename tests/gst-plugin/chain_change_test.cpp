// Setting `chain` while frames flow.

#include "each_backend.hpp"
#include "rig.hpp"
#include "support/scoped_variable.hpp"

#include <gst/base/gstbasetransform.h>

#include <atomic>
#include <future>
#include <thread>

namespace rowflow::test {
namespace {

constexpr ImageInfo kInfo{Format::nv12, 34, 18};

/// Sets `chain`, and filters the picture until that has taken over. Returns how many frames went
/// through `previous` first.
int change_chain(Harness& harness, const std::string& previous, const std::string& chain,
                 const Picture& picture) {
  harness.set_chain(chain);
  CHECK(harness.chain() == chain);
  for (int frames = 0;; ++frames) {
    const Picture output = harness.filter(picture);
    const bool has_changed = is_running(harness.element(), chain);
    REQUIRE(output == expected(has_changed ? chain : previous, picture));
    REQUIRE(harness.messages().warnings.empty());
    if (has_changed) {
      return frames;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

/// An environment in which no kernel is found in the cache, or ever gets there.
ScopedVariable without_cache() { return {"ROWFLOW_CACHE_DIR", "/dev/null/cache"}; }

} // namespace

BACKEND_CASE("A new chain takes over between two frames, and renegotiates if it must") {
  std::string previous = "histogram";
  Harness harness(backend, previous);
  const Picture picture = noise(kInfo);
  CHECK(harness.filter(picture) == picture);

  for (const char* chain :
       {"add(3)", "add(9)", "gray | crop(2, 2, 8, 6)", "histogram", "gray", "add(3)", ""}) {
    CAPTURE(chain);
    const int delay = change_chain(harness, std::exchange(previous, chain), chain, picture);
    CHECK((delay == 0 || backend == Backend::cuda));
  }
}

BACKEND_CASE("Chains change between queues, and the source's frames stay in our memory") {
  const std::vector<std::string> chains{"add(3)", "histogram", "gray", "histogram", "blur"};
  Pipeline pipeline("videotestsrc name=source pattern=snow ! " + caps_text(kInfo) +
                    " ! queue max-size-buffers=2 ! " + element_text(backend, chains[0]) +
                    " ! queue max-size-buffers=2 ! identity sleep-time=500 ! fakesink");
  const Ref<GstElement> filter = pipeline.filter();
  std::vector<std::string> used;
  std::size_t wanted = 0;
  int frames_with_it = 0;
  const Probe change(filter.get(), "src", [&](GstBuffer* /*frame*/, const GstCaps* /*caps*/) {
    used.push_back(text_in(stats_of(filter.get()).get(), "chain"));
    if (wanted < chains.size() && is_running(filter.get(), chains[wanted]) &&
        ++frames_with_it == 4) {
      frames_with_it = 0;
      if (++wanted < chains.size()) {
        g_object_set(filter.get(), "chain", chains[wanted].c_str(), nullptr);
      } else {
        gst_pad_push_event(GST_BASE_TRANSFORM_SRC_PAD(filter.get()), gst_event_new_eos());
      }
    }
  });

  const Run run = pipeline.run();
  CAPTURE(run.messages.errors, run.messages.warnings);
  REQUIRE(wanted == chains.size());
  for (std::size_t frame = 0; frame < run.outputs.size(); ++frame) {
    REQUIRE(run.outputs[frame] == expected(used[frame], run.inputs[frame]));
  }
  CHECK(run.foreign_inputs == 0);
}

BACKEND_CASE("New levels take over with the next frame, and compile nothing even with no cache") {
  const ScopedVariable no_cache = without_cache();
  const std::string first = "add(3) | gain(2) | threshold(90)";
  Harness harness(backend, first);
  const Picture picture = noise(kInfo);
  harness.filter(picture);
  const std::uint64_t compiles = harness.stat("compiles");
  CHECK((compiles > 0) == (backend == Backend::cuda));

  CHECK(change_chain(harness, first, "add(-4) | gain(0.5, offset=3) | threshold(60)", picture) ==
        0);
  CHECK(harness.stat("compiles") == compiles);
}

TEST_CASE("Frames flow while a new chain compiles", "[gpu]") {
  if (const auto gpu = open_gpu()) {
    const ScopedVariable no_cache = without_cache();
    Harness harness(Backend::cuda, "add(3)");
    const Picture picture = noise(kInfo);
    harness.filter(picture);
    const std::uint64_t compiles = harness.stat("compiles");

    SECTION("and it then takes over") {
      CHECK(change_chain(harness, "add(3)", "blur | sobel", picture) > 1);
      CHECK(harness.stat("compiles") > compiles);
    }
    SECTION("and it never does if the old one is set again") {
      harness.set_chain("blur | sobel");
      harness.filter(picture);
      CHECK(change_chain(harness, "add(3)", "add(5)", picture) == 0);
      // One plan is made at a time, so this one follows that which was given up.
      change_chain(harness, "add(5)", "invert", picture);
    }
    SECTION("and new caps get the new chain at once") {
      harness.set_chain("blur | sobel");
      harness.filter(picture);
      const Picture other = noise({Format::gray8, 20, 10});
      harness.send_caps(caps_text(other.info));
      CHECK(harness.filter(other) == expected("blur | sobel", other));
      change_chain(harness, "blur | sobel", "invert", other);
    }
    SECTION("and the element may stop meanwhile") {
      harness.set_chain("blur | sobel");
      harness.filter(picture);
      CHECK(gst_element_set_state(harness.element(), GST_STATE_NULL) == GST_STATE_CHANGE_SUCCESS);
      CHECK(harness.chain() == "blur | sobel");
    }
  }
}

TEST_CASE("A chain that cannot take over posts one warning, and the old one runs on") {
  const auto [chain, reason] = GENERATE(table<std::string, std::string>({
      {"blurr", "blurr"},
      {"crop(30, 0, 8, 8)", "crop"},
      {"crop(0, 0, 8, 8)", "downstream"},
      {"tensor", "downstream"},
  }));
  Harness harness(Backend::reference, "invert");
  gst_harness_set_sink_caps_str(harness.get(), "video/x-raw,format=NV12,width=34");
  const Picture picture = noise(kInfo);
  harness.filter(picture);

  harness.set_chain(chain);
  CHECK(harness.filter(picture) == expected("invert", picture));
  CHECK(harness.filter(picture) == expected("invert", picture));
  CHECK(harness.chain() == "invert");
  CHECK(harness.messages().errors.empty());
  REQUIRE(harness.messages().warnings.size() == 1);
  CHECK_THAT(harness.messages().warnings[0], mentions(reason));
}

TEST_CASE("A chain may be set for caps that are about to arrive") {
  Harness harness(Backend::reference, "crop(0, 0, 32, 16)");
  harness.filter(noise(kInfo));

  const Picture small = noise({Format::nv12, 8, 8});
  harness.set_chain("crop(2, 2, 4, 4)");
  harness.send_caps(caps_text(small.info));
  CHECK(harness.filter(small) == expected("crop(2, 2, 4, 4)", small));
}

TEST_CASE("A chain set after the last frame is the one that the next start uses") {
  Harness harness(Backend::reference, "invert");
  const Picture picture = noise(kInfo);
  harness.filter(picture);

  harness.set_chain("gray");
  gst_element_set_state(harness.element(), GST_STATE_READY);
  gst_harness_play(harness.get());
  gst_pad_set_active(harness.get()->srcpad, FALSE);
  gst_pad_set_active(harness.get()->srcpad, TRUE);
  gst_harness_push_event(harness.get(), gst_event_new_stream_start("second"));
  CHECK(harness.filter(picture) == expected("gray", picture));
  CHECK(harness.stat("frames") == 1);
}

BACKEND_CASE("Padded frames still on their way are repacked when a chain starts passing through") {
  Harness harness(backend, "add(3)");
  const Picture picture = noise(kInfo);
  const Layout padded{{64, 64}, {0, 64 * 18}};
  harness.filter(picture, padded);

  change_chain(harness, "add(3)", "histogram", picture);
  Ref<GstBuffer> input = to_buffer(picture, padded);
  input->pts = GST_SECOND;
  const Ref<GstBuffer> output = harness.transform(std::move(input));
  CHECK(gst_buffer_get_video_meta(output.get()) == nullptr);
  CHECK(output->pts == GST_SECOND);
  CHECK(harness.read(output) == picture);
}

BACKEND_CASE("Chains set from another thread never split a frame or drop one") {
  Harness harness(backend, "add(1)");
  const ImageInfo info{Format::gray8, 64, 48};
  std::atomic<int> changes = 0;
  const std::future<void> setter = std::async(std::launch::async, [&] {
    for (; changes < 200; ++changes) {
      harness.set_chain(changes % 2 == 0 ? "add(2)" : "add(1)");
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  });

  while (changes < 200) {
    const Picture output = harness.filter(flat(info, 10));
    REQUIRE((output == flat(info, 11) || output == flat(info, 12)));
  }
  CHECK(harness.filter(flat(info, 10)) == flat(info, 11));
}

} // namespace rowflow::test
