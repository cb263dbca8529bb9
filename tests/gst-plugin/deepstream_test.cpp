// DeepStream's batches, and the boxes in its meta.

#include "nvidia_elements.hpp"
#include "stand_ins/elements/deepstream_meta.hpp"

namespace rowflow::test {
namespace {

namespace ds = stand_in::deepstream;

constexpr ImageInfo kScene{Format::nv12, 320, 240};
constexpr ds::Box kFace{40, 20, 64, 32};

std::vector<float> sides_of(const ds::Box& box) {
  return {box.left, box.top, box.width, box.height};
}

/// As it leaves a muxer, with these objects added.
Ref<GstBuffer> muxed(const Picture& picture, const std::vector<ds::Box>& boxes,
                     bool is_inference_done) {
  const Ref<GstBuffer> buffer = camera_buffer(picture.info);
  ds::add_other_meta(buffer.get());
  ds::add_batch_meta(buffer.get(), 1);
  ds::add_other_meta(buffer.get());
  ds::FrameMeta& frame = *ds::frames_in(buffer.get()).at(0);
  frame.is_inference_done = is_inference_done ? TRUE : FALSE;
  for (const ds::Box& box : boxes) {
    ds::add_object(frame, box);
  }
  return capture(buffer, picture);
}

std::string batch_caps(int batch_size) {
  return nvmm_caps(kScene) + ",num-surfaces-per-frame=1,batch-size=" + std::to_string(batch_size);
}

} // namespace

JETSON_CASE("Between a muxer and a detector, DeepStream's meta is kept") {
  const std::string chain = GENERATE(as<std::string>{}, "sharpen", "histogram", "copy",
                                     "resize(160, 120)", "convert(rgba)");
  CAPTURE(chain);
  Pipeline pipeline =
      board_pipeline(board_source("standincamera", backend, kScene, 9) + "standinmuxer ! " +
                     element_text(backend, chain) + " ! standindetector ! fakesink name=sink");
  std::vector<int> metas;
  const Probe out(pipeline.element("sink").get(), "sink", [&](GstBuffer* buffer, const GstCaps*) {
    metas.push_back(ds::metas_in(buffer));
  });
  play_to_end(pipeline);
  CHECK(metas == std::vector<int>(9, 1));
  CHECK(number_in(stats_of(pipeline.filter().get()).get(), "copies") == 0);
}

JETSON_CASE("DeepStream's boxes move with the pixels, and the input's stay") {
  const auto [chain, moved] = GENERATE(table<std::string, ds::Box>({
      {"blur", kFace},
      {"flip(horizontal)", {216, 20, 64, 32}},
      {"rotate(90)", {188, 40, 32, 64}},
      {"crop(16, 8, 200, 100)", {24, 12, 64, 32}},
      {"crop(64, 0, 200, 40)", {0, 20, 40, 20}},
      {"resize(160, 60, method=area)", {20, 5, 32, 8}},
  }));
  CAPTURE(chain);
  Harness harness(backend, chain);
  harness.send_caps(batch_caps(1));
  const Ref<GstBuffer> input = muxed(noise(kScene), {kFace, kFace}, true);
  const std::vector<ds::ObjectMeta*> before = ds::objects_in(*ds::frames_in(input.get()).at(0));
  before[1]->tracker_box = kFace;
  const Ref<GstBuffer> output = harness.transform(Ref<GstBuffer>(gst_buffer_ref(input.get())));

  REQUIRE(ds::metas_in(output.get()) == 3);
  const std::vector<ds::ObjectMeta*> after = ds::objects_in(*ds::frames_in(output.get()).at(0));
  REQUIRE(after.size() == 2);
  for (const int i : {0, 1}) {
    CHECK(sides_of(after[i]->box) == sides_of(moved));
    CHECK(sides_of(after[i]->detector_box) == sides_of(moved));
    CHECK(sides_of(before[i]->box) == sides_of(kFace));
  }
  CHECK(sides_of(after[0]->tracker_box) == sides_of({}));
  CHECK(sides_of(after[1]->tracker_box) == sides_of(moved));
}

JETSON_CASE("A muxer's first batch of two frames is an error, unless the chain is copy") {
  const std::string chain = GENERATE(as<std::string>{}, kEveryByte, "histogram", "copy");
  const int lone = GENERATE(0, 6);
  CAPTURE(chain, lone);
  Pipeline pipeline =
      board_pipeline(board_source("standincamera", backend, kScene, 10) +
                     "standinmuxer batch-size=2 lone-batches=" + std::to_string(lone) + " ! " +
                     element_text(backend, chain) + " ! fakesink name=sink");
  int frames = 0;
  const Probe out(pipeline.element("sink").get(), "sink", [&](GstBuffer* buffer, const GstCaps*) {
    frames += stand_in::frames_filled(surface_in(buffer));
  });
  const Messages messages = pipeline.play();
  if (chain == "copy") {
    CHECK(messages.errors.empty());
    CHECK(frames == 10);
  } else {
    CHECK_THAT(messages.errors.at(0), mentions("batch"));
    CHECK(frames == lone);
  }
}

JETSON_CASE("A pooled surface that later holds two frames is an error then") {
  Harness harness(backend, GENERATE(as<std::string>{}, kEveryByte, "histogram"));
  harness.send_caps(batch_caps(2));
  stand_in::SurfaceShape shape{color_format_of(kScene.format), kScene.width, kScene.height};
  shape.batch_size = 2;
  const Ref<GstBuffer> input = camera_buffer(shape);
  const Picture picture = noise(kScene);
  for (int frame = 0; frame < 2; ++frame) {
    CHECK(read_output(harness, harness.transform(capture(input, picture))) ==
          expected(harness.chain(), picture));
  }
  stand_in::set_frames_filled(surface_in(input.get()), 2);
  REQUIRE(harness.push(capture(input, picture)) == GST_FLOW_ERROR);
  CHECK_THAT(harness.messages().errors.at(0), mentions("batch"));
}

JETSON_CASE("pixelate hides DeepStream's boxes, rounded outward") {
  Harness harness(backend, "pixelate(16)");
  harness.send_caps(batch_caps(1));
  const Picture picture = noise(kScene);
  const Ref<GstBuffer> output =
      harness.transform(muxed(picture, {{41.75F, 21.75F, 60.5F, 30.5F}, {300, 200, 50, 50}}, true));
  CHECK(read_output(harness, output) ==
        expected("pixelate(16, regions=[41 21 62 32; 300 200 20 40])", picture));
}

JETSON_CASE("pixelate hides all until DeepStream's meta shows that a detector runs") {
  Harness harness(backend, "pixelate(16)");
  harness.send_caps(batch_caps(1));
  const Picture picture = noise(kScene);
  const auto result = [&](const std::vector<ds::Box>& boxes, bool is_inference_done) {
    return read_output(harness, harness.transform(muxed(picture, boxes, is_inference_done)));
  };
  for (int frame = 0; frame < 2; ++frame) {
    CHECK(result({}, false) == expected("pixelate(16, regions=all)", picture));
  }
  SECTION("it has found nothing") {
    CHECK(result({}, true) == picture);
    CHECK(result({}, false) == picture);
  }
  SECTION("an object comes, and stays hidden in a frame that the detector skips") {
    const Picture masked = expected("pixelate(16, regions=[40 20 64 32])", picture);
    CHECK(result({kFace}, false) == masked);
    CHECK(result({}, false) == masked);
    CHECK(result({}, true) == picture);
  }
  CHECK(harness.messages().warnings.size() == 1);
}

JETSON_CASE("A detector's box is hidden after another element has moved it") {
  Pipeline pipeline =
      board_pipeline(test_source(kScene, 6) +
                     "standinconverter name=converter bl-output=false ! standinmuxer ! "
                     "standindetector left=40 top=20 width=64 height=32 ! " +
                     element_text(backend, "flip(horizontal)", "first") + " ! " + kAnyNvmm + " ! " +
                     element_text(backend, "pixelate(16)") + " ! standinencoder name=encoder");
  std::vector<Picture> wanted;
  std::vector<Picture> encoded;
  const Probe in(
      pipeline.element("converter").get(), "sink", [&](GstBuffer* buffer, const GstCaps* caps) {
        wanted.push_back(expected("flip(horizontal) | pixelate(16, regions=[216 20 64 32])",
                                  read_picture(buffer, caps)));
      });
  const EncoderWatch watch(pipeline,
                           [&](int, const Picture& picture) { encoded.push_back(picture); });
  play_to_end(pipeline);
  CHECK(encoded.size() == 6);
  CHECK(encoded == wanted);
}

} // namespace rowflow::test
