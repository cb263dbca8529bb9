// Raw samples that share bytes, in buffers that are smaller than their caps imply.

#include "each_backend.hpp"
#include "strips.hpp"

#include <cstring>

namespace rowflow::test {
namespace {

using PackedRow = std::vector<std::uint8_t>;

constexpr int kPackedHeight = 6;
const std::vector<std::string> kPackings{"mipi10", "mipi12", "lsb10", "lsb12", "gige10", "gige12"};

int bits_of(const std::string& packing) { return std::stoi(packing.substr(packing.size() - 2)); }

Picture raw_samples(int width, int bits, int height = kPackedHeight) {
  Picture picture = noise({Format::gray16, width, height});
  for (std::size_t high = 1; high < picture.planes[0].size(); high += 2) {
    picture.planes[0][high] &= (1 << (bits - 8)) - 1;
  }
  picture.info.bits = bits;
  return picture;
}

/// As the kernel's V4L2 manual and GenICam's naming convention describe each layout.
PackedRow pack_row(const Picture& picture, int y, const std::string& packing) {
  std::vector<std::uint16_t> row(picture.info.width);
  std::memcpy(row.data(), &picture.planes[0][2 * y * row.size()], 2 * row.size());
  const int bits = bits_of(packing);
  const int rest = bits - 8;
  PackedRow bytes;
  if (packing.rfind("lsb", 0) == 0) {
    bytes.resize((row.size() * bits + 7) / 8);
    for (std::size_t bit = 0; bit < row.size() * bits; ++bit) {
      bytes[bit / 8] |= (row[bit / bits] >> bit % bits & 1) << bit % 8;
    }
    return bytes;
  }
  const bool is_mipi = packing.rfind("mipi", 0) == 0;
  const int group = packing == "mipi10" ? 4 : 2;
  for (std::size_t x = 0; x < row.size(); x += group) {
    int remainders = 0;
    for (int i = 0; i < group; ++i) {
      bytes.push_back(row[x + i] >> rest);
      remainders |= (row[x + i] & ((1 << rest) - 1)) << i * (8 / group);
    }
    bytes.insert(is_mipi ? bytes.end() : bytes.end() - 1, remainders);
  }
  return bytes;
}

Ref<GstBuffer> packed_buffer(const Picture& picture, const std::string& packing,
                             std::size_t alignment = 1, std::size_t tail = 0) {
  const std::size_t row = pack_row(picture, 0, packing).size();
  const std::size_t stride = (row + alignment - 1) / alignment * alignment;
  const gsize size = stride * picture.info.height + tail;
  Ref<GstBuffer> buffer(gst_buffer_new_allocate(nullptr, size, nullptr));
  gst_buffer_memset(buffer.get(), 0, 0xA5, size);
  for (int y = 0; y < picture.info.height; ++y) {
    gst_buffer_fill(buffer.get(), y * stride, pack_row(picture, y, packing).data(), row);
  }
  return buffer;
}

} // namespace

BACKEND_CASE("Packed gray is unpacked and scaled to 16 bits, with the stride that its buffer's "
             "size implies") {
  const std::string packing = GENERATE(from_range(kPackings));
  const Picture picture = raw_samples(GENERATE(644, 1280), bits_of(packing));
  Harness harness(backend, "unpack(" + packing + ")");
  harness.send_caps(caps_text(picture.info));
  for (const auto& [alignment, tail] : {std::pair(1, 0), {4, 0}, {32, 0}, {256, 0}, {4, 50}}) {
    CAPTURE(packing, picture.info.width, alignment, tail);
    CHECK(harness.read(harness.transform(packed_buffer(picture, packing, alignment, tail))) ==
          expected("convert(gray16)", picture));
  }
}

BACKEND_CASE("Packed Bayer has its pattern in the caps") {
  const std::string packing = GENERATE(from_range(kPackings));
  const Picture picture = raw_samples(68, bits_of(packing));
  Harness harness(backend, "unpack(" + packing + ") | debayer | convert(rgb)");
  const std::string bits = std::to_string(bits_of(packing));
  harness.send_caps("video/x-bayer,width=68,height=6,framerate=30/1,format=grbg" + bits + "le");
  CHECK(harness.read(harness.transform(packed_buffer(picture, packing, 4))) ==
        expected("debayer(grbg, bits=" + bits + ") | convert(rgb)", picture));
}

BACKEND_CASE("A meta tells the stride of packed rows") {
  const Picture picture = raw_samples(64, 12);
  Harness harness(backend, "unpack(lsb12)");
  harness.send_caps(caps_text(picture.info));
  Ref<GstBuffer> buffer = packed_buffer(picture, "lsb12", 101);
  gsize offsets[GST_VIDEO_MAX_PLANES] = {};
  gint strides[GST_VIDEO_MAX_PLANES] = {101};
  gst_buffer_add_video_meta_full(buffer.get(), GST_VIDEO_FRAME_FLAG_NONE,
                                 GST_VIDEO_FORMAT_GRAY16_LE, 64, kPackedHeight, 1, offsets,
                                 strides);
  CHECK(harness.read(harness.transform(std::move(buffer))) == expected("convert(gray16)", picture));
}

BACKEND_CASE("The pool that is proposed for packed frames has their size, and spares their copy") {
  const Picture picture = raw_samples(68, 10);
  Harness harness(backend, "unpack(mipi10)");
  harness.send_caps(caps_text(picture.info));
  const Ref<GstQuery> answer = harness.query_allocation();
  CHECK(gst_query_get_n_allocation_metas(answer.get()) == 0);
  GstBufferPool* proposed = nullptr;
  guint size = 0;
  gst_query_parse_nth_allocation_pool(answer.get(), 0, &proposed, &size, nullptr, nullptr);
  const Ref<GstBufferPool> pool(proposed);
  CHECK(size == 88 * kPackedHeight);

  REQUIRE(gst_buffer_pool_set_active(proposed, TRUE));
  GstBuffer* buffer = nullptr;
  REQUIRE(gst_buffer_pool_acquire_buffer(proposed, &buffer, nullptr) == GST_FLOW_OK);
  const std::vector<std::uint8_t> bytes = bytes_in(packed_buffer(picture, "mipi10", 4).get());
  gst_buffer_fill(buffer, 0, bytes.data(), bytes.size());
  CHECK(harness.read(harness.transform(Ref<GstBuffer>(buffer))) ==
        expected("convert(gray16)", picture));
  CHECK(harness.stat("copies") == 0);
  gst_buffer_pool_set_active(proposed, FALSE);
}

BACKEND_CASE("The packed strips of a line-scan camera are one image") {
  const Picture image = raw_samples(64, 12, 12);
  Harness harness(backend, "unpack(gige12) | blur", kStrips);
  harness.send_caps(caps_text({Format::gray16, 64, 4}));
  for (const Picture& strip : cut(image, 4)) {
    REQUIRE(harness.push(packed_buffer(strip, "gige12")) == GST_FLOW_OK);
  }
  push_event(harness, gst_event_new_eos());
  CHECK(join(pull_strips(harness)) == expected("blur | convert(gray16)", image));
}

TEST_CASE("A buffer that is not packed as the chain says is an error that names the cure") {
  const auto [chain, packing, cure] = GENERATE(table<std::string, std::string, std::string>({
      {"blur", "mipi10", "unpack(mipi10) or unpack(lsb10)."},
      {"histogram", "lsb12",
       "unpack(mipi12) or unpack(lsb12) or unpack(gige10) or unpack(gige12)."},
      {"debayer(rggb, bits=12)", "gige12", "unpack(gige12)"},
      {"unpack(mipi12)", "mipi10", "unpack(mipi10) or unpack(lsb10)."},
      {"unpack(mipi10)", "mipi12", "starts with unpack(mipi12)"},
      {"unpack(mipi10)", "", "take unpack out"},
      {"unpack(lsb12)", "", "take unpack out"},
  }));
  const Picture picture = raw_samples(1280, 10);
  CAPTURE(chain, packing);
  Harness harness(Backend::reference, chain);
  harness.send_caps(chain.rfind("debayer", 0) == 0
                        ? "video/x-bayer,format=rggb12le,width=1280,height=6,framerate=30/1"
                        : caps_text(picture.info));
  CHECK(harness.push(packing.empty() ? to_buffer(picture) : packed_buffer(picture, packing)) ==
        GST_FLOW_ERROR);
  CHECK_THAT(harness.messages().errors.at(0), mentions(cure));
  CHECK(harness.messages().last_error_is(GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT));
}

TEST_CASE("A buffer that is too small for any packing is not said to be packed") {
  Harness harness(Backend::reference, GENERATE("blur", "unpack(mipi10)"));
  harness.send_caps(caps_text({Format::gray16, 1280, kPackedHeight}));
  CHECK(harness.push(to_buffer(noise({Format::gray8, 1280, kPackedHeight}))) == GST_FLOW_ERROR);
  CHECK_THAT(harness.messages().errors.at(0), mentions("too small") && !mentions("unpack"));
}

TEST_CASE("A source that fills our pool with 16-bit samples is told that they are not packed") {
  const Run run = Pipeline(test_source({Format::gray16, 64, 48}, 1) +
                           element_text(Backend::reference, "unpack(mipi10)") + " ! fakesink")
                      .run();
  CHECK_THAT(run.messages.errors.at(0), mentions("take unpack out"));
}

} // namespace rowflow::test
