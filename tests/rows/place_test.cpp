// Stages that know a row's place in its frame.

#include "rows/each_mode.hpp"
#include "rows/trial.hpp"
#include "support/compiler.hpp"
#include "support/resources.hpp"

namespace rowflow::test {
namespace {

constexpr ImageInfo kStrip{Format::gray8, 300, 5};
constexpr int kStrips = 4;

/// Of an endless image, committed three rows at a time.
Samples streamed(const Device& device, const Chain& chain, RowStreamOptions options,
                 const Image& input) {
  options.endless = true;
  RowStream stream(device, chain, kStrip, options);
  const int height = input.info().height;
  for (int y = 0; y < height;) {
    const ImageView slots = stream.acquire(std::min(3, height - y), kPatience);
    copy_rows(input, y, slots, 0, slots.info.height);
    stream.commit(slots.info.height);
    y += slots.info.height;
  }
  stream.flush();
  Image output(reference_device(), input.info());
  for (int y = 0; y < height;) {
    const ConstImageView rows = stream.take(height, kPatience).view;
    REQUIRE(rows.info.height > 0);
    copy_rows(rows, 0, output, y, rows.info.height);
    stream.release();
    y += rows.info.height;
  }
  return samples_of(output);
}

/// `chain` on each strip alone, and then `blur` on them all.
Samples strip_by_strip(const Device& device, const Chain& chain, const Image& input) {
  Image output(device, input.info());
  Filter filter(device, chain, kStrip);
  for (int strip = 0; strip < kStrips; ++strip) {
    const Rect part{0, strip * kStrip.height, kStrip.width, kStrip.height};
    filter.run(region(input.view(), part), region(output.view(), part));
  }
  return samples_of(run_reference("blur", output));
}

void check_places(const Device& device, const Device& judge, const Chain& chain,
                  const RowStreamOptions& options) {
  Random random(1);
  const Image input =
      make_image({kStrip.format, kStrip.width, kStrips * kStrip.height}, Content::noise, random);
  CHECK(streamed(device, chain.then(Chain::parse("blur")), options, input) ==
        strip_by_strip(judge, chain, input));
}

} // namespace

IN_EVERY_MODE("y starts again with each frame of an endless image") {
  check_places(device, reference_device(), Chain::parse("expr('v / 2 + 100 * y / height')"),
               options);
}

IN_EVERY_MODE("a flat field repeats with each frame of an endless image") {
  check_places(
      device, reference_device(),
      Chain::parse("flatfield('" + field_file("flat.pgm", kStrip.width, kStrip.height) + "')"),
      options);
}

IN_EVERY_MODE("a custom function in a stream sees the rows of each frame, and across them") {
  if (!can_run_custom(device.backend())) {
    return;
  }
  const auto custom = [](const char* code) {
    return Chain::parse("custom(a.cu)", [code](const std::string& /*name*/) { return code; });
  };
  Random random(1);
  const Image input = make_image({kStrip.format, kStrip.width, 23}, Content::noise, random);
  check_places(device, has_compiler() ? reference_device() : device,
               custom("float filter(Pixel in) { return in() / 2 + in.y * in.height + in.x % 9; }"),
               options);
  CHECK(streamed(device, custom("float filter(Window<1> in) { return in(0, 1) - in(0, -1); }"),
                 options, input) == samples_of(run_reference("convolve([-1; 0; 1])", input)));
  CHECK(streamed(device, custom("float filter(Window<3> in) { return in(0, 3) - in(0, -3); }"),
                 options,
                 input) == samples_of(run_reference("convolve([-1; 0; 0; 0; 0; 0; 1])", input)));
}

} // namespace rowflow::test
