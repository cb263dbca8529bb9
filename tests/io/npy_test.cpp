#include "io/checks.hpp"
#include "io/made_files.hpp"
#include "support/npy.hpp"

namespace rowflow::test {
namespace {

TEST_CASE("an array loads as a picture whichever way its axes lie") {
  const std::string data = bytes({1, 2, 3, 4, 5, 6});
  check_file(npy_header("|u1", "(2, 3)") + data, "3x2 gray8", {1, 2, 3, 4, 5, 6});
  check_file(npy_header("|u1", "(2, 3, 1)") + data, "3x2 gray8", {1, 2, 3, 4, 5, 6});
  check_file(npy_header("|u1", "(1, 2, 3)") + data, "2x1 rgb", {1, 2, 3, 4, 5, 6});
  check_file(npy_header("|u1", "(1, 3, 1, 2)") + data, "2x1 rgb", {1, 3, 5, 2, 4, 6});
  std::string by_columns = npy_header("|u1", "(2, 3)");
  check_file(by_columns.replace(by_columns.find("False"), 5, "True ") + data, "3x2 gray8",
             {1, 3, 5, 2, 4, 6});
}

TEST_CASE("an array's numbers keep their values") {
  check_file(npy_header(">u2", "(1, 2)") + bytes({1, 2, 0, 9}), "2x1 gray16", {0x102, 9});
  check_file(npy_header("<i8", "(1, 2)") + bytes_of<std::int64_t>({3, 4095}), "2x1 gray16",
             {3, 4095});
  check_file(npy_header("|b1", "(1, 2)") + bytes({0, 1}), "2x1 gray8", {0, 255});
  check_file(npy_header("<f4", "(1, 1, 3)") + bytes_of<float>({0, 0.2F, 1}), "1x1 rgb48",
             {0, 13107, 65535});
  CHECK(floats_of(decode(npy_header("<f8", "(1, 2)") + bytes_of<double>({-0.5, 300}))) ==
        std::vector{-0.5F, 300.0F});
  CHECK(floats_of(decode(npy_header("<u4", "(1, 2)") + bytes_of<int>({1, 70000}))) ==
        std::vector{1.0F, 70000.0F});
}

TEST_CASE("a picture is saved as the array that NumPy would save") {
  CHECK(encode(image_of({Format::bgr, 2, 1}, {1, 2, 3, 4, 5, 6}), ".npy") ==
        npy_header("|u1", "(1, 2, 3)") + bytes({3, 2, 1, 6, 5, 4}));
  CHECK(encode(image_of({Format::gray16, 1, 2}, {0x102, 3}), ".npy") ==
        npy_header("<u2", "(2, 1)") + bytes({2, 1, 3, 0}));
}

TEST_CASE("an array that is no picture is refused with its cause") {
  const std::pair<std::string, const char*> cases[] = {
      {npy_header("|u1", "(2, 2)") + "ABC", "truncated"},
      {npy_header("|u1", "(2, 2)").substr(0, 40), "truncated"},
      {npy_header("|u1", "(2, 2)") + "ABCDE", "goes on after its array"},
      {npy_header("<f8", "(30000, 30000)"), "need at least 7200000000 bytes"},
      {npy_header("|u1", "(4294967297, 1)") + "A", "too large"},
      {npy_header("|u1", "(0, 5)"), "empty"},
      {npy_header("|u1", "(6,)") + "ABCDEF", "shape is (6)"},
      {npy_header("<f4", "(48, 64, 2)"), "shape is (48, 64, 2)"},
      {npy_header("|u1", "(2, 8, 8, 3)"), "shape is (2, 8, 8, 3)"},
      {npy_header("<c8", "(1, 1)") + "ABCDEFGH", "type is '<c8'"},
      {npy_header("|O", "(1, 1)"), "type is '|O'"},
      {npy_header("<f4", "(1, 1, 3)") + bytes_of<float>({0, 255, 0}),
       "a sample of 255, and floats in colour must be from 0 to 1"}};
  for (const auto& wrong : cases) {
    CHECK_THROWS_WITH(decode(wrong.first), mentions(wrong.second));
  }
}

} // namespace
} // namespace rowflow::test
