#include "io/checks.hpp"

#include <rowflow/error.hpp>

namespace rowflow::test {
namespace {

TEST_CASE("every kind of netpbm file loads") {
  check_file("P1\n3 2\n1 0 1\n001", "3x2 gray8", {0, 255, 0, 255, 255, 0});
  check_file("P2\n3 1\n255\n0 7 255\n", "3x1 gray8", {0, 7, 255});
  check_file("P3\n1 2\n255\n1 2 3 4 5 6", "1x2 rgb", {1, 2, 3, 4, 5, 6});
  check_file("P4\n3 2\n" + bytes({0xBF, 0x20}), "3x2 gray8", {0, 255, 0, 255, 255, 0});
  check_file("P5\n2 1\n65535\n" + bytes({1, 2, 255, 0}), "2x1 gray16", {0x0102, 0xFF00});
  check_file("P6\n1 1\n65535\n" + bytes({0, 1, 0, 2, 3, 0}), "1x1 rgb48", {1, 2, 0x0300});
  check_file("P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n" +
                 bytes({9, 100, 8, 200}),
             "2x1 rgba", {9, 9, 9, 100, 8, 8, 8, 200});
}

TEST_CASE("a netpbm maxval is scaled to the full depth and rounded") {
  check_file("P2 3 1 15 0 7 15", "3x1 gray8", {0, 119, 255});
  check_file("P2 3 1 100 1 50 100", "3x1 gray8", {3, 128, 255});
  check_file("P2 2 1 256 1 256", "2x1 gray16", {256, 65535});
  check_file("P2 2 1 1000 1 500", "2x1 gray16", {66, 32768});
}

TEST_CASE("netpbm samples of 9 to 15 bits keep their values") {
  check_file("P5 3 1 1023\n" + bytes({0, 1, 2, 0, 3, 255}), "3x1 gray16", {1, 512, 1023}, 10);
  check_file("P2 2 1 511 7 511", "2x1 gray16", {7, 511}, 9);
  check_file("P3 1 1 32767 1 2 32767", "1x1 rgb48", {1, 2, 32767}, 15);
  check_file("P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 4095\nENDHDR\n" + bytes({0, 9, 15, 255}),
             "1x1 rgba64", {9, 9, 9, 65535}, 12);
}

TEST_CASE("netpbm comments and line ends make no difference") {
  for (const char* text : {"P2\r\n# made by\r\n2 1\r\n255\r\n10 20\r\n", "P2\r#c\r2 1\r255\r10 20",
                           "P2#a\n2#b\n\t1 255#c\n010 # d\n\n 20 \n\n# end"}) {
    check_file(text, "2x1 gray8", {10, 20});
  }
  check_file("P5 2 1 255# comment\nAB", "2x1 gray8", {'A', 'B'});
  check_file("P5\r\n2 1\r\n255\r\nAB", "2x1 gray8", {'A', 'B'});
}

TEST_CASE("raw netpbm samples that look like white space or a comment are samples") {
  check_file("P5 3 1 255\n\n #", "3x1 gray8", {10, 32, 35});
  check_file("P5 2 1 255\r\nA", "2x1 gray8", {10, 'A'});
}

TEST_CASE("a wrong netpbm file is refused with its cause") {
  const std::pair<const char*, const char*> cases[] = {
      {"P5 2 2 255\nABC", "truncated"},
      {"P5 2 2", "truncated"},
      {"P2 2 2 255 100 200 100", "truncated"},
      {"P6 30000 30000 65535\nABC", "need at least 5400000000 bytes, and 3 follow"},
      {"P3 30000 30000 255 1 2 3", "need at least"},
      {"P5 70000 1 255\n", "65535 pixels a side"},
      {"P5 40000 40000 255\n", "too large"},
      {"P5 99999999999 1 255\n", "the width, 99999999999, is too large"},
      {"P5 0 1 255\n", "empty"},
      {"P2 -1 1 255 0", "the width must be a whole number, not '-1'"},
      {"P2 1 1 0 0", "maxval must be from 1 to 65535"},
      {"P2 1 1 65536 0", "maxval must be from 1 to 65535"},
      {"P2 1 2 15 3 16", "row 1 has a sample of 16, above the maxval of 15"},
      {"P5 1 1 15\nA", "above the maxval"},
      {"P2 2 1 255 1.5 2", "not '1.5'"},
      {"P2 2 1 255 1 2 3", "more samples"},
      {"P5\r\n2 1\r\n255\r\nA\r\n", "binary mode"},
      {"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 5\nMAXVAL 255\nENDHDR\nABCDE", "depth must be from 1 to 4"},
      {"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE CMYK\nENDHDR\nABCD", "CMYK"},
      {"PK\3\4", "a ZIP archive"},
  };
  for (const auto& wrong : cases) {
    CAPTURE(wrong.first);
    CHECK_THROWS_WITH(decode(wrong.first), mentions(wrong.second));
  }
}

TEST_CASE("an error's code tells a broken file from one past the limits") {
  const auto code_of = [](const char* content) {
    try {
      decode(content);
    } catch (const Error& error) {
      return error.code();
    }
    return ErrorCode::internal;
  };
  CHECK(code_of("P5 0 1 255\n") == ErrorCode::file);
  CHECK(code_of("P5 2 2 255\nA") == ErrorCode::file);
  CHECK(code_of("P5 70000 1 255\n") == ErrorCode::limit_exceeded);
}

} // namespace
} // namespace rowflow::test
