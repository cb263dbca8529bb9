// Long runs, after which the process must hold what it held early on. The cases on a GPU run alone,
// because its free memory is that of all processes.

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>

// NOLINTNEXTLINE(*-reserved-identifier): AddressSanitizer's, which keeps freed pages.
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace rowflow::test {
namespace {

/// A level of limited range for each number, and what `invert` makes of it.
std::uint8_t luma(int number) { return 16 + number % 220; }
std::uint8_t inverted_luma(int number) { return 235 - number % 220; }

constexpr std::int64_t kMebibyte = 1 << 20;

/// Left to itself, glibc raises this threshold and then keeps freed frames in the arenas of
/// threads, where `malloc_trim` does not reach. They would look like growth.
const int kFramesGoBack = mallopt(M_MMAP_THRESHOLD, 128 << 10);

std::int64_t host_bytes() {
  if (__sanitizer_get_current_allocated_bytes != nullptr) {
    return __sanitizer_get_current_allocated_bytes();
  }
  malloc_trim(0);
  std::int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

std::int64_t gpu_bytes() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  const auto call = [driver](const char* name, auto... arguments) {
    if (reinterpret_cast<int (*)(decltype(arguments)...)>(dlsym(driver, name))(arguments...) != 0) {
      throw std::runtime_error(name);
    }
  };
  void* context = nullptr;
  std::size_t free = 0;
  std::size_t total = 0;
  call("cuDevicePrimaryCtxRetain", &context, 0);
  call("cuCtxPushCurrent_v2", context);
  call("cuMemGetInfo_v2", &free, &total);
  call("cuCtxPopCurrent_v2", &context);
  call("cuDevicePrimaryCtxRelease_v2", 0);
  return total - free;
}

struct Holdings {
  explicit Holdings(Backend backend) : gpu(backend == Backend::cuda ? gpu_bytes() : 0) {}

  std::int64_t gpu;
  std::int64_t host = host_bytes();
  std::ptrdiff_t files = entries_in("/proc/self/fd");
  std::ptrdiff_t threads = entries_in("/proc/self/task");
};

void check_level(const Holdings& early, const Holdings& late) {
  CHECK(late.host - early.host < 2 * kMebibyte);
  CHECK(late.gpu - early.gpu <= 2 * kMebibyte);
  CHECK(late.files == early.files);
  CHECK(late.threads <= early.threads + 2); // GLib's pool keeps a spare thread or two for a while.
}

void build_and_destroy(Backend backend) {
  std::optional<Holdings> early;
  for (int round = 0; round < 200; ++round) {
    if (round == 20) {
      early.emplace(backend);
    }
    Pipeline pipeline(test_source({Format::nv12, 1280, 720}, 3, "black") +
                      element_text(backend, "blur | histogram") + " ! fakesink");
    REQUIRE(pipeline.play().statistics.size() == 3);
  }
  check_level(*early, Holdings(backend));
}

/// The harness keeps every event that reaches its pads, and with them their caps.
void drop_events(const Harness& harness) {
  for (const auto pull : {gst_harness_try_pull_event, gst_harness_try_pull_upstream_event}) {
    while (Ref<GstEvent>(pull(harness.get()))) {
    }
  }
}

void change_size(Backend backend) {
  Harness harness(backend, "invert");
  if (GENERATE(false, true)) {
    gst_harness_set_sink_caps_str(harness.get(),
                                  "video/x-raw(memory:CUDAMemory); video/x-raw,width=1");
    const Ref<GstCaps> offered(gst_pad_peer_query_caps(harness.get()->srcpad, nullptr));
    if (!gst_caps_features_contains(gst_caps_get_features(offered.get(), 0), "memory:CUDAMemory")) {
      return;
    }
  }
  std::optional<Holdings> early;
  for (int change = 0; change <= 300; ++change) {
    const Picture picture =
        flat({Format::nv12, 1280 - change % 10 * 34, 720 - change % 10 * 18}, luma(change));
    harness.send_caps(caps_text(picture.info));
    const Ref<GstBuffer> input = to_buffer(picture);
    for (int again = 0; again < 2; ++again) { // The second time pins it.
      const Picture output =
          harness.read(harness.transform(Ref<GstBuffer>(gst_buffer_ref(input.get()))));
      REQUIRE((output.planes[0] == flat(picture.info, inverted_luma(change)).planes[0]));
    }
    drop_events(harness);
    if (change == 30) {
      early.emplace(backend);
    } else if (change == 300) {
      check_level(*early, Holdings(backend));
    }
  }
  CHECK(harness.stat("frames") == 602);
}

void run_long(Backend backend) {
  constexpr int kFrames = 100'000;
  // Each kind of system memory: a foreign pool behind the tee, ours, and frames that are shared.
  Pipeline pipeline(
      test_source({Format::gray8, 64, 16}, kFrames, "black") + "tee ! " +
      element_text(backend, "add(1) | measure", "first") +
      " post-messages=false ! tee name=split ! queue max-size-buffers=4 ! fakesink split. ! " +
      "queue max-size-buffers=4 ! " + element_text(backend, "histogram(bins=4)") +
      " post-messages=false ! fakesink");
  int frames = 0;
  std::vector<Holdings> holdings;
  const Probe count(pipeline.filter().get(), "src",
                    [&](GstBuffer* /*frame*/, const GstCaps* /*caps*/) {
                      if (++frames == 2000 || frames == kFrames - 100) {
                        holdings.emplace_back(backend);
                      }
                    });
  CHECK(pipeline.play().errors.empty());
  REQUIRE(frames == kFrames);
  check_level(holdings[0], holdings[1]);
  CHECK(number_in(stats_of(pipeline.filter().get()).get(), "copies") == 0);
  CHECK(number_in(stats_of(pipeline.element("first").get()).get(), "copies") <= 2); // Its pool.
}

/// Each stretch has a new chain and a new size, and its last frame is checked.
void keep_changing(Backend backend, int stretches) {
  constexpr int kStretchFrames = 1000;
  const char* const inverting[] = {"invert", "blur | invert | histogram(bins=4)",
                                   "median | flip(horizontal) | invert | measure"};
  Harness harness(backend, inverting[0]);
  std::optional<Holdings> early;
  for (int stretch = 0; stretch <= stretches; ++stretch) {
    const Picture picture = flat({Format::nv12, 64 + stretch % 5 * 14, 16}, luma(stretch));
    g_object_set(harness.get()->element, "post-messages", FALSE, "chain", inverting[stretch % 3],
                 nullptr);
    harness.send_caps(caps_text(picture.info));
    const Ref<GstBuffer> input = to_buffer(picture);
    const auto filter = [&] {
      return harness.transform(Ref<GstBuffer>(gst_buffer_ref(input.get())));
    };
    for (int frame = 1; frame < kStretchFrames; ++frame) {
      filter();
    }
    REQUIRE(
        (harness.read(filter()).planes[0] == flat(picture.info, inverted_luma(stretch)).planes[0]));
    drop_events(harness);
    if (stretch == 30) { // Each chain has met each size twice.
      early.emplace(backend);
    }
  }
  check_level(*early, Holdings(backend));
}

void on_gpu(void (*body)(Backend)) {
  if (const auto gpu = open_gpu()) {
    body(Backend::cuda);
  }
}

} // namespace

TEST_CASE("200 pipelines leave nothing behind (cpu)") { build_and_destroy(Backend::cpu); }
TEST_CASE("200 pipelines leave nothing behind (cuda)", "[gpu][alone]") {
  on_gpu(build_and_destroy);
}
TEST_CASE("300 changes of size leave nothing behind (cpu)") { change_size(Backend::cpu); }
TEST_CASE("300 changes of size leave nothing behind (cuda)", "[gpu][alone]") {
  on_gpu(change_size);
}
TEST_CASE("100000 frames leave nothing behind (cpu)") { run_long(Backend::cpu); }
TEST_CASE("100000 frames leave nothing behind (cuda)", "[gpu][alone]") { on_gpu(run_long); }
TEST_CASE("Changing chains and sizes leaves nothing behind (cpu)") {
  keep_changing(Backend::cpu, 60);
}
TEST_CASE("A million frames through changing chains and sizes (cuda)", "[gpu][alone]") {
  on_gpu([](Backend backend) { keep_changing(backend, 1000); });
}

#if GST_CHECK_VERSION(1, 18, 0)
TEST_CASE("The tests of the element run under the leak tracer") {
  load_plugin();
  GList* tracers = gst_tracing_get_active_tracers();
  REQUIRE(tracers != nullptr);
  CHECK(std::string(G_OBJECT_TYPE_NAME(tracers->data)) == "GstLeaksTracer");
  g_list_free_full(tracers, gst_object_unref);
}
#endif

} // namespace rowflow::test
