#pragma once

#include "operators/stage.hpp"
#include "tasks/contender.hpp"

#include <opencv2/core.hpp>

// OpenCV's counterparts of single stages, and of the camera's cases.

namespace rowflow::bench {

/// Planes follow each other with no gap, which is how OpenCV takes 4:2:0.
cv::Mat as_mat(const ImageView& frame);

/// May keep scratch between calls, as a careful user would.
using OpenCvCall = std::function<void(const cv::Mat& in, cv::Mat& out)>;

struct OpenCvWay {
  std::string name;
  OpenCvCall call;
  Tolerance tolerance{};
};

/// For a stage of the case that gives an image. Empty if OpenCV has no way.
std::vector<OpenCvWay> opencv_ways(const detail::Stage& stage, const Case& spec);

/// The part of those that concerns the adaptive and inspection operators.
std::vector<OpenCvWay> opencv_adaptive_ways(const detail::Stage& stage, const Case& spec);

/// The ways to sobel and then a threshold at `level`, which can skip a conversion.
std::vector<OpenCvWay> opencv_sobel_above(double level);

/// Fills in the numbers of a statistic of gray8. Nothing if OpenCV has no way.
using OpenCvStatistic = std::function<void(const cv::Mat& in, Numbers& numbers)>;
std::optional<std::pair<std::string, OpenCvStatistic>> opencv_statistic(const detail::Stage& stage);

// The ways to a whole case of the camera's or of the graphs. Empty for any other.

std::vector<Peer> opencv_resampling_peers(const Case& spec);
std::vector<Peer> opencv_sensor_peers(const Case& spec);
std::vector<Peer> opencv_graph_peers(const Case& spec);

template <class Make> Peer opencv_peer(const std::string& way, Make make, const Case& spec) {
  return {"opencv", way, [make, &spec] { return make(spec); }};
}

} // namespace rowflow::bench
