// The reference's bilateral filters, large medians, shapes and wide squares against OpenCV.

#include "common/text.hpp"
#include "sdk/checks.hpp"
#include "support/images.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace rowflow::test {
namespace {

using cv::Mat;
using detail::concat;

const std::vector<std::pair<std::string, int>> kBorders{{"replicate", cv::BORDER_REPLICATE},
                                                        {"reflect", cv::BORDER_REFLECT_101}};

/// Of YUV, the luma.
Mat first_plane(const ConstImageView& view) {
  const int size = sample_size(view.info.format);
  const int depth = size == 1 ? CV_8U : size == 2 ? CV_16U : CV_32F;
  const int channels = static_cast<int>(row_bytes(view.info)) / view.info.width / size;
  return {view.info.height, view.info.width, CV_MAKETYPE(depth, channels),
          const_cast<std::uint8_t*>(view.planes[0].data), view.planes[0].pitch};
}

/// `peer(in, out)` must give what `chain` gives, within `tolerance`.
template <class Peer>
void check_peer(const std::string& chain, const std::vector<Format>& formats, double tolerance,
                const Peer& peer) {
  Random random(1);
  for (const Format format : formats) {
    for (const auto& [width, height] : {std::pair{2, 2}, {33, 17}, {151, 70}}) {
      CAPTURE(chain, to_string(format), width, height);
      const Image input = make_image({format, width, height}, Content::mixed, random);
      Mat theirs;
      peer(first_plane(input), theirs);
      const Image ours = run_reference(chain, input);
      const bool is_float = format == Format::grayf32;
      CHECK(cv::norm(first_plane(ours), theirs, cv::NORM_INF) <=
            (is_float ? std::max(tolerance / 255, 1e-5) : tolerance));
    }
  }
}

} // namespace

TEST_CASE("bilateral is within 1 of OpenCV's bilateralFilter") {
  for (const auto& [size, range, spread] : {std::tuple{3, 10.0, 1.0},
                                            {5, 0.3, 3},
                                            {7, 25.5, 3},
                                            {7, 2, 0.4},
                                            {9, 75, 75},
                                            {11, 5000, 2},
                                            {15, 55, 500},
                                            {15, 150, 4}}) {
    for (const auto& border : kBorders) {
      const auto peer = [&, size = size, spread = spread](double levels) {
        return [=](const Mat& in, Mat& out) {
          cv::bilateralFilter(in, out, size, levels, spread, border.second);
        };
      };
      const std::string chain =
          concat("bilateral(", size, ", ", range, ", ", spread, ", ", border.first, ')');
      check_peer(chain, {Format::gray8, Format::rgb}, 1, peer(range));
      // A level of limited luma is 255 / 219 in each of R, G and B.
      check_peer(chain, {Format::nv12}, 1, peer(range * 219 / 255 / 3));
    }
  }
}

TEST_CASE("large medians equal OpenCV's medianBlur") {
  for (const int size : {7, 9, 15}) {
    check_peer(concat("median(", size, ')'), {Format::gray8, Format::rgb, Format::nv12}, 0,
               [&](const Mat& in, Mat& out) { cv::medianBlur(in, out, size); });
  }
}

TEST_CASE("each shape of morphology equals OpenCV's morphologyEx") {
  const auto check = [](const char* name, int operation, int size, const char* shape, int code,
                        const std::vector<Format>& formats) {
    for (const auto& border : kBorders) {
      check_peer(concat(name, '(', size, ", ", border.first, ", shape=", shape, ')'), formats, 0,
                 [&](const Mat& in, Mat& out) {
                   cv::morphologyEx(in, out, operation,
                                    cv::getStructuringElement(code, {size, size}), {-1, -1}, 1,
                                    border.second);
                 });
    }
  };
  const std::vector<Format> all{Format::nv12, Format::gray16, Format::grayf32, Format::rgb};
  for (int size = 1; size <= 31; size += 2) {
    check("erode", cv::MORPH_ERODE, size, "disc", cv::MORPH_ELLIPSE, {Format::gray8});
  }
  check("dilate", cv::MORPH_DILATE, 3, "cross", cv::MORPH_CROSS, all);
  check("open", cv::MORPH_OPEN, 13, "cross", cv::MORPH_CROSS, all);
  check("close", cv::MORPH_CLOSE, 7, "disc", cv::MORPH_ELLIPSE, all);
  check("open", cv::MORPH_OPEN, 33, "square", cv::MORPH_RECT, all);
  check("dilate", cv::MORPH_DILATE, 127, "square", cv::MORPH_RECT, all);
}

TEST_CASE("wide boxes equal OpenCV's blur") {
  for (const int size : {33, 51, 127}) {
    for (const auto& border : kBorders) {
      const std::string chain = concat("box(", size, ", ", border.first, ')');
      check_peer(chain, {Format::gray8, Format::nv12, Format::rgb, Format::grayf32}, 0,
                 [&](const Mat& in, Mat& out) {
                   cv::blur(in, out, {size, size}, {-1, -1}, border.second);
                 });
      // OpenCV divides in single precision, which is too coarse for 16 bits.
      check_peer(chain, {Format::gray16}, 0, [&](const Mat& in, Mat& out) {
        Mat wide;
        in.convertTo(wide, CV_64F);
        cv::blur(wide, wide, {size, size}, {-1, -1}, border.second);
        wide.convertTo(out, CV_16U);
      });
    }
  }
}

} // namespace rowflow::test
