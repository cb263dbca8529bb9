// Chains that try how the cpu back end moves rows. With nothing to compile, it can take many more
// than the GPU does.

#include "backends/cpu/engine.hpp"
#include "common/access.hpp"
#include "common/text.hpp"
#include "support/comparison_case.hpp"
#include "support/random_chain.hpp"

namespace rowflow::test {
namespace {

/// In buffers of exactly the frame's size too, so that AddressSanitizer sees any overrun.
void compare(const std::string& pattern, Format format, const std::vector<Size>& sizes,
             Random& random) {
  const Sweep sweep{sizes, {Memory::host}, random.one_in(2)};
  const std::string faults = faults_of(every_cpu(), pattern, format, sweep, random);
  INFO(faults);
  CHECK(faults.empty());
}

void compare_random(ChainRecipe recipe, int rounds, std::uint32_t seed) {
  Random random(seed);
  const int most_stages = recipe.stages;
  for (int round = 0; round < rounds; ++round) {
    for (const Format format : all_formats()) {
      recipe.stages = random.between(1, most_stages);
      // Luma or chroma is about as wide as a block, where rows start to be used in place.
      const Size size{random.pick({128, 256}) + random.between(-3, 40), random.between(1, 30)};
      compare(random_pattern(recipe, format, random), format, {size}, random);
    }
  }
}

/// Each of the `parts` that lie one below the other, repeated down to `height` rows.
Image repeated(const ConstImageView& image, int parts, int height) {
  const int period = image.info.height / parts;
  Image tall(reference_device(), {image.info.format, image.info.width, parts * height},
             Memory::host);
  const auto to = tall.view().planes[0];
  for (int y = 0; y < parts * height; ++y) {
    std::copy_n(image.planes[0].row(y / height * period + y % period), row_bytes(image.info, 0),
                to.row(y));
  }
  return tall;
}

} // namespace

TEST_CASE("random chains of every operator", "[cpu][threads]") {
  compare_random({6, {}, 13}, 8, 1);
}

TEST_CASE("random chains of geometry, conversions and statistics", "[cpu][threads]") {
  compare_random({7,
                  {"crop", "crop", "flip", "rotate", "convert", "convert", "gray", "emboss", "box",
                   "focus", "measure", "profile", "invert"},
                  7},
                 8, 2);
}

TEST_CASE("windows slide up a frame as well as down it", "[cpu]") {
  Random random(1);
  for (const char* border : {"replicate", "reflect", "blank"}) {
    for (const Format format : {Format::gray8, Format::gray16, Format::rgba}) {
      compare(detail::concat("box(13, border=", border,
                             ") | profile(rows) | dilate(11) | flip(vertical)"),
              format, {{131, 40}, {9, 5}}, random);
    }
  }
}

TEST_CASE("wide rows are eroded and dilated by 3x3 in one step, up or down", "[cpu][threads]") {
  Random random(1);
  for (const char* chain :
       {"erode", "dilate(border=reflect) | flip(vertical)",
        "measure | open(border=blank) | profile(rows) | flip(vertical) | close"}) {
    for (const Format format :
         {Format::gray8, Format::gray16, Format::nv12, Format::rgb, Format::rgba64}) {
      compare(chain, format, {{256, 1}, {257, 2}, {515, 3}, {300, 23}}, random);
    }
  }
}

TEST_CASE("a narrow crop computes only its own columns, and gets them right", "[cpu]") {
  Random random(1);
  for (const char* before :
       {"box(5, border=reflect) | emboss(border=blank)", "convert(nv12) | emboss",
        "emboss | convert(yuy2) | emboss | convert(rgb) | emboss",
        "emboss | focus(region=[301 1 3 4]) | emboss"}) {
    for (const char* crop : {"0, 0, 3, 6", "2, 2, 1, 1", "150, 0, 131, 6", "396, 2, 5, 3"}) {
      for (const Format format : {Format::i420, Format::uyvy, Format::bgra}) {
        compare(detail::concat(before, " | crop(", crop, ") | emboss"), format, {{401, 6}}, random);
      }
    }
  }
}

TEST_CASE("a mosaic that is interpolated again after its sums is counted once", "[cpu][threads]") {
  Random random(1);
  for (const char* chain :
       {"debayer(rggb) | white_balance",
        "histogram | debayer(gbrg, black=9) | measure | white_balance | focus | white_balance",
        "crop(?) | flip(vertical) | debayer(bggr) | flip(horizontal) | white_balance | blur",
        "debayer(grbg) | focus | white_balance | crop(?) | convert(i420)",
        "debayer(grbg) | crop(?) | white_balance | rotate(90)"}) {
    for (const Format format : {Format::gray8, Format::gray16}) {
      compare(chain, format, {{3, 2}, {131, 40}, {402, 9}}, random);
    }
  }
}

TEST_CASE("statistics take channels that are apart, and pass them on", "[cpu][threads]") {
  Random random(1);
  for (const char* before :
       {"convert(bgr)", "convert(rgb48)", "convert(bgra) | white_balance([2 1 0.5])"}) {
    for (const char* after :
         {"", " | gamma(2.2) | histogram | convert(nv12)", " | crop(160, 2, 9, 3)"}) {
      compare(detail::concat(before, " | measure(region=[151 1 5 6]) | profile(columns)", after),
              Format::nv12, {{169, 7}, {401, 20}}, random);
    }
  }
}

TEST_CASE("channels that are changed where they lie are changed once", "[cpu][threads]") {
  Random random(1);
  const std::string colours =
      "white_balance([1.3 1 0.6]) | color_matrix([1 0.5 0; 0 1 -0.5; 0.5 0 1]) | gamma(2.2)";
  // The last block overlaps the one before at all of these widths but 256.
  const std::vector<Size> sizes{{6, 4}, {130, 4}, {256, 4}, {382, 6}};
  for (const char* after : {"", " | convert(nv12)", " | white_balance([2 0.7 1]) | tensor"}) {
    for (const Format format : {Format::gray8, Format::gray16}) {
      compare("debayer(grbg) | " + colours + after, format, sizes, random);
    }
    for (const Format format : {Format::bgr, Format::bgra, Format::rgba64}) {
      compare(colours + after, format, sizes, random);
    }
  }
}

TEST_CASE("YUV becomes the same tensor whether or not its RGB is stored", "[cpu][threads]") {
  Random random(1);
  for (const char* before :
       {"", "histogram | ", "convert(bgra) | ", "convert(rgb48) | ", "convert(gray8) | ",
        "convert(rgb) | measure | ", "convert(y444) | "}) {
    for (const char* options : {"order=rgb", "order=bgr, type=f16", "layout=hwc"}) {
      for (const Format format : {Format::nv12, Format::uyvy, Format::y444}) {
        compare(detail::concat(before, "tensor(0.4, 0.2, ", options, ')'), format,
                {{5, 3}, {128, 2}, {301, 7}}, random);
      }
    }
  }
}

TEST_CASE("one row of a letterbox's padding stands only for those like it", "[cpu][threads]") {
  Random random(1);
  for (const char* between :
       {"copy", "gamma(2.2) | convert(bgra) | white_balance([2 1 0.5])", "gray", "histogram",
        "box(5)", "flip(vertical)", "crop(0, 4, 130, 30)", "convert(nv12)"}) {
    for (const Format format : {Format::nv12, Format::yuy2, Format::rgb}) {
      compare(detail::concat("resize(130, 37, fit=letterbox, fill=114) | ", between, " | tensor"),
              format, {{260, 1}, {260, 18}, {260, 20}, {260, 72}, {9, 30}}, random);
    }
  }
}

TEST_CASE("a tensor too large for the caches is right wherever its rows lie", "[cpu]") {
  // A few rows over and over, so that the reference has little to do.
  constexpr int kPeriod = 7;
  constexpr int kHeight = 390 * kPeriod;
  struct Case {
    const char* chain;
    int width;
    Storage::Plane plane;
    Format format = Format::rgb;
  };
  Random random(1);
  // The first four are whole cache lines. Each of the others misses that in one way.
  for (const Case& tried :
       {Case{"tensor(0.4, 0.2, order=bgr)", 1040, {4160, 0}},
        Case{"tensor(0.4, 0.2, type=f16)", 2080, {4224, 64}},
        Case{"tensor", 1040, {4160, 0}, Format::yuy2},
        Case{"tensor(type=f16)", 2080, {4160, 0}, Format::yuy2}, Case{"tensor", 1040, {4160, 4}},
        Case{"tensor", 1040, {4164, 0}}, Case{"tensor", 1039, {4160, 0}}}) {
    CAPTURE(tried.chain, tried.format, tried.width, tried.plane.pitch, tried.plane.offset);
    const Image few = make_image({tried.format, tried.width, kPeriod}, Content::noise, random);
    const Image input = repeated(few, 1, kHeight);
    const Image right = repeated(run_reference(tried.chain, few), 3, kHeight);
    for (const Device& device : cpu_devices()) {
      Filter filter(device, Chain::parse(tried.chain), input.info());
      const PaddedFrame output(device, filter.output_info(), {Memory::host, {tried.plane}});
      filter.run(input, output.view());
      CHECK(output.faults(right, 1e-5).empty());
    }
  }
}

TEST_CASE("whole ratios shrink every kind of pixel", "[cpu][threads]") {
  Random random(1);
  for (const Format format :
       {Format::gray8, Format::nv21, Format::i420, Format::yuy2, Format::rgb, Format::bgra}) {
    for (const int width : {2, 32, 64, 66, 258}) {
      const std::string resize = detail::concat("resize(", width, ", 4");
      compare(resize + ')', format, {{2 * width, 8}}, random);
      compare(resize + ", method=area)", format,
              {{2 * width, 8}, {3 * width, 12}, {width, 20}, {8 * width, 4}}, random);
    }
    compare("resize(140, 6, method=area, fit=letterbox)", format, {{390, 18}, {280, 4}}, random);
  }
}

TEST_CASE("the longest chain is one pass", "[cpu]") {
  Random random(1);
  std::vector<std::string> stages(64, "open");
  stages[10] = stages[40] = "emboss";
  compare(detail::join(stages, " | "), Format::bgra, {{130, 20}}, random);
}

TEST_CASE("any number of threads gives the same bytes and statistics", "[cpu][threads]") {
  const std::string chain =
      "blur | histogram | sobel | measure | rotate(90) | threshold(40) | focus";
  Random random(1);
  const Trial trial{chain,
                    {Format::nv12, 1280, 720},
                    Content::mixed,
                    Storage::tight({Format::nv12, 1280, 720}, Memory::host),
                    Trial::Output::separate,
                    Storage::tight({Format::nv12, 720, 1280}, Memory::host)};
  std::vector<Device> devices;
  for (const int threads : {1, 2, 3, 7, 64, kMaxThreads}) { // As if there were so many cores.
    devices.push_back(
        detail::Access::device(detail::cpu::make_engine({runnable_kernels().front(), threads})));
  }
  CHECK(faults_of({devices.begin(), devices.end()}, trial, chain, random) == kNoFault);
}

} // namespace rowflow::test
