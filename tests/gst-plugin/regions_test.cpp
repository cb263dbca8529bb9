// One element's dealings with regions: where their metas go, and what `pixelate` hides.

#include "boxes.hpp"
#include "each_backend.hpp"
#include "io/files.hpp"

namespace rowflow::test {
namespace {

constexpr ImageInfo kRoom{Format::nv12, 64, 48};
constexpr Rect kFace{8, 4, 20, 12};

Picture filter_with(Harness& harness, const Picture& picture, const std::vector<Rect>& boxes) {
  return harness.read(harness.transform(with_boxes(to_buffer(picture), boxes)));
}

/// A 32x16 buffer whose picture is its 16x8 pixels from 8,4.
Ref<GstBuffer> cropped_buffer(const Picture& picture, const std::vector<Rect>& boxes) {
  Ref<GstBuffer> buffer = with_boxes(to_buffer(picture, {{picture.info.width}, {0}}), boxes);
  GstVideoCropMeta* crop = gst_buffer_add_video_crop_meta(buffer.get());
  crop->x = 8;
  crop->y = 4;
  crop->width = 16;
  crop->height = 8;
  return buffer;
}

} // namespace

BACKEND_CASE("pixelate hides each buffer's regions of interest, clipped to the frame") {
  const Picture picture = noise(kRoom);
  Harness harness(backend, "pixelate(16, attached)");
  CHECK(harness.filter(picture) == picture);

  const Ref<GstBuffer> output = harness.transform(
      with_boxes(to_buffer(picture), {{-5, 3, 20, 20}, {50, 40, 999, -1}, {70, 0, 5, 5}}));
  CHECK(harness.read(output) == expected("pixelate(16, [0 3 15 20; 50 40 14 8])", picture));
  CHECK(gst_buffer_get_n_meta(output.get(), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) == 3);
  CHECK(harness.filter(picture) == picture);
  CHECK(harness.messages().warnings.empty());
}

BACKEND_CASE("The whole frame is hidden, with one warning, until a region arrives") {
  const Picture picture = noise(kRoom);
  const Picture hidden = expected("pixelate(16, all)", picture);
  Harness harness(backend, "pixelate(16)");
  CHECK(harness.filter(picture) == hidden);
  CHECK(harness.filter(picture) == hidden);
  CHECK(filter_with(harness, picture, {kFace}) == expected("pixelate(16, [8 4 20 12])", picture));
  CHECK(harness.filter(picture) == picture);
  REQUIRE(harness.messages().warnings.size() == 1);
  CHECK_THAT(harness.messages().warnings[0], mentions("regions=attached"));
}

TEST_CASE("Regions must be seen anew once upstream has changed") {
  const Picture picture = noise(kRoom);
  Harness harness(Backend::reference, "pixelate(16)");
  harness.send_caps(caps_text(kRoom));
  filter_with(harness, picture, {kFace});
  harness.set_chain("pixelate(8)");
  REQUIRE(harness.filter(picture) == picture);

  SECTION("a new stream") {
    gst_harness_push_event(harness.get(), gst_event_new_stream_start("another"));
  }
  SECTION("new caps") { harness.send_caps(caps_text(kRoom) + ",interlace-mode=progressive"); }
  SECTION("a new negotiation of the same caps") { static_cast<void>(harness.query_allocation()); }
  CHECK(harness.filter(picture) == expected("pixelate(8, all)", picture));
  CHECK(harness.messages().warnings.size() == 1);
}

TEST_CASE("A region's meta moves with its pixels, and keeps all else") {
  const Scratch folder;
  folder.write("lens.yaml", "camera_matrix: [40, 0, 32, 0, 40, 24, 0, 0, 1]\n"
                            "distortion_coefficients: [0, 0, 0, 0, 0]\n");
  const auto [chain, moved] = GENERATE(table<std::string, std::string>(
      {{"flip(horizontal)", "[36 4 20 12]"},
       {"flip(vertical) | blur", "[8 32 20 12]"},
       {"rotate(90)", "[32 8 12 20]"},
       {"rotate(180)", "[36 32 20 12]"},
       {"transpose", "[4 8 12 20]"},
       {"crop(10, 2, 12, 40)", "[0 2 12 12]"},
       {"crop(28, 0, 30, 40)", ""},
       {"resize(21, 16)", "[2 1 8 5]"},
       {"resize(128, 128, fit=letterbox) | tensor", "[16 24 40 24]"},
       {"undistort", "[8 4 20 12]"}}));
  CAPTURE(chain);
  Harness harness(Backend::reference,
                  chain + (chain == "undistort" ? "('" + folder.path("lens.yaml") + "')" : ""));
  harness.send_caps(caps_text(kRoom));
  const Ref<GstBuffer> input = with_boxes(to_buffer(noise(kRoom)), {kFace});
  GstVideoRegionOfInterestMeta* roi =
      gst_buffer_get_video_region_of_interest_meta_id(input.get(), 0);
  roi->id = 7;
  gst_video_region_of_interest_meta_add_param(roi, gst_structure_new_empty("detection"));

  const Ref<GstBuffer> output = harness.transform(Ref<GstBuffer>(gst_buffer_ref(input.get())));
  CHECK(boxes_in(output.get()) == moved);
  CHECK(boxes_in(input.get()) == box_text(kFace));
  if (!moved.empty()) {
    roi = gst_buffer_get_video_region_of_interest_meta_id(output.get(), 7);
    REQUIRE(roi != nullptr);
    CHECK(roi->roi_type == g_quark_from_string("face"));
    CHECK(gst_video_region_of_interest_meta_get_param(roi, "detection") != nullptr);
  }
}

TEST_CASE("Regions of interest count from the corner of the buffer, and not of its crop") {
  const Picture picture = noise({Format::gray8, 32, 16});
  Harness harness(Backend::reference, "pixelate(4)");
  harness.send_caps(caps_text({Format::gray8, 16, 8}));
  const Ref<GstBuffer> output = harness.transform(cropped_buffer(picture, {{10, 2, 6, 6}}));
  CHECK(harness.read(output) == expected("crop(8, 4, 16, 8) | pixelate(4, [2 0 6 4])", picture));
  CHECK(boxes_in(output.get()) == "[2 0 6 4]");

  // Downstream reads no crop meta, so this frame is repacked.
  harness.set_chain("measure");
  CHECK(boxes_in(harness.transform(cropped_buffer(picture, {{10, 2, 6, 6}})).get()) == "[2 0 6 4]");
}

BACKEND_CASE("Listed regions scale with the frame, whatever else is set meanwhile") {
  const Picture small = noise({Format::nv12, 32, 24});
  const Picture large = noise(kRoom);
  Harness harness(backend, "pixelate(4, [4 2 10 6])");
  CHECK(harness.filter(small) == expected("pixelate(4, [4 2 10 6])", small));
  harness.send_caps(caps_text(kRoom));
  CHECK(harness.filter(large) == expected("pixelate(4, [8 4 20 12])", large));

  harness.set_chain("pixelate(8, [4 2 10 6])");
  CHECK(harness.filter(large) == expected("pixelate(8, [8 4 20 12])", large));
  harness.set_chain("copy");
  while (!is_running(harness.element(), "copy")) {
    harness.filter(large);
  }
  harness.set_chain("invert | pixelate(8, [4 2 10 6; 20 20 2 2])");
  CHECK(harness.filter(large) == expected("invert | pixelate(8, [8 4 20 12; 40 40 4 4])", large));

  // A new list is drawn on the frames of now.
  harness.set_chain("invert | pixelate(8, [40 30 9 9])");
  CHECK(harness.filter(large) == expected("invert | pixelate(8, [40 30 9 9])", large));
  harness.send_caps(caps_text(small.info));
  CHECK(harness.filter(small) == expected("invert | pixelate(8, [20 15 5 5])", small));
  CHECK(harness.messages().warnings.empty());
}

TEST_CASE("A listed region that covers nothing is an error") {
  Harness harness(Backend::reference, "pixelate(4, [64 0 9 9])");
  harness.send_caps(caps_text({Format::gray8, 64, 48}));
  CHECK(harness.push(to_buffer(noise({Format::gray8, 64, 48}))) != GST_FLOW_OK);
  CHECK_THAT(harness.messages().errors.at(0), mentions("covers nothing of a 64x48 frame"));
}

TEST_CASE("A mask whose file has been emptied is refused") {
  const Scratch folder;
  folder.write("mask.chain", "");
  const std::string chain = '@' + folder.path("mask.chain");
  const Messages messages =
      Pipeline(test_source(kRoom, 1) + element_text(Backend::cpu, chain) + " ! fakesink").play();
  CHECK_THAT(messages.errors.at(0), mentions("mask.chain' is empty"));

  Harness playing(Backend::cpu, "pixelate(4, all)");
  playing.filter(noise(kRoom));
  playing.set_chain(chain);
  CHECK(playing.filter(noise(kRoom)) == expected("pixelate(4, all)", noise(kRoom)));
}

BACKEND_CASE("A chain that hides takes over with the very next frame") {
  const Picture picture = noise(kRoom);
  Harness harness(backend, "invert");
  harness.filter(picture);
  if (GENERATE(false, true)) {
    harness.set_chain("median(5) | sharpen"); // It keeps the compiler busy.
    harness.filter(picture);
  }
  const std::string mask = "gaussian(7) | emboss | pixelate(16, all)";
  harness.set_chain(mask);
  for (int frame = 0; frame < 3; ++frame) {
    CHECK(harness.filter(picture) == expected(mask, picture));
  }
}

} // namespace rowflow::test
