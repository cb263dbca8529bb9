#include "adaptive/jobs.hpp"
#include "common/text.hpp"
#include "support/resources.hpp"

#include <limits>
#include <set>

namespace rowflow::test {
namespace {

SubmitOptions within(const std::vector<Rect>& regions) {
  return SubmitOptions().with_regions(regions.data(), regions.size());
}

std::string text_of(const Rect& rect) {
  return detail::concat('[', rect.x, ' ', rect.y, ' ', rect.width, ' ', rect.height, ']');
}

Image mask_of(const Rect& rect, const ImageInfo& info) {
  Samples samples;
  for (int y = 0; y < info.height; ++y) {
    for (int x = 0; x < info.width; ++x) {
      const bool is_inside =
          x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
      samples.push_back(is_inside ? 65535 : 0);
    }
  }
  return make_image(info, samples);
}

std::string box_around_nonzero(const Image& image) {
  const Samples samples = samples_of(image);
  std::set<int> columns;
  std::set<int> rows;
  for (int i = 0; i < static_cast<int>(samples.size()); ++i) {
    if (samples[i] != 0) {
      columns.insert(i % image.info().width);
      rows.insert(i / image.info().width);
    }
  }
  return rows.empty()
             ? "nothing"
             : text_of({*columns.begin(), *rows.begin(), *columns.rbegin() - *columns.begin() + 1,
                        *rows.rbegin() - *rows.begin() + 1});
}

} // namespace

ON_EVERY_BACKEND("pixelate shows whole blocks' means inside its regions only") {
  const Samples row{1, 2, 10, 20, 7};
  const ImageInfo info{Format::gray8, 5, 1};
  CHECK(Frames(device, "pixelate(2, [1 0 2 1])", info).next(row) == Samples{1, 2, 15, 20, 7});
  CHECK(Frames(device, "pixelate(3, [-4 -4 5 99; 4 0 99999 1])", info).next(row) ==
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
  Frames attached(device, "pixelate(2, attached)", {Format::gray8, 4, 1});
  CHECK(attached.next(row, within({{2, 0, 2, 1}})) == Samples{0, 10, 25, 25});
  CHECK(attached.next(row) == row);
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

ON_EVERY_BACKEND("a frame's regions follow its pixels through a lens or a map") {
  const ImageInfo info{Format::gray8, 1400, 90};
  const Rect face{1250, 9, 31, 22};
  Random random(1);
  const Image frame = make_image(info, Content::noise, random);
  for (const std::string& moves : {"undistort(" + sample_file("fisheye.yaml") + ", made_for=frame)",
                                   "remap(" + sample_file("far.npy") + ", made_for=frame)"}) {
    const std::optional<Rect> moved = RegionMap(Chain::parse(moves), info).to_output(face);
    const std::string list = moved ? text_of(*moved) : "attached";
    CHECK(Frames(device, moves + " | pixelate(4)", info).next(frame, within({face})) ==
          samples_of(run_reference(detail::concat(moves, " | pixelate(4, ", list, ')'), frame)));
  }
}

TEST_CASE("a region comes out of a map as the smallest box around all that shows it") {
  const ImageInfo info{Format::gray16, 96, 70};
  Random random(2);
  int shown = 0;
  for (const std::string& moves : {"undistort(" + sample_file("camera.yaml") + ", made_for=frame)",
                                   "undistort(" + sample_file("fisheye.yaml") + ", made_for=frame)",
                                   "remap(" + sample_file("map.npy") + ", made_for=frame)"}) {
    const RegionMap map(Chain::parse(moves), info);
    for (int trial = 0; trial < 30; ++trial) {
      const Rect face{random.between(-5, 90), random.between(-5, 65), random.between(6, 40),
                      random.between(6, 40)};
      const Image marked = run_reference(moves, mask_of(face, info));
      const std::optional<Rect> moved = map.to_output(face);
      CAPTURE(moves, text_of(face));
      CHECK((moved ? text_of(*moved) : "nothing") == box_around_nonzero(marked));
      shown += moved ? 1 : 0;
    }
  }
  CHECK(shown > 45);
}

TEST_CASE("a region that covers nothing is refused") {
  const ImageInfo info{Format::gray8, 40, 20};
  for (const char* list : {"[40 0 9 9]", "[0 0 9 9; 1 1 0 5]", "[-9 0 9 9]"}) {
    CHECK_REFUSED(Chain::parse("pixelate(4, " + std::string(list) + ')').output_info(info),
                  invalid_chain, "covers nothing of a 40x20 frame");
  }
  CHECK_REFUSED(Chain::parse("crop(0, 0, 8, 8) | pixelate(4, [9 9 5 5])").output_info(info),
                invalid_chain, "the region [9 9 5 5] covers nothing of a 8x8 frame");
}

TEST_CASE("listed regions hide the same part of the scene at another size") {
  const ImageInfo info{Format::gray8, 80, 60};
  Random random(1);
  const Image frame = make_image(info, Content::noise, random);
  const auto [moves, drawn_on, regions] = GENERATE(table<std::string, ImageInfo, std::string>(
      {{"copy", {Format::gray8, 40, 30}, "[8 4 20 12]"},
       {"copy", {Format::gray8, 240, 90}, "[1 1 4 5]"},
       {"flip(horizontal)", {Format::gray8, 40, 30}, "[8 4 20 12]"},
       {"rotate(90)", {Format::gray8, 40, 60}, "[4 4 10 12]"},
       {"resize(20, 15)", {Format::gray8, 40, 30}, "[4 2 10 6]"},
       {"crop(6, 4, 34, 26)", {Format::gray8, 40, 30}, "[14 8 20 12]"},
       {"undistort(" + sample_file("camera.yaml") + ", made_for=frame)",
        {Format::gray8, 40, 30},
        "[8 4 20 12]"}}));
  CAPTURE(moves);
  const Samples expected =
      samples_of(run_reference(moves + " | pixelate(4, " + regions + ')', frame));

  const std::string listed = moves + " | pixelate(4, [4 2 10 6]";
  const std::string size = detail::concat(", size=[", drawn_on.width, ' ', drawn_on.height, "])");
  CHECK(samples_of(run_reference(listed + size, frame)) == expected);
  const std::string anchored = listed + ')';
  Filter filter(reference_device(), Chain::parse(anchored).anchored(drawn_on).anchored(info), info);
  Image output(reference_device(), filter.output_info());
  filter.run(frame, output);
  CHECK(samples_of(output) == expected);
}

} // namespace rowflow::test
