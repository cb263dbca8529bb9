// OpenCV's counterparts of the chains that branch.

#include "cases/graphs.hpp"
#include "common/access.hpp"
#include "operators/script.hpp"
#include "peers/opencv.hpp"

#include <opencv2/imgproc.hpp>

#include <array>
#include <memory>

namespace rowflow::bench {
namespace {

using cv::Mat;

void blur_3x3(const Mat& in, Mat& out) {
  cv::GaussianBlur(in, out, {3, 3}, 0, 0, cv::BORDER_REPLICATE);
}

std::vector<OpenCvWay> unsharp_mask_ways() {
  return {{"GaussianBlur, addWeighted",
           [soft = Mat()](const Mat& in, Mat& out) mutable {
             blur_3x3(in, soft);
             cv::addWeighted(in, 2.5, soft, -1.5, 0, out);
           },
           {1}}}; // It rounds halves to even.
}

std::vector<OpenCvWay> top_hat_ways() {
  return {{"erode, dilate, subtract",
           [eroded = Mat(), opened = Mat()](const Mat& in, Mat& out) mutable {
             cv::erode(in, eroded, Mat(), {-1, -1}, 1, cv::BORDER_REPLICATE);
             cv::dilate(eroded, opened, Mat(), {-1, -1}, 1, cv::BORDER_REPLICATE);
             cv::subtract(in, opened, out);
           }},
          {"morphologyEx", [square = Mat(Mat::ones(3, 3, CV_8U))](const Mat& in, Mat& out) {
             cv::morphologyEx(in, out, cv::MORPH_TOPHAT, square, {-1, -1}, 1, cv::BORDER_REPLICATE);
           }}};
}

std::vector<OpenCvWay> edge_overlay_ways() {
  std::vector<OpenCvWay> ways;
  for (const OpenCvWay& above : opencv_sobel_above(60)) {
    ways.push_back({"cvtColor, GaussianBlur, " + above.name + ", cvtColor, bitwise_or",
                    [find_edges = above.call, gray = Mat(), soft = Mat(), edges = Mat(),
                     white = Mat()](const Mat& in, Mat& out) mutable {
                      cv::cvtColor(in, gray, cv::COLOR_RGB2GRAY);
                      blur_3x3(gray, soft);
                      find_edges(soft, edges);
                      cv::cvtColor(edges, white, cv::COLOR_GRAY2RGB);
                      cv::bitwise_or(in, white, out);
                    }});
  }
  return ways;
}

std::vector<OpenCvWay> excess_green_ways() {
  return {{"split, convertTo three times, add, addWeighted twice, divide, compare",
           [bytes = std::array<Mat, 3>(), rgb = std::array<Mat, 3>(), others = Mat(),
            excess = Mat(), sum = Mat()](const Mat& in, Mat& out) mutable {
             cv::split(in, bytes.data());
             for (std::size_t i = 0; i < rgb.size(); ++i) {
               bytes[i].convertTo(rgb[i], CV_32F);
             }
             cv::add(rgb[0], rgb[2], others);
             cv::addWeighted(rgb[1], 2 * 255, others, -255, 0, excess);
             cv::addWeighted(rgb[1], 1, others, 1, 1, sum);
             cv::divide(excess, sum, excess);
             cv::compare(excess, 25, out, cv::CMP_GT);
           }},
          // The inequality multiplied out by hand, so that nothing is divided.
          {"transform, compare", [margin = Mat()](const Mat& in, Mat& out) mutable {
             cv::transform(in, margin, cv::Matx14f(-255 - 25, 2 * 255 - 25, -255 - 25, -25));
             cv::compare(margin, 0, out, cv::CMP_GT);
           }}};
}

std::vector<OpenCvWay> colour_range_ways() {
  return {{"cvtColor twice, inRange",
           [rgb = Mat(), hsv = Mat()](const Mat& in, Mat& out) mutable {
             cv::cvtColor(in, rgb, cv::COLOR_YUV2RGB_NV12);
             cv::cvtColor(rgb, hsv, cv::COLOR_RGB2HSV);
             cv::inRange(hsv, cv::Scalar(35, 80, 40), cv::Scalar(85, 255, 255), out);
           },
           {0, 0.005}}}; // It raises luma below 16 to 16, which moves some pixels across a bound.
}

Contender golden_part(const Case& spec) {
  Image picture = golden_picture({spec.input.width, spec.input.height});
  const Mat golden = Mat(spec.input.height, spec.input.width, CV_8U, picture.view().planes[0].data,
                         picture.view().planes[0].pitch)
                         .clone();
  const Chain chain = Chain::parse(spec.chain);
  const auto numbers = std::make_shared<Numbers>();
  const Job job =
      [golden, numbers,
       measure = opencv_statistic(detail::Access::script(chain).stages.back()).value().second](
          From from, To to) {
        Mat out = as_mat(to);
        cv::absdiff(as_mat(from), golden, out);
        cv::threshold(out, out, 25, 255, cv::THRESH_BINARY);
        measure(out, *numbers);
      };
  return {job, {0, 0, 1e-9}, Launch::blocking, nullptr, [numbers](const std::uint8_t* /*answer*/) {
            return *numbers;
          }};
}

} // namespace

std::vector<Peer> opencv_graph_peers(const Case& spec) {
  if (spec.name == kGoldenPart.name) {
    return {
        opencv_peer("absdiff, threshold, minMaxIdx, meanStdDev, countNonZero", golden_part, spec)};
  }
  std::vector<Peer> peers;
  for (const OpenCvWay& way : spec.name == kUnsharpMask.name   ? unsharp_mask_ways()
                              : spec.name == kTopHat.name      ? top_hat_ways()
                              : spec.name == kEdgeOverlay.name ? edge_overlay_ways()
                              : spec.name == kExcessGreen.name ? excess_green_ways()
                              : spec.name == kColourRange.name ? colour_range_ways()
                                                               : std::vector<OpenCvWay>{}) {
    peers.push_back({"opencv", way.name, [way] {
                       const Job job = [call = way.call](From from, To to) {
                         Mat out = as_mat(to);
                         call(as_mat(from), out);
                       };
                       return Contender{job, way.tolerance, Launch::blocking};
                     }});
  }
  return peers;
}

} // namespace rowflow::bench
