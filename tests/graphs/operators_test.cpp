// The operators of two images, and the compositions, against answers worked by hand.

#include "sdk/checks.hpp"

namespace rowflow::test {
namespace {

/// Each is 2x2.
std::string small_picture(const std::string& name) {
  return name == "zone.pgm"    ? "P2 2 2 255\n0 255 1 0\n"
         : name == "paint.ppm" ? "P3 2 2 255\n0 0 0  0 0 1  200 0 0  0 0 0\n"
         : name == "raw.pgm"   ? "P2 2 2 65535\n0 100 500 1023\n"
         : name == "red.ppm"   ? "P3 2 2 255\n255 0 0  255 0 0  255 0 0  255 0 0\n"
                               : "P2 2 2 255\n0 255 128 255\n";
}

Samples with_pictures(const Device& device, const char* chain, const ImageInfo& info,
                      const Samples& samples) {
  return filtered(device, Chain::parse(chain, small_picture), make_image(info, samples));
}

constexpr ImageInfo kSmallGray{Format::gray8, 2, 2};
constexpr ImageInfo kSmallNv12{Format::nv12, 2, 2};

} // namespace

ON_EVERY_BACKEND("a picture file is the same picture in every format") {
  CHECK(with_pictures(device, "absdiff(golden.pgm)", kSmallGray, {9, 250, 128, 0}) ==
        Samples{9, 5, 0, 255});
  CHECK(with_pictures(device, "absdiff(golden.pgm)", kSmallNv12, {16, 235, 126, 230, 90, 240}) ==
        Samples{0, 0, 0, 5, 128, 128});
  CHECK(with_pictures(device, "blend(red.ppm, 1)", kSmallNv12, {16, 16, 16, 16, 128, 128}) ==
        Samples{81, 81, 81, 81, 90, 240});
}

TEST_CASE("A picture file is brought to the frame's depth") {
  const Device& device = reference_device();
  CHECK(with_pictures(device, "absdiff(golden.pgm)", {Format::gray16, 2, 2},
                      {0, 65535, 32896, 65530}) == Samples{0, 0, 0, 5});
  CHECK(with_pictures(device, "absdiff(golden.pgm)", {Format::rgb, 2, 2}, {0, 1, 2}).at(4) == 254);
  ImageInfo ten{Format::gray16, 2, 2};
  ten.bits = 10;
  CHECK(with_pictures(device, "absdiff(raw.pgm)", ten, {0, 100, 505, 1023}) == Samples{0, 0, 5, 0});
  CHECK_REFUSED(with_pictures(device, "mask(zone.pgm)", {Format::gray8, 3, 2}, {0}), invalid_chain,
                "load(zone.pgm) | resize(3, 2)");
}

TEST_CASE("mask gives black, with no colour, wherever its image is black") {
  const Device& device = reference_device();
  CHECK(with_pictures(device, "mask(zone.pgm)", kSmallGray, {5, 6, 7, 8}) == Samples{0, 6, 7, 0});
  CHECK(with_pictures(device, "mask(paint.ppm, invert=true)", kSmallGray, {5, 6, 7, 8}) ==
        Samples{5, 0, 0, 8});
  CHECK(with_pictures(device, "mask(zone.pgm)", kSmallNv12, {50, 60, 70, 80, 28, 228}) ==
        Samples{16, 60, 70, 16, 78, 178});
  CHECK(with_pictures(device, "none = gain(0); mask(none)", kSmallNv12,
                      {50, 60, 70, 80, 28, 228}) == Samples{16, 16, 16, 16, 128, 128});
  CHECK(with_pictures(device, "holes(9) | mask(zone.pgm)", kSmallGray, {5, 6, 7, 8}) ==
        Samples{9, 6, 7, 9});
}

TEST_CASE("blend takes a number or an image as its weight") {
  const Device& device = reference_device();
  CHECK(with_pictures(device, "blend(golden.pgm, 0.25)", kSmallGray, {10, 1, 128, 253}) ==
        Samples{8, 65, 128, 254});
  CHECK(with_pictures(device, "i = invert; blend(i, weight=golden.pgm)", kSmallGray,
                      {10, 10, 0, 200}) == Samples{10, 245, 128, 55});
}

ON_EVERY_BACKEND("zone has the pixels whose centres lie in its polygon, which can be moved") {
  const ImageInfo frame{Format::rgb, 4, 3};
  Filter filter(device, Chain::parse("zone([0 0; 4 0; 0 4]) | invert | invert"), frame);
  Image output(reference_device(), filter.output_info(), Memory::host);
  filter.run(make_image(frame, {0}), output);
  CHECK(samples_of(output) == Samples{255, 255, 255, 0, 255, 255, 0, 0, 255, 0, 0, 0});

  const int compiles = filter.compiles();
  REQUIRE(filter.set_levels(Chain::parse("zone([1 1; 99 1; 99 2; 1 2]) | invert | invert")));
  filter.run(make_image(frame, {0}), output);
  CHECK(samples_of(output) == Samples{0, 0, 0, 0, 0, 255, 255, 255, 0, 0, 0, 0});
  CHECK(filter.compiles() == compiles);
}

ON_EVERY_BACKEND("what is made of a picture follows its parameters") {
  Filter filter(device,
                Chain::parse("z = load(zone.pgm) | sobel | threshold(255); mask(z)", small_picture),
                kSmallGray);
  Image output(reference_device(), kSmallGray, Memory::host);
  filter.run(make_image(kSmallGray, {9}), output);
  CHECK(samples_of(output) == Samples{0, 0, 0, 0});
  filter.set("threshold", "level", 10);
  filter.run(make_image(kSmallGray, {9}), output);
  CHECK(samples_of(output) == Samples{9, 9, 9, 9});
}

TEST_CASE("pixelate finds a frame's boxes in a mix, or else hides all of it") {
  const ImageInfo frame{Format::gray8, 8, 2};
  const Image input = make_image(frame, {0, 20, 40, 60, 80, 100, 120, 140});
  const auto first_row = [&](const std::string& mix) {
    const Chain chain = Chain::parse(mix + " | pixelate(2)", small_picture);
    Image output(reference_device(), frame, Memory::host);
    const Rect box{4, 0, 2, 2};
    SubmitOptions options;
    if (!chain.inputs().empty()) {
      options.with_input("r", input);
    }
    Filter(reference_device(), chain, frame)
        .submit(input, output, options.with_regions(&box, 1))
        .wait();
    Samples samples = samples_of(output);
    samples.resize(8);
    return samples;
  };
  const Samples box_hidden{0, 20, 40, 60, 90, 90, 120, 140};
  CHECK(first_row("load(zone.pgm) | resize(8, 2) | blend(in, 1)") == box_hidden);
  CHECK(first_row("r = input(r); blend(r)") == box_hidden);
  CHECK(first_row("f = flip(vertical); flip(vertical) | blend(f)") == box_hidden);
  CHECK(first_row("f = flip(horizontal); blend(f, 1)") ==
        Samples{130, 130, 90, 90, 50, 50, 10, 10});
  CHECK(first_row("input(r) | blend(in)") == Samples{10, 10, 50, 50, 90, 90, 130, 130});
  CHECK(Chain::parse("load(zone.pgm) | blend(in) | pixelate(2)").has_after("pixelate"));
}

TEST_CASE("A range of hues may go round through red") {
  // Hues of 0, 60, 170 and 15.
  const Samples colours{255, 0, 0, 0, 255, 0, 255, 0, 85, 255, 128, 0};
  const auto of = [&](const char* chain) {
    return filtered(reference_device(), chain, {Format::rgb, 4, 1}, colours);
  };
  CHECK(of("inrange([10 1 1], [170 255 255])") == Samples{0, 255, 255, 255});
  CHECK(of("inrange([170 1 1], [10 255 255])") == Samples{255, 0, 255, 0});
  CHECK(of("inrange([200 0 0], [255 100 255], space=rgb)") == Samples{255, 0, 255, 0});
}

TEST_CASE("denoise averages what stays, and follows what moves") {
  Filter filter(reference_device(), Chain::parse("denoise(0.75, 10)"), kSmallNv12);
  Image output(reference_device(), kSmallNv12, Memory::host);
  filter.run(make_image(kSmallNv12, {100, 100, 100, 100, 120, 120}), output);
  filter.run(make_image(kSmallNv12, {108, 92, 111, 110, 128, 200}), output);
  CHECK(samples_of(output) == Samples{102, 98, 111, 103, 122, 200});
}

} // namespace rowflow::test
