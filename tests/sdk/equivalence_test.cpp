// The cuda and cpu back ends against the reference. A compile takes about a second and cases run
// side by side, so each case keeps to about ten kernels.

#include "common/text.hpp"
#include "image/levels.hpp"
#include "support/comparison_case.hpp"
#include "support/random_chain.hpp"

#include <rowflow/rowflow.hpp>

namespace rowflow::test {
namespace {

using detail::concat;

Sweep usual_frames() {
  return {{{33, 17},
           {1, 1},
           {2, 2},
           {1, 9},
           {9, 1},
           {16, 3},
           {300, 225},
           {480, 37},
           {496, 20},
           {1024, 64},
           {1031, 6}}};
}

Sweep large_frames() { return {{{1818, 452}, {1920, 1080}}}; }

Sweep exact_frames() {
  return {{{1, 1}, {2, 2}, {1, 9}, {33, 17}, {48, 5}, {523, 40}}, {Memory::device}, true};
}

struct Subject {
  std::string pattern;
  Format format;
  Sweep sweep = usual_frames();
};

using Subjects = std::vector<Subject>;

/// A wrong chain is reported, and the next still runs.
void compare(const Devices& devices, const Subjects& subjects) {
  Random random(1);
  for (const Subject& subject : subjects) {
    const std::string faults =
        faults_of(devices, subject.pattern, subject.format, subject.sweep, random);
    INFO(faults);
    CHECK(faults.empty());
  }
}

Random random_for(Format format, int purpose) {
  return Random(100 * purpose + static_cast<int>(format));
}

Subjects on_format(Format format, const std::vector<std::string>& patterns,
                   const Sweep& sweep = usual_frames()) {
  Subjects subjects;
  for (const std::string& pattern : patterns) {
    subjects.push_back({pattern, format, sweep});
  }
  return subjects;
}

constexpr std::size_t kOperatorGroups = 3;

/// Every third operator of the table, from `first`, if it takes the format.
Subjects single_operators(Format format, std::size_t first) {
  Random random = random_for(format, 1);
  const std::vector<OperatorInfo> operators = all_operators();
  Subjects subjects;
  for (std::size_t i = first; i < operators.size(); i += kOperatorGroups) {
    if (!is_left_out(operators[i].name, format) &&
        Chain::parse(operators[i].example).output_format(format)) {
      subjects.push_back({random_pattern({1, {operators[i].name}}, format, random), format});
    }
  }
  return subjects;
}

Subjects short_chains(Format format) {
  Random random = random_for(format, 2);
  Subjects subjects;
  for (const int stages : {2, 2, 3, 3, 4, 4, 5}) {
    subjects.push_back({random_pattern({stages}, format, random), format});
  }
  return subjects;
}

Subjects long_chains(Format format) {
  Random random = random_for(format, 3);
  Subjects subjects{{random_pattern({7}, format, random), format}};
  std::string split;
  do {
    split = random_pattern({12}, format, random);
  } while (explain(Chain::parse(fit_pattern(split, {format, 300, 225}, random)), {format, 300, 225})
               .size() < 2);
  subjects.push_back({split, format});
  return subjects;
}

/// Chains that also run in place or with no output, and one on large frames.
Subjects special_runs(Format format) {
  Random random = random_for(format, 4);
  const ChainRecipe points{3, {"add", "gain", "invert", "threshold", "histogram"}};
  return {{random_pattern(points, format, random), format},
          {random_pattern({2, {"histogram"}}, format, random), format},
          {"flip(horizontal) | crop(?) | flip(vertical)", format},
          {"histogram | " + random_pattern({3, {}, 7}, format, random), format, large_frames()}};
}

/// Each size from `first`, in steps of `step`, with the borders in turn.
Subjects boxes(Format format, int first, int step) {
  constexpr const char* kBorders[] = {"replicate", "reflect", "blank"};
  Subjects subjects;
  for (int size = first; size <= 31; size += step) {
    subjects.push_back(
        {concat("box(", size, ", border=", kBorders[subjects.size() % 3], ')'), format});
  }
  return subjects;
}

} // namespace

#define OPERATOR_CASE(format, group)                                                               \
  COMPARISON_CASE("operators of group " #group " on " #format) {                                   \
    compare(devices, single_operators(Format::format, group));                                     \
  }
#define OPERATOR_CASES(format)                                                                     \
  OPERATOR_CASE(format, 0) OPERATOR_CASE(format, 1) OPERATOR_CASE(format, 2)

OPERATOR_CASES(gray8)
OPERATOR_CASES(gray16)
OPERATOR_CASES(nv12)
OPERATOR_CASES(rgb)

// clang-format off
#define EACH_FORMAT(X)                                                                             \
  X(gray8) X(gray16) X(grayf32) X(nv12) X(nv21) X(i420) X(yv12) X(y42b) X(y444) X(yuy2) X(uyvy)    \
  X(rgb) X(bgr) X(rgba) X(bgra) X(rgbx) X(bgrx) X(rgb48) X(rgba64)                             \
  X(nv16) X(nv24) X(p010) X(i420_10le)
// clang-format on

#define FORMAT_CASES(format)                                                                       \
  COMPARISON_CASE("short chains on " #format) { compare(devices, short_chains(Format::format)); }  \
  COMPARISON_CASE("long chains on " #format) { compare(devices, long_chains(Format::format)); }    \
  COMPARISON_CASE("in place or statistics or large on " #format) {                                 \
    compare(devices, special_runs(Format::format));                                                \
  }

EACH_FORMAT(FORMAT_CASES)

COMPARISON_CASE("boxes of 1 and every fourth size on gray8") {
  compare(devices, boxes(Format::gray8, 1, 4));
}

COMPARISON_CASE("boxes of 3 and every fourth size on gray8") {
  compare(devices, boxes(Format::gray8, 3, 4));
}

COMPARISON_CASE("boxes on gray16") { compare(devices, boxes(Format::gray16, 3, 4)); }

COMPARISON_CASE("edge detection at camera sizes") {
  Subjects subjects;
  for (const Format format : {Format::gray8, Format::nv12, Format::i420, Format::yuy2}) {
    subjects.push_back({"blur | sobel | threshold(40)", format, large_frames()});
    subjects.push_back({"blur | sobel | threshold(40)", format});
  }
  subjects.push_back({"blur | sobel | histogram | threshold(40)", Format::i420, large_frames()});
  subjects.push_back({"gray | blur | sobel | threshold(40)", Format::rgb, large_frames()});
  subjects.push_back({"box(15)", Format::gray8, large_frames()});
  compare(devices, subjects);
}

COMPARISON_CASE("levels at and past the ends") {
  for (const Format format : {Format::gray8, Format::gray16}) {
    std::vector<std::string> patterns;
    for (const double level : {-1e6, -1.0, -0.5, 0.0, 40.5, 254.0, 255.0, 256.0, 65535.0, 1e6}) {
      if (level <= detail::greatest_sample({format})) { // A higher one is refused.
        patterns.push_back(concat("sobel | threshold(", level, ')'));
        patterns.push_back(concat("threshold(", level, ", invert=true)"));
      }
      patterns.push_back(concat("add(", level, ')'));
      patterns.push_back(concat("gain(", level, ", offset=", -level, ')'));
    }
    compare(devices, on_format(format, patterns, {{{67, 29}, {64, 29}}}));
  }
}

// The compiler merges one stage's last bit operations with the next stage's first.
COMPARISON_CASE("each kind of stage after a threshold") {
  std::vector<std::string> patterns;
  for (const char* next : {"add(-3)", "gain(0.7)", "sharpen", "histogram | invert | blur"}) {
    patterns.push_back(concat("sobel | threshold(60) | ", next));
    patterns.push_back(concat("threshold(99, invert=true) | ", next));
  }
  compare(devices, on_format(Format::gray8, patterns, {{{67, 29}, {64, 29}}}));
}

COMPARISON_CASE("borders between stages") {
  compare(devices,
          on_format(Format::gray8,
                    {"blur(border=reflect) | emboss(border=reflect) | sharpen(border=reflect)",
                     "blur(border=blank) | invert | emboss | sobel(border=reflect)",
                     "sobel(border=blank) | threshold(40, invert=true)",
                     "sobel(border=reflect) | threshold(40, invert=true)",
                     "emboss | box(9, border=reflect) | sharpen(border=blank)",
                     "box(7, border=blank) | box(11, border=reflect)",
                     "box(5, border=reflect) | box(5) | sobel(l1)",
                     "box(31, border=reflect) | emboss(border=reflect)"}));
}

COMPARISON_CASE("geometry between stages") {
  compare(
      devices,
      on_format(Format::gray8,
                {"emboss | crop(?) | emboss", "crop(?) | emboss(border=reflect) | crop(?)",
                 "emboss | flip(horizontal) | sobel_left | flip(vertical) | emboss(border=blank)",
                 "box(9, border=reflect) | crop(?) | flip(vertical) | box(7, border=blank)",
                 "blur(border=blank) | flip(horizontal) | crop(?) | blur(border=reflect)",
                 "histogram(region=[?]) | flip(vertical) | emboss | flip(horizontal)",
                 "blur | histogram(region=[?]) | crop(?) | histogram(name=after)"}));
}

COMPARISON_CASE("many and large histograms") {
  std::vector<std::string> six;
  for (const int bins : {256, 3, 4096, 17, 256, 1000}) {
    six.push_back(concat("histogram(", bins, ", name=h", six.size(), ", region=[?])"));
  }
  compare(devices, {{detail::join(six, " | "), Format::rgb},
                    {"histogram(65536)", Format::gray16},
                    {"histogram(65536) | blur | histogram(4096, name=after)", Format::rgba64},
                    {"histogram(65536, low=-1000000, high=1000000)", Format::gray16},
                    {"histogram(10, low=0.25, high=0.75) | histogram(name=all)", Format::grayf32},
                    {"blur | histogram | box(7) | histogram(name=after) | sobel", Format::nv12}});
}

COMPARISON_CASE("the longest sides") {
  const Sweep sweep{{{kMaxSide, 3}, {3, kMaxSide}, {65520, 2}}};
  compare(devices,
          {{"blur | sobel | threshold(40)", Format::gray8, sweep},
           {"flip(vertical) | box(7) | histogram | flip(horizontal)", Format::nv12, sweep}});
}

TAGGED_COMPARISON_CASE("inside exact gray buffers", "[sanitizer]") {
  compare(devices,
          {{Format::gray8, "blur | sobel | threshold(40)"},
           {Format::gray8, "add(9) | gain(1.5) | invert | histogram"},
           {Format::gray8, "box(15, border=reflect) | emboss(border=blank)"},
           {Format::gray8, "box(31) | box(7, border=blank) | box(9)"},
           {Format::gray8, "emboss(border=reflect) | crop(?) | flip(horizontal) | flip(vertical)"},
           {Format::gray16, "sharpen(border=reflect) | histogram(65536) | sobel(l1)"},
           {Format::gray16, "crop(?) | box(9, border=blank) | flip(horizontal)"},
           {Format::grayf32, "histogram(region=[?]) | box(7, border=reflect) | sobel"}},
          exact_frames());
}

TAGGED_COMPARISON_CASE("inside exact planar YUV buffers", "[sanitizer]") {
  compare(devices,
          {{Format::nv12, "blur | sobel | histogram | threshold(40)"},
           {Format::nv12, "crop(?) | box(7, border=reflect) | flip(horizontal)"},
           {Format::nv21, "gray | outline(border=blank)"},
           {Format::i420, "flip(vertical) | sharpen | crop(?)"},
           {Format::yv12, "histogram(bins=16, region=[?])"},
           {Format::y42b, "flip(horizontal) | add(-20)"},
           {Format::y444, "threshold(100)"}},
          exact_frames());
}

TAGGED_COMPARISON_CASE("inside exact packed YUV buffers", "[sanitizer]") {
  compare(devices,
          {{Format::yuy2, "blur(border=reflect) | histogram"},
           {Format::yuy2, "crop(?) | flip(horizontal)"},
           {Format::yuy2, "gray | sobel_top"},
           {Format::uyvy, "box(9) | flip(vertical)"},
           {Format::uyvy, "invert"},
           {Format::uyvy, "sobel(border=blank)"}},
          exact_frames());
}

TAGGED_COMPARISON_CASE("inside exact RGB buffers", "[sanitizer]") {
  compare(devices,
          {{Format::rgb, "gray | blur | sobel | threshold(40)"},
           {Format::rgb, "box(7, border=reflect) | histogram"},
           {Format::bgr, "crop(?) | emboss | flip(horizontal)"},
           {Format::rgba, "blur(border=blank) | flip(vertical)"},
           {Format::bgra, "box(11) | crop(?)"},
           {Format::bgrx, "gain(0.5) | histogram(region=[?])"},
           {Format::rgb48, "flip(horizontal) | sharpen(border=reflect)"},
           {Format::rgba64, "box(7) | gray"}},
          exact_frames());
}

TAGGED_COMPARISON_CASE("crops that start inside a vector", "[sanitizer]") {
  // The crop's last pixel is the buffer's last, or the one before it.
  const Sweep exact{{{499, 15}, {500, 15}, {512, 20}}, {Memory::device}, true};
  compare(devices, {{"crop(179, 3, 320, 12)", Format::gray8, exact},
                    {"crop(180, 3, 304, 12) | blur | histogram", Format::gray8, exact},
                    {"crop(3, 0, 496, 9) | flip(horizontal)", Format::gray16, exact},
                    {"crop(179, 3, 320, 12) | sobel", Format::rgb, exact},
                    {"crop(2, 2, 496, 12) | invert", Format::nv12, exact},
                    {"crop(2, 1, 496, 12) | convert(rgba)", Format::yuy2, exact}});
}

TEST_CASE("cuda equals reference in managed memory", "[gpu][managed]") {
  const std::optional<Device> gpu = open_gpu();
  if (!gpu) {
    return;
  }
  Sweep only = usual_frames();
  only.memories = {Memory::managed};
  Sweep among_others = usual_frames();
  among_others.memories.insert(among_others.memories.end(), 3, Memory::managed);
  for (const Sweep& sweep : {only, among_others}) {
    compare({*gpu}, {{"blur | sobel | threshold(40)", Format::gray8, sweep},
                     {"invert | histogram", Format::i420, sweep},
                     {"histogram", Format::nv12, sweep},
                     {"box(17) | box(19) | crop(?)", Format::gray16, sweep}});
  }
}

// The cases above: that they leave nothing out, and that the reference passes them.

TEST_CASE("every format has its comparison cases") {
#define LISTED(format) Format::format,
  CHECK(std::vector{EACH_FORMAT(LISTED)} == all_formats());
}

TEST_CASE("the comparison finds nothing between the reference and itself") {
  const Sweep few{{{33, 17}, {1, 1}, {2, 2}, {32, 3}}};
  for (const Format format : all_formats()) {
    for (const auto make : {short_chains, long_chains, special_runs}) {
      Subjects subjects = make(format);
      for (Subject& subject : subjects) {
        subject.sweep = few;
      }
      compare({reference_device()}, subjects);
    }
  }
  compare({reference_device()}, {{Format::i420, "crop(?) | blur"}}, exact_frames());
}

TEST_CASE("random chains use every operator that has a reference, and every border") {
  std::string all;
  for (const Format format : {Format::gray8, Format::gray16, Format::nv12, Format::rgb}) {
    for (std::size_t first = 0; first < kOperatorGroups; ++first) {
      for (const Subject& subject : single_operators(format, first)) {
        all += concat(' ', subject.pattern, ' ');
      }
    }
  }
  for (const OperatorInfo& op : all_operators()) {
    if (!is_left_out(op.name)) {
      CHECK_THAT(all, mentions(concat(' ', op.name, ' ')) || mentions(concat(' ', op.name, '(')));
    }
  }
  for (const char* border : {"=replicate", "=reflect", "=blank"}) {
    CHECK_THAT(all, mentions(border));
  }
}

} // namespace rowflow::test
