// OpenCV's counterparts of resize, undistort, remap and tensor.

#include "cases/catalogue.hpp"
#include "peers/camera.hpp"
#include "peers/opencv.hpp"

#include <opencv2/imgproc.hpp>

namespace rowflow::bench {
namespace {

using cv::Mat;
using Calls = std::vector<Job>;

/// OpenCV's weights have a fixed point of their own, and it rounds halves to even.
constexpr Tolerance kResamplingRounding{1};
/// A position that is nearly a tie may round to the next 1/32 pixel, which shows at an edge.
constexpr Tolerance kRoundedPositions{1, 0.001};
/// A level of chroma is two of blue. OpenCV also raises luma below 16 to 16, so the same share may
/// be off as in `convert`.
constexpr Tolerance kConverted{4, 0.1};

/// The chroma of NV12 is a frame of two channels.
Mat plane_of(const ImageView& frame, int plane) {
  if (frame.info.format != Format::nv12) {
    return as_mat(frame);
  }
  const int channels = plane + 1;
  return {plane_height(frame.info, plane), frame.info.width / channels, CV_8UC(channels),
          frame.planes[plane].data};
}

Job on_plane(int plane, const OpenCvCall& call) {
  return [=](From from, To to) {
    Mat out = plane_of(to, plane);
    call(plane_of(from, plane), out);
  };
}

Peer resize(const Case& spec, const std::string& name, int mode, const Tolerance& tolerance) {
  Calls calls;
  for (int plane = 0; plane < plane_count(spec.input.format); ++plane) {
    calls.push_back(on_plane(
        plane, [mode](const Mat& in, Mat& out) { cv::resize(in, out, out.size(), 0, 0, mode); }));
  }
  return {"opencv", name + (calls.size() > 1 ? " twice" : ""),
          [=] { return sequence(calls, tolerance, Launch::blocking); }};
}

std::vector<Peer> resizes(const Case& spec) {
  const std::string method = stage_of(spec, "resize").word("method");
  if (method != "nearest") {
    return {resize(spec, "resize", method == "area" ? cv::INTER_AREA : cv::INTER_LINEAR,
                   kResamplingRounding)};
  }
  std::vector<Peer> ways{resize(spec, "resize", cv::INTER_NEAREST, kOffCentre)};
#if CV_VERSION_MAJOR * 100 + CV_VERSION_MINOR >= 405
  // Its steps have 16 bits of fraction, so it too may take a neighbour.
  ways.push_back(resize(spec, "resize (exact)", cv::INTER_NEAREST_EXACT, kOffCentre));
#endif
  return ways;
}

Contender remap(const Case& spec) {
  Calls calls;
  for (int plane = 0; plane < plane_count(spec.input.format); ++plane) {
    FloatMaps maps = maps_of(spec, plane + 1);
    const cv::Size size(maps.size.width, maps.size.height);
    Mat wholes;
    Mat fractions;
    cv::convertMaps(Mat(size, CV_32F, maps.x.data()), Mat(size, CV_32F, maps.y.data()), wholes,
                    fractions, CV_16SC2);
    calls.push_back(on_plane(plane, [=](const Mat& in, Mat& out) {
      cv::remap(in, out, wholes, fractions, cv::INTER_LINEAR);
    }));
  }
  return sequence(calls, kRoundedPositions, Launch::blocking);
}

/// `rgb` goes in `picture` of three planes of bytes, whose padding is written once. convertTo then
/// widens and normalises each in one call. An empty `rgb` stands for the case's frame.
void add_tensor(const Case& spec, const Mat& rgb, cv::Size size, cv::Rect picture, Calls& calls) {
  const Mat bytes = Mat::zeros(3 * size.height, size.width, CV_8U);
  const auto plane = [rows = size.height](const Mat& all, int channel) {
    return all.rowRange(channel * rows, (channel + 1) * rows);
  };
  calls.emplace_back([=](From from, To) {
    Mat planes[] = {plane(bytes, 0)(picture), plane(bytes, 1)(picture), plane(bytes, 2)(picture)};
    cv::split(rgb.empty() ? as_mat(from) : rgb, planes);
  });
  const std::array<Span, 3> spans = spans_of(spec);
  for (int channel = 0; channel < 3; ++channel) {
    calls.emplace_back([=, span = spans.at(channel)](From, To to) {
      plane(bytes, channel)
          .convertTo(plane(as_mat(to), channel), CV_32F, span.per_level(), span.low);
    });
  }
}

Contender tensor(const Case& spec) {
  const cv::Size size(spec.input.width, spec.input.height);
  Calls calls;
  add_tensor(spec, Mat(), size, {{}, size}, calls);
  return sequence(calls, in_tensor(spec, {}), Launch::blocking);
}

/// It resizes first, so that only the small picture is converted.
Contender feed_network(const Case& spec) {
  const Letterbox box = letterbox_of(spec);
  const cv::Rect picture(box.picture.x, box.picture.y, box.picture.width, box.picture.height);
  const Mat luma(picture.size(), CV_8UC1);
  const Mat chroma(picture.size() / 2, CV_8UC2);
  const Mat rgb(picture.size(), CV_8UC3);
  Calls calls{[=](From from, To) { cv::resize(plane_of(from, 0), luma, luma.size()); },
              [=](From from, To) { cv::resize(plane_of(from, 1), chroma, chroma.size()); },
              [=](From, To) { cv::cvtColorTwoPlane(luma, chroma, rgb, cv::COLOR_YUV2RGB_NV12); }};
  add_tensor(spec, rgb, {box.frame.width, box.frame.height}, picture, calls);
  Contender contender = sequence(calls, in_tensor(spec, kConverted), Launch::blocking);
  contender.numbers = [box](const std::uint8_t* /*answer*/) { return box.numbers; };
  return contender;
}

} // namespace

std::vector<Peer> opencv_resampling_peers(const Case& spec) {
  const std::string to_tensor = "split, convertTo thrice";
  if (spec.name == kNetworkJob) {
    return {opencv_peer("resize twice, cvtColorTwoPlane, " + to_tensor, feed_network, spec)};
  }
  const std::string name = spec.name.substr(0, spec.name.find('('));
  if (name == "undistort" || name == "remap") {
    return {opencv_peer(spec.input.format == Format::nv12 ? "remap twice" : "remap", remap, spec)};
  }
  if (name == "tensor") {
    return {opencv_peer(to_tensor, tensor, spec)};
  }
  return name == "resize" ? resizes(spec) : std::vector<Peer>{};
}

} // namespace rowflow::bench
