// The .cube files of Adobe and of DaVinci Resolve.

#include "common/arithmetic.hpp"
#include "resources/table_file.hpp"
#include "resources/text_file.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow::detail {
namespace {

class CubeReader {
public:
  void read_line(std::string_view line) {
    ++line_;
    line = without_blanks(line.substr(0, line.find('#')));
    if (line.empty()) {
      return;
    }
    const std::string_view first_word = line.substr(0, line.find_first_of(" \t"));
    if (first_word.front() >= 'A' && first_word.front() <= 'Z') {
      read_keyword(first_word, line.substr(first_word.size()));
      return;
    }
    const std::array<double, 3> rgb = numbers<3>(line);
    table_.entries.push_back(
        {static_cast<float>(rgb[0]), static_cast<float>(rgb[1]), static_cast<float>(rgb[2])});
  }

  ColorTable finish() {
    const std::size_t side = table_.size;
    if (side == 0) {
      fail(ErrorCode::file, "the file has no LUT_1D_SIZE or LUT_3D_SIZE");
    }
    const std::size_t needed = table_.is_cube ? side * side * side : side;
    if (table_.entries.size() != needed) {
      fail(ErrorCode::file, "a size of ", side, " needs ", needed,
           " lines of R, G and B, and the "
           "file has ",
           table_.entries.size());
    }
    for (std::size_t channel = 0; channel < 3; ++channel) {
      if (table_.domain_min[channel] >= table_.domain_max[channel]) {
        fail(ErrorCode::file, "the domain's minimum must be below its maximum");
      }
    }
    return std::move(table_);
  }

private:
  void read_keyword(std::string_view keyword, std::string_view rest) {
    if (keyword == "LUT_1D_SIZE" || keyword == "LUT_3D_SIZE") {
      if (table_.size > 0) {
        fail_at_line(line_, "this is a second table. Export one with no shaper before it.");
      }
      table_.is_cube = keyword == "LUT_3D_SIZE";
      const int largest = table_.is_cube ? 256 : 65536;
      const double size = numbers<1>(rest).front();
      if (size < 2 || size > largest || !is_whole(size)) {
        fail_at_line(line_, keyword, " must be a whole number from 2 to ", largest);
      }
      table_.size = static_cast<int>(size);
    } else if (keyword == "DOMAIN_MIN" || keyword == "DOMAIN_MAX") {
      (keyword == "DOMAIN_MIN" ? table_.domain_min : table_.domain_max) = numbers<3>(rest);
    } else if (keyword == "LUT_1D_INPUT_RANGE" || keyword == "LUT_3D_INPUT_RANGE") {
      const std::array<double, 2> range = numbers<2>(rest);
      table_.domain_min.fill(range[0]);
      table_.domain_max.fill(range[1]);
    } else if (!starts_with(keyword, "TITLE")) {
      fail_at_line(line_, excerpt(keyword), " is not a keyword that can be read in a .cube file");
    }
  }

  template <std::size_t kCount> std::array<double, kCount> numbers(std::string_view text) const {
    constexpr double kLargest = 1e37; // The format's own limit, which a float holds.
    std::array<double, kCount> numbers{};
    std::size_t count = 0;
    for (text = without_blanks(text); !text.empty(); ++count) {
      const std::string_view word = text.substr(0, text.find_first_of(" \t"));
      const std::optional<double> number = parse_number(word);
      if (!number || std::abs(*number) > kLargest) {
        fail_at_line(line_, excerpt(word), " is not a finite decimal number");
      }
      numbers[std::min(count, kCount - 1)] = *number;
      text = without_blanks(text.substr(word.size()));
    }
    if (count != kCount) {
      fail_at_line(line_, "there are ", count, " numbers, and there must be ", kCount);
    }
    return numbers;
  }

  ColorTable table_;
  int line_ = 0;
};

} // namespace

bool is_cube_file(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find('\n', at), text.size());
    const std::string_view line = without_blanks(text.substr(at, end - at));
    if (starts_with(line, "LUT_1D_") || starts_with(line, "LUT_3D_") ||
        starts_with(line, "DOMAIN_M")) {
      return true;
    }
    at = end + 1;
  }
  return false;
}

ColorTable parse_cube(const std::string& text) {
  std::istringstream lines = text_stream(text);
  CubeReader reader;
  for (std::string line; std::getline(lines, line);) {
    reader.read_line(line);
  }
  return reader.finish();
}

} // namespace rowflow::detail
