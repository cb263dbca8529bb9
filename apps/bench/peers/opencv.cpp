// A chain as one call of OpenCV after another.

#include "peers/opencv.hpp"

#include "common/access.hpp"
#include "common/text.hpp"
#include "image/layout.hpp"
#include "operators/operator.hpp"
#include "operators/script.hpp"
#include "peers/peers.hpp"

namespace rowflow::bench {
namespace {

using detail::Stage;

/// One call of a chain: an image's or a statistic's.
struct Link {
  std::string name;
  OpenCvCall image{};
  OpenCvStatistic statistic{};
  Tolerance tolerance{};
  cv::Mat result{};
};

/// Each stage's way of this number, or its last. Nothing if a stage has none, or none has so many.
std::optional<std::vector<Link>> links_of(const Case& spec, std::size_t way) {
  const Chain chain = Chain::parse(spec.chain);
  const std::vector<Stage>& stages = detail::Access::script(chain).stages;
  std::vector<Link> links;
  bool is_new = way == 0;
  for (auto stage = stages.begin(); stage != stages.end(); ++stage) {
    if (const auto statistic = opencv_statistic(*stage)) {
      links.push_back({statistic->first, {}, statistic->second, {0, 0, 1e-9}});
      continue;
    }
    const bool is_cut =
        stage->op->name == "sobel" && stage + 1 != stages.end() && stage[1].op->name == "threshold";
    const std::vector<OpenCvWay> ways =
        is_cut ? opencv_sobel_above((++stage)->number("level")) : opencv_ways(*stage, spec);
    if (ways.empty()) {
      return std::nullopt;
    }
    is_new = is_new || way < ways.size();
    const OpenCvWay& chosen = ways[std::min(way, ways.size() - 1)];
    links.push_back({chosen.name, chosen.call, {}, chosen.tolerance});
  }
  return is_new ? std::optional(links) : std::nullopt;
}

Contender contender_of(std::vector<Link> links) {
  Tolerance tolerance;
  for (const Link& link : links) {
    tolerance = {std::max(tolerance.levels, link.tolerance.levels),
                 std::max(tolerance.outlier_share, link.tolerance.outlier_share),
                 std::max(tolerance.relative, link.tolerance.relative)};
  }
  const auto last_image =
      std::find_if(links.rbegin(), links.rend(), [](const Link& link) { return bool{link.image}; });
  const std::ptrdiff_t writer = links.rend() - last_image - 1;
  const auto numbers = std::make_shared<Numbers>();
  const Job job = [links = std::move(links), writer, numbers](From from, To to) mutable {
    cv::Mat frame = as_mat(from);
    for (Link& link : links) {
      if (link.statistic) {
        link.statistic(frame, *numbers);
        continue;
      }
      if (&link - links.data() == writer) {
        link.result = as_mat(to);
      }
      link.image(frame, link.result);
      frame = link.result;
    }
  };
  return {job, tolerance, Launch::blocking, nullptr,
          [numbers](const std::uint8_t* /*answer*/) { return *numbers; }};
}

} // namespace

cv::Mat as_mat(const ImageView& frame) {
  const ImageInfo& info = frame.info;
  const detail::Layout& layout = detail::layout_of(info.format);
  const int depth = std::array{CV_8U, CV_16U, CV_32F}.at(static_cast<std::size_t>(layout.type));
  const auto rows = static_cast<int>(detail::frame_bytes(info) / row_bytes(info));
  return {rows, info.width, CV_MAKETYPE(depth, layout.components[0].step), frame.planes[0].data};
}

std::vector<Peer> opencv_peers(const Case& spec) {
  cv::setNumThreads(1);
  for (const auto family : {opencv_resampling_peers, opencv_sensor_peers, opencv_graph_peers}) {
    if (std::vector<Peer> peers = family(spec); !peers.empty()) {
      return peers;
    }
  }
  const bool is_yuv = detail::layout_of(spec.input.format).family == detail::Family::yuv;
  if (spec.subject != Subject::chain || (is_yuv && spec.chain.rfind("convert", 0) != 0)) {
    return {};
  }
  std::vector<Peer> peers;
  while (const std::optional<std::vector<Link>> links = links_of(spec, peers.size())) {
    std::vector<std::string> names;
    for (const Link& link : *links) {
      names.push_back(link.name);
    }
    peers.push_back(
        {"opencv", detail::join(names, ", "), [links] { return contender_of(*links); }});
  }
  return peers;
}

} // namespace rowflow::bench
