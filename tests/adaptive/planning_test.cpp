#include "adaptive/jobs.hpp"

namespace rowflow::test {
namespace {

ImageInfo frame_in(Format format) { return {format, 640, 480}; }

std::size_t passes(const std::string& pattern, Format format) {
  return explain(Chain::parse(fitted(pattern, frame_in(format))), frame_in(format)).size();
}

} // namespace

TEST_CASE("each adaptive job takes no more passes than it must") {
  CHECK(passes(kThermalJob, Format::gray16) == 2);
  for (const Format format : {Format::gray8, Format::gray16, Format::nv12, Format::yuy2}) {
    CAPTURE(to_string(format));
    CHECK(passes(kExposureJob, format) == 2);
    CHECK(passes(kMotionJob, format) == 1);
    CHECK(passes(kPrivacyJob, format) == 1);
  }
  CHECK(passes(kMotionJob, Format::rgb) == 1);
  CHECK(passes(kInspectionJob, Format::gray8) == 1);
  CHECK(passes(kInspectionJob, Format::gray16) == 1);
}

TEST_CASE("canny writes no picture between its passes") {
  const std::vector<PassInfo> both =
      explain(Chain::parse("blur | canny(1, 2) | dilate"), frame_in(Format::gray8));
  REQUIRE(both.size() == 2);
  CHECK(both[0].bytes_written == 0);
  CHECK(both[1].bytes_read == 0);
}

TEST_CASE("an operator for gray says what to put before it") {
  for (const char* chain :
       {"equalize", "otsu", "clahe", "autolevel", "canny(1, 2)", "motion", "palette(hot)"}) {
    CAPTURE(chain);
    CHECK_FALSE(Chain::parse(chain).output_format(Format::rgb));
    CHECK_REFUSED(passes(chain, Format::rgb), invalid_chain, "Put gray first");
  }
  CHECK_REFUSED(passes("equalize", Format::grayf32), invalid_chain, "Put convert(gray16) first");
  CHECK_REFUSED(passes("canny(1, 2)", Format::gray16), invalid_chain, "needs 8 bits");
  CHECK_REFUSED(passes("clahe(tiles=17)", Format::gray16), invalid_chain, "at most 16 tiles");
  CHECK_REFUSED(Chain::parse("palette(infermo)"), invalid_chain, "Did you mean 'inferno'?");
  CHECK_REFUSED(Chain::parse("pixelate(8, [1 2 3])"), invalid_chain, "[x y width height; ...]");
}

TEST_CASE("a stream refuses what needs a whole frame") {
  for (const char* chain :
       {"equalize", "otsu", "clahe", "autolevel", "canny(1, 2)", "motion", "pixelate(4)"}) {
    CHECK_REFUSED(RowStream(reference_device(), Chain::parse(chain), frame_in(Format::gray8)),
                  invalid_chain, Chain::parse(chain).to_string());
  }
}

} // namespace rowflow::test
