// Black, white and colour on the frames that cameras give. The answers are worked by hand.

#include "pictures/scenes.hpp"
#include "support/resources.hpp"

#include <numeric>

namespace rowflow::test {
namespace {

constexpr Rgb kWhite{255, 255, 255};

Image ramp_nv12() {
  return run_reference("convert(nv12)", drawn(128, 64, [](int x, int y) {
                         const int level = 60 + x / 2 + y % 3;
                         const double gray = level;
                         return Rgb{gray + 20, gray, gray};
                       }));
}

/// Runs a chain whose files are 16x16 and flat, named by their maxval and their sample.
Samples with_flat_files(const std::string& chain, const ConstImageView& input) {
  const auto pgm = [](const std::string& name) {
    const int maxval = std::stoi(name);
    std::string text = "P2 16 16 " + std::to_string(maxval);
    for (int i = 0; i < 256; ++i) {
      text += ' ' + name.substr(name.find('_') + 1);
    }
    return text + '\n';
  };
  return filtered(reference_device(), Chain::parse(chain, pgm), input);
}

} // namespace

TEST_CASE("black stays black, and white white, in limited range") {
  for (const char* chain : {"gamma(2.2)", "gamma(0.4)", "gain(2)", "add(0)", "blur", "sharpen",
                            "convolve([1 2 1], divisor=2)", "invert | invert"}) {
    CAPTURE(chain);
    CHECK(luma_of(run_reference(chain, flat_nv12(kBlack))) == Samples(256, 16));
    CHECK(shown_at(run_reference(chain, flat_nv12(kWhite)), 8, 8) == kWhite);
  }
  // 16 + 219 * (110 / 219) ^ (1 / 2.2), and 16 + 2 * 55.
  const auto luma_after = [](const char* chain, double luma) {
    return filtered(reference_device(), chain, {Format::y444, 1, 1}, {luma, 128, 128}).front();
  };
  CHECK(luma_after("gamma(2.2)", 126) == 176);
  CHECK(luma_after("gain(2)", 71) == 126);
  CHECK(luma_after("add(51)", 100) == 144);
  CHECK(luma_after("invert", 16) == 235);
}

TEST_CASE("flatfield puts the black level back, whichever way its dark picture was saved") {
  const Image gray = make_image({Format::y444, 16, 16}, {116});
  CHECK(with_flat_files("flatfield(255_200, dark=255_20)", gray).front() == 112);
  CHECK(with_flat_files("flatfield(255_200, dark=255_5)", gray).front() == 112);
  CHECK(with_flat_files("flatfield(255_200, dark=255_16)", flat_nv12(kBlack)).front() == 16);
  CHECK(with_flat_files("flatfield(255_200)", flat_nv12(kBlack)).front() == 16);
}

TEST_CASE("a sensor's 10 bits are read as they were saved") {
  const Image scene = make_image({Format::gray16, 16, 16}, {364});
  CHECK(with_flat_files("flatfield(1023_800, dark=1023_64)", scene).front() == 300);
  // PNG has no 10 bits, so `save` stretches them to 16.
  CHECK(with_flat_files("flatfield(65535_51249, dark=65535_4100)",
                        tagged(scene, [](ImageInfo& info) { info.bits = 10; }))
            .front() == 300);
  const Image raw = make_image({Format::gray16, 4, 4}, {300});
  const ConstImageView ten_bits = tagged(raw, [](ImageInfo& info) { info.bits = 10; });
  CHECK(samples_of(run_reference("debayer(rggb, bits=10)", ten_bits)).front() == 19218);
  CHECK(samples_of(run_reference("debayer(rggb)", ten_bits)).front() == 19218);
  CHECK(samples_of(run_reference("convert(gray8)", ten_bits)).front() == 75);
  CHECK(samples_of(run_reference("invert", ten_bits)).front() == 723);
  CHECK(samples_of(run_reference("gain(4)", ten_bits)).front() == 1023);
}

TEST_CASE("tone curves fill limited range where they keep colour, and all of it on gray") {
  for (const std::string chain : {"equalize", "autolevel", "clahe(clip=0, tiles=1)"}) {
    CAPTURE(chain);
    const Image toned = run_reference(chain, ramp_nv12());
    const Samples luma = luma_of(toned);
    CHECK(detail::is_limited(toned.info()));
    CHECK(*std::min_element(luma.begin(), luma.end()) >= 16);
    CHECK(*std::min_element(luma.begin(), luma.end()) <= 18);
    CHECK(*std::max_element(luma.begin(), luma.end()) == 235);

    const Image gray = run_reference("gray", ramp_nv12());
    const Image spread = run_reference(chain, gray);
    CHECK_FALSE(detail::is_limited(spread.info()));
    CHECK(samples_of(spread) == samples_of(run_reference(chain, tagged(gray, [](ImageInfo& info) {
                                                           info.range = ColorRange::full;
                                                         }))));
  }
}

TEST_CASE("results with new levels are full range, and their bytes do not depend on the range") {
  const Image limited = ramp_nv12();
  const ConstImageView full =
      tagged(limited, [](ImageInfo& info) { info.range = ColorRange::full; });
  for (const char* chain :
       {"sobel", "outline", "sobel_left", "convolve([1 0 -1], offset=128)", "otsu",
        "threshold(100)", "canny(2, 4)", "motion", "blur | sobel | threshold(4)"}) {
    CAPTURE(chain);
    const Image result = run_reference(chain, limited);
    CHECK(result.info().range == ColorRange::full);
    CHECK(samples_of(result) == samples_of(run_reference(chain, full)));
    CHECK(samples_of(result).back() == 128);
  }
}

TEST_CASE("red in YUV becomes what red in RGB does") {
  const Image red = flat_nv12(kRed);
  CHECK(distance(shown_at(run_reference("invert", red), 8, 8), Rgb{0, 255, 255}) <= 1);
  CHECK(distance(shown_at(run_reference("gain(0.5)", red), 8, 8), Rgb{128, 0, 0}) <= 1);
  CHECK(shown_at(run_reference("gain(0)", red), 8, 8) == kBlack);
  CHECK(shown_at(run_reference("convolve([1 -2 1])", red), 8, 8) == kBlack);
  for (const char* chain :
       {"blur(border=blank)", "median(5, blank)", "convert(yuy2) | erode(3, blank)"}) {
    CAPTURE(chain);
    const Image framed = run_reference(chain, red);
    CHECK(luma_of(framed).front() == 16);
    CHECK(shown_at(framed, 0, 8) == kBlack);
    CHECK(shown_at(framed, 8, 15) == kBlack);
    CHECK(distance(shown_at(framed, 8, 8), kRed) <= 1);
  }
}

TEST_CASE("smoothing blurs an edge of colour as far as one of brightness") {
  const Image edge = drawn(96, 32, [](int x, int /*y*/) {
    return x < 48 ? Rgb{200, 60, 60} : Rgb{40, 130, 200};
  });
  for (const char* format : {"nv12", "yuy2", "y444", "p010"}) {
    const Image stored = run_reference(detail::concat("convert(", format, ')'), edge);
    for (const char* chain : {"gaussian(31)", "box(31)"}) {
      CAPTURE(format, chain);
      // Two pixels share their chroma on a slope of 13 levels a pixel, and YUV rounds by 3.
      CHECK(distance(shown(run_reference(chain, stored)), shown(run_reference(chain, edge))) <= 10);
    }
  }
  const Image nv12 = run_reference("convert(nv12)", edge);
  const auto chroma_of = [](const Image& image) {
    const Samples samples = samples_of(image);
    return Samples(samples.begin() + 96 * 32, samples.end());
  };
  CHECK(chroma_of(run_reference("gaussian(5)", nv12)) == chroma_of(nv12));
  CHECK(chroma_of(run_reference("gaussian(7)", nv12)) != chroma_of(nv12));
}

TEST_CASE("limited luma is stretched when it is converted to gray") {
  CHECK(samples_of(run_reference("gray | convert(gray8)", flat_nv12(kWhite))).front() == 255);
  CHECK(samples_of(run_reference("gray | convert(gray16)", flat_nv12(kBlack))).front() == 0);
  CHECK(samples_of(run_reference("gray", flat_nv12(kWhite))).front() == 235);
}

TEST_CASE("10-bit YUV has the levels of the standards") {
  // (600 - 64) / 876 of white.
  const Image low = make_image({Format::i420_10le, 2, 2}, {600, 600, 600, 600, 512, 512});
  const Image high = make_image({Format::p010, 2, 2}, {38400, 38400, 38400, 38400, 32768, 32768});
  CHECK(samples_of(run_reference("convert(p010)", low)) == samples_of(high));
  CHECK(samples_of(run_reference("convert(i420_10le)", high)) == samples_of(low));
  for (const Image* frame : {&low, &high}) {
    CHECK(samples_of(run_reference("convert(gray8)", *frame)).front() == 156);
    CHECK(samples_of(run_reference("gray", *frame)).front() == samples_of(*frame).front());
    CHECK(samples_of(run_reference("convert(nv12)", *frame)) ==
          Samples{150, 150, 150, 150, 128, 128});
  }
  Random random(1);
  const Image noise = make_image({Format::i420_10le, 32, 32}, Content::noise, random);
  for (const char* chain :
       {"gain(3)", "sobel", "threshold(9)", "add(900)", "invert", "otsu", "clahe",
        "convert(i420_10le, bt2020, full)", "resize(40, 9, fit=letterbox, fill=255)"}) {
    CAPTURE(chain);
    const Samples samples = samples_of(run_reference(chain, noise));
    CHECK(*std::max_element(samples.begin(), samples.end()) <= 1023);
  }
}

TEST_CASE("clipped pixels tell white balance nothing, and stay white") {
  // Under either light, the wall's gray is its green.
  for (const Rgb wall : {Rgb{100, 171, 120}, Rgb{220, 171, 90}}) {
    const Image scene = drawn(100, 10, [&](int x, int /*y*/) { return x < 8 ? kWhite : wall; });
    const Image balanced = run_reference("white_balance(auto)", scene);
    CHECK(shown_at(balanced, 50, 5) == Rgb{171, 171, 171});
    CHECK(shown_at(balanced, 2, 5) == kWhite);
  }
}

TEST_CASE("autolevel leaves 0 out of 16-bit frames, and does not make noise of a flat wall") {
  Samples depths;
  for (int i = 0; i < 1604; ++i) {
    depths.push_back(i % 4 == 0 ? 0 : 2000 + i / 4);
  }
  const Samples levels =
      filtered(reference_device(), "autolevel(0, 100)", {Format::gray16, 1604, 1}, depths);
  CHECK(levels[1] == 0);
  CHECK(levels[801] == 128);
  CHECK(levels[1603] == 255);
  CHECK(filtered(reference_device(), "autolevel", {Format::gray16, 3, 1}, {1999, 2000, 2001}) ==
        Samples{120, 128, 136});
  CHECK(filtered(reference_device(), "autolevel(max_gain=255)", {Format::gray16, 3, 1},
                 {1999, 2000, 2001}) == Samples{0, 128, 255});
  CHECK(shown_at(run_reference("autolevel", flat_nv12(kBlack)), 0, 0) == kBlack);
  CHECK(shown_at(run_reference("autolevel", flat_nv12(kWhite)), 0, 0) == kWhite);
}

TEST_CASE("10-bit luma gains as much contrast as 8-bit luma, also after gray") {
  const Image wall = drawn(96, 64, [](int x, int y) {
    const double gray = 119 + (x + y) % 3;
    return Rgb{gray, gray, gray};
  });
  for (const std::string chain : {"autolevel", "gray | autolevel"}) {
    const Samples right = shown(run_reference("convert(nv12) | " + chain, wall));
    for (const std::string format : {"p010", "i420_10le"}) {
      CAPTURE(chain, format);
      CHECK(distance(shown(run_reference(
                         detail::concat("convert(nv12) | convert(", format, ") | ", chain), wall)),
                     right) <= 2);
    }
  }
}

TEST_CASE("gray keeps the scale of 10 bits, and a table may have an entry for each") {
  const Image frame = make_image({Format::i420_10le, 2, 2}, {300});
  CHECK(samples_of(run_reference("gray | threshold(512)", frame)).front() == 0);
  CHECK(samples_of(run_reference("gray | threshold(299)", frame)).front() == 1023);
  std::vector<int> reversed(1024);
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  CHECK(samples_of(run_reference("lut([" + detail::join(reversed, " ") + "])", frame)).front() ==
        723);
}

TEST_CASE("tables of colours are interpolated, in RGB and in YUV") {
  const std::string grade = "lut(" + sample_file("grade.cube") + ')';
  const Image colour = drawn(2, 2, [](int, int) { return Rgb{200, 90, 128}; });
  // 128 / 255 squared, and the mean of the three.
  CHECK(shown_at(run_reference(grade, colour), 0, 0) == Rgb{90, 64, 139});
  const Image yuv = run_reference("convert(nv12, bt709) | " + grade, colour);
  CHECK(yuv.info().format == Format::nv12);
  CHECK(distance(shown_at(yuv, 0, 0), Rgb{90, 64, 139}) <= 2);
  // 0.7 + 0.3 * (200 / 127.5 - 1), 0.1 + 0.4 * 90 / 127.5, and 1 - 128 / 255.
  CHECK(shown_at(run_reference("lut(" + sample_file("curves.cube") + ')', colour), 0, 0) ==
        Rgb{222, 98, 127});
  CHECK_THROWS_WITH(run_reference("gray | " + grade, colour), mentions("gray has none"));
}

TEST_CASE("numbers in the wrong units are refused with their cause") {
  const ImageInfo bytes{Format::rgb, 8, 8};
  CHECK_THROWS_WITH(Chain::parse("tensor(mean=127.5, std=127.5)").output_info(bytes),
                    mentions("divide both by 255"));
  CHECK_THROWS_WITH(Chain::parse("tensor(std=255)").output_info(bytes),
                    mentions("shares of white"));
  CHECK_THROWS_WITH(Chain::parse("threshold(300)").output_info(bytes), mentions("at most 255"));
  CHECK_THROWS_WITH(Chain::parse("threshold(2000)").output_info({Format::i420_10le, 8, 8}),
                    mentions("at most 1023"));
  CHECK(Chain::parse("threshold(300)").output_format(Format::gray16) == Format::gray16);
  CHECK_FALSE(Chain::parse("threshold(300)").output_format(Format::gray8));
  CHECK_NOTHROW(Chain::parse("tensor(mean=3, std=2.5)").output_info({Format::grayf32, 8, 8}));
}

} // namespace rowflow::test
