#include "adaptive/jobs.hpp"
#include "io/files.hpp"

#include <numeric>

namespace rowflow::test {
namespace {

constexpr ImageInfo kFourByTwo{Format::gray8, 4, 2};

Chain with_pictures(const std::string& flat, const std::string& dark = "") {
  return Chain::parse(dark.empty() ? "flatfield(flat)" : "flatfield(flat, dark=dark)",
                      [=](const std::string& name) { return name == "flat" ? flat : dark; });
}

Samples corrected(const Device& device, const Chain& chain, const Samples& samples,
                  const ImageInfo& info = kFourByTwo) {
  return filtered(device, chain, make_image(info, samples));
}

} // namespace

ON_EVERY_BACKEND("flatfield makes its own flat picture even") {
  // Less the dark, the responses are 50, 100, 150 and 100.
  const Chain chain = with_pictures("P2 4 1 255 60 110 170 100", "P2 4 1 255 10 10 20 0");
  CHECK(corrected(device, chain, {60, 110, 170, 100, 255, 5, 21, 7}) ==
        Samples{100, 100, 100, 100, 255, 0, 1, 7});
}

ON_EVERY_BACKEND("a dead pixel keeps its level") {
  CHECK(corrected(device, with_pictures("P2 4 1 255 0 100 100 200"), {40}) ==
        Samples{40, 40, 40, 20, 40, 40, 40, 20});
}

// The GPU finds a reciprocal in its own way, and a sample of 1.0 shows the gain to its last bit.
ON_EVERY_BACKEND("every response has the reference's very gain") {
  Samples responses(65536);
  std::iota(responses.begin(), responses.end(), 0);
  const Chain chain =
      with_pictures(encode(make_image({Format::gray16, 256, 256}, responses), ".pgm"));
  const ImageInfo floats{Format::grayf32, 256, 256};
  const Samples gains = corrected(device, chain, {1}, floats);
  CHECK(gains[2] == 65535 / 4.0);
  CHECK((gains == corrected(reference_device(), chain, {1}, floats)));
}

TEST_CASE("a flat field is read at any depth, in gray or in colour") {
  const Samples even{90, 90, 90, 90, 90, 90, 90, 90};
  const Samples uneven{70, 130, 130, 70};
  const std::string dark = encode(make_image({Format::gray16, 4, 1}, {2570}), ".png");
  for (const std::string& flat :
       {encode(make_image(kFourByTwo, uneven), ".png"),
        encode(make_image({Format::gray16, 4, 1}, {17990, 33410, 33410, 17990}), ".png"),
        std::string("P3 4 1 255 70 70 70 130 130 130 130 130 130 70 70 70")}) {
    CHECK(corrected(reference_device(), with_pictures(flat, dark), uneven) == even);
  }
  CHECK(corrected(reference_device(), with_pictures("P3 2 1 255 10 30 9 30 10 9"), {60},
                  {Format::bgr, 2, 1}) == Samples{60, 40, 120, 60, 120, 40});
}

TEST_CASE("a flat field's files are found beside the chain's") {
  const Scratch folder;
  folder.write("Flat é.png", encode(make_image(kFourByTwo, {50, 150}), ".png"));
  folder.write("job.chain", "flatfield('Flat é.png', dark=none)");
  CHECK(corrected(reference_device(), Chain::parse('@' + folder.path("job.chain")), {30}) ==
        Samples{60, 20, 60, 20, 60, 20, 60, 20});
}

TEST_CASE("a flat field that cannot serve is refused when planning") {
  const auto plan = [](const Chain& chain) { return explain(chain, kFourByTwo); };
  CHECK_REFUSED(plan(with_pictures("P2 3 1 9 1 1 1")), file, "'flat' is 3x1, and must be 4x2");
  CHECK_REFUSED(plan(with_pictures("P2 4 1 9 1 1 1 1", "P2 1 1 9 1")), file, "'dark' is 1x1");
  CHECK_REFUSED(plan(with_pictures("P2 4 1 9 0 0 0 0")), file, "is black");
  CHECK_REFUSED(plan(with_pictures("P2 4 1 9 1 1 1 1", "P2 4 1 9 2 2 2 2")), file, "no brighter");
  CHECK_REFUSED(plan(with_pictures("P5 4 2 255\nabc")), file,
                "cannot read 'flat': the file is truncated");
  CHECK_REFUSED(plan(with_pictures("II*")), file, "not a JPEG, PNG, TIFF");
  CHECK_REFUSED(plan(Chain::parse("flatfield(no-such.png)")), file, "cannot read 'no-such.png'");
}

} // namespace rowflow::test
