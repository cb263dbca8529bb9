// What is decided, and what is refused, before any frame runs.

#include "camera/jobs.hpp"
#include "sdk/checks.hpp"
#include "support/passes.hpp"

namespace rowflow::test {
namespace {

Filter planned(const std::string& chain, Format format) {
  return {reference_device(), Chain::parse(chain), {format, 64, 48}};
}

std::size_t passes_over(const std::string& chain, Format format) {
  return explain(Chain::parse(chain), {format, 3840, 2160}).size();
}

} // namespace

TEST_CASE("the jobs take one pass, or two with an automatic balance") {
  CHECK(passes_over(kNetworkJob, Format::nv12) == 1);
  CHECK(passes_over(with_file("undistort", "camera.yaml"), Format::nv12) == 1);
  CHECK(passes_over(kRawJob, Format::gray8) == 2);
  CHECK(passes_over(kRawJob, Format::gray16) == 2);
}

TEST_CASE("the taps that a GPU works out are those of the definition, at any size") {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int input = random.pick({1, 2, 65535, random.between(1, 65535), random.between(1, 4096)});
    const int output =
        random.pick({1, 65535, 65534, random.between(1, 65535), random.between(1, 4096)});
    const auto axis = [&](const std::string& method) {
      const std::string chain = "resize(" + std::to_string(output) + ", 1, " + method + ')';
      return passes_of(chain, {Format::gray8, input, 1})[0].front().as<detail::Resample>()->across(
          {});
    };
    const detail::Axis nearest = axis("nearest");
    const detail::Axis linear = axis("linear");
    const auto place = [](kernels::AxisTap tap) {
      return (tap.first << kernels::kWeightBits) + tap.weight;
    };
    int wrong = 0;
    for (int x = 0; x < output; ++x) {
      const kernels::AxisTap tap = kernels::linear_byte_tap<false>(linear.scale, x, input);
      wrong +=
          kernels::nearest_tap<false>(nearest.scale, x, input).first != nearest.taps[x].first ||
                  place(tap) != place(linear.taps[x]) || tap.first > std::max(input - 2, 0)
              ? 1
              : 0;
    }
    CAPTURE(input, output);
    CHECK(wrong == 0);
  }
}

TEST_CASE("a file is read once, when planning, whichever copy of the chain plans") {
  int reads = 0;
  const Chain chain = Chain::parse("remap(any)", [&](const std::string& name) {
    reads += name == "any" ? 1 : 100;
    return map_file(3, 2, [](int, int) { return std::array{0.0F, 0.0F}; });
  });
  CHECK(reads == 0);
  CHECK(chain.output_info({Format::rgb, 9, 9}).width == 3);
  CHECK(Filter(open_cpu(1), chain.then(Chain::parse("blur")), {Format::nv12, 4, 4})
            .output_info()
            .height == 2);
  CHECK(reads == 1);
}

TEST_CASE("a missing, malformed or wrong-sized file is named when planning") {
  CHECK_REFUSED(planned("undistort(absent.yaml)", Format::nv12), file, "cannot read 'absent.yaml'");
  CHECK_REFUSED(planned(with_file("undistort", "curve.txt"), Format::nv12), file, "curve.txt");
  CHECK_REFUSED(planned(with_file("remap", "camera.yaml"), Format::nv12), file, "camera.yaml");
  CHECK_REFUSED(planned(with_file("lut", "curve.txt"), Format::gray16), invalid_chain,
                "256 entries, and 16-bit samples need 65536");
  CHECK_REFUSED(planned("lut([1 2 3])", Format::gray8), invalid_chain, "3 entries");
}

TEST_CASE("a stage that does not fit its frame says what would") {
  CHECK_REFUSED(planned("debayer", Format::gray8), invalid_chain, "as in debayer(rggb)");
  CHECK_REFUSED(planned("debayer(rggb)", Format::nv12), invalid_chain, "gray8 or gray16");
  CHECK_REFUSED(planned("debayer(rggb, bits=12, shift=6)", Format::gray16), invalid_chain,
                "do not fit");
  CHECK_REFUSED(planned("debayer(rggb, black=255)", Format::gray8), invalid_chain, "white of 255");
  CHECK_REFUSED(planned("white_balance", Format::nv12), invalid_chain, "convert(rgb)");
  CHECK_REFUSED(planned("tensor([0.1 0.2 0.3])", Format::gray8), invalid_chain, "one channel");
  CHECK_REFUSED(planned(with_file("lut", "curve.txt"), Format::grayf32), invalid_chain,
                "convert(gray16)");
  CHECK_REFUSED(Chain::parse("tensor | blur"), invalid_chain, "nothing can follow tensor");
  CHECK_REFUSED(Chain::parse("color_matrix([1 0 0])"), invalid_chain, "9 numbers");
}

TEST_CASE("a format is refused where the arguments rule it out") {
  CHECK_FALSE(Chain::parse("debayer(rggb, bits=10)").output_format(Format::gray8));
  CHECK_FALSE(Chain::parse("tensor([1 2 3])").output_format(Format::gray16));
  CHECK_REFUSED(planned("debayer(rggb, bits=10)", Format::gray8), invalid_chain, "do not fit");
  CHECK_REFUSED(planned("resize(8, 30000) | tensor", Format::rgb), limit_exceeded,
                "channels times its height");
  CHECK_REFUSED(Chain::parse("measure(name=letterbox)"), invalid_chain, "kept for resize");
}

TEST_CASE("a mosaic keeps its pattern only where its pixels keep their places") {
  ImageInfo info{Format::gray8, 64, 48};
  info.mosaic = Mosaic::grbg;
  CHECK(Chain::parse("gain(2) | crop(2, 4, 9, 9) | debayer").output_info(info).format ==
        Format::rgb);
  for (const std::string first : {"crop(1, 0, 8, 8)", "flip(horizontal)", "transpose"}) {
    CHECK_REFUSED(Chain::parse(first + " | debayer").output_info(info), invalid_chain, "pattern");
  }
}

} // namespace rowflow::test
