// The reference against OpenCV. The lens models are compared in tests/resources.

#include "camera/jobs.hpp"
#include "support/mats.hpp"

#include <opencv2/imgproc.hpp>

namespace rowflow::test {

ON_PICTURES("resize is within 1 of OpenCV's on 8 bits") {
  const Image bytes =
      run_reference(channels_of(picture) == 1 ? "convert(gray8)" : "convert(rgb)", picture);
  cv::Mat theirs;
  cv::resize(mat_of(bytes), theirs, {200, 93}, 0, 0, cv::INTER_LINEAR);
  CHECK(distance(mat_of(run_reference("resize(200, 93, linear)", bytes)), theirs) <= 1);
  cv::resize(mat_of(bytes), theirs, {57, 31}, 0, 0, cv::INTER_AREA);
  CHECK(distance(mat_of(run_reference("resize(57, 31, method=area)", bytes)), theirs) <= 1);
}

ON_PICTURES("debayer is within 1 of OpenCV's inside the frame") {
  const Image mosaic = run_reference("gray", picture);
  const cv::Rect inside(1, 1, mosaic.info().width - 2, mosaic.info().height - 2);
  for (const auto& [pattern, code] : {std::pair{"rggb", cv::COLOR_BayerBG2RGB},
                                      {"bggr", cv::COLOR_BayerRG2RGB},
                                      {"grbg", cv::COLOR_BayerGB2RGB},
                                      {"gbrg", cv::COLOR_BayerGR2RGB}}) {
    cv::Mat theirs;
    cv::cvtColor(mat_of(mosaic), theirs, code);
    CHECK(distance(mat_of(run_reference(std::string("debayer(") + pattern + ')', mosaic))(inside),
                   theirs(inside)) <= 1);
  }
}

ON_PICTURES("remap is within 1 of OpenCV's, over the edges too") {
  const ImageInfo& info = picture.info();
  cv::Mat_<cv::Vec2f> map(info.height + 9, info.width + 5);
  map.forEach([](cv::Vec2f& position, const int* at) {
    // Never half way between two 32nds, which OpenCV rounds to the even one.
    const auto off_ties = [](double place) {
      return static_cast<float>((std::floor(place * 64) + 0.5) / 64);
    };
    position = {off_ties(at[1] * 1.013 - 4 + 0.03 * at[0]),
                off_ties(at[0] - 4 + 3 * std::sin(at[1] / 17.0))};
  });
  const Chain chain = Chain::parse("remap(map)", [&](const std::string& /*name*/) {
    return map_file(map.cols, map.rows, [&](int x, int y) {
      return std::array{map(y, x)[0], map(y, x)[1]};
    });
  });
  Filter filter(reference_device(), chain, info);
  Image ours(reference_device(), filter.output_info());
  filter.run(picture, ours);
  cv::Mat theirs;
  cv::remap(mat_of(picture), theirs, map, cv::noArray(), cv::INTER_LINEAR);
  CHECK(distance(mat_of(ours), theirs) <= 1);
}

} // namespace rowflow::test
