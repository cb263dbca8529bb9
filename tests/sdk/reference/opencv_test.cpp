// The reference against answers from outside the project.

#include "common/text.hpp"
#include "sdk/checks.hpp"

#ifndef ROWFLOW_HAS_OPENCV

TEST_CASE("the reference equals OpenCV") {
  rowflow::test::skip("OpenCV's imgproc was not found when the tests were built");
}

#else

#include <opencv2/imgproc.hpp>

namespace rowflow::test {
namespace {

cv::Mat as_mat(const ImageView& view) {
  const int size = sample_size(view.info.format);
  const int depth = size == 1 ? CV_8U : size == 2 ? CV_16U : CV_32F;
  const int channels = static_cast<int>(row_bytes(view.info)) / view.info.width / size;
  return {view.info.height, view.info.width, CV_MAKETYPE(depth, channels), view.planes[0].data,
          view.planes[0].pitch};
}

double white_of(const cv::Mat& image) {
  return image.depth() == CV_8U ? 255 : image.depth() == CV_16U ? 65535 : 1;
}

const std::vector<Format> kPlainFormats{Format::gray8, Format::gray16, Format::grayf32, Format::rgb,
                                        Format::rgb48};

/// `peer(in, out)` must give what `chain` gives, within `tolerance` on integers.
template <class Peer>
void check_against(const std::string& chain, Peer peer,
                   const std::vector<Format>& formats = kPlainFormats, double tolerance = 0) {
  Random random(1);
  for (const Format format : formats) {
    for (const auto& [width, height] : {std::pair{1, 1}, {2, 2}, {1, 9}, {33, 17}, {101, 57}}) {
      CAPTURE(chain, to_string(format), width, height);
      Image input = make_image({format, width, height}, Content::mixed, random);
      Image ours = run_reference(chain, input);
      cv::Mat result;
      peer(as_mat(input), result);
      Image theirs(reference_device(), ours.info());
      REQUIRE(result.size() == as_mat(theirs).size());
      REQUIRE(result.type() == as_mat(theirs).type());
      result.copyTo(as_mat(theirs));
      CHECK(differences(ours, theirs, format == Format::grayf32 ? 1e-5 : tolerance) == kNoFault);
    }
  }
}

/// The same for a window operator, whose text is `opening` and then its border.
template <class Peer>
void check_window(const std::string& opening, Peer peer,
                  const std::vector<Format>& formats = kPlainFormats, double tolerance = 0) {
  for (const int border : {cv::BORDER_REPLICATE, cv::BORDER_REFLECT_101}) {
    check_against(
        opening + (border == cv::BORDER_REPLICATE ? "border=replicate)" : "border=reflect)"),
        [&](const cv::Mat& in, cv::Mat& out) { peer(in, out, border); }, formats, tolerance);
  }
}

} // namespace

TEST_CASE("3x3 masks equal OpenCV's filter2D and Sobel") {
  const std::vector<std::pair<std::string, cv::Matx33f>> masks{
      {"sharpen(", {0, -1, 0, -1, 5, -1, 0, -1, 0}},
      {"emboss(", {-2, -1, 0, -1, 1, 1, 0, 1, 2}},
      {"outline(", {-1, -1, -1, -1, 8, -1, -1, -1, -1}}};
  for (const auto& mask : masks) {
    check_window(mask.first, [&](const cv::Mat& in, cv::Mat& out, int border) {
      cv::filter2D(in, out, -1, mask.second, {-1, -1}, 0, border);
    });
  }
  const auto sobel = [](int dx, int dy, int sign) {
    return [=](const cv::Mat& in, cv::Mat& out, int border) {
      cv::Sobel(in, out, -1, dx, dy, 3, sign, 0, border);
    };
  };
  check_window("sobel_right(", sobel(1, 0, 1));
  check_window("sobel_left(", sobel(1, 0, -1));
  check_window("sobel_bottom(", sobel(0, 1, 1));
  check_window("sobel_top(", sobel(0, 1, -1));
}

TEST_CASE("blur equals OpenCV's GaussianBlur") {
  check_window("blur(", [](const cv::Mat& in, cv::Mat& out, int border) {
    cv::GaussianBlur(in, out, {3, 3}, 0, 0, border);
  });
}

TEST_CASE("box equals OpenCV's boxFilter in double precision") {
  for (const int size : {1, 3, 5, 15, 31}) {
    check_window("box(" + std::to_string(size) + ", ",
                 [&](const cv::Mat& in, cv::Mat& out, int border) {
                   cv::Mat wide;
                   in.convertTo(wide, CV_64F);
                   cv::boxFilter(wide, wide, -1, {size, size}, {-1, -1}, true, border);
                   wide.convertTo(out, in.depth());
                 });
  }
}

TEST_CASE("gaussian equals OpenCV's weights in double precision") {
  for (const auto& [size, sigma] : {std::pair{1, 0.0},
                                    {3, 0},
                                    {5, 0},
                                    {7, 0},
                                    {9, 0},
                                    {11, 0},
                                    {31, 0},
                                    {3, 0.4},
                                    {7, 1.5},
                                    {21, 9}}) {
    const cv::Mat line = cv::getGaussianKernel(size, sigma);
    check_window(
        detail::concat("gaussian(", size, ", ", sigma, ", "),
        [&](const cv::Mat& in, cv::Mat& out, int border) {
          cv::Mat wide;
          in.convertTo(wide, CV_64F);
          cv::sepFilter2D(wide, wide, -1, line, line, {-1, -1}, 0, border);
          // OpenCV would round halves to even.
          wide += cv::Scalar::all(1e-7);
          wide.convertTo(out, in.depth());
        },
        kPlainFormats, size <= 9 && sigma == 0 ? 0 : 1);
  }
}

TEST_CASE("convolve equals OpenCV's filter2D") {
  const cv::Matx<float, 3, 5> mask{1, 0, -2, 0, 3, 0, -1, 2, 1, 0, -4, 0, 0, 2, -1};
  check_window("convolve([1 0 -2 0 3; 0 -1 2 1 0; -4 0 0 2 -1], offset=2, ",
               [&](const cv::Mat& in, cv::Mat& out, int border) {
                 cv::filter2D(in, out, -1, mask, {-1, -1}, 2, border);
               });
}

TEST_CASE("median equals OpenCV's medianBlur") {
  for (const int size : {3, 5}) {
    check_against(detail::concat("median(", size, ')'),
                  [&](const cv::Mat& in, cv::Mat& out) { cv::medianBlur(in, out, size); });
  }
}

TEST_CASE("erode and dilate and open and close equal OpenCV's morphologyEx") {
  for (const auto& kind : {std::pair{"erode(", cv::MORPH_ERODE},
                           {"dilate(", cv::MORPH_DILATE},
                           {"open(", cv::MORPH_OPEN},
                           {"close(", cv::MORPH_CLOSE}}) {
    for (const int size : {1, 3, 7, 17}) {
      check_window(detail::concat(kind.first, size, ", "),
                   [&](const cv::Mat& in, cv::Mat& out, int border) {
                     cv::morphologyEx(in, out, kind.second, cv::Mat::ones(size, size, CV_8U),
                                      {-1, -1}, 1, border);
                   });
    }
  }
}

TEST_CASE("sobel equals the norm of OpenCV's gradients") {
  for (const bool is_l1 : {false, true}) {
    check_window(is_l1 ? "sobel(l1, " : "sobel(l2, ",
                 [&](const cv::Mat& in, cv::Mat& out, int border) {
                   cv::Mat gx;
                   cv::Mat gy;
                   cv::Sobel(in, gx, CV_64F, 1, 0, 3, 1, 0, border);
                   cv::Sobel(in, gy, CV_64F, 0, 1, 3, 1, 0, border);
                   cv::Mat norm = cv::abs(gx) + cv::abs(gy);
                   if (!is_l1) {
                     cv::magnitude(gx, gy, norm);
                   }
                   if (in.depth() != CV_32F) {
                     for (double& value : cv::Mat_<double>(norm.reshape(1))) {
                       value = std::floor(value);
                     }
                   }
                   norm.convertTo(out, in.depth());
                 });
  }
}

TEST_CASE("point operators equal OpenCV's") {
  check_against("add(-37)",
                [](const cv::Mat& in, cv::Mat& out) { cv::add(in, cv::Scalar::all(-37), out); });
  check_against("invert", [](const cv::Mat& in, cv::Mat& out) {
    cv::subtract(cv::Scalar::all(white_of(in)), in, out);
  });
  check_against(
      "gain(1.37, offset=-20.3)",
      [](const cv::Mat& in, cv::Mat& out) { in.convertTo(out, -1, 1.37, -20.3); }, kPlainFormats,
      1);
  for (const double level : {-1.0, 0.0, 0.5, 100.5, 254.0, 30000.0}) {
    for (const bool invert : {false, true}) {
      check_against(
          "threshold(" + std::to_string(level) + (invert ? ", true)" : ")"),
          [&](const cv::Mat& in, cv::Mat& out) {
            cv::threshold(in, out, level, white_of(in),
                          invert ? cv::THRESH_BINARY_INV : cv::THRESH_BINARY);
          },
          level > 255 ? std::vector{Format::gray16, Format::grayf32, Format::rgb48}
                      : kPlainFormats);
    }
  }
}

TEST_CASE("gray is within 1 of OpenCV's cvtColor") {
  const auto convert = [](int code) {
    return [=](const cv::Mat& in, cv::Mat& out) { cv::cvtColor(in, out, code); };
  };
  check_against("gray", convert(cv::COLOR_RGB2GRAY), {Format::rgb}, 1);
  check_against("gray", convert(cv::COLOR_BGR2GRAY), {Format::bgr}, 1);
  check_against("gray", convert(cv::COLOR_RGBA2GRAY), {Format::rgba, Format::rgbx}, 1);
  check_against("gray", convert(cv::COLOR_BGRA2GRAY), {Format::bgra, Format::bgrx}, 1);
  check_against("gray", convert(cv::COLOR_RGB2GRAY), {Format::rgb48}, 1);
  check_against("gray", convert(cv::COLOR_RGBA2GRAY), {Format::rgba64}, 1);
}

TEST_CASE("flip equals OpenCV's") {
  const std::vector formats{Format::gray8, Format::grayf32, Format::bgr, Format::rgba64};
  check_against(
      "flip(horizontal)", [](const cv::Mat& in, cv::Mat& out) { cv::flip(in, out, 1); }, formats);
  check_against(
      "flip(vertical)", [](const cv::Mat& in, cv::Mat& out) { cv::flip(in, out, 0); }, formats);
}

TEST_CASE("histogram equals OpenCV's calcHist") {
  Random random(1);
  for (const Format format : {Format::gray8, Format::gray16, Format::rgb}) {
    Image image = make_image({format, 101, 57}, Content::noise, random);
    const cv::Mat part = as_mat(image)(cv::Rect(3, 5, 90, 40));
    const int top = static_cast<int>(white_of(part)) + 1;
    // OpenCV finds the bin in floating point, which is exact if the range is a power of two.
    for (const auto& [bins, low, high] :
         {std::tuple{256, 0, top}, {100, 0, top}, {7, 10, 10 + top / 2}}) {
      Statistics statistics;
      run_reference(cv::format("histogram(%d, %d, %d, region=[3 5 90 40])", bins, low, high), image,
                    statistics);
      for (int channel = 0; channel < part.channels(); ++channel) {
        CAPTURE(to_string(format), bins, channel);
        cv::Mat counts;
        cv::calcHist(std::vector{part}, {channel}, {}, counts, {bins},
                     {static_cast<float>(low), static_cast<float>(high)});
        CHECK(statistics.at("histogram").integers(channel) ==
              std::vector<std::uint64_t>(counts.begin<float>(), counts.end<float>()));
      }
    }
  }
}

} // namespace rowflow::test

#endif
