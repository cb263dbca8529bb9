#include "report/targets.hpp"

#include "catalogue.hpp"
#include "common/text.hpp"
#include "report/tally.hpp"

#include <algorithm>

namespace rowflow::bench {
namespace {

using detail::concat;
using Words = std::vector<std::string>;

constexpr const char* kUltraHdText = "3840x2160";
constexpr const char* kLargestText = "16384x8192";
constexpr std::uint64_t kLargeArray = 128 << 20;
/// Medians of one kernel differ by this much within a run.
constexpr double kNoise = 0.03;

Bound at_most(double times, const char* limit) {
  return {concat("at most ", times, "x the ", limit), times};
}

/// Every combination of these, back to back in device memory. No size means any from kLargeArray.
struct Target {
  std::string text;
  Words titles;
  Words sizes;
  Bound bound;
  Words formats{"gray8"};
};

std::vector<Target> targets() {
  const Words simple{"copy",        "add(155)",  "gain(1.5)",    "invert",  "threshold(40)",
                     "blur",        "sharpen",   "emboss",       "outline", "sobel_left",
                     "sobel_right", "sobel_top", "sobel_bottom", "erode",   "dilate"};
  const Words histograms{"histogram, noise", "histogram, flat", "histogram, photo"};
  const Words masks{"blur", "sharpen", "emboss"};
  const Words wide{"gray16", "grayf32", "rgb", "rgba"};
  const std::string on_wide = "3x3 masks on gray16, grayf32, rgb, rgba";
  return {
      {"Point operators, 3x3 masks, erode, dilate", simple, {kLargestText}, at_most(1.2, "copy")},
      {"sobel, gaussian(5), transpose",
       {"sobel", "gaussian(5)", "transpose"},
       {kLargestText},
       at_most(1.3, "copy")},
      {kEdges, {kEdges}, {kLargestText}, at_most(1.7, "copy")},
      {kEdges, {kEdges}, {kUltraHdText}, {"at least 6.5x NPP", 6.5, "npp"}},
      {kEdgesWithHistogram, {kEdgesWithHistogram}, {kLargestText}, at_most(2.5, "copy")},
      {"median(3)", {"median(3)"}, {kUltraHdText}, {"at least 4x NPP", 4, "npp"}},
      {"histogram of noise, a flat frame, a photograph",
       histograms,
       {"1920x1080", kUltraHdText, kLargestText},
       {"at least 1x CUB", 1, "cub"}},
      {"histogram of noise, a flat frame, a photograph",
       histograms,
       {kLargestText},
       at_most(1.25, "read")},
      {"measure", {"measure"}, {kLargestText}, at_most(1.15, "read")},
      {"sum of 128 MiB", {"sum"}, {}, at_most(1.15, "read"), {"int32", "float32", "float64"}},
      {"dot of 128 MiB", {"dot"}, {}, at_most(1.15, "read"), {"float32", "float64"}},
      {on_wide, masks, {kUltraHdText}, {"at least 1x NPP", 1, "npp"}, wide},
      {on_wide, masks, {kUltraHdText}, at_most(1.6, "copy"), wide},
  };
}

Verdict judge(const Target& target, const std::vector<Row>& rows) {
  Tally tally(target.bound);
  for (const std::string& title : target.titles) {
    for (const std::string& size : target.sizes.empty() ? Words{""} : target.sizes) {
      for (const std::string& format : target.formats) {
        const auto found = std::find_if(rows.begin(), rows.end(), [&](const Row& row) {
          return row.title == title &&
                 (size.empty() ? row.bytes_moved >= kLargeArray : row.size == size) &&
                 row.format == format && row.memory == "device" && target.bound.concerns(row);
        });
        tally.add(concat(title, target.sizes.size() > 1 ? " " + size : "",
                         target.formats.size() > 1 ? " " + format : ""),
                  found == rows.end() ? nullptr : &*found);
      }
    }
  }
  return tally.verdict(target.text + (target.sizes.size() == 1 ? ", " + target.sizes[0] : ""));
}

Verdict judge_peers(const std::vector<Row>& rows) {
  const Bound bound{concat("at least ", 1 - kNoise, "x the peer"), 1 - kNoise, ""};
  Tally tally(bound);
  for (const Row& row : rows) {
    if (!row.peer.empty()) {
      tally.add(concat(row.title, ' ', row.size, ' ', row.format, ' ', row.memory, ", ", row.peer),
                &row);
    }
  }
  return tally.verdict("Every row that has a peer");
}

std::vector<Verdict> judge_gpu(const std::vector<Row>& rows) {
  std::vector<Verdict> verdicts;
  for (const Target& target : targets()) {
    verdicts.push_back(judge(target, rows));
  }
  verdicts.push_back(judge_peers(rows));
  for (const std::vector<Verdict>& more : {judge_streams(rows), judge_adaptive(rows)}) {
    verdicts.insert(verdicts.end(), more.begin(), more.end());
  }
  return verdicts;
}

} // namespace

std::vector<Verdict> judge(const std::vector<Row>& rows) {
  std::vector<Verdict> verdicts = is_of_cpu(rows) ? judge_cpu(rows) : judge_gpu(rows);
  const std::vector<Verdict> of_camera = judge_camera(rows);
  verdicts.insert(verdicts.end(), of_camera.begin(), of_camera.end());
  return verdicts;
}

} // namespace rowflow::bench
