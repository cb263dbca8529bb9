// Answers worked out from the definitions.

#include "adaptive/jobs.hpp"

namespace rowflow::test {
namespace {

Samples of_row(const Device& device, const std::string& chain, const Samples& row,
               Format format = Format::gray8) {
  return Frames(device, chain, {format, static_cast<int>(row.size()), 1}).next(row);
}

} // namespace

ON_EVERY_BACKEND("equalize spreads the running count from its least") {
  // The counts run 2, 3, 6, 7, so the steps are 0, 1/5, 4/5 and 5/5 of white.
  const Samples row{10, 10, 20, 30, 30, 30, 99};
  CHECK(of_row(device, "equalize", row) == Samples{0, 0, 51, 204, 204, 204, 255});
  CHECK(of_row(device, "equalize", row, Format::gray16) ==
        Samples{0, 0, 13107, 52428, 52428, 52428, 65535});
}

ON_EVERY_BACKEND("otsu parts two clusters") {
  CHECK(of_row(device, "otsu", {10, 12, 11, 90, 200, 210}) == Samples{0, 0, 0, 0, 255, 255});
  CHECK(of_row(device, "otsu", {900, 65535, 1000, 60000}, Format::gray16) ==
        Samples{0, 65535, 0, 65535});
}

ON_EVERY_BACKEND("autolevel stretches between the pixels at two ranks") {
  // Of five pixels, the 40th percentile is the second and the 80th the fourth.
  CHECK(of_row(device, "autolevel(40, 80)", {9000, 1000, 2000, 1500, 1}, Format::gray16) ==
        Samples{255, 0, 255, 128, 0});
  CHECK(of_row(device, "autolevel(0, 100)", {50, 60, 101}) == Samples{0, 50, 255});
}

ON_EVERY_BACKEND("a flat frame has a defined result") {
  for (const auto& [chain, level] : {std::pair{"equalize", 77},
                                     {"otsu", 255},
                                     {"autolevel", 128},
                                     {"canny(0, 0)", 0},
                                     {"motion", 0},
                                     {"pixelate(5)", 77}}) {
    CAPTURE(chain);
    CHECK(Frames(device, chain, {Format::gray8, 33, 17}).next(Samples{77}) ==
          Samples(std::size_t{33} * 17, level));
  }
  CHECK(of_row(device, "otsu", {0, 0}) == Samples{0, 0});
}

ON_EVERY_BACKEND("clahe with one tile and no limit is the running count") {
  CHECK(of_row(device, "clahe(0, 1)", {5, 9, 9, 7, 200}) == Samples{51, 204, 204, 102, 255});
}

ON_EVERY_BACKEND("canny keeps a weak edge only if it joins a strong one") {
  // Each step gives two equal gradients of four times its height, and the first is the peak.
  const Samples weak{0, 0, 20, 20, 20};
  CHECK(of_row(device, "canny(79, 79)", weak) == Samples{0, 255, 0, 0, 0});
  CHECK(of_row(device, "canny(10, 80)", weak) == Samples(5, 0));

  // The step grows from 20 in the upper rows to 22 in the lower ones.
  Samples steps;
  for (const double height : {20, 20, 20, 21, 22, 22}) {
    steps.insert(steps.end(), {0, 0, height / 2, height, height});
  }
  const Samples edges = Frames(device, "canny(87, 60)", {Format::gray8, 5, 6}).next(steps);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    CHECK(edges[i] == (i % 5 == 2 ? 255 : 0));
  }
}

ON_EVERY_BACKEND("a palette spans the frame's range") {
  const Samples ends{0, 0, 4, 252, 255, 164};
  CHECK(of_row(device, "palette(inferno)", {0, 255}) == ends);
  CHECK(of_row(device, "palette(inferno)", {128, 65407}, Format::gray16) == ends);
  CHECK(Frames(device, "palette(inferno)", {Format::y444, 2, 1}).next({16, 235, 1, 2, 3, 4}) ==
        ends);
}

ON_EVERY_BACKEND("chroma stays under curves, and goes under edges and motion") {
  for (const auto& [chain, keeps] : {std::pair{"equalize", true},
                                     {"clahe", true},
                                     {"autolevel", true},
                                     {"otsu", false},
                                     {"canny(1, 2)", false},
                                     {"motion", false}}) {
    CAPTURE(chain);
    const Samples result = Frames(device, chain, {Format::nv12, 2, 2}).next({1, 2, 3, 4, 50, 60});
    CHECK(Samples(result.begin() + 4, result.end()) ==
          (keeps ? Samples{50, 60} : Samples{128, 128}));
  }
}

} // namespace rowflow::test
