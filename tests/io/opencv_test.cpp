#include "support/catch.hpp"
#include "support/mats.hpp"
#include "support/real_files.hpp"

#include <rowflow/io.hpp>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace rowflow::test {
namespace {

/// In Rowflow's order of channels. OpenCV turns a picture upright only if it may drop alpha.
cv::Mat read_with_opencv(const std::string& path) {
  cv::Mat picture = cv::imread(path, cv::IMREAD_UNCHANGED);
  if (picture.channels() == 4) {
    cv::cvtColor(picture, picture, cv::COLOR_BGRA2RGBA);
    return picture;
  }
  picture = cv::imread(path, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR);
  if (picture.channels() == 3) {
    cv::cvtColor(picture, picture, cv::COLOR_BGR2RGB);
  }
  return picture;
}

TEST_CASE("real files load with the size, orientation and samples that OpenCV gives") {
  const auto folder = real_files_with("Landscape_6.jpg");
  if (!folder) {
    return;
  }
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(*folder)) {
    if (path.extension() == ".md") {
      continue;
    }
    CAPTURE(path);
    const cv::Mat ours = mat_of(load(reference_device(), path));
    const cv::Mat theirs = read_with_opencv(path);
    REQUIRE((ours.size() == theirs.size() && ours.type() == theirs.type()));
    // For inks it divides by 256 and not 255, and it truncates. Each costs up to a level.
    CHECK(distance(ours, theirs) <= (path.filename() == "flower_small.cmyk.jpg" ? 2 : 0));
  }
}

} // namespace
} // namespace rowflow::test
