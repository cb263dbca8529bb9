// OpenCV's counterparts of the adaptive and inspection operators.

#include "cases/files.hpp"
#include "operators/operator.hpp"
#include "peers/opencv.hpp"

#include <opencv2/imgproc.hpp>

#include <numeric>

namespace rowflow::bench {
namespace {

using cv::Mat;
using detail::Stage;

/// OpenCV rounds halves to even.
constexpr Tolerance kEvenRounding{1};

OpenCvWay autolevel(const Stage& stage, int levels) {
  return {"calcHist, convertTo",
          [levels, low = stage.number("low"), high = stage.number("high"), counts = Mat(),
           running = std::vector<double>(levels)](const Mat& in, Mat& out) mutable {
            const int channel = 0;
            const float range[] = {0, static_cast<float>(levels)};
            const float* ranges = range;
            cv::calcHist(&in, 1, &channel, Mat(), counts, 1, &levels, &ranges);
            std::inclusive_scan(counts.ptr<float>(), counts.ptr<float>() + levels, running.begin(),
                                std::plus<>(), 0.0);
            const auto level = [&](double percentile) {
              return static_cast<double>(
                  std::lower_bound(running.begin(), running.end(), percentile * in.total() / 100) -
                  running.begin());
            };
            const double scale = 255 / std::max(level(high) - level(low), 1.0);
            in.convertTo(out, CV_8U, scale, -level(low) * scale);
          },
          kEvenRounding};
}

OpenCvWay motion(double rate) {
  return {"convertTo, absdiff, accumulateWeighted",
          [rate, average = Mat(), rounded = Mat()](const Mat& in, Mat& out) mutable {
            if (average.empty()) {
              in.convertTo(average, CV_32F);
            }
            average.convertTo(rounded, in.type());
            cv::absdiff(in, rounded, out);
            cv::accumulateWeighted(in, average, rate);
          },
          kEvenRounding};
}

OpenCvWay flatfield(const Case& spec) {
  const FlatField field = flat_field_of(spec);
  const Mat gains = Mat(field.gains, true).reshape(1, spec.input.height);
  const Mat darks =
      field.darks.empty() ? Mat() : Mat(field.darks, true).reshape(1, spec.input.height);
  return {darks.empty() ? "multiply" : "subtract, multiply",
          [gains, darks, lit = Mat()](const Mat& in, Mat& out) mutable {
            if (!darks.empty()) {
              cv::subtract(in, darks, lit);
            }
            cv::multiply(darks.empty() ? in : lit, gains, out, 1, CV_8U);
          },
          kEvenRounding};
}

/// Its own palettes are in the order B, G, R, so this one is turned round beforehand.
OpenCvWay inferno() {
  Mat levels(256, 1, CV_8U);
  std::iota(levels.begin<uchar>(), levels.end<uchar>(), 0);
  Mat colours;
  cv::applyColorMap(levels, colours, cv::COLORMAP_INFERNO);
  cv::cvtColor(colours, colours, cv::COLOR_BGR2RGB);
  return {"applyColorMap",
          [colours](const Mat& in, Mat& out) { cv::applyColorMap(in, out, colours); }};
}

OpenCvWay pixelate(int block) {
  return {"resize twice",
          [block, small = Mat()](const Mat& in, Mat& out) mutable {
            cv::resize(in, small, in.size() / block, 0, 0, cv::INTER_AREA);
            cv::resize(small, out, in.size(), 0, 0, cv::INTER_NEAREST);
          },
          kEvenRounding};
}

} // namespace

std::vector<OpenCvWay> opencv_adaptive_ways(const Stage& stage, const Case& spec) {
  const std::string_view name = stage.op->name;
  const int white = spec.input.format == Format::gray16 ? 65535 : 255;
  if (name == "equalize") {
    return {{"equalizeHist", [](const Mat& in, Mat& out) { cv::equalizeHist(in, out); },
             kEvenRounding}};
  }
  if (name == "otsu") {
    return {{"threshold", [white](const Mat& in, Mat& out) {
               cv::threshold(in, out, 0, white, cv::THRESH_OTSU);
             }}};
  }
  if (name == "clahe") {
    const int tiles = stage.integer("tiles");
    return {{"CLAHE",
             [clahe = cv::createCLAHE(stage.number("clip"), {tiles, tiles})](
                 const Mat& in, Mat& out) { clahe->apply(in, out); },
             kEvenRounding}};
  }
  if (name == "canny") {
    return {{"Canny", [low = stage.number("low"), high = stage.number("high")](
                          const Mat& in, Mat& out) { cv::Canny(in, out, low, high); }}};
  }
  using Ways = std::vector<OpenCvWay>;
  return name == "autolevel"   ? Ways{autolevel(stage, white + 1)}
         : name == "motion"    ? Ways{motion(stage.number("rate"))}
         : name == "flatfield" ? Ways{flatfield(spec)}
         : name == "palette"   ? Ways{inferno()}
         : name == "pixelate"  ? Ways{pixelate(stage.integer("block"))}
                               : Ways{};
}

} // namespace rowflow::bench
