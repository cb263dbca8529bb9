#include "resources/files.hpp"
#include "resources/table_file.hpp"
#include "sdk/checks.hpp"

namespace rowflow::test {
namespace {

using detail::parse_table;

const std::vector<double> kEntries{0, 7, 100, 255};

TEST_CASE("a table is read however it was saved") {
  const std::string text = GENERATE(
      as<std::string>(), "0\n7\n100\n255", "0\r\n7\r\n100\r\n255\r\n\r\n\r\n", "0\r7\r100\r255\r",
      "\xef\xbb\xbf"
      "0,7,100,255\n",
      "0\t7\r\n100\t255\r\n", "  0 7   100 255 ", "0;7;100;255;", "0, 7,\n100, 255,\n",
      "0,7,100\n255,,\n,,\n", "\"0\",\"7\",\"100\",\"255\"",
      "# gain, 2.2 \xb5m [\n0 # black\n7\n\n100\n255#",
      "0.000000000000000000e+00\n7.0e+00\n1.0e+02\n2.55E+02\n", "0. +7. 100. 255.",
      "[0, 7, 100, 255]", "[[0,7],\n [100,255]]", "[  0   7\n 100 255]", "(0, 7, 100, 255)",
      "{0,7,100,255};", "value\n0\n7\n100\n255",
      "Gamma 2.2 curve\n\n\"Grauwert \xc2\xb5\"\n0 7 100 255",
      as_utf16(u"0\t7\r\n100\t255 # \u00b5\r\n"), as_utf16(u"0\n7\n100\n255", true));
  CAPTURE(text);
  CHECK(parse_table(text).numbers == kEntries);
}

TEST_CASE("a table's fractions and signs are kept, in any locale") {
  const DecimalComma locale;
  CHECK(parse_table("1.250\n-3\n.5\n25e-2").numbers == std::vector<double>{1.25, -3, 0.5, 0.25});
  CHECK_REFUSED(parse_table('1' + std::string(1233, '\n') + "x"), file, "line 1234: 'x'");
}

TEST_CASE("a table's rows are its lines, or its inner brackets") {
  for (const char* text : {"0 10\n1 20\n2 30", "0,10\n1,20\n2,30", "[[0, 10], [1,\n20], [2, 30]]",
                           "in;out\n0;10\n1;20\n2;30", ",0\n0,10\n1,20\n2,30"}) {
    CAPTURE(text);
    const detail::Table table = parse_table(text);
    CHECK(table.numbers == std::vector<double>{0, 10, 1, 20, 2, 30});
    CHECK(table.columns == 2);
  }
  CHECK(parse_table("1 2 3\n4 5").columns == 1);
}

TEST_CASE("a comma that may be part of a number is refused") {
  CHECK_REFUSED(parse_table("0\n0,5\n1\n"), file, "line 2: '0,5' may be one number or two");
  CHECK_REFUSED(parse_table("768\n1,024\n1,280\n"), file, "line 2: '1,024' may be");
  CHECK_REFUSED(parse_table("0;0,5;1;1,5"), file, "line 1: '0,5' may be");
  CHECK_REFUSED(parse_table("0\t1\t2\n2,5\t3\t4"), file, "line 2: '2,5' may be");
  CHECK_REFUSED(parse_table("0,10\n1,05\n2,30"), file, "one entry on each line");
  CHECK_REFUSED(parse_table("0,5\n1,5\n2,5"), file, "one entry on each line");
  CHECK_REFUSED(parse_table("0,10\n0,20\n1,30"), file, "one entry on each line");
}

TEST_CASE("what is not a table is refused with its line") {
  CHECK_REFUSED(parse_table(""), file, "no numbers");
  CHECK_REFUSED(parse_table("# nothing\n[]\n"), file, "no numbers");
  CHECK_REFUSED(parse_table("LUT 1 2 3\n4\n"), file, "If it is a heading, put # before it");
  CHECK_REFUSED(parse_table("nan\n1\n"), file, "line 1: 'nan' is not a finite");
  for (const std::string word :
       {"nan", "inf", "1e999", "0x10", "1.2.3", "1-2", "5%", "-", "\"\""}) {
    CHECK_REFUSED(parse_table("1\r\n2\r\n" + word), file, "line 3: '" + word + "' is not a finite");
  }
  CHECK_REFUSED(parse_table("1\xc2\xa0"
                            "024"),
                file, "'1\\xc2\\xa0024'");
  CHECK_REFUSED(parse_table("1\n" + std::string(999, 'x')), file,
                "'" + std::string(32, 'x') + "...'");
  CHECK_REFUSED(parse_table("1\n2,,3"), file, "line 2: an entry is empty");
  CHECK_REFUSED(parse_table("1\n#DIV/0!\n3"), file, "line 2: an entry is the spreadsheet error");
  CHECK_REFUSED(parse_table(",1,2"), file, "line 1: an entry is empty");
  CHECK_REFUSED(parse_table("[0 1 2 ... 65535]"), file, "numpy.savetxt");
  CHECK_REFUSED(parse_table("\n[1, 2,\n3"), file, "line 2: a bracket is never closed");
  CHECK_REFUSED(parse_table("[1, 2)"), file, "')' matches no opening bracket");
  CHECK_REFUSED(parse_table("1, 2]"), file, "']' matches no opening bracket");
}

TEST_CASE("a file that is not text is refused") {
  CHECK_REFUSED(parse_table(as_utf16(u"1 2").substr(2)), file, "Save it as UTF-8");
  CHECK_REFUSED(parse_table(as_utf16(u"1 2") + '3'), file, "UTF-16 cannot be decoded");
  CHECK_REFUSED(parse_table(std::string((16 << 20) + 1, ' ')), file, "at most 16 MiB");
}

} // namespace
} // namespace rowflow::test
