// NVMM in and out of the element.

#include "nvmm.hpp"
#include "seeks.hpp"

#include <future>

namespace rowflow::test {
namespace {

using stand_in::board;

constexpr ImageInfo kInfo{Format::nv12, 322, 50};

/// A camera's pool of three.
struct Camera {
  explicit Camera(const ImageInfo& frame = kInfo, bool is_block_linear = false) : info(frame) {
    for (Ref<GstBuffer>& buffer : ring) {
      buffer = camera_buffer(info, is_block_linear);
    }
  }

  void check_frames(Harness& harness, const std::string& chain, unsigned frames = 9) const {
    for (unsigned frame = 0; frame < frames; ++frame) {
      const Picture picture = noise(info, frame + 1);
      REQUIRE(read_output(harness, harness.transform(capture(ring[frame % 3], picture))) ==
              expected(chain, picture));
    }
  }

  ImageInfo info;
  Ref<GstBuffer> ring[3];
};

} // namespace

JETSON_CASE("NVMM goes in and out with no copy, and each surface is registered once") {
  const ImageInfo info{GENERATE(Format::nv12, Format::i420, Format::uyvy, Format::rgba), 322, 50};
  const bool on_gpu = backend == Backend::cuda;
  const bool is_block_linear = GENERATE(false, true) && on_gpu;
  Harness harness(backend, kEveryByte);
  harness.send_caps(nvmm_caps(info));
  const int surfaces = board().surfaces_made;
  const int registrations = board().registrations_made;
  Camera(info, is_block_linear).check_frames(harness, kEveryByte);
  CHECK(harness.stat("copies") == 0);
  CHECK(harness.stat("registrations") == (on_gpu ? 4 : 0));
  CHECK(board().registrations_made - registrations == (on_gpu ? 4 : 0));
  CHECK(board().surfaces_made - surfaces == 4);
}

JETSON_CASE("The layout may change from one buffer to the next, and the chain meanwhile") {
  Harness harness(backend, "invert");
  harness.send_caps(nvmm_caps(kInfo));
  const Camera pitch_linear;
  const Camera other(kInfo, backend == Backend::cuda);
  pitch_linear.check_frames(harness, "invert");
  other.check_frames(harness, "invert");

  const std::string chain = "gray | crop(3, 1, 100, 30)";
  harness.set_chain(chain);
  while (!is_running(harness.element(), chain)) {
    harness.transform(capture(other.ring[0], noise(kInfo)));
    REQUIRE(harness.messages().warnings.empty());
  }
  const std::uint64_t compiles = harness.stat("compiles");
  other.check_frames(harness, chain);
  pitch_linear.check_frames(harness, chain);
  CHECK(harness.stat("compiles") == compiles);
}

JETSON_CASE("NVMM may come out as system memory, and the other way round") {
  const std::string chain = GENERATE(as<std::string>{}, kEveryByte, "histogram");
  Harness download(backend, chain);
  gst_harness_set_sink_caps_str(download.get(), "video/x-raw");
  download.send_caps(nvmm_caps(kInfo) + ",nvbuf-memory-type=nvbuf-mem-surface-array");
  const int made_before = board().surfaces_made;
  Camera().check_frames(download, chain);
  CHECK(download.stat("copies") == 0);
  CHECK(board().surfaces_made - made_before == 3);

  Harness upload(backend, chain);
  gst_harness_set_sink_caps_str(upload.get(), kAnyNvmm);
  upload.send_caps(caps_text(kInfo) + ",colorimetry=bt709");
  const Picture picture = noise(kInfo);
  const Ref<GstBuffer> output = upload.transform(to_buffer(picture));
  CHECK(read_output(upload, output) == expected(chain, picture));
  constexpr int kNv12Bt709 = 33;
  CHECK(stand_in::shape_of(surface_in(output.get())).color_format == kNv12Bt709);
}

JETSON_CASE(
    "A source with a choice is asked for NVMM by the GPU, and for system memory by the CPU") {
  Harness harness(backend, kEveryByte);
  const Ref<GstCaps> choice(gst_caps_from_string(
      GENERATE("video/x-raw; video/x-raw(memory:NVMM)", "video/x-raw(memory:NVMM); video/x-raw")));
  const Ref<GstCaps> wanted(gst_pad_peer_query_caps(harness.get()->srcpad, choice.get()));
  CHECK(has_nvmm(wanted.get()) == (backend == Backend::cuda));
}

JETSON_CASE("The output follows downstream from one kind of memory to another") {
  Harness harness(backend, GENERATE(as<std::string>{}, kEveryByte, "histogram"));
  harness.send_caps(nvmm_caps(kInfo));
  const Camera camera;
  for (const char* wanted : {kAnyNvmm, "video/x-raw", kAnyNvmm}) {
    gst_harness_set_sink_caps_str(harness.get(), wanted);
    camera.check_frames(harness, harness.chain());
    const Ref<GstCaps> caps(gst_caps_from_string(wanted));
    CHECK(gst_caps_can_intersect(harness.output_caps().get(), caps.get()));
  }
}

JETSON_CASE("Two elements in a row share the registrations of the surfaces between them") {
  const std::string nvmm = std::string(" ! ") + kAnyNvmm + " ! ";
  const std::string between = GENERATE(as<std::string>{}, "identity", "queue", "tee ! queue");
  Pipeline pipeline(test_source(kInfo, 40) + element_text(backend, "add(3)", "first") + nvmm +
                    between + " ! " + element_text(backend, kEveryByte) +
                    " ! video/x-raw ! fakesink");
  std::vector<Picture> sent;
  std::vector<Picture> arrived;
  const Probe in(pipeline.element("first").get(), "sink",
                 [&](GstBuffer* buffer, const GstCaps* caps) {
                   sent.push_back(expected("add(3) | blur", read_picture(buffer, caps)));
                 });
  const Probe out(pipeline.filter().get(), "src", [&](GstBuffer* buffer, const GstCaps* caps) {
    arrived.push_back(read_picture(buffer, caps));
  });
  const int made_before = board().surfaces_made;
  CHECK(pipeline.play().errors.empty());
  CHECK(sent.size() == 40);
  CHECK(arrived == sent);
  CHECK(board().surfaces_made - made_before <= 6);
  CHECK(number_in(stats_of(pipeline.filter().get()).get(), "copies") == 0);
  CHECK(number_in(stats_of(pipeline.filter().get()).get(), "registrations") == 0);
}

JETSON_CASE("Measuring a surface that others hold keeps the surface itself, and keeps it alive") {
  Harness harness(backend, "histogram");
  harness.send_caps(nvmm_caps(kInfo));
  const Picture picture = noise(kInfo);
  Ref<GstBuffer> input = camera_buffer(kInfo);
  const Ref<GstBuffer> output = harness.transform(capture(input, picture));
  CHECK(surface_in(output.get()) == surface_in(input.get()));
  input.reset();
  REQUIRE(board().surfaces == 1);
  CHECK(read_output(harness, output) == picture);
  CHECK(histogram_in(harness.messages().statistics.at(0).get()) ==
        expected_histogram("histogram", picture));
}

JETSON_CASE("Upstream's surfaces are let go when it drains, or after each frame if asked") {
  Harness harness(backend, "histogram");
  const bool keeps = GENERATE(true, false);
  g_object_set(harness.element(), "keep-registrations", keeps, nullptr);
  harness.send_caps(nvmm_caps(kInfo));
  const Camera camera;
  camera.check_frames(harness, "copy");
  CHECK(board().images + board().mappings == (keeps ? 3 : 0));
  CHECK(harness.stat("registrations") == (backend != Backend::cuda ? 0 : keeps ? 3 : 9));

  const Ref<GstQuery> drain(gst_query_new_drain());
  gst_pad_peer_query(harness.get()->srcpad, drain.get());
  CHECK(board().images + board().mappings == 0);
  camera.check_frames(harness, "copy");
  gst_element_set_state(harness.element(), GST_STATE_READY);
  CHECK(board().images + board().mappings == 0);
}

JETSON_CASE("A surface may be larger than its caps, as a decoder's is, but not smaller") {
  Harness harness(backend, kEveryByte);
  harness.send_caps(nvmm_caps({Format::nv12, 320, 44}));
  const Picture picture = noise(kInfo);
  const Ref<GstBuffer> output =
      harness.transform(capture(camera_buffer(kInfo, backend == Backend::cuda), picture));
  CHECK(read_output(harness, output) == expected("crop(0, 0, 320, 44) | blur", picture));

  CHECK(harness.push(camera_buffer({Format::nv12, 318, 44})) == GST_FLOW_ERROR);
  CHECK_THAT(harness.messages().errors.at(0), mentions("its NvBufSurface is 318x44 nv12"));
  CHECK(harness.push(Ref<GstBuffer>(gst_buffer_new_allocate(nullptr, 8, nullptr))) ==
        GST_FLOW_ERROR);
  CHECK_THAT(harness.messages().errors.at(1), mentions("too small for an NvBufSurface"));
}

JETSON_CASE("Surfaces are reused, and stay bounded, whoever copies or measures their buffers") {
  const std::string measure = element_text(backend, "measure", "branch") + " post-messages=false";
  const std::string downstream = GENERATE_COPY(
      as<std::string>{},
      "videorate ! video/x-raw(memory:NVMM),framerate=60/1 ! queue ! identity sleep-time=200 ! "
      "fakesink",
      "tee name=split ! queue ! " + measure + " ! queue ! fakesink split. ! queue ! fakesink");
  CAPTURE(downstream);
  // The SDK makes a small surface, once, to learn whether the library has a newer format.
  for (const Format format : all_formats()) {
    NvmmBuffer::can_hold(format);
  }
  const int made_before = board().surfaces_made;
  Pipeline pipeline(test_source(kInfo, 100, "black") + element_text(backend, "invert") + " ! " +
                    kAnyNvmm + " ! " + downstream);
  CHECK(pipeline.play().errors.empty());
  CHECK(board().surfaces_made - made_before <= 7); // A tee asks for one more.
  CHECK(number_in(stats_of(pipeline.filter().get()).get(), "registrations") <= 7);
}

JETSON_CASE("A surface that is wrapped for one frame may be destroyed before its memory") {
  Harness harness(backend, kEveryByte);
  harness.send_caps(nvmm_caps(kInfo));
  void* surface =
      stand_in::make_surface({color_format_of(kInfo.format), kInfo.width, kInfo.height});
  const gsize size = stand_in::struct_size();
  const Ref<GstBuffer> input(
      gst_buffer_new_wrapped_full(GstMemoryFlags{}, surface, size, 0, size, nullptr, nullptr));
  const Picture picture = noise(kInfo);
  CHECK(read_output(harness, harness.transform(capture(input, picture))) ==
        expected(kEveryByte, picture));
  stand_in::destroy_surface(surface);
}

JETSON_CASE("A crop meta is carried out on a pitch-linear surface, and refused on another") {
  const bool is_block_linear = GENERATE(false, true) && backend == Backend::cuda;
  Harness harness(backend, kEveryByte);
  harness.send_caps(nvmm_caps({Format::nv12, 100, 20}));
  const Ref<GstBuffer> input = camera_buffer(kInfo, is_block_linear);
  GstVideoCropMeta* crop = gst_buffer_add_video_crop_meta(input.get());
  crop->x = crop->y = 16;
  crop->width = 100;
  crop->height = 20;
  const Picture picture = noise(kInfo);
  if (is_block_linear) {
    CHECK(harness.push(capture(input, picture)) == GST_FLOW_ERROR);
    CHECK_THAT(harness.messages().errors.at(0), mentions("block-linear"));
  } else {
    CHECK(read_output(harness, harness.transform(capture(input, picture))) ==
          expected("crop(16, 16, 100, 20) | blur", picture));
  }
}

JETSON_CASE("300 changes of size leave no surface and no descriptor behind") {
  Harness harness(backend, "invert");
  std::ptrdiff_t early_files = 0;
  for (int change = 0; change <= 300; ++change) {
    const ImageInfo info{Format::nv12, 64 + change % 10 * 34, 16 + change % 10 * 2};
    harness.send_caps(nvmm_caps(info));
    Camera(info).check_frames(harness, "invert", 2);
    REQUIRE(board().surfaces == 1);
    early_files = change == 10 ? entries_in("/proc/self/fd") : early_files;
  }
  CHECK(entries_in("/proc/self/fd") == early_files);
}

JETSON_CASE("Flushing seeks complete with the pool of surfaces run dry") {
  check_seeks(element_text(backend, kEveryByte) + " output-surfaces=2 ! " + kAnyNvmm +
              " ! queue ! " + element_text(backend, "copy", "download") + " ! video/x-raw");
}

JETSON_CASE("Strips in NVMM join with no seam") {
  const ImageInfo strip{Format::gray8, 64, 4};
  Harness harness(backend, "blur", StreamMode::strips);
  harness.send_caps(nvmm_caps(strip));
  const Ref<GstBuffer> buffer = camera_buffer(strip);
  REQUIRE(harness.push(capture(buffer, flat(strip, 0))) == GST_FLOW_OK);
  const Picture first = read_output(harness, harness.transform(capture(buffer, flat(strip, 200))));
  CHECK(first.planes[0].front() == 0);
  CHECK(first.planes[0].back() == 50);
}

TEST_CASE("The pool of surfaces is bounded, and a flush or a stop ends the wait for one") {
  const Jetson jetson(Backend::cpu);
  Harness harness(Backend::cpu, kEveryByte);
  g_object_set(harness.element(), "output-surfaces", 2, nullptr);
  harness.send_caps(nvmm_caps(kInfo));
  const Ref<GstBuffer> input = camera_buffer(kInfo);
  const auto again = [&] { return Ref<GstBuffer>(gst_buffer_ref(input.get())); };
  Ref<GstBuffer> held[] = {harness.transform(again()), harness.transform(again())};
  std::future<GstFlowReturn> third =
      std::async(std::launch::async, [&] { return harness.push(again()); });
  REQUIRE(third.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout);

  SECTION("a surface comes back") {
    held[0].reset();
    CHECK(third.get() == GST_FLOW_OK);
  }
  SECTION("a flush") {
    gst_harness_push_event(harness.get(), gst_event_new_flush_start());
    CHECK(third.get() == GST_FLOW_FLUSHING);
    gst_harness_push_event(harness.get(), gst_event_new_flush_stop(FALSE));
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    gst_harness_push_event(harness.get(), gst_event_new_segment(&segment));
    held[0].reset();
    harness.transform(again());
  }
  SECTION("a stop") {
    gst_element_set_state(harness.element(), GST_STATE_NULL);
    CHECK(third.get() == GST_FLOW_FLUSHING);
  }
  CHECK(board().surfaces == 3);
  CHECK(harness.messages().errors.empty());
}

} // namespace rowflow::test
