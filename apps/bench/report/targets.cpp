#include "report/targets.hpp"

#include "cases/catalogue.hpp"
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

Bound at_least(double gain, const char* name, const char* peer) {
  return {concat("at least ", gain, "x ", name), gain, peer};
}

Bound at_most(double times, const char* limit) {
  return {concat("at most ", times, "x the ", limit), times};
}

/// Null if there is none.
template <class Wanted> const Row* first_row(const std::vector<Row>& rows, const Wanted& wanted) {
  const auto found = std::find_if(rows.begin(), rows.end(), wanted);
  return found == rows.end() ? nullptr : &*found;
}

using RowName = std::string (*)(const Row&);

std::string title_and_format(const Row& row) { return concat(row.title, ' ', row.format); }

template <class Wanted>
Verdict judge_rows(const std::string& cases, const Bound& bound, const std::vector<Row>& rows,
                   RowName name, const Wanted& wanted) {
  Tally tally(bound);
  for (const Row& row : rows) {
    if (wanted(row)) {
      tally.add(name(row), &row);
    }
  }
  return tally.verdict(cases);
}

// The GPU's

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
      {kEdges, {kEdges}, {kUltraHdText}, at_least(6.5, "NPP", "npp")},
      {kEdgesWithHistogram, {kEdgesWithHistogram}, {kLargestText}, at_most(2.5, "copy")},
      {"median(3)", {"median(3)"}, {kUltraHdText}, at_least(4, "NPP", "npp")},
      {"histogram of noise, a flat frame, a photograph",
       histograms,
       {"1920x1080", kUltraHdText, kLargestText},
       at_least(1, "CUB", "cub")},
      {"histogram of noise, a flat frame, a photograph",
       histograms,
       {kLargestText},
       at_most(1.25, "read")},
      {"measure", {"measure"}, {kLargestText}, at_most(1.15, "read")},
      {"sum of 128 MiB", {"sum"}, {}, at_most(1.15, "read"), {"int32", "float32", "float64"}},
      {"dot of 128 MiB", {"dot"}, {}, at_most(1.15, "read"), {"float32", "float64"}},
      {on_wide, masks, {kUltraHdText}, at_least(1, "NPP", "npp"), wide},
      {on_wide, masks, {kUltraHdText}, at_most(1.6, "copy"), wide},
  };
}

Verdict judge(const Target& target, const std::vector<Row>& rows) {
  Tally tally(target.bound);
  for (const std::string& title : target.titles) {
    for (const std::string& size : target.sizes.empty() ? Words{""} : target.sizes) {
      for (const std::string& format : target.formats) {
        const Row* found = first_row(rows, [&](const Row& row) {
          return row.title == title &&
                 (size.empty() ? row.bytes_moved >= kLargeArray : row.size == size) &&
                 row.format == format && row.memory == "device" && target.bound.concerns(row);
        });
        tally.add(concat(title, target.sizes.size() > 1 ? " " + size : "",
                         target.formats.size() > 1 ? " " + format : ""),
                  found);
      }
    }
  }
  return tally.verdict(target.text + (target.sizes.size() == 1 ? ", " + target.sizes[0] : ""));
}

Verdict judge_peers(const std::vector<Row>& rows) {
  const auto name = [](const Row& row) {
    return concat(row.title, ' ', row.size, ' ', row.format, ' ', row.memory, ", ", row.peer);
  };
  return judge_rows("Every row that has a peer", at_least(1 - kNoise, "the peer", ""), rows, name,
                    [](const Row& row) { return !row.peer.empty(); });
}

/// Over every scene of a case.
Verdict judge_case(const std::string& name, const Bound& bound, const std::vector<Row>& rows) {
  const auto is_of_case = [&](const Row& row) {
    return row.title.rfind(name, 0) == 0 && (bound.concerns(row) || !row.error.empty());
  };
  return judge_rows(
      name, bound, rows, [](const Row& row) { return row.title; }, is_of_case);
}

std::vector<Verdict> judge_gpu(const std::vector<Row>& rows) {
  std::vector<Verdict> verdicts;
  for (const Target& target : targets()) {
    verdicts.push_back(judge(target, rows));
  }
  verdicts.push_back(judge_peers(rows));
  const std::vector<Verdict> of_streams = judge_streams(rows);
  verdicts.insert(verdicts.end(), of_streams.begin(), of_streams.end());
  verdicts.push_back(judge_case(kCanny, at_least(2, "NPP", "npp"), rows));
  verdicts.push_back(judge_case(kInspectionJob, at_least(4, "NPP", "npp"), rows));
  verdicts.push_back(judge_case(kCustomBlur, at_most(2.5, "copy"), rows));
  return verdicts;
}

// The CPU's

Verdict judge_gain(const std::string& cases, const Words& titles, const Bound& bound,
                   const std::vector<Row>& rows) {
  Tally tally(bound);
  for (const std::string& title : titles) {
    tally.add(title, first_row(rows, [&](const Row& row) {
                return row.title == title && row.format == "gray8" && bound.concerns(row);
              }));
  }
  return tally.verdict(cases);
}

Verdict judge_size(const std::vector<Row>& rows) {
  constexpr double kLevel = 1.1;
  Verdict verdict{"Ten times the pixels", concat("at most ", kLevel, "x the time for each"), "",
                  "not run"};
  for (const Row& row : rows) {
    if (row.section == "scaling" && row.relative_cost_per_byte) {
      verdict.measured = decimal(row.relative_cost_per_byte) + 'x';
      verdict.outcome = *row.relative_cost_per_byte <= kLevel ? "met" : "missed";
    }
  }
  return verdict;
}

std::vector<Verdict> judge_cpu(const std::vector<Row>& rows) {
  const Words masks{"blur",       "sharpen",     "emboss",    "outline",
                    "sobel_left", "sobel_right", "sobel_top", "sobel_bottom"};
  const auto times_opencv = [](double gain) { return at_least(gain, "OpenCV", "opencv"); };
  return {judge_gain(kEdges, {kEdges}, times_opencv(8), rows),
          judge_gain("sobel", {"sobel"}, times_opencv(6), rows),
          judge_gain("Each 3x3 mask", masks, times_opencv(2.5), rows),
          judge_rows("Every operator and chain that OpenCV has", times_opencv(1), rows,
                     title_and_format, [](const Row& row) { return row.peer == "opencv"; }),
          judge_gain("Two threads", {concat(kEdges, ", 2 threads")},
                     at_least(1.7, "one thread", "single"), rows),
          judge_size(rows)};
}

// The camera's, on either

Verdict judge_jobs(const char* rival, const Bound& bound, const std::vector<Row>& rows) {
  constexpr std::uint64_t kFewestPeerCalls = 3; // With fewer there is too little to fuse.
  Tally tally(bound);
  using Job = std::pair<std::string, std::string>;
  for (const Job& job : {Job{kNetworkJob, "nv12"}, {kUndistort, "nv12"}, {kRawJob, "gray8"}}) {
    const Row* found = first_row(rows, [&](const Row& row) {
      return Job{row.title, row.format} == job && bound.concerns(row) && row.peer_calls;
    });
    if (found == nullptr || found->peer_calls >= kFewestPeerCalls) {
      tally.add(job.first, found);
    }
  }
  return tally.verdict(
      concat("Camera jobs that take ", rival, ' ', kFewestPeerCalls, " calls or more"));
}

Verdict judge_packing(const std::vector<Row>& rows) {
  const auto of = [&](const char* title) {
    return first_row(rows, [&](const Row& row) { return row.title == title && row.us; });
  };
  Verdict verdict{"Packed RAW10 to RGB", "at most 1x the time of unpacked", "", "not run"};
  if (const Row* packed = of(kPackedRaw), *unpacked = of(kUnpackedRaw); packed && unpacked) {
    const double ratio = *packed->us / *unpacked->us;
    verdict.measured = decimal(ratio) + 'x';
    verdict.outcome = ratio <= 1 ? "met" : "missed";
  }
  return verdict;
}

} // namespace

std::vector<Verdict> judge_camera(const std::vector<Row>& rows) {
  const char* rival = is_of_cpu(rows) ? "OpenCV" : "NPP";
  const char* peer = is_of_cpu(rows) ? "opencv" : "npp";
  const auto is_of_camera = [&](const Row& row) {
    return row.section == "camera" && (row.peer == peer || !row.error.empty());
  };
  return {judge_jobs(rival, at_least(is_of_cpu(rows) ? 2 : 3, rival, peer), rows),
          judge_rows(concat("Every camera operator and job that ", rival, " has"),
                     at_least(1, rival, peer), rows, title_and_format, is_of_camera),
          judge_packing(rows)};
}

std::vector<Verdict> judge(const std::vector<Row>& rows) {
  std::vector<Verdict> verdicts = is_of_cpu(rows) ? judge_cpu(rows) : judge_gpu(rows);
  for (const std::vector<Verdict>& more : {judge_camera(rows), judge_graphs(rows)}) {
    verdicts.insert(verdicts.end(), more.begin(), more.end());
  }
  return verdicts;
}

} // namespace rowflow::bench
