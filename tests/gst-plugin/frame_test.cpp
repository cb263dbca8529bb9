// One frame through the element: its pixels, wherever they lie, and what travels with them.

#include "each_backend.hpp"
#include "rig.hpp"

#include <algorithm>
#include <utility>

namespace rowflow::test {
namespace {

constexpr ImageInfo kGray{Format::gray8, 33, 17};

/// The same bytes and metas, in separate memory blocks that end at `ends`.
Ref<GstBuffer> in_blocks(Ref<GstBuffer> buffer, std::vector<gsize> ends) {
  ends.push_back(gst_buffer_get_size(buffer.get()));
  const Ref<GstMemory> whole(gst_buffer_get_all_memory(buffer.get()));
  gst_buffer_remove_all_memory(buffer.get());
  gsize start = 0;
  for (const gsize end : ends) {
    gst_buffer_append_memory(buffer.get(), gst_memory_copy(whole.get(), start, end - start));
    start = end;
  }
  return buffer;
}

} // namespace

BACKEND_CASE("Every format with caps gives the reference's pixels") {
  load_plugin();
  const Format format = GENERATE(from_range(all_formats()));
  if (video_format(format) == GST_VIDEO_FORMAT_UNKNOWN) {
    return;
  }
  CAPTURE(to_string(format));
  const Picture picture = noise({format, 34, 17});
  CHECK(Harness(backend, kEveryByte).filter(picture) == expected(kEveryByte, picture));
}

BACKEND_CASE("Odd and tiny sizes give the reference's pixels") {
  const Picture picture =
      noise(GENERATE(ImageInfo{Format::gray8, 1, 1}, ImageInfo{Format::i420, 1, 9},
                     ImageInfo{Format::nv12, 33, 17}));
  CHECK(Harness(backend, kEveryByte).filter(picture) == expected(kEveryByte, picture));
}

BACKEND_CASE("Rows without a video meta have GStreamer's default alignment") {
  Picture line = flat({Format::rgb, 5, 3}, 0);
  for (int y = 0; y < 3; ++y) {
    line.planes[0][y * 15 + 2 * 3] = 255;
  }
  // `copy` passes the buffer through. The others rewrite it, and leave a middle column as it is.
  Harness harness(backend, GENERATE("copy", "add(0)", "flip(horizontal)"));
  REQUIRE(gst_buffer_get_size(to_buffer(line).get()) == 3 * 16);
  CHECK(harness.filter(line) == line);
}

BACKEND_CASE("Each plane has its own stride and offset") {
  Harness harness(backend, kEveryByte);
  const Picture picture = noise({Format::nv12, 1920, 36});
  const Picture result = expected(kEveryByte, picture);

  CHECK(harness.filter(picture) == result);
  CHECK(harness.filter(picture, {{2048, 2304}, {0, 2048 * 36 + 4096}}) == result);
  CHECK(harness.filter(picture, {{1921, 1923}, {1923 * 18 + 7, 1}}) == result);
}

BACKEND_CASE("A frame that is stored bottom-up is read") {
  const Format format = GENERATE(Format::gray16, Format::rgb, Format::nv12, Format::i420);
  const std::string chain = GENERATE("blur | flip(horizontal)", "add(0)");
  const bool only_first_plane = GENERATE(false, true);
  CAPTURE(to_string(format), chain, only_first_plane);
  Harness harness(backend, chain);
  harness.send_caps(caps_text({format, 34, 18}));
  for (const unsigned seed : {1, 2}) {
    const Picture picture = noise({format, 34, 18}, seed);
    Picture stored = expected("flip(vertical)", picture);
    if (only_first_plane) {
      std::copy(picture.planes.begin() + 1, picture.planes.end(), stored.planes.begin() + 1);
    }
    Layout layout{{128, 64, 64}, {0, 128 * 18, 128 * 27}};
    layout.strides.resize(picture.planes.size());
    Ref<GstBuffer> buffer = to_buffer(stored, layout);
    GstVideoMeta* meta = gst_buffer_get_video_meta(buffer.get());
    for (int plane = 0; plane < (only_first_plane ? 1 : plane_count(format)); ++plane) {
      meta->offset[plane] += meta->stride[plane] * (plane_height(picture.info, plane) - 1);
      meta->stride[plane] *= -1;
    }
    CHECK(harness.read(harness.transform(std::move(buffer))) == expected(chain, picture));
  }
  CHECK(harness.stat("copies") == 2);
}

TEST_CASE("A chain that only measures reads a bottom-up frame too, and passes it on") {
  Harness harness(Backend::reference, "histogram(region=[0 0 4 1])");
  Picture stored = flat({Format::gray8, 4, 2}, 10);
  std::fill_n(&stored.planes[0][4], 4, 200);
  harness.send_caps(caps_text(stored.info));
  Ref<GstBuffer> buffer = to_buffer(stored, {{4}, {0}});
  GstVideoMeta* meta = gst_buffer_get_video_meta(buffer.get());
  meta->offset[0] = 4;
  meta->stride[0] = -4;
  const GstBuffer* sent = buffer.get();
  CHECK(harness.transform(std::move(buffer)).get() == sent);
  CHECK(histogram_in(harness.messages().statistics.at(0).get())[0][200] == 4);
}

BACKEND_CASE("A frame may lie in several memory blocks") {
  Harness harness(backend, kEveryByte);
  const Picture picture = noise({Format::i420, 64, 16});
  harness.send_caps(caps_text(picture.info));

  const Layout layout = GENERATE(Layout{}, Layout{{64, 32, 32}, {0, 1024, 1280}});
  const auto ends = GENERATE(std::vector<gsize>{1024, 1280}, std::vector<gsize>{100, 1100});
  CHECK(harness.read(harness.transform(in_blocks(to_buffer(picture, layout), ends))) ==
        expected(kEveryByte, picture));
}

TEST_CASE("A buffer that does not hold its frame is an error") {
  Harness harness(Backend::reference, GENERATE("blur", "histogram"));
  const Picture picture = noise({Format::nv12, 64, 16});
  harness.send_caps(caps_text(picture.info));
  Ref<GstBuffer> buffer = to_buffer(picture, {{64, 64}, {0, 1024}});
  GstVideoMeta* meta = gst_buffer_get_video_meta(buffer.get());

  std::string reason = "too small";
  SECTION("one byte short") {
    buffer = to_buffer(picture);
    gst_buffer_set_size(buffer.get(), 1535);
  }
  SECTION("empty") { buffer.reset(gst_buffer_new()); }
  SECTION("a stride that runs past the end") { meta->stride[1] = 65; }
  SECTION("an offset that wraps around") { meta->offset[1] = G_MAXSIZE - 10; }
  SECTION("a stride shorter than a row") {
    meta->stride[0] = GENERATE(63, 0, -64);
    reason = "stride";
  }
  SECTION("a meta for a smaller frame") {
    meta->height = 8;
    reason = "64x8";
  }

  CHECK(harness.push(std::move(buffer)) == GST_FLOW_ERROR);
  CHECK(gst_harness_buffers_received(harness.get()) == 0);
  REQUIRE(harness.messages().errors.size() == 1);
  CHECK_THAT(harness.messages().errors[0], mentions(reason));
  CHECK(harness.messages().last_error_is(GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT));
}

BACKEND_CASE("A chain that only measures passes its buffer through untouched") {
  Harness harness(backend, "histogram");
  const Picture picture = noise(kGray);
  harness.send_caps(caps_text(kGray));
  Ref<GstBuffer> input = in_blocks(to_buffer(picture, {{40}, {3}}), {100});
  const GstBuffer* sent = input.get();

  const Ref<GstBuffer> output = harness.transform(std::move(input));
  CHECK(output.get() == sent);
  CHECK(gst_buffer_n_memory(output.get()) == 2);
  REQUIRE(harness.messages().statistics.size() == 1);
  CHECK(histogram_in(harness.messages().statistics[0].get()) ==
        expected_histogram("histogram", picture));
}

TEST_CASE("A buffer that others share is never written") {
  Harness harness(Backend::reference, "invert");
  harness.send_caps(caps_text(kGray));
  const Ref<GstBuffer> shared = to_buffer(flat(kGray, 5));

  const Ref<GstBuffer> output = harness.transform(Ref<GstBuffer>(gst_buffer_ref(shared.get())));
  CHECK(harness.read(output) == flat(kGray, 250));
  CHECK(harness.read(shared) == flat(kGray, 5));
}

TEST_CASE("Times, flags and the metas that still hold are kept") {
  const std::string chain = GENERATE("blur", "flip(vertical)", "crop(1, 1, 8, 8)");
  CAPTURE(chain);
  Harness harness(Backend::reference, chain);
  harness.send_caps(caps_text(kGray));

  Ref<GstBuffer> input = to_buffer(noise(kGray), {{40}, {0}});
  input->pts = 3 * GST_SECOND;
  input->dts = 2 * GST_SECOND;
  input->duration = GST_SECOND;
  input->offset = 7;
  GST_BUFFER_FLAG_SET(input.get(), GST_BUFFER_FLAG_MARKER);
  gst_buffer_add_video_region_of_interest_meta(input.get(), "face", 1, 2, 3, 4);
  const Ref<GstCaps> clock(gst_caps_new_empty_simple("timestamp/x-test"));
  gst_buffer_add_reference_timestamp_meta(input.get(), clock.get(), 42, 1);

  const Ref<GstBuffer> output = harness.transform(std::move(input));
  CHECK(output->pts == 3 * GST_SECOND);
  CHECK(output->dts == 2 * GST_SECOND);
  CHECK(output->duration == GST_SECOND);
  CHECK(output->offset == 7);
  CHECK(GST_BUFFER_FLAG_IS_SET(output.get(), GST_BUFFER_FLAG_MARKER));
  CHECK(gst_buffer_get_reference_timestamp_meta(output.get(), clock.get()) != nullptr);
  CHECK(gst_buffer_get_video_meta(output.get()) == nullptr);
  CHECK(gst_buffer_get_meta(output.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) != nullptr);
}

} // namespace rowflow::test
