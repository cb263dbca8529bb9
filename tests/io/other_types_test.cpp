#include "io/files.hpp"
#include "support/catch.hpp"

namespace rowflow::test {
namespace {

TEST_CASE("a file of another known type is named in its refusal") {
  const std::string box = bytes({0, 0, 0, 24}) + "ftyp";
  const std::pair<std::string, const char*> cases[] = {
      {"RIFF1234WEBPVP8 ", "a WebP image"},
      {"RIFF1234AVI LIST", "an AVI video"},
      {"GIF89a", "a GIF image"},
      {box + "heic", "a HEIC image"},
      {box + "avif", "an AVIF image"},
      {box + "isom", "an MP4 or QuickTime video"},
      {"\x1A\x45\xDF\xA3", "a Matroska or WebM video"},
      {"\xFF\x0A", "a JPEG XL image"},
      {"Pf\n1 1\n-1\nABCD", "a PFM image"},
      {"II*" + bytes({0, 16, 0, 0, 0, 'C', 'R', 2, 0}), "a Canon CR2 raw photograph"},
      {std::string(128, '\0') + "DICM", "a DICOM image"},
      {bytes({0xBC, 2, 0x90, 1}), "--format and --size"}};
  for (const auto& other : cases) {
    CHECK_THROWS_WITH(decode(other.first), mentions(other.second));
  }
}

} // namespace
} // namespace rowflow::test
