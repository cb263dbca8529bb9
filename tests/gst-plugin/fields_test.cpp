// Interlaced video.

#include "each_backend.hpp"
#include "rig.hpp"

#include <algorithm>

namespace rowflow::test {
namespace {

constexpr ImageInfo kInterlaced{Format::nv12, 128, 64};
constexpr guint kInterlacedFlag = GST_VIDEO_BUFFER_FLAG_INTERLACED;
constexpr guint kTopFirstFlag = GST_VIDEO_BUFFER_FLAG_TFF;

/// Even rows of each plane have 200, and odd rows 40.
Picture two_fields(const ImageInfo& info) {
  Picture picture = flat(info, 200);
  for (int plane = 0; plane < plane_count(info.format); ++plane) {
    const std::size_t row = row_bytes(info, plane);
    for (int y = 1; y < plane_height(info, plane); y += 2) {
      std::fill_n(&picture.planes[plane][y * row], row, 40);
    }
  }
  return picture;
}

Ref<GstBuffer> flagged(const Picture& picture, guint flags) {
  Ref<GstBuffer> buffer = to_buffer(picture);
  GST_BUFFER_FLAG_SET(buffer.get(), flags);
  return buffer;
}

std::string field_of(const Harness& harness, const char* name) {
  return text_in(gst_caps_get_structure(harness.output_caps().get(), 0), name);
}

std::string single_fields(const ImageInfo& field) {
  std::string text = caps_text({field.format, field.width, 2 * field.height});
  return text.insert(text.find(','), "(format:Interlaced)") + ",interlace-mode=alternate";
}

} // namespace

BACKEND_CASE("Each field is filtered by itself, and stays where it was") {
  const std::string chain = GENERATE("blur", "gaussian(9)", "resize(64, 32)", "flip(vertical)");
  const Format format = GENERATE(Format::gray8, Format::nv12, Format::i420, Format::yuy2);
  const std::string mode = GENERATE("interleaved", "mixed");
  CAPTURE(chain, to_string(format), mode);
  const Picture picture = two_fields({format, 128, 64});
  Harness harness(backend, chain);
  harness.send_caps(caps_text(picture.info) + ",interlace-mode=" + mode);
  const guint flags = mode == "mixed" ? kInterlacedFlag | kTopFirstFlag : kTopFirstFlag;
  const Ref<GstBuffer> output = harness.transform(flagged(picture, flags));

  const Picture result = harness.read(output);
  CHECK(result == two_fields(result.info));
  CHECK(field_of(harness, "interlace-mode") == mode);
  CHECK((GST_BUFFER_FLAGS(output.get()) & (kInterlacedFlag | kTopFirstFlag)) == flags);
}

TEST_CASE("A crop from an odd row swaps the fields, in the caps and in each buffer") {
  const auto [fields, flags, order, is_top_first] =
      GENERATE(table<std::string, guint, std::string, bool>({
          {"interleaved,field-order=top-field-first", 0, "bottom-field-first", false},
          {"interleaved,field-order=top-field-first", kTopFirstFlag, "bottom-field-first", false},
          {"interleaved,field-order=bottom-field-first", 0, "top-field-first", true},
          {"interleaved", kTopFirstFlag, "", false},
          {"interleaved", 0, "", true},
          {"mixed", kInterlacedFlag, "", true},
          {"mixed", kTopFirstFlag, "", true}, // A progressive frame has no fields to swap.
      }));
  CAPTURE(fields, flags);
  const Picture picture = two_fields({Format::gray8, 16, 16});
  Harness harness(Backend::reference, "crop(0, 1, 16, 8)");
  harness.send_caps(caps_text(picture.info) + ",interlace-mode=" + fields);
  const Ref<GstBuffer> output = harness.transform(flagged(picture, flags));
  CHECK(harness.read(output).planes[0][0] == 40);
  CHECK(field_of(harness, "field-order") == order);
  CHECK(GST_BUFFER_FLAG_IS_SET(output.get(), kTopFirstFlag) == is_top_first);
}

TEST_CASE("A stage that needs whole frames names deinterlace, which cures it") {
  const std::string source =
      "videotestsrc num-buffers=4 ! " + caps_text(kInterlaced) + ",interlace-mode=interleaved ! ";
  const std::string rest = element_text(Backend::reference, "rotate(90)") + " ! fakesink";
  CHECK_THAT(Pipeline(source + rest).play().errors.at(0), mentions("deinterlace"));
  const Run cured = Pipeline(source + "deinterlace ! " + rest).run();
  CHECK(cured.messages.errors.empty());
  CHECK_FALSE(cured.outputs.empty());
}

BACKEND_CASE("Under mixed caps each buffer says whether it is interlaced") {
  Harness harness(backend, "blur");
  harness.send_caps(caps_text(kInterlaced) + ",interlace-mode=mixed");
  const Picture progressive = noise(kInterlaced);
  Picture interlaced = progressive;
  interlaced.info.fields = FieldOrder::top_first;
  REQUIRE_FALSE(expected("blur", progressive) == expected("blur", interlaced));
  for (const guint flags : {0U, kInterlacedFlag, kInterlacedFlag, 0U, kInterlacedFlag}) {
    CHECK(harness.read(harness.transform(flagged(progressive, flags))) ==
          expected("blur", flags != 0 ? interlaced : progressive));
  }
}

TEST_CASE("Mixed caps are refused only once an interlaced frame comes") {
  // Decoders often give such caps to progressive video.
  Harness harness(Backend::reference, "rotate(90)");
  harness.send_caps(caps_text(kInterlaced) + ",interlace-mode=mixed");
  const Picture picture = noise(kInterlaced);
  CHECK(harness.filter(picture) == expected("rotate(90)", picture));
  CHECK(harness.push(flagged(picture, kInterlacedFlag)) == GST_FLOW_ERROR);
  CHECK_THAT(harness.messages().errors.at(0), mentions("deinterlace"));
}

TEST_CASE("A new chain that cannot take the interlaced frames of a mixed stream is not taken") {
  Harness harness(Backend::reference, "blur");
  harness.send_caps(caps_text(kInterlaced) + ",interlace-mode=mixed");
  const Picture picture = two_fields(kInterlaced);
  harness.transform(flagged(picture, kInterlacedFlag));
  harness.set_chain("rotate(90)");
  CHECK(harness.read(harness.transform(flagged(picture, kInterlacedFlag))) == picture);
  CHECK_THAT(harness.messages().warnings.at(0), mentions("keeping") && mentions("deinterlace"));
}

TEST_CASE("In a mixed stream, motion compares a frame with recent ones and never with stale ones") {
  constexpr ImageInfo kSmall{Format::gray8, 16, 8};
  Harness harness(Backend::reference, "motion(rate=0)");
  harness.send_caps(caps_text(kSmall) + ",interlace-mode=mixed");
  const auto motion = [&](std::uint8_t level, guint flags) {
    return harness.read(harness.transform(flagged(flat(kSmall, level), flags))).planes[0][0];
  };
  CHECK(motion(100, 0) == 0);
  CHECK(motion(100, kInterlacedFlag) == 0);
  CHECK(motion(130, 0) == 30);
  for (int frame = 0; frame < 20; ++frame) {
    CHECK(motion(140, kInterlacedFlag) == 40);
  }
  CHECK(motion(200, 0) == 0);
}

BACKEND_CASE("Single fields are filtered as they come, and each is compared with its own kind") {
  constexpr ImageInfo kField{Format::gray8, 32, 8};
  Harness harness(backend, "blur | motion(rate=0)");
  harness.send_caps(single_fields(kField));
  const auto motion = [&](std::uint8_t level, guint field) {
    const Ref<GstBuffer> output = harness.transform(flagged(flat(kField, level), field));
    CHECK((GST_BUFFER_FLAGS(output.get()) & GST_VIDEO_BUFFER_FLAG_TOP_FIELD) == field);
    return bytes_in(output.get());
  };
  CHECK(motion(200, GST_VIDEO_BUFFER_FLAG_TOP_FIELD) == flat(kField, 0).planes[0]);
  CHECK(motion(40, GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD) == flat(kField, 0).planes[0]);
  CHECK(motion(205, GST_VIDEO_BUFFER_FLAG_TOP_FIELD) == flat(kField, 5).planes[0]);
  CHECK(motion(47, GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD) == flat(kField, 7).planes[0]);
  CHECK(harness.output_video().height == 16);
  CHECK(field_of(harness, "interlace-mode") == "alternate");
}

TEST_CASE("Single fields are converted for downstream") {
  constexpr ImageInfo kField{Format::nv12, 32, 8};
  Harness harness(Backend::reference, "blur");
  gst_harness_set_sink_caps_str(harness.get(), "video/x-raw(format:Interlaced),format=RGBA");
  harness.send_caps(single_fields(kField));
  const Picture field = noise(kField);
  CHECK(bytes_in(harness.transform(flagged(field, GST_VIDEO_BUFFER_FLAG_TOP_FIELD)).get()) ==
        expected("blur | convert(rgba)", field).planes[0]);
}

TEST_CASE("Single fields are refused where the chain counts a frame's rows") {
  Harness harness(Backend::reference, GENERATE("resize(8, 8)", "pixelate(4)", "tensor"));
  CHECK_FALSE(harness.try_caps(single_fields({Format::gray8, 32, 8})));
  CHECK_THAT(harness.messages().warnings.at(0), mentions("deinterlace"));
}

} // namespace rowflow::test
