// Chains that end with `tensor`.

#include "each_backend.hpp"
#include "rig.hpp"

#include <rowflow/gst/statistic_meta.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace rowflow::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr ImageInfo kWideFrame{Format::nv12, 64, 36};

template <class Element> bool are_within(const Bytes& a, const Bytes& b, double tolerance) {
  std::vector<Element> ours(a.size() / sizeof(Element));
  std::vector<Element> theirs(b.size() / sizeof(Element));
  std::memcpy(ours.data(), a.data(), ours.size() * sizeof(Element));
  std::memcpy(theirs.data(), b.data(), theirs.size() * sizeof(Element));
  return a.size() == b.size() &&
         std::equal(ours.begin(), ours.end(), theirs.begin(),
                    [&](double x, double y) { return std::abs(x - y) <= tolerance; });
}

/// The reference's, with no padding, but for the rounding of floats.
bool is_tensor_of(const Bytes& bytes, const std::string& chain, const Picture& input) {
  const Picture wanted = expected(chain, input);
  return wanted.info.format == Format::grayf32
             ? are_within<float>(bytes, wanted.planes[0], 1e-5)
             : are_within<std::uint16_t>(bytes, wanted.planes[0], 1);
}

bool are_caps(const Ref<GstCaps>& caps, const std::string& text) {
  return gst_caps_is_equal(caps.get(), Ref<GstCaps>(gst_caps_from_string(text.c_str())).get());
}

} // namespace

BACKEND_CASE("A tensor has NNStreamer's caps, and no padding") {
  const auto [chain, fields] = GENERATE(table<std::string, std::string>({
      {"resize(7, 5) | tensor", "types=float32,dimensions=7:5:3:1"},
      {"resize(7, 5) | tensor(layout=hwc, type=f16)", "types=float16,dimensions=3:7:5:1"},
      {"gray | resize(7, 5) | tensor(type=f16)", "types=float16,dimensions=7:5:1:1"},
  }));
  CAPTURE(chain);
  Harness harness(backend, chain);
  gst_harness_add_propose_allocation_meta(harness.get(), GST_VIDEO_META_API_TYPE, nullptr);
  harness.send_caps(caps_text(kWideFrame) + ",pixel-aspect-ratio=4/3,interlace-mode=progressive");
  const Picture picture = noise(kWideFrame);
  const Ref<GstBuffer> output = harness.transform(to_buffer(picture));
  CHECK(are_caps(harness.output_caps(),
                 "other/tensors,format=static,num_tensors=1,framerate=30/1," + fields));
  CHECK(gst_buffer_n_memory(output.get()) == 1);
  CHECK(is_tensor_of(bytes_in(output.get()), chain, picture));
}

BACKEND_CASE("A network is fed from our memory with no copy, and learns of the letterbox") {
  const std::string chain =
      "resize(32, 32, fit=letterbox) | tensor([0.485 0.456 0.406], [0.229 0.224 0.225])";
  Pipeline pipeline(test_source(kWideFrame, 5) + element_text(backend, chain) +
                    " ! other/tensors,format=static,dimensions=32:32:3:1 ! queue ! fakesink");
  std::vector<Picture> inputs;
  std::vector<Bytes> tensors;
  std::vector<std::vector<double>> letterboxes;
  int foreign = 0;
  const Probe in(pipeline.filter().get(), "sink", [&](GstBuffer* buffer, const GstCaps* caps) {
    inputs.push_back(read_picture(buffer, caps));
  });
  const Probe out(pipeline.filter().get(), "src", [&](GstBuffer* buffer, const GstCaps* /*caps*/) {
    tensors.push_back(bytes_in(buffer));
    foreign += is_ours(buffer) ? 0 : 1;
    const auto* meta = gst_buffer_get_rowflow_statistic_meta(buffer, "letterbox");
    std::vector<double>& values = letterboxes.emplace_back();
    for (const char* field : {"scale_x", "scale_y", "offset_x", "offset_y"}) {
      gst_rowflow_statistic_meta_get_value(meta, field, 0, &values.emplace_back(-1));
    }
  });
  const Messages messages = pipeline.play();

  CHECK(messages.errors.empty());
  REQUIRE(tensors.size() == 5);
  REQUIRE(messages.statistics.size() == 5);
  const Ref<GstStructure> posted(
      gst_structure_new_from_string("rowflow, letterbox-scale_x=<0.5>, letterbox-scale_y=<0.5>, "
                                    "letterbox-offset_x=<0.0>, letterbox-offset_y=<7.0>"));
  for (std::size_t frame = 0; frame < 5; ++frame) {
    CHECK(is_tensor_of(tensors[frame], chain, inputs[frame]));
    CHECK(letterboxes[frame] == std::vector<double>{0.5, 0.5, 0, 7});
    CHECK(gst_structure_is_subset(messages.statistics[frame].get(), posted.get()));
  }
  CHECK(foreign == 0);
  CHECK(number_in(stats_of(pipeline.filter().get()).get(), "copies") == 0);
}

TEST_CASE("A tensor's shape is spelled as downstream spells it") {
  const std::string shape = GENERATE("64:36:3", "64:36:3:1:1:1:1:1", "64:36:3:1:0:0:0:0");
  Harness harness(Backend::reference, "tensor");
  gst_harness_set_sink_caps_str(harness.get(), ("other/tensors,dimensions=" + shape).c_str());
  harness.send_caps(caps_text(kWideFrame));
  CHECK(text_in(gst_caps_get_structure(harness.output_caps().get(), 0), "dimensions") == shape);
}

TEST_CASE("A network's dimensions reach the scaler and the converter before the element") {
  const auto [chain, shape, input] = GENERATE(table<std::string, std::string, ImageInfo>({
      {"tensor", "24:20:3:1", {Format::nv12, 24, 20}},
      {"tensor(layout=hwc)", "3:24:20", {Format::nv12, 24, 20}},
      {"tensor(layout=hwc)", "3:3:20:1", {Format::nv12, 3, 20}},
      {"blur | tensor(type=f16)", "24:20:3:1:0:0", {Format::nv12, 24, 20}},
      {"rotate(90) | tensor", "24:20:3:1", {Format::nv12, 20, 24}},
      {"gray | tensor", "24:20:1:1", {Format::nv12, 24, 20}},
      {"tensor", "24:20", {Format::gray8, 24, 20}},
      {"tensor", "{24:20:3:1,48:40:3:1}", {Format::nv12, 24, 20}},
      {"resize(24, 20) | tensor", "24:20:3:1", kWideFrame},
      {"crop(2, 2, 24, 20) | tensor", "24:20:3:1", kWideFrame},
  }));
  CAPTURE(chain, shape);
  Pipeline pipeline(test_source(kWideFrame, 1) + "videoconvert ! videoscale ! " +
                    element_text(Backend::reference, chain) +
                    " ! other/tensors,dimensions=(string)" + shape + " ! fakesink");
  ImageInfo sent;
  const Probe in(pipeline.filter().get(), "sink", [&](GstBuffer* buffer, const GstCaps* caps) {
    sent = read_picture(buffer, caps).info;
  });
  CHECK(pipeline.play().errors.empty());
  CHECK(plane_count(sent.format) == plane_count(input.format));
  CHECK(sent.width == input.width);
  CHECK(sent.height == input.height);
}

TEST_CASE("A source of another size than a network's still links, and is told the shape") {
  const Messages messages =
      Pipeline(test_source(kWideFrame, 1) + element_text(Backend::reference, "tensor") +
               " ! other/tensors,dimensions=" + GENERATE("24:20:3:1", "0:x", "99999999999:1") +
               " ! fakesink")
          .play();
  CHECK_THAT(messages.warnings.at(0), mentions("downstream") && mentions("64:36:3:1"));
}

TEST_CASE("A tensor of another shape than downstream's is explained") {
  const std::string shape = GENERATE("3:64:36:1", "64:36:3:2", "64:36:31");
  Harness harness(Backend::reference, "tensor");
  gst_harness_set_sink_caps_str(harness.get(), ("other/tensors,dimensions=" + shape).c_str());
  CHECK_FALSE(harness.try_caps(caps_text(kWideFrame)));
  CHECK_THAT(harness.messages().warnings.at(0), mentions("downstream") && mentions("64:36:3:1"));
}

TEST_CASE("Tensors from caps with no rate have that of still pictures") {
  Harness harness(Backend::reference, "tensor");
  harness.send_caps("video/x-raw,format=GRAY8,width=4,height=2");
  CHECK(are_caps(harness.output_caps(), "other/tensors,format=static,num_tensors=1,framerate=0/1,"
                                        "types=float32,dimensions=4:2:1:1"));
}

BACKEND_CASE("A tensor follows the input's size, and a raw sensor can feed it") {
  const std::string chain = "debayer(rggb) | tensor";
  Harness harness(backend, "debayer | tensor");
  for (const int width : {8, 20, 4}) {
    const Picture picture = noise({Format::gray8, width, 6});
    harness.send_caps("video/x-bayer,format=rggb,height=6,framerate=30/1,width=" +
                      std::to_string(width));
    CHECK(is_tensor_of(bytes_in(harness.transform(to_buffer(picture)).get()), chain, picture));
  }
}

TEST_CASE("A chain changes between pictures and tensors while playing") {
  Harness harness(Backend::reference, "histogram");
  const Picture picture = noise(kWideFrame);
  harness.filter(picture);
  for (const char* chain : {"tensor", "tensor(0.5)", "resize(8, 8) | tensor(type=f16)"}) {
    harness.set_chain(chain);
    CHECK(is_tensor_of(bytes_in(harness.transform(to_buffer(picture)).get()), chain, picture));
  }
  harness.set_chain("blur");
  CHECK(harness.filter(picture) == expected("blur", picture));
  CHECK(harness.messages().warnings.empty());
}

TEST_CASE("Strips cannot become tensors") {
  Harness harness(Backend::reference, "tensor", StreamMode::strips);
  CHECK_FALSE(harness.try_caps(caps_text(kWideFrame)));
  CHECK_THAT(harness.messages().errors.at(0), mentions("frames only"));
}

} // namespace rowflow::test
