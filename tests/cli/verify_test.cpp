#include "io/files.hpp"
#include "run/verify.hpp"
#include "support/catch.hpp"
#include "support/compiler.hpp"

#include <cstring>

namespace rowflow::test {
namespace {

void verify_first(const Chain& chain, const ConstImageView& input, const ConstImageView& output,
                  const Statistics& statistics) {
  Filter reference(Device::open(Backend::reference), chain, input.info);
  cli::verify(reference, input, output, statistics);
}

TEST_CASE("verification finds one wrong byte or count") {
  const Chain chain = Chain::parse("invert | histogram");
  const ImageInfo info{Format::gray8, 2, 2};
  const Image input = image_of(info, {1, 2, 3, 4});
  Filter filter(cpu(), chain, info);
  Image right(cpu(), info);
  Image wrong(cpu(), info);
  Statistics right_counts;
  Statistics wrong_counts;
  filter.run(input, right, right_counts);
  filter.run(image_of(info, {1, 2, 3, 5}), wrong, wrong_counts);

  CHECK_NOTHROW(verify_first(chain, input, right, right_counts));
  CHECK_THROWS_WITH(verify_first(chain, input, wrong, right_counts),
                    mentions("byte 1 of row 1 of plane 0 is 250, and the reference gives 251"));
  CHECK_THROWS_WITH(verify_first(chain, input, right, wrong_counts), mentions("'histogram'"));
}

TEST_CASE("verification lets an integer made from a float be off by one, and no other") {
  const ImageInfo info{Format::gray8, 2, 1};
  const Image input = image_of(info, {10, 20});
  const auto verify = [&](const char* chain, const Image& output) {
    verify_first(Chain::parse(chain), input, output, {});
  };
  const char* through_floats = "convert(grayf32) | copy | convert(gray8)";
  CHECK_NOTHROW(verify(through_floats, image_of(info, {11, 19})));
  CHECK_THROWS_WITH(verify(through_floats, image_of(info, {12, 20})),
                    mentions("by up to 2. Back ends round"));
  CHECK_THROWS_WITH(verify("convert(gray16) | convert(gray8)", image_of(info, {11, 20})),
                    mentions("a fault"));
}

TEST_CASE("verification lets custom code be off by one only if it approximates") {
  if (!can_run_custom()) {
    return;
  }
  const ImageInfo info{Format::gray8, 2, 1};
  const auto verify = [&](const std::string& value, const Levels& output) {
    const auto code = [&](const std::string& /*name*/) {
      return "float filter(Pixel in) { return " + value + "; }";
    };
    verify_first(Chain::parse("custom(a.cu)", code), image_of(info, {9, 64}),
                 image_of(info, output), {});
  };
  CHECK_NOTHROW(verify("powf(in(), 0.5F)", {4, 7}));
  CHECK_THROWS_WITH(verify("powf(in(), 0.5F)", {5, 8}), mentions("by up to 2"));
  CHECK_THROWS_WITH(verify("sqrtf(in())", {4, 8}), mentions("the reference gives 3"));
}

TEST_CASE("verification forgives floats their rounding, and no more") {
  const Chain chain = Chain::parse("measure");
  const ImageInfo info{Format::grayf32, 1, 1};
  const auto pixel = [&](float value) {
    Image image(cpu(), info);
    std::memcpy(image.view().planes[0].data, &value, sizeof value);
    return image;
  };
  const auto verify = [&](float output, float measured) {
    Statistics statistics;
    Filter(cpu(), chain, info).run(pixel(measured), statistics);
    verify_first(chain, pixel(0.5F), pixel(output), statistics);
  };
  CHECK_NOTHROW(verify(0.500001F, 0.499999F));
  CHECK_THROWS_WITH(verify(0.5001F, 0.5F), mentions("row 0"));
  CHECK_THROWS_WITH(verify(0.5F, 0.5001F), mentions("'measure'"));
}

TEST_CASE("verification lets a half float be its neighbour, and no other") {
  const Chain chain = Chain::parse("tensor(type=f16)");
  const Image input = image_of({Format::gray8, 2, 1}, {255, 0});
  const auto verify = [&](const Levels& halves) {
    verify_first(chain, input, image_of({Format::gray16, 2, 1}, halves), {});
  };
  constexpr int kOne = 0x3c00;
  constexpr int kTinyNegative = 0x8010;
  CHECK_NOTHROW(verify({kOne, 0}));
  CHECK_NOTHROW(verify({kOne + 1, kTinyNegative}));
  CHECK_THROWS_WITH(verify({kOne + 2, 0}), mentions("row 0"));
  CHECK_THROWS_WITH(verify({kOne, 0x0400}), mentions("row 0"));
}

} // namespace
} // namespace rowflow::test
