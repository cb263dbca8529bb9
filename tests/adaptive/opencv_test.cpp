// The reference against OpenCV.

#include "adaptive/jobs.hpp"
#include "common/text.hpp"
#include "support/mats.hpp"
#include "support/pictures.hpp"

#include <opencv2/imgproc.hpp>

namespace rowflow::test {
namespace {

Image in_8_bits(const Image& picture) {
  return run_reference(white_of(picture) > 255 ? "autolevel" : "copy", picture);
}

} // namespace

ON_GRAY_PICTURES("otsu equals OpenCV's") {
  cv::Mat theirs;
  cv::threshold(mat_of(picture), theirs, 0, white_of(picture), cv::THRESH_OTSU);
  CHECK(distance(mat_of(run_reference("otsu", picture)), theirs) == 0);
}

ON_GRAY_PICTURES("equalize is within 1 of OpenCV's") {
  const Image bytes = in_8_bits(picture);
  cv::Mat theirs;
  cv::equalizeHist(mat_of(bytes), theirs);
  CHECK(distance(mat_of(run_reference("equalize", bytes)), theirs) <= 1);
}

ON_GRAY_PICTURES("clahe is within 1 of OpenCV's") {
  for (const auto& [clip, tiles] : {std::pair{2.0, 8}, {40.0, 3}, {0.0, 2}, {900.5, 4}}) {
    CAPTURE(clip, tiles);
    cv::Mat theirs;
    cv::createCLAHE(clip, {tiles, tiles})->apply(mat_of(picture), theirs);
    CHECK(distance(mat_of(run_reference(detail::concat("clahe(", clip, ", ", tiles, ')'), picture)),
                   theirs) <= 1);
  }
}

ON_GRAY_PICTURES("canny equals OpenCV's") {
  const Image bytes = in_8_bits(picture);
  for (const auto& [low, high] :
       {std::pair{50.0, 150.0}, {0.0, 500.0}, {200.9, 30.5}, {3000.0, 4000.0}}) {
    CAPTURE(low, high);
    cv::Mat theirs;
    cv::Canny(mat_of(bytes), theirs, low, high);
    CHECK(distance(mat_of(run_reference(detail::concat("canny(", low, ", ", high, ')'), bytes)),
                   theirs) == 0);
  }
}

ON_GRAY_PICTURES("each palette equals OpenCV's") {
  const Image bytes = run_reference("convert(gray8)", picture);
  for (const auto& [name, code] : {std::pair{"inferno", cv::COLORMAP_INFERNO},
                                   {"magma", cv::COLORMAP_MAGMA},
                                   {"plasma", cv::COLORMAP_PLASMA},
                                   {"viridis", cv::COLORMAP_VIRIDIS},
                                   {"turbo", cv::COLORMAP_TURBO},
                                   {"jet", cv::COLORMAP_JET},
                                   {"hot", cv::COLORMAP_HOT}}) {
    cv::Mat theirs;
    cv::applyColorMap(mat_of(bytes), theirs, code);
    CHECK(distance(
              mat_of(run_reference(detail::concat("palette(", name, ") | convert(bgr)"), picture)),
              theirs) == 0);
  }
}

} // namespace rowflow::test
