#include "io/checks.hpp"
#include "io/made_files.hpp"

namespace rowflow::test {
namespace {

TEST_CASE("a BMP loads in RGB order with its top row first") {
  const std::string rows = bytes({3, 2, 1, 0, 6, 5, 4, 0});
  check_file(bmp_file(1, 2, 24, rows), "1x2 rgb", {4, 5, 6, 1, 2, 3});
  check_file(bmp_file(1, -2, 24, rows), "1x2 rgb", {1, 2, 3, 4, 5, 6});
  check_file(bmp_file(2, 1, 32, rows), "2x1 rgb", {1, 2, 3, 4, 5, 6});
  check_file(bmp_file(1, 2, 24, rows, "a gap"), "1x2 rgb", {4, 5, 6, 1, 2, 3});
  check_file(bmp_file(2, 1, 16, bytes_of<std::uint16_t>({0x7C00, 0x001F})), "2x1 rgb",
             {255, 0, 0, 0, 0, 255});
}

TEST_CASE("a BMP with a gray palette is gray") {
  const std::string grays = bytes({7, 7, 7, 0, 200, 200, 200, 0});
  check_file(bmp_file(3, 1, 8, bytes({1, 0, 1, 0}), grays), "3x1 gray8", {200, 7, 200});
  check_file(bmp_file(2, 1, 1, bytes({0x40, 0, 0, 0}), grays), "2x1 gray8", {7, 200});
  check_file(bmp_file(2, 1, 4, bytes({0x10, 0, 0, 0}), bytes({3, 2, 1, 0, 9, 9, 9, 0})), "2x1 rgb",
             {9, 9, 9, 1, 2, 3});
  // An index past the palette is black, as on Windows.
  check_file(bmp_file(1, 1, 8, bytes({99, 0, 0, 0}), grays), "1x1 gray8", {0});
}

TEST_CASE("a BMP's masks are heeded in every version of its header") {
  const std::string masks = bytes_of<std::uint32_t>({0xFF, 0xFF00, 0xFF0000, 0xFF000000});
  const std::string pixel = bytes({1, 2, 3, 4});
  for (const int header : {40, 52}) {
    check_file(bmp_file(1, 1, 32, pixel, masks.substr(0, 12), 3, header), "1x1 rgb", {1, 2, 3});
  }
  for (const int header : {56, 108, 124}) {
    check_file(bmp_file(1, 1, 32, pixel, masks + std::string(header - 56, '\0'), 3, header),
               "1x1 rgba", {1, 2, 3, 4});
  }
  check_file(bmp_file(1, 1, 16, bytes_of<int>({0x07E0}), bytes_of<int>({0xF800, 0x07E0, 0x1F}), 3),
             "1x1 rgb", {0, 255, 0});
}

TEST_CASE("a wrong BMP is refused with its cause") {
  const std::pair<std::string, const char*> cases[] = {
      {bmp_file(2, 2, 24, "ABCDEFGHIJKLMNO"), "truncated"},
      {bmp_file(2, 2, 24, "").substr(0, 30), "truncated"},
      {bmp_file(30000, 30000, 24, "ABC"), "need at least 2700000000 bytes"},
      {bmp_file(70000, 1, 24, ""), "65535 pixels a side"},
      {bmp_file(1, INT32_MIN, 24, ""), "too large"},
      {bmp_file(0, 1, 24, ""), "empty"},
      {bmp_file(1, 1, 8, "ABCD"), "palette is missing"},
      {bmp_file(1, 1, 8, "ABCD", "abcd", 1), "RLE compression"},
      {bmp_file(1, 1, 64, "ABCDEFGH"), "64 bits"},
      {bmp_file(1, 1, 32, "ABCD", bytes_of<int>({0x3FF00000, 0xFFC00, 0x3FF}), 3),
       "more than 8 bits"},
      {bmp_file(1, 1, 32, "ABCD", "", 3), "damaged"},
      {"BMW is a maker of cars", "not a JPEG, PNG, TIFF, BMP"}};
  for (const auto& wrong : cases) {
    CHECK_THROWS_WITH(decode(wrong.first), mentions(wrong.second));
  }
}

} // namespace
} // namespace rowflow::test
