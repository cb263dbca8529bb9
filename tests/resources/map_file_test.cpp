#include "common/text.hpp"
#include "resources/files.hpp"
#include "sdk/checks.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace rowflow::test {
namespace {

using Values = std::vector<double>;

std::string npy(const std::string& header, const std::string& data = "", char version = 1) {
  std::string length{static_cast<char>(header.size() + 1), '\0'};
  length.resize(version == 1 ? 2 : 4);
  return "\x93NUMPY" + std::string{version, '\0'} + length + header + '\n' + data;
}

std::string header(const std::string& shape, const std::string& type = "<f4",
                   const std::string& is_fortran = "False") {
  return detail::concat("{'descr': '", type, "', 'fortran_order': ", is_fortran,
                        ", 'shape': ", shape, ", }");
}

std::string encoded(const Values& values, const std::string& type = "<f4") {
  std::string data;
  for (const double value : values) {
    const auto single = static_cast<float>(value);
    std::string bytes(type.back() - '0', '\0');
    std::memcpy(bytes.data(), type.back() == '4' ? static_cast<const void*>(&single) : &value,
                bytes.size());
    if (type.front() == '>') {
      std::reverse(bytes.begin(), bytes.end());
    }
    data += bytes;
  }
  return data;
}

detail::PixelMap map_of(const std::string& bytes) {
  detail::check_map(bytes, bytes.size());
  return detail::parse_map(source_of(bytes));
}

TEST_CASE("a map is read in every version, type, order and shape") {
  struct Layout {
    std::string shape;
    std::string is_fortran;
    Values first_row;
    Values last_row;
  };
  const Layout layout =
      GENERATE(Layout{"(4, 3, 2)", "False", {0, 1, 2, 3, 4, 5}, {18, 19, 20, 21, 22, 23}},
               Layout{"(4, 3, 2)", "True", {0, 12, 4, 16, 8, 20}, {3, 15, 7, 19, 11, 23}},
               Layout{"(2, 4, 3)", "False", {0, 12, 1, 13, 2, 14}, {9, 21, 10, 22, 11, 23}},
               Layout{"(2, 4, 3)", "True", {0, 1, 8, 9, 16, 17}, {6, 7, 14, 15, 22, 23}});
  const std::string type = GENERATE("<f4", ">f4", "<f8", ">f8");
  const int version = GENERATE(1, 2, 3);
  CAPTURE(layout.shape, layout.is_fortran, type, version);
  Values values(24);
  std::iota(values.begin(), values.end(), 0);
  const auto map = map_of(npy(header(layout.shape, type, layout.is_fortran), encoded(values, type),
                              static_cast<char>(version)));
  REQUIRE(map.width == 3);
  REQUIRE(map.height == 4);
  CHECK(row_of(map, 0) == layout.first_row);
  CHECK(row_of(map, 3) == layout.last_row);
}

TEST_CASE("a shape that fits both ways is (height, width, 2)") {
  const auto map = map_of(npy(header("(2, 1, 2)"), encoded({1, 2, 3, 4})));
  REQUIRE(map.height == 2);
  CHECK(row_of(map, 1) == Values{3, 4});
}

TEST_CASE("a map may have positions that are not finite") {
  const Values row = row_of(map_of(npy(header("(1, 1, 2)"), encoded({NAN, -HUGE_VAL}))), 0);
  CHECK(std::isnan(row[0]));
  CHECK(row[1] == -HUGE_VAL);
}

TEST_CASE("the headers of other writers are read") {
  const std::string text = GENERATE(header("(1L, 1L, 2L)"), header("(1,1,2,)") + "      ",
                                    R"({"shape":(1,1,2),"fortran_order":False,"descr":"<f4"})");
  CHECK(row_of(map_of(npy(text, encoded({0.5, -2}))), 0) == Values{0.5, -2});
}

TEST_CASE("a map that is cut short anywhere is refused") {
  const std::string whole = npy(header("(1, 2, 2)"), encoded({1, 2, 3, 4}));
  for (std::size_t size = 0; size < whole.size(); ++size) {
    CHECK_REFUSED(map_of(whole.substr(0, size)), file,
                  size == 0  ? "empty"
                  : size < 6 ? "no map"
                             : "truncated");
  }
  CHECK_REFUSED(map_of(whole + whole), file, "goes on after its array");
}

TEST_CASE("an array that is no map is refused") {
  for (const std::string type : {"|u1", "<f2", "<f16", "|O", "<c8", "f4", ""}) {
    CHECK_REFUSED(map_of(npy(header("(1, 1, 2)", type))), file, "type is '" + type + "'");
  }
  for (const std::string shape : {"()", "(4, 4, 3)", "(1, 4, 4, 2)"}) {
    CHECK_REFUSED(map_of(npy(header(shape))), file, "shape is " + shape);
  }
  CHECK_REFUSED(map_of(npy(header("(1, 2)"), encoded({1, 2}))), file, "name both files");
  CHECK_REFUSED(map_of(npy(header("(1, 1, 2)", "<i2"), "abcd")), file, "its fractions too");
  CHECK_REFUSED(map_of(npy("{'descr': [('x', '<f4')]}")), file, "records");
  CHECK_REFUSED(map_of("PK\3\4"), file, ".npz");
}

TEST_CASE("a map's size is limited") {
  for (const char* shape : {"(0, 4, 2)", "(1, 65536, 2)", "(2, 65536, 1)", "(32769, 32768, 2)",
                            "(4294967296, 4294967296, 2)"}) {
    CHECK_REFUSED(map_of(npy(header(shape))), file, "a side must be from 1 to 65535");
  }
  CHECK_REFUSED(map_of(npy(header("(32768, 32768, 2)", "<f8"))), file, "needs 17179869184 bytes");
  CHECK(map_of(npy(header("(1, 65535, 2)"), std::string(8 * 65535, '\0'))).width == 65535);
}

TEST_CASE("a damaged .npy header is refused") {
  for (const std::string& text :
       {header("(-1, 4, 2)"), header("(99999999999999999999, 1, 2)"), header("(1.5, 1, 2)"),
        header("(1, 1, 2)", "<f4", "0"), std::string("{'descr"), std::string("{'shape': (1,"),
        std::string()}) {
    CHECK_REFUSED(map_of(npy(text)), file, "header is damaged at");
  }
  CHECK_REFUSED(map_of(npy("{'descr': '<f4'}")), file, "lacks");
  CHECK_REFUSED(map_of(npy("{'strides': (8,)}")), file, "unknown field 'strides'");
  CHECK_REFUSED(map_of(npy(header("(1, 1, 2)"), "", 4)), file, "version 4");
  CHECK_REFUSED(map_of("\x93NUMPY\2\1\xff\xff\xff\xff"), file, "4294967295 bytes");
}

} // namespace
} // namespace rowflow::test
