// What is learned from earlier frames, and when it is forgotten.

#include "adaptive/jobs.hpp"

namespace rowflow::test {

ON_EVERY_BACKEND("motion measures from the average of earlier frames") {
  Frames frames(device, "motion(rate=0.25)", {Format::gray8, 2, 1});
  CHECK(frames.next({100, 40}) == Samples{0, 0});
  CHECK(frames.next({180, 0}) == Samples{80, 40});
  CHECK(frames.next({180, 0}) == Samples{60, 30});

  frames.filter.set("motion", "rate", 1);
  CHECK(frames.next({180, 0}) == Samples{45, 23});
  CHECK(frames.next({170, 5}) == Samples{10, 5});

  frames.filter.reset();
  CHECK(frames.next({9, 99}) == Samples{0, 0});
  CHECK(frames.next({10, 90}) == Samples{1, 9});
}

ON_EVERY_BACKEND("autolevel's levels follow the frames slowly") {
  Frames frames(device, "autolevel(0, 100, smoothing=0.75)", {Format::gray16, 3, 1});
  CHECK(frames.next({1000, 1500, 2000}) == Samples{0, 128, 255});
  // The levels move a quarter of the way, to 1100 and 2100.
  CHECK(frames.next({1400, 1500, 2400}) == Samples{77, 102, 255});

  frames.filter.reset();
  CHECK(frames.next({1400, 1500, 2400}) == Samples{0, 26, 255});
}

ON_EVERY_BACKEND("frames in flight learn in the order submitted") {
  const ImageInfo info{Format::gray8, 300, 70};
  const std::string chain =
      "blur | motion(0.4) | dilate | autolevel(smoothing=0.5) | clahe | canny(30, 90)";
  Filter filter(device, Chain::parse(chain), info);
  Random random(1);
  std::vector<Image> inputs;
  std::vector<Image> outputs;
  std::vector<Ticket> tickets;
  for (int frame = 0; frame < 7; ++frame) {
    inputs.push_back(make_image(info, Content::mixed, random));
    outputs.emplace_back(device, info);
    tickets.push_back(filter.submit(inputs.back(), outputs.back()));
  }
  Frames reference(reference_device(), chain, info);
  for (std::size_t frame = 0; frame < tickets.size(); ++frame) {
    tickets[frame].wait();
    CHECK(samples_of(outputs[frame]) == reference.next(inputs[frame]));
  }
}

ON_EVERY_BACKEND("levels change between frames with no compile") {
  const ImageInfo info{Format::gray8, 80, 50};
  Random random(1);
  const Image frame = make_image(info, Content::mixed, random);
  Frames frames(device, "clahe | autolevel | pixelate(2, [0 0 9 9]) | canny(10, 20)", info);
  frames.next(frame);
  const int compiles = frames.filter.compiles();

  const std::string changed =
      "clahe(9) | autolevel(20, 70) | pixelate(5, [4 4 30 9; 50 0 9 40]) | canny(99, 300)";
  REQUIRE(frames.filter.set_levels(Chain::parse(changed)));
  CHECK_REFUSED(frames.filter.set("autolevel", "low", 80), invalid_chain,
                "low must be less than high");
  CHECK(frames.filter.chain().to_string() == Chain::parse(changed).to_string());
  CHECK(frames.next(frame) == samples_of(run_reference(changed, frame)));
  CHECK(frames.filter.compiles() == compiles);
}

} // namespace rowflow::test
