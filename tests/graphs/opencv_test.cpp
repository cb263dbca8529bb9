// The reference against OpenCV.

#include "common/text.hpp"
#include "support/mats.hpp"
#include "support/pictures.hpp"

#include <opencv2/imgproc.hpp>

namespace rowflow::test {
namespace {

double distance_from(const std::string& chain, const Image& picture, const cv::Mat& theirs) {
  return distance(mat_of(run_reference(chain, picture)), theirs);
}

} // namespace

TEST_CASE("HSV and inrange equal OpenCV's, for every hue and saturation that bytes can have") {
  // All pairs of two channels, beside the values of the third that decide which is the greatest.
  Samples samples;
  for (int i = 0; i < 256 * 256; ++i) {
    const double a = i % 256;
    const double b = (i - a) / 256;
    samples.insert(samples.end(), {a, b, 0, b, 0, a, 255, a, b, a, 131, b});
  }
  const Image colours = make_image({Format::rgb, 1024, 256}, samples);
  cv::Mat hsv;
  cv::cvtColor(mat_of(colours), hsv, cv::COLOR_RGB2HSV);
  CHECK(distance_from("expr('v.hue', 'v.sat', 'v.val')", colours, hsv) == 0);

  cv::Mat mask;
  cv::inRange(hsv, cv::Scalar(35, 80, 40), cv::Scalar(85, 255, 250), mask);
  CHECK(distance_from("inrange([35 80 40], [85 255 250])", colours, mask) == 0);
}

ON_GRAY_PICTURES("absdiff, blend and unsharp are OpenCV's") {
  const cv::Mat own = mat_of(picture);
  const cv::Mat soft = mat_of(run_reference("gaussian(5)", picture));
  cv::Mat theirs;
  cv::absdiff(own, soft, theirs);
  CHECK(distance_from("soft = gaussian(5); absdiff(soft)", picture, theirs) == 0);
  // OpenCV rounds halves to even.
  cv::addWeighted(own, 0.7, soft, 0.3, 0, theirs);
  CHECK(distance_from("soft = gaussian(5); blend(soft, 0.3)", picture, theirs) <= 1);
  cv::addWeighted(own, 3, soft, -2, 0, theirs);
  CHECK(distance_from("unsharp(5, 2)", picture, theirs) == 0);
}

ON_GRAY_PICTURES("tophat and blackhat equal OpenCV's") {
  for (const auto& [name, shape] : {std::pair{"square", cv::MORPH_RECT},
                                    {"cross", cv::MORPH_CROSS},
                                    {"disc", cv::MORPH_ELLIPSE}}) {
    CAPTURE(name);
    const cv::Mat element = cv::getStructuringElement(shape, {7, 7});
    cv::Mat theirs;
    cv::morphologyEx(mat_of(picture), theirs, cv::MORPH_TOPHAT, element);
    CHECK(distance_from(detail::concat("tophat(7, ", name, ')'), picture, theirs) == 0);
    cv::morphologyEx(mat_of(picture), theirs, cv::MORPH_BLACKHAT, element);
    CHECK(distance_from(detail::concat("blackhat(7, ", name, ')'), picture, theirs) == 0);
  }
}

ON_GRAY_PICTURES("adaptive_threshold equals OpenCV's") {
  const Image bytes = run_reference("convert(gray8)", picture);
  for (const auto& [size, offset] : {std::pair{3, 2.0}, {15, -3.0}, {51, 4.5}}) {
    CAPTURE(size, offset);
    cv::Mat theirs;
    cv::adaptiveThreshold(mat_of(bytes), theirs, 255, cv::ADAPTIVE_THRESH_MEAN_C, cv::THRESH_BINARY,
                          size, offset);
    CHECK(distance_from(detail::concat("adaptive_threshold(", size, ", ", offset, ')'), bytes,
                        theirs) == 0);
  }
  cv::Mat theirs;
  cv::adaptiveThreshold(mat_of(bytes), theirs, 255, cv::ADAPTIVE_THRESH_MEAN_C,
                        cv::THRESH_BINARY_INV, 9, 2.5);
  CHECK(distance_from("adaptive_threshold(9, 2.5, invert=true)", bytes, theirs) == 0);
}

} // namespace rowflow::test
