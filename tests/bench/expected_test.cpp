#include "cases/masks.hpp"
#include "cases/scene.hpp"
#include "io/files.hpp"
#include "support/catch.hpp"
#include "tasks/mismatch.hpp"

#include <rowflow/io.hpp>

#include <cmath>
#include <filesystem>

namespace rowflow::bench {

TEST_CASE("the reference on a folded frame stands for the reference on the whole") {
  const auto [text, folds] = GENERATE(table<std::string, bool>({
      {"copy", true},
      {"blur | sobel | threshold(40)", true},
      {"sharpen(border=blank) | box(15, border=reflect)", true},
      {"open(5) | median(5)", true},
      {dense_mask(15).convolve_text(), true},
      {"convert(i420)", true},
      {"blur | histogram | sobel", false},
      {"blur | flip(vertical)", false},
      {"transpose", false},
      {"convert(rgb) | white_balance([1.8 1 1.5])", true},
      {"convert(rgb) | white_balance(auto)", false},
  }));
  const Chain chain = Chain::parse(text);
  const ImageInfo info{GENERATE(Format::gray16, Format::nv12, Format::rgba), 22,
                       GENERATE(400, 421)};
  INFO(text << " on " << info.height << " rows of " << to_string(info.format));
  Scenes scenes;
  const ConstImageView scene = scenes.of(Scene::patches, info);

  const Expected whole = compute_expected(chain, scene, std::nullopt);
  const Expected folded = compute_expected(chain, scene, kScenePeriod);
  CHECK((folded.fold.omitted > 0) == folds);
  CHECK(find_mismatch(whole.image.value(), folded.image.value(), folded.fold).value_or("same") ==
        "same");
  CHECK(folded.numbers == whole.numbers);
}

TEST_CASE("one wrong sample in the rows that were folded away is found") {
  const Chain chain = Chain::parse("blur");
  Scenes scenes;
  const ConstImageView scene = scenes.of(Scene::patches, {Format::gray8, 16, 500});
  const Expected folded = compute_expected(chain, scene, kScenePeriod);
  Expected whole = compute_expected(chain, scene, std::nullopt);
  whole.image.value().view().planes[0].row(250)[3] ^= 1;
  CHECK_THAT(find_mismatch(whole.image.value(), folded.image.value(), folded.fold).value_or(""),
             test::mentions("sample 3, row 250"));
}

TEST_CASE("a mosaic has each colour of the scene where its pattern says, with a green cast") {
  Scenes scenes;
  ImageInfo info{Format::gray8, 8, 8};
  const ConstImageView colour = scenes.of(Scene::patches, {Format::rgb, 8, 8});
  info.mosaic = Mosaic::grbg;
  const ConstImageView mosaic = scenes.of(Scene::patches, info);
  const auto error = [&](int x, int y, int channel, double share) {
    return std::abs(mosaic.planes[0].row(y)[x] - share * colour.planes[0].row(y)[3 * x + channel]);
  };
  CHECK(error(2, 4, 1, 1) == 0);
  CHECK(error(3, 4, 0, 0.6) < 1);
  CHECK(error(2, 5, 2, 0.75) < 1);
  CHECK(error(3, 5, 1, 1) == 0);
}

TEST_CASE("a photograph is tiled to size") {
  const std::uint8_t pixels[] = {1, 2, 3, 4};
  const test::Scratch folder;
  const std::string file = folder.path("tile.pgm");
  save(ConstImageView{{Format::gray8, 2, 2}, Memory::host, {{{pixels, 2}}}}, file);
  Scenes scenes(file);
  std::filesystem::remove(file);

  const std::uint8_t tiled[] = {1, 2, 1, 3, 4, 3, 1, 2, 1};
  const ConstImageView wanted{{Format::gray8, 3, 3}, Memory::host, {{{tiled, 3}}}};
  CHECK_FALSE(find_mismatch(scenes.of(Scene::photo, wanted.info), wanted));
}

TEST_CASE("the peers' Gaussian weights are the operator's") {
  Scenes scenes;
  const ConstImageView scene = scenes.of(Scene::noise, {Format::grayf32, 40, 40});
  const auto result = [&](const std::string& chain) {
    return compute_expected(Chain::parse(chain), scene, std::nullopt).image.value();
  };
  CHECK_FALSE(
      find_mismatch(result(gaussian_mask(31).convolve_text()), result("gaussian(31)"), {}, {1e-5}));
}

} // namespace rowflow::bench
