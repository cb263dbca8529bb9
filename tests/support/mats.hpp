#pragma once

#include "support/pictures.hpp"

#include <opencv2/core.hpp>

namespace rowflow::test {

inline cv::Mat mat_of(const Image& picture) {
  const ConstImageView view = picture;
  const int type =
      CV_MAKETYPE(sample_size(view.info.format) == 1 ? CV_8U : CV_16U, channels_of(picture));
  return cv::Mat(view.info.height, view.info.width, type,
                 const_cast<std::uint8_t*>(view.planes[0].data), view.planes[0].pitch)
      .clone();
}

inline double distance(const cv::Mat& ours, const cv::Mat& theirs) {
  return cv::norm(ours, theirs, cv::NORM_INF);
}

} // namespace rowflow::test
