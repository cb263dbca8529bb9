// OpenCV's counterparts of gamma, lut, debayer, white_balance and color_matrix.

#include "cases/catalogue.hpp"
#include "peers/camera.hpp"
#include "peers/opencv.hpp"

#include <opencv2/imgproc.hpp>

namespace rowflow::bench {
namespace {

using cv::Mat;
using Gains = std::shared_ptr<const Channels>; ///< An earlier call may set them in each frame.

/// OpenCV rounds halves to even, and has a matrix's weights in 10 bits of fraction.
constexpr Tolerance kSensorRounding{1};
/// OpenCV takes one pixel's chroma for each four, so it keeps the noise that we average, and misses
/// at edges. The matrix amplifies that, and so does gamma in the dark.
constexpr Tolerance kDeveloped{kSceneNoise / 2.0 + 1, 0.05};

Job job_of(const OpenCvCall& call) {
  return [=](From from, To to) {
    Mat out = as_mat(to);
    call(as_mat(from), out);
  };
}

Contender one_call(const OpenCvCall& call, const Tolerance& tolerance) {
  return sequence({job_of(call)}, tolerance, Launch::blocking);
}

OpenCvCall look_up(const Case& spec) {
  return [table = Mat(curve_of(spec), true)](const Mat& in, Mat& out) { cv::LUT(in, table, out); };
}

/// OpenCV names a pattern by its second row and column.
void demosaic(const Mat& in, Mat& out) { cv::cvtColor(in, out, cv::COLOR_BayerBG2RGB); }

OpenCvCall by_transform(const Case& spec, const Gains& gains) {
  return [gains, matrix = matrix_of(spec)](const Mat& in, Mat& out) {
    Matrix both = mixing(matrix, *gains);
    cv::transform(in, out, Mat(3, 3, CV_64F, both.data()));
  };
}

OpenCvCall by_multiplying(const Case& /*spec*/, const Gains& gains) {
  return [gains](const Mat& in, Mat& out) {
    cv::multiply(in, cv::Scalar((*gains)[0], (*gains)[1], (*gains)[2]), out);
  };
}

OpenCvCall by_tables(const Case& /*spec*/, const Gains& gains) {
  return [gains](const Mat& in, Mat& out) {
    std::array<cv::Vec3b, 256> table;
    for (int level = 0; level < 256; ++level) {
      table[level] = cv::Vec3d(gains->data()) * level;
    }
    cv::LUT(in, table, out);
  };
}

Contender curve(const Case& spec) { return one_call(look_up(spec), {}); }

/// OpenCV fills the outermost pixels with copies of their neighbours.
Contender debayer(const Case& spec) {
  return one_call(demosaic, {1, 2.0 / spec.input.width + 2.0 / spec.input.height});
}

/// The same, after a call that scales 10 bits to white.
Contender debayer_10_bits(const Case& spec) {
  const auto scaled = std::make_shared<Mat>();
  return sequence({[=](From from, To) { as_mat(from).convertTo(*scaled, -1, 65535.0 / 1023); },
                   [=](From, To to) {
                     Mat out = as_mat(to);
                     demosaic(*scaled, out);
                   }},
                  debayer(spec).tolerance, Launch::blocking);
}

Contender color_matrix(const Case& spec) {
  return one_call(by_transform(spec, std::make_shared<Channels>(Channels{1, 1, 1})),
                  kSensorRounding);
}

auto white_balance(OpenCvCall (*apply)(const Case&, const Gains&)) {
  return [=](const Case& spec) {
    if (spec.name == kGivenGains) {
      return one_call(apply(spec, std::make_shared<Channels>(gains_of(spec))), kSensorRounding);
    }
    const auto gains = std::make_shared<Channels>();
    const Job sum = [gains](From from, To) {
      const cv::Scalar sums = cv::sum(as_mat(from));
      *gains = gray_world_gains({sums[0], sums[1], sums[2]});
    };
    return sequence({sum, job_of(apply(spec, gains))}, kSensorRounding, Launch::blocking);
  };
}

/// The sums are the mosaic's, which has a third of the bytes and the same means. The gains go into
/// the matrix. OpenCV cannot write NV12, so the chroma of its I420 is paired up afterwards.
Contender develop(const Case& spec) {
  const int width = spec.input.width;
  const int height = spec.input.height;
  const auto rows_from = [=](From mosaic, int row) {
    return Mat(height / 2, width / 2, CV_8UC2, mosaic.planes[0].row(row),
               2 * mosaic.planes[0].pitch);
  };
  const auto red_green = std::make_shared<cv::Scalar>();
  const auto gains = std::make_shared<Channels>();
  const auto rgb = std::make_shared<Mat>(height, width, CV_8UC3);
  const auto mixed = std::make_shared<Mat>(height, width, CV_8UC3); // In place, transform copies.
  const Mat pairs(height / 2, width / 2, CV_8UC2);
  return sequence(
      {[=](From from, To) { *red_green = cv::sum(rows_from(from, 0)); },
       [=](From from, To) {
         const cv::Scalar green_blue = cv::sum(rows_from(from, 1));
         *gains = gray_world_gains(
             {(*red_green)[0], ((*red_green)[1] + green_blue[0]) / 2, green_blue[1]});
       },
       [=](From from, To) { demosaic(as_mat(from), *rgb); },
       [=, mix = by_transform(spec, gains)](From, To) { mix(*rgb, *mixed); },
       [=, gamma = look_up(spec)](From, To) { gamma(*mixed, *mixed); },
       [=](From, To to) { cv::cvtColor(*mixed, as_mat(to), cv::COLOR_RGB2YUV_I420); },
       [=](From, To to) {
         std::uint8_t* u = to.planes[1].data;
         const Mat planes[] = {Mat(pairs.size(), CV_8U, u),
                               Mat(pairs.size(), CV_8U, u + pairs.total())};
         cv::merge(planes, 2, pairs);
       },
       [=](From, To to) { pairs.copyTo(Mat(pairs.size(), CV_8UC2, to.planes[1].data)); }},
      kDeveloped, Launch::blocking);
}

} // namespace

std::vector<Peer> opencv_sensor_peers(const Case& spec) {
  if (spec.name == kRawJob) {
    return {
        opencv_peer("sum twice, cvtColor, transform, LUT, cvtColor, merge, copyTo", develop, spec)};
  }
  if (spec.name == "debayer(rggb)") {
    return {opencv_peer("cvtColor", debayer, spec)};
  }
  if (spec.name == kUnpackedRaw) {
    return {opencv_peer("convertTo, cvtColor", debayer_10_bits, spec)};
  }
  const std::string name = spec.name.substr(0, spec.name.find('('));
  if (name == "gamma" || name == "lut") {
    return {opencv_peer("LUT", curve, spec)};
  }
  if (name == "color_matrix") {
    return {opencv_peer("transform", color_matrix, spec)};
  }
  if (name == "white_balance") {
    const std::string first = spec.name == kGivenGains ? "" : "sum, ";
    return {opencv_peer(first + "transform", white_balance(by_transform), spec),
            opencv_peer(first + "multiply", white_balance(by_multiplying), spec),
            opencv_peer(first + "LUT", white_balance(by_tables), spec)};
  }
  return {};
}

} // namespace rowflow::bench
