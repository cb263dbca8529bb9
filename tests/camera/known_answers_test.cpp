// Answers worked by hand.

#include "camera/jobs.hpp"
#include "common/text.hpp"
#include "sdk/checks.hpp"

#include <cmath>
#include <limits>
#include <set>

namespace rowflow::test {
namespace {

Chain remapping(int width, int height, const Mapping& mapping) {
  return Chain::parse(
      "remap(map, made_for=frame)",
      [bytes = map_file(width, height, mapping)](const std::string& /*name*/) { return bytes; });
}

} // namespace

ON_EVERY_BACKEND("each way to resize") {
  const ImageInfo three{Format::gray8, 3, 1};
  CHECK(filtered(device, "resize(2, 1, method=nearest)", three, {0, 30, 90}) == Samples{0, 90});
  CHECK(filtered(device, "resize(2, 1)", three, {0, 30, 90}) == Samples{8, 75});
  CHECK(filtered(device, "resize(2, 1, method=area)", three, {0, 30, 90}) == Samples{10, 70});
  CHECK(filtered(device, "resize(1, 4)", {Format::gray8, 1, 2}, {0, 100}) ==
        Samples{0, 25, 75, 100});
}

ON_EVERY_BACKEND("a letterbox pads in the frame's range, and tells its scale and offset") {
  const ImageInfo info{Format::nv12, 4, 4};
  Filter filter(device, Chain::parse("resize(6, 2, fit=letterbox)"), info);
  Image output(device, filter.output_info());
  Statistics statistics;
  filter.run(make_image(info, {77}), output, statistics);
  CHECK(samples_of(output) ==
        Samples{16, 16, 77, 77, 16, 16, 16, 16, 77, 77, 16, 16, 128, 128, 77, 77, 128, 128});
  const Statistic& letterbox = statistics.at("letterbox");
  CHECK(letterbox.value("scale_x") == 0.5);
  CHECK(letterbox.value("scale_y") == 0.5);
  CHECK(letterbox.value("offset_x") == 2);
  CHECK(letterbox.value("offset_y") == 0);
}

ON_EVERY_BACKEND("a letterbox's padding shares no chroma with its picture") {
  for (const ImageInfo& info :
       {ImageInfo{Format::nv12, 16, 9}, {Format::i420, 9, 16}, {Format::yuy2, 6, 16}}) {
    for (int side = 7; side <= 14; ++side) {
      const Samples rgb = filtered(
          device, detail::concat("resize(", side, ", ", side, ", fit=letterbox) | convert(rgb)"),
          info, {200});
      CAPTURE(to_string(info.format), side);
      // Black, the picture's colour, and its gray where an edge shares the padding's chroma.
      const Samples colour = filtered(device, "convert(rgb)", {info.format, 1, 1}, {200});
      const std::set<Samples> right{{0, 0, 0}, colour, {214, 214, 214}};
      for (auto pixel = rgb.begin(); pixel != rgb.end(); pixel += 3) {
        CHECK(right.count({pixel, pixel + 3}) == 1);
      }
    }
  }
}

ON_EVERY_BACKEND("a map rounds to a 32nd of a pixel, and outside is black") {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const std::vector<float> places{0.51F, 0.52F, -0.5F, 1.75F, std::nanf(""), kInfinity, -1e30F, 1};
  const Chain chain = remapping(8, 1, [&](int x, int /*y*/) {
    return std::array{places[x], 0.0F};
  });
  CHECK(filtered(device, chain, make_image({Format::gray8, 2, 1}, {64, 128})) ==
        Samples{96, 98, 32, 32, 0, 0, 0, 128});
  CHECK(filtered(device,
                 remapping(2, 2,
                           [](int, int) {
                             return std::array{-9.0F, 0.0F};
                           }),
                 make_image({Format::nv12, 2, 2}, {50})) == Samples{16, 16, 16, 16, 128, 128});
}

ON_EVERY_BACKEND("a map that moves nothing changes nothing, at odd sizes too") {
  Random random(1);
  const Chain chain = remapping(7, 5, [](int x, int y) {
    return std::array{static_cast<float>(x), static_cast<float>(y)};
  });
  for (const Format format : {Format::nv12, Format::y42b, Format::gray16}) {
    const Image noise = make_image({format, 7, 5}, Content::noise, random);
    CHECK(filtered(device, chain, noise) == samples_of(noise));
  }
}

ON_EVERY_BACKEND("a mosaic of one colour gives that colour, whatever the pattern") {
  const Samples colour = samples_of(make_image({Format::rgb, 2, 2}, {200, 100, 30}));
  for (const std::string method : {"bilinear", "malvar"}) {
    const auto debayered = [&](const std::string& pattern, const Samples& mosaic) {
      return filtered(device, detail::concat("debayer(", pattern, ", method=", method, ')'),
                      {Format::gray8, 2, 2}, mosaic);
    };
    CHECK(debayered("rggb", {200, 100, 100, 30}) == colour);
    CHECK(debayered("bggr", {30, 100, 100, 200}) == colour);
    CHECK(debayered("grbg", {100, 200, 30, 100}) == colour);
    CHECK(debayered("gbrg", {100, 30, 200, 100}) == colour);
  }
}

ON_EVERY_BACKEND("a sensor's samples are shifted, lose their black and are scaled to white") {
  ImageInfo info{Format::gray16, 2, 2};
  const Samples colour = samples_of(make_image({Format::rgb48, 2, 2}, {65535, 13107, 0}));
  CHECK(filtered(device, "debayer(rggb, bits=10, shift=6, black=23)", info,
                 {65535, 223 << 6, 223 << 6, 64}) == colour);
  info.mosaic = Mosaic::bggr;
  info.bits = 10;
  CHECK(filtered(device, "debayer(black=23)", info, {1, 223, 223, 1023}) == colour);
}

ON_EVERY_BACKEND("gains, gray world and a matrix leave alpha") {
  const ImageInfo info{Format::bgra, 2, 1};
  const Samples pixels{10, 30, 100, 7, 30, 50, 60, 9};
  CHECK(filtered(device, "white_balance([3 1 0.25])", info, pixels) ==
        Samples{3, 30, 255, 7, 8, 50, 180, 9});
  CHECK(filtered(device, "white_balance", info, pixels) == Samples{20, 30, 50, 7, 60, 50, 30, 9});
  CHECK(filtered(device, "white_balance", info, {0}) == Samples(8, 0));
  CHECK(filtered(device, "color_matrix([0 0 1; 1 -2 0; 0.5 0.5 0])", info, pixels) ==
        Samples{65, 40, 10, 7, 55, 0, 30, 9});
}

ON_EVERY_BACKEND("gamma keeps black and white, and changes between frames with no compile") {
  const Image input = make_image({Format::gray8, 3, 1}, {0, 64, 255});
  Filter filter(device, Chain::parse("gamma(2)"), input.info());
  Image output(device, input.info());
  filter.run(input, output);
  CHECK(samples_of(output) == Samples{0, 128, 255});
  const auto compiles = filter.compiles();
  filter.set("gamma", "value", 0.5);
  filter.run(input, output);
  CHECK(samples_of(output) == Samples{0, 16, 255});
  CHECK(filter.compiles() == compiles);
}

ON_EVERY_BACKEND("a table is looked up") {
  CHECK(filtered(device, with_file("lut", "curve.txt"), {Format::gray8, 3, 1}, {0, 10, 255}) ==
        Samples{0, 73, 78});
}

ON_EVERY_BACKEND("a tensor has its layout, its order and its type") {
  const ImageInfo info{Format::rgb, 2, 1};
  const Samples pixels{255, 0, 0, 0, 0, 255};
  CHECK(filtered(device, "tensor([0 0.5 0], [1 0.25 0.5])", info, pixels) ==
        Samples{1, 0, -2, -2, 0, 2});
  CHECK(filtered(device, "tensor(0, [1 1 0.5], layout=hwc, order=bgr)", info, pixels) ==
        Samples{0, 0, 2, 1, 0, 0});
  CHECK(filtered(device, "tensor([0 0.5 0], [1 0.25 0.5], type=f16)", info, pixels) ==
        Samples{0x3c00, 0, 0xc000, 0xc000, 0, 0x4000});
}

ON_EVERY_BACKEND("a tensor lies unpadded in the caller's memory") {
  const Image input = make_image({Format::nv12, 8, 4}, {235});
  const Chain chain = Chain::parse("gray | resize(5, 3) | tensor(0.5, 0.25)");
  const TensorInfo tensor = chain.tensor_info(input.info()).value();
  std::vector<float> elements(tensor_bytes(tensor) / sizeof(float));
  Filter(device, chain, input.info())
      .run(input, tensor_view(tensor, elements.data(), Memory::host));
  CHECK_THAT(elements, Catch::Matchers::Approx(std::vector<float>(15, 2)));
}

} // namespace rowflow::test
