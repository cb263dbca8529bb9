// The shortcuts that the SIMD rows take, on the samples where each would first go wrong.

#include "backends/cpu/simd/kernels.hpp"
#include "common/text.hpp"
#include "support/comparison_case.hpp"

#include <cmath>
#include <limits>
#include <numeric>

namespace rowflow::test {
namespace {

using detail::concat;

void require_equal(const std::string& chain, const Image& input, double tolerance = 0) {
  Statistics right_statistics;
  const Image right = run_reference(chain, input, right_statistics);
  for (const Device& cpu : cpu_devices()) {
    Filter filter(cpu, Chain::parse(chain), input.info());
    Image output(cpu, filter.output_info());
    Statistics statistics;
    filter.run(input, output, statistics);
    CAPTURE(chain, cpu.name());
    REQUIRE(differences(output, right, tolerance) == kNoFault);
    REQUIRE(differences(statistics, right_statistics) == kNoFault);
  }
}

Image every_value(Format format) {
  Samples values(format == Format::gray8 ? 256 : 65536);
  std::iota(values.begin(), values.end(), 0);
  return make_image({format, 256, static_cast<int>(values.size() / 256)}, values);
}

/// Each two bytes are neighbours somewhere, so `[1 256 0]` sums to each 16-bit number.
Image every_pair() {
  Samples samples;
  for (int pair = 0; pair < 65536; ++pair) {
    samples.insert(samples.end(), {static_cast<double>(pair % 256), std::floor(pair / 256.0)});
  }
  return make_image({Format::gray8, 512, 256}, samples);
}

/// Patches of 3x3 whose centres have each gradient from (0, 0) to (257, 257) times `unit`. The two
/// parts of a gradient are always both even or both odd.
Image every_gradient(Format format, int unit) {
  constexpr int kSteps = 129;
  constexpr int kWidth = 3 * 2 * kSteps;
  Samples samples(std::size_t{kWidth} * 3 * kSteps);
  for (int y = 0; y < kSteps; ++y) {
    for (int x = 0; x < 2 * kSteps; ++x) {
      double* centre = &samples[(3 * y + 1) * kWidth + 3 * x + 1];
      centre[1] = (x >> 1) * unit;
      centre[kWidth] = y * unit;
      centre[kWidth + 1] = (x & 1) * unit;
    }
  }
  return make_image({format, kWidth, 3 * kSteps}, samples);
}

} // namespace

TEST_CASE("sobel floors the root of every gradient", "[cpu]") {
  const Image image = every_gradient(Format::gray8, 1);
  require_equal("sobel", image);
  for (const int level : {-1, 0, 1, 4, 40, 180, 254, 255}) {
    require_equal(concat("sobel | threshold(", level, ')'), image);
  }
  require_equal("sobel | gain(0.5) | threshold(20, invert=true) | add(-55)", image);
  for (const int unit : {1, 181, 511}) {
    require_equal("sobel", every_gradient(Format::gray16, unit));
  }
}

TEST_CASE("sobel of floats neither overflows nor vanishes", "[cpu]") {
  for (const double size : {1e30, 1e-30}) {
    const Samples samples{0, 3 * size, size, 0, 0, 2 * size, size};
    require_equal("sobel", make_image({Format::grayf32, 150, 4}, samples), 1e-5 * size);
  }
}

TEST_CASE("every 16-bit sum is divided exactly", "[cpu]") {
  const Image image = every_pair();
  for (const int divisor : {3, 7, 9, 127, 225, 255, 256, 257, 289, 999, 32767, 40000, 65537}) {
    require_equal(concat("convolve([1 254 0], divisor=", divisor, ')'), image);
    require_equal(concat("convolve([-1 -120 0], divisor=", divisor, ", offset=130)"), image);
    require_equal(concat("convolve([0 1 0; -1 120 0; 0 0 1], ", divisor, ", abs=true)"), image);
  }
}

TEST_CASE("sums saturate at every size, in each kind of lane", "[cpu]") {
  const Image image = every_pair();
  for (const int weight : {127, 128, 256, 32767, 32768, 65536, 1000000}) {
    for (const int sign : {1, -1}) {
      require_equal(concat("convolve([1 ", sign * weight, " 0])"), image);
      require_equal(concat("convolve([0 0 1; 1 ", sign * weight, " 0; 0 0 0], offset=-3)"), image);
    }
  }
  for (const int offset : {-1000000, -32768, -32700, 32700, 32768, 1000000}) {
    require_equal(concat("convolve([1 -2 0], offset=", offset, ')'), image);
  }
  require_equal("gain(129)", every_value(Format::gray8));
  require_equal("convolve([1000000 3 -999999], divisor=7)", every_value(Format::gray16));
}

TEST_CASE("point stages fold into what they give one by one", "[cpu]") {
  Random random(1);
  const Image image = every_value(Format::gray8);
  for (int i = 0; i < 400; ++i) {
    std::string chain = "copy";
    for (int stages = random.between(1, 4); stages > 0; --stages) {
      const int level = random.between(-260, 260);
      chain += random.pick({concat(" | add(", level, ')'), concat(" | add(", level / 8, ')'),
                            concat(" | gain(", level / 100.0, ", offset=", level % 90, ')'),
                            concat(" | threshold(", std::min(level, 255), ')'), concat(" | invert"),
                            concat(" | convolve([1], offset=", -std::abs(level), ", abs=true)")});
    }
    require_equal(chain, image);
  }
}

TEST_CASE("every byte finds its entry in a table with no order", "[cpu]") {
  Random random(1);
  std::string entries;
  for (int i = 0; i < 256; ++i) {
    entries += concat(' ', random.between(0, 255));
  }
  require_equal(concat("lut([", entries, "])"), every_value(Format::gray8));
}

TEST_CASE("a mosaic's means round exactly, next to black and to white", "[cpu]") {
  Random random(1);
  for (const auto& [format, white] : {std::pair{Format::gray8, 255}, {Format::gray16, 65535}}) {
    Samples samples(std::size_t{257} * 256);
    for (double& sample : samples) {
      sample = random.pick({0, white - 3}) + random.between(0, 3);
    }
    require_equal("debayer(rggb)", make_image({format, 257, 256}, samples));
  }
}

TEST_CASE("blocks of every size and sum give their rounded mean", "[cpu]") {
  for (int width = 1; width <= 9; ++width) {
    for (int height = 1; height <= 9; ++height) {
      // Each block sums to its own number.
      const int area = width * height;
      const int blocks = 255 * area + 1;
      const int columns = 128;
      const int lines = (blocks + columns - 1) / columns;
      Samples samples(std::size_t{1} * columns * lines * area);
      for (int sum = 0; sum < blocks; ++sum) {
        for (int i = 0; i < area; ++i) {
          const int y = sum / columns * height + i / width;
          samples[(y * columns + sum % columns) * width + i % width] =
              std::floor(1.0 * (sum + i) / area);
        }
      }
      require_equal(concat("resize(", columns, ", ", lines, ", method=area)"),
                    make_image({Format::gray8, columns * width, lines * height}, samples));
    }
  }
}

TEST_CASE("a matrix floors whole pixels as it does their channels", "[cpu]") {
  Random random(1);
  for (const Format format : {Format::rgb, Format::bgr}) {
    const Image image = make_image({format, 1021, 64}, Content::noise, random);
    require_equal("color_matrix([1.6 -0.4 -0.2; -0.3 1.5 -0.2; 0.1 -0.5 1.3])", image);
    require_equal("color_matrix([32 -32 0.5; -31.7 32 0.1; 0 0.3 0.7])", image);
  }
}

TEST_CASE("every 16-bit value finds its bin", "[cpu]") {
  for (const char* bins : {"", "7", "65536", "1000, low=-3, high=60000", "3, low=5, high=69"}) {
    require_equal(concat("histogram(", bins, ')'), every_value(Format::gray16));
  }
}

TEST_CASE("floats that are not finite go through whole vectors as through single samples",
          "[cpu]") {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const double nan = std::nan("");
  const Image image = make_image({Format::grayf32, 203, 9},
                                 {0.5, nan, nan, nan, 1, kInfinity, 0, -kInfinity, 0.25, 1e30, -2});
  for (const char* chain :
       {"erode", "dilate(13)", "median", "median(5)", "threshold(0.3, invert=true)", "invert",
        "convert(gray8)", "convert(rgb48)", "convert(nv12)",
        "measure | histogram | profile(columns)"}) {
    require_equal(chain, image);
  }
}

TEST_CASE("conversions floor a million colours as the reference does", "[cpu]") {
  Random random(1);
  require_equal("convert(rgb)", make_image({Format::y444, 1024, 512}, Content::noise, random));
  require_equal("convert(y444, matrix=bt709)",
                make_image({Format::rgb, 1024, 256}, Content::noise, random));
  require_equal("convert(rgb48, range=limited)",
                make_image({Format::rgb48, 1024, 128}, Content::noise, random));
  require_equal("tensor", make_image({Format::y444, 1024, 256}, Content::noise, random));
  require_equal("convert(rgb48)", make_image({Format::y444, 1024, 128}, Content::noise, random));
}

TEST_CASE("a conversion rounds once, even with no fused multiply-add", "[cpu]") {
  // The exact sum lies just below the middle of two floats, and the nearest double on it.
  const std::vector<float> in(detail::cpu::kBlock, 1 - 0x1p-23F);
  detail::cpu::Mix mix{detail::SampleType::f32,
                       detail::SampleType::f32,
                       1,
                       {reinterpret_cast<const std::uint8_t*>(in.data())},
                       1};
  for (const detail::cpu::Kernels* kernels : runnable_kernels()) {
    std::vector<float> out(in.size());
    mix.results[0] = {
        {(1 + 0x1p-23F) * 0x1p-24F}, 1 + 0x1p-23F, reinterpret_cast<std::uint8_t*>(out.data())};
    kernels->mix(mix, detail::cpu::kBlock, {});
    CAPTURE(kernels->instruction_set);
    CHECK(out == std::vector(in.size(), 1 + 0x1p-23F));
  }
}

} // namespace rowflow::test
