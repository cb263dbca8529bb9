#include "adaptive/jobs.hpp"
#include "support/resources.hpp"

#include <limits>

namespace rowflow::test {
namespace {

SubmitOptions within(const std::vector<Rect>& regions) {
  return SubmitOptions().with_regions(regions.data(), regions.size());
}

} // namespace

ON_EVERY_BACKEND("pixelate shows whole blocks' means inside its regions only") {
  const Samples row{1, 2, 10, 20, 7};
  const ImageInfo info{Format::gray8, 5, 1};
  CHECK(Frames(device, "pixelate(2, [1 0 2 1])", info).next(row) == Samples{1, 2, 15, 20, 7});
  CHECK(Frames(device, "pixelate(3, [-4 -4 5 99; 1 0 0 0; 4 0 99999 1])", info).next(row) ==
        Samples{4, 2, 10, 20, 14});
  CHECK(Frames(device, "pixelate(2, [0 0 1 1])", {Format::rgba, 2, 1})
            .next({1, 2, 3, 4, 11, 12, 13, 14}) == Samples{6, 7, 8, 4, 11, 12, 13, 14});
}

ON_EVERY_BACKEND("a frame's regions decide what is hidden, and no list hides all") {
  constexpr int kMost = std::numeric_limits<int>::max();
  const Samples row{0, 10, 20, 30};
  Frames frames(device, "pixelate(2)", {Format::gray8, 4, 1});
  CHECK(frames.next(row, within({{2, 0, 2, 1}})) == Samples{0, 10, 25, 25});
  CHECK(frames.next(row, within({})) == row);
  CHECK(frames.next(row) == Samples{5, 5, 25, 25});
  CHECK(frames.next(row, within({{9, 0, 2, 1}, {0, 0, -3, 1}, {3, -kMost + 9, kMost, kMost}})) ==
        Samples{0, 10, 20, 25});
  CHECK(Frames(device, "pixelate(2, all)", {Format::gray8, 4, 1}).next(row, within({})) ==
        Samples{5, 5, 25, 25});
  CHECK_REFUSED(frames.next(row, SubmitOptions().with_regions(nullptr, 1)), invalid_argument,
                "null");
}

ON_EVERY_BACKEND("however many regions there are, each is hidden") {
  const ImageInfo info{Format::gray8, 2000, 1};
  std::vector<Rect> regions;
  for (int x = 0; x < info.width; x += 2) {
    regions.push_back({x, 0, 1, 1});
  }
  const Samples result = Frames(device, "pixelate(2)", info).next({0, 100}, within(regions));
  for (const Rect& region : regions) {
    REQUIRE(result[region.x] == 50);
  }
  CHECK(result[1] == 100);
}

TEST_CASE("a frame's regions follow its pixels through geometry") {
  const ImageInfo info{Format::gray8, 40, 20};
  Random random(1);
  const Image frame = make_image(info, Content::noise, random);
  const auto [moves, regions] = GENERATE(
      table<std::string, std::string>({{"crop(6, 0, 30, 20)", "[0 2 8 6]"},
                                       {"flip(horizontal)", "[26 2 10 6]"},
                                       {"rotate(90)", "[12 4 6 10]"},
                                       {"rotate(270)", "[2 26 6 10]"},
                                       {"resize(10, 5)", "[1 0 3 2]"},
                                       {"resize(80, 80, fit=letterbox)", "[8 24 20 12]"}}));
  CHECK(Frames(reference_device(), moves + " | pixelate(4)", info)
            .next(frame, within({{4, 2, 10, 6}})) ==
        samples_of(run_reference(moves + " | pixelate(4, " + regions + ')', frame)));
}

TEST_CASE("a frame's regions cannot be followed through a lens") {
  const std::string lens = "undistort(" + sample_file("camera.yaml") + ") | ";
  const ImageInfo info{Format::gray8, 40, 20};
  CHECK_REFUSED(explain(Chain::parse(lens + "pixelate(4)"), info), invalid_chain,
                "Put pixelate before it");
  CHECK(explain(Chain::parse(lens + "pixelate(4, all)"), info).size() == 1);
}

} // namespace rowflow::test
