#include "image/layout.hpp"
#include "operators/operator.hpp"
#include "peers/opencv.hpp"

#include <opencv2/imgproc.hpp>

#include <map>

namespace rowflow::bench {
namespace {

using cv::Mat;
using detail::Stage;
using Ways = std::vector<OpenCvWay>;

constexpr int kBorder = cv::BORDER_REPLICATE;
const cv::Point kCentre{-1, -1};
/// OpenCV rounds halves to even, and works in floats or in a fixed point of its own.
constexpr Tolerance kStageRounding{1};

Mat square_of(const std::vector<double>& weights) {
  Mat mask;
  Mat(weights).reshape(1, static_cast<int>(std::sqrt(weights.size()))).convertTo(mask, CV_32F);
  return mask;
}

OpenCvWay filter(const Mat& mask, Tolerance tolerance = {}) {
  return {"filter2D",
          [mask](const Mat& in, Mat& out) { cv::filter2D(in, out, -1, mask, kCentre, 0, kBorder); },
          tolerance};
}

OpenCvWay separable_filter(const std::vector<double>& factor) {
  return {"sepFilter2D",
          [line = Mat(factor, true)](const Mat& in, Mat& out) {
            cv::sepFilter2D(in, out, -1, line, line, kCentre, 0, kBorder);
          },
          kStageRounding};
}

OpenCvWay gaussian(int size, Tolerance tolerance) {
  return {"GaussianBlur",
          [size](const Mat& in, Mat& out) {
            cv::GaussianBlur(in, out, {size, size}, 0, 0, kBorder);
          },
          tolerance};
}

Ways derivative(int dx, int dy, int sign) {
  const Mat across = square_of({-1, 0, 1, -2, 0, 2, -1, 0, 1});
  return {{"Sobel",
           [=](const Mat& in, Mat& out) { cv::Sobel(in, out, -1, dx, dy, 3, sign, 0, kBorder); }},
          filter((dx == 1 ? across : across.t()) * sign)};
}

/// Two ways to the length of the gradient, and then `finish`.
Ways gradients(const std::string& name, const OpenCvCall& finish) {
  return {{"Sobel twice, magnitude, " + name,
           [finish, x = Mat(), y = Mat(), length = Mat()](const Mat& in, Mat& out) mutable {
             cv::Sobel(in, x, CV_32F, 1, 0, 3, 1, 0, kBorder);
             cv::Sobel(in, y, CV_32F, 0, 1, 3, 1, 0, kBorder);
             cv::magnitude(x, y, length);
             finish(length, out);
           }},
          {"spatialGradient, convertTo twice, magnitude, " + name,
           [finish, whole = std::array<Mat, 2>(), x = Mat(), y = Mat(),
            length = Mat()](const Mat& in, Mat& out) mutable {
             cv::spatialGradient(in, whole[0], whole[1], 3, kBorder);
             whole[0].convertTo(x, CV_32F);
             whole[1].convertTo(y, CV_32F);
             cv::magnitude(x, y, length);
             finish(length, out);
           }}};
}

Ways morphology(int operation, const Stage& stage) {
  const std::string& shape = stage.word("shape");
  const Mat window = cv::getStructuringElement(shape == "disc"    ? cv::MORPH_ELLIPSE
                                               : shape == "cross" ? cv::MORPH_CROSS
                                                                  : cv::MORPH_RECT,
                                               {stage.integer("size"), stage.integer("size")});
  return {{"morphologyEx", [=](const Mat& in, Mat& out) {
             cv::morphologyEx(in, out, operation, window, kCentre, 1, kBorder);
           }}};
}

Ways colour(int code, Tolerance tolerance = {}) {
  return {
      {"cvtColor", [code](const Mat& in, Mat& out) { cv::cvtColor(in, out, code); }, tolerance}};
}

Ways scaled(int depth, double factor, double offset, Tolerance tolerance) {
  return {{"convertTo", [=](const Mat& in, Mat& out) { in.convertTo(out, depth, factor, offset); },
           tolerance}};
}

Ways conversion(const ImageInfo& input, Format output) {
  const auto is = [&](Format from, Format to) {
    return input.format == from && output == to && input.matrix == ColorMatrix::bt601;
  };
  // OpenCV raises luma below 16 to 16, and takes one pixel's chroma for each four.
  constexpr Tolerance kFromYuv{1, 0.1};
  constexpr Tolerance kToYuv{12, 0.01};
  return is(Format::i420, Format::rgb)        ? colour(cv::COLOR_YUV2RGB_I420, kFromYuv)
         : is(Format::nv12, Format::rgb)      ? colour(cv::COLOR_YUV2RGB_NV12, kFromYuv)
         : is(Format::rgb, Format::i420)      ? colour(cv::COLOR_RGB2YUV_I420, kToYuv)
         : is(Format::rgb, Format::rgba)      ? colour(cv::COLOR_RGB2RGBA)
         : is(Format::gray16, Format::gray8)  ? scaled(CV_8U, 1 / 257.0, 0, kStageRounding)
         : is(Format::gray8, Format::grayf32) ? scaled(CV_32F, 1 / 255.0, 0, {1e-5})
                                              : Ways{};
}

Ways point_ways(const Stage& stage, const Case& spec) {
  const std::string_view name = stage.op->name;
  if (name == "copy") {
    return {{"copyTo", [](const Mat& in, Mat& out) { in.copyTo(out); }}};
  }
  if (name == "add") {
    const double value = stage.number("value");
    return {{"add", [value](const Mat& in, Mat& out) { cv::add(in, cv::Scalar::all(value), out); }},
            scaled(-1, 1, value, {}).front()};
  }
  if (name == "invert") {
    return {{"bitwise_not", [](const Mat& in, Mat& out) { cv::bitwise_not(in, out); }}};
  }
  if (name == "threshold") {
    return {{"threshold", [level = stage.number("level")](const Mat& in, Mat& out) {
               cv::threshold(in, out, level, 255, cv::THRESH_BINARY);
             }}};
  }
  return name == "gain" ? scaled(-1, stage.number("factor"), stage.number("offset"), kStageRounding)
         : name == "gray"    ? colour(cv::COLOR_RGB2GRAY)
         : name == "convert" ? conversion(spec.input, parse_format(stage.word("format")))
                             : Ways{};
}

Ways mask_ways(const Stage& stage, const Case& spec) {
  const std::string_view name = stage.op->name;
  const bool is_float = spec.input.format == Format::grayf32;
  const Tolerance exact{is_float ? 1e-5 : 0};
  const std::map<std::string_view, Ways> named{
      {"blur", {gaussian(3, exact), separable_filter({0.25, 0.5, 0.25})}},
      {"sharpen", {filter(square_of({0, -1, 0, -1, 5, -1, 0, -1, 0}), exact)}},
      {"emboss", {filter(square_of({-2, -1, 0, -1, 1, 1, 0, 1, 2}), exact)}},
      {"outline", {filter(square_of({-1, -1, -1, -1, 8, -1, -1, -1, -1}), exact)}},
      {"sobel_left", derivative(1, 0, -1)},
      {"sobel_right", derivative(1, 0, 1)},
      {"sobel_top", derivative(0, 1, -1)},
      {"sobel_bottom", derivative(0, 1, 1)}};
  if (const auto found = named.find(name); found != named.end()) {
    Ways ways = found->second;
    // Later stages need exact input.
    ways.resize(spec.chain == name && !is_float ? ways.size() : 1);
    return ways;
  }
  if (spec.mask) {
    Ways ways{spec.mask->factor.empty()
                  ? filter(square_of(spec.mask->weights), is_float ? exact : kStageRounding)
                  : separable_filter(spec.mask->factor)};
    if (name == "gaussian") {
      ways.push_back(gaussian(stage.integer("size"), {2}));
    }
    return ways;
  }
  if (name == "box") {
    return {{"blur",
             [size = stage.integer("size")](const Mat& in, Mat& out) {
               cv::blur(in, out, {size, size}, kCentre, kBorder);
             },
             kStageRounding}};
  }
  return name == "gaussian" ? Ways{gaussian(stage.integer("size"), exact)} : Ways{};
}

Ways window_ways(const Stage& stage, const Case& /*spec*/) {
  const std::string_view name = stage.op->name;
  if (name == "median") {
    return {{"medianBlur", [size = stage.integer("size")](const Mat& in, Mat& out) {
               cv::medianBlur(in, out, size);
             }}};
  }
  if (name == "bilateral") {
    const int size = stage.integer("size");
    const int radius = size / 2;
    const double range = stage.number("range") > 0 ? stage.number("range") : 25.5;
    const double spread = stage.number("spread") > 0 ? stage.number("spread") : radius;
    return {{"bilateralFilter",
             [=](const Mat& in, Mat& out) {
               cv::bilateralFilter(in, out, size, range, spread, kBorder);
             },
             kStageRounding}};
  }
  // The fraction of a root below 256 is at most 0.9981, so this offset makes the rounding a floor.
  return name == "sobel"    ? gradients("convertTo", scaled(CV_8U, 1, -0.4995, {}).front().call)
         : name == "erode"  ? morphology(cv::MORPH_ERODE, stage)
         : name == "dilate" ? morphology(cv::MORPH_DILATE, stage)
         : name == "open"   ? morphology(cv::MORPH_OPEN, stage)
         : name == "close"  ? morphology(cv::MORPH_CLOSE, stage)
                            : Ways{};
}

Ways geometry_ways(const Stage& stage, const Case& /*spec*/) {
  const std::string_view name = stage.op->name;
  if (name == "crop") {
    const cv::Rect rect(stage.integer("x"), stage.integer("y"), stage.integer("width"),
                        stage.integer("height"));
    return {{"copyTo", [rect](const Mat& in, Mat& out) { in(rect).copyTo(out); }}};
  }
  if (name == "flip") {
    const int code = stage.word("direction") == "horizontal" ? 1 : 0;
    return {{"flip", [code](const Mat& in, Mat& out) { cv::flip(in, out, code); }}};
  }
  if (name == "rotate") {
    const int code = std::stoi(stage.word("degrees")) / 90 - 1;
    return {{"rotate", [code](const Mat& in, Mat& out) { cv::rotate(in, out, code); }}};
  }
  if (name == "transpose") {
    return {{"transpose", [](const Mat& in, Mat& out) { cv::transpose(in, out); }}};
  }
  return {};
}

} // namespace

Ways opencv_ways(const Stage& stage, const Case& spec) {
  for (const auto family :
       {point_ways, mask_ways, window_ways, geometry_ways, opencv_adaptive_ways}) {
    if (Ways ways = family(stage, spec); !ways.empty()) {
      return ways;
    }
  }
  return {};
}

Ways opencv_sobel_above(double level) {
  return gradients("compare", [least = std::floor(level) + 1](const Mat& length, Mat& out) {
    cv::compare(length, least, out, cv::CMP_GE);
  });
}

} // namespace rowflow::bench
