#include "common/text.hpp"
#include "io/codecs.hpp"

#include <algorithm>
#include <bitset>
#include <charconv>

namespace rowflow::detail::io {
namespace {

constexpr int kLargestMaxval = 65535;

struct Header {
  bool is_plain = false;  ///< Samples are decimal text.
  bool is_bitmap = false; ///< A sample is one bit, and 1 is black.
  int width = 0;
  int height = 0;
  int channels = 1;
  int maxval = 1;

  [[nodiscard]] bool is_16_bit() const { return maxval > 255; }
  /// The depth of a sensor's samples, which keep their values. Else 0.
  [[nodiscard]] int bits() const {
    const bool is_all_ones = (maxval & (maxval + 1)) == 0;
    return is_all_ones && is_16_bit() && maxval < kLargestMaxval ? std::bitset<16>(maxval).count()
                                                                 : 0;
  }
  [[nodiscard]] std::size_t row_samples() const { return std::size_t{1} * width * channels; }
  [[nodiscard]] std::size_t raw_row_bytes() const {
    return is_bitmap ? (width + 7) / 8 : row_samples() * (is_16_bit() ? 2 : 1);
  }
  [[nodiscard]] std::uint64_t least_bytes() const {
    if (!is_plain) {
      return raw_row_bytes() * height;
    }
    return is_bitmap ? row_samples() * height : 2 * row_samples() * height - 1;
  }
};

bool is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// Reads the text of a netpbm file: words between white space and comments.
class Scanner {
public:
  explicit Scanner(InputFile& file) : file_(file) {}

  void skip_to_line_end() {
    while (file_.peek() != '\n' && file_.peek() != '\r' && file_.get() != EOF) {
    }
  }

  /// The first character of the next word, left unread, or `EOF`.
  int next() {
    for (;;) {
      const int c = file_.peek();
      if (c == '#') {
        skip_to_line_end();
      } else if (is_space(c)) {
        file_.get();
      } else {
        return c;
      }
    }
  }

  /// At most `longest` characters. Those that a message cannot show become '?'.
  std::string word(std::size_t longest = 24) {
    if (next() == EOF) {
      fail_truncated();
    }
    std::string text;
    for (int c = file_.peek(); c != EOF && c != '#' && !is_space(c) && text.size() < longest;
         c = file_.peek()) {
      file_.get();
      text += c > ' ' && c <= '~' ? static_cast<char>(c) : '?';
    }
    return text;
  }

  int number(std::string_view what) { return to_number(word(), what); }
  int digit(std::string_view what) { return to_number(word(1), what); }

private:
  static int to_number(const std::string& text, std::string_view what) {
    int value = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (!is_digit(text[0]) || (error == std::errc() && stop != end)) {
      fail(ErrorCode::file, what, " must be a whole number, not '", text, '\'');
    }
    if (error != std::errc()) {
      fail(ErrorCode::limit_exceeded, what, ", ", text, ", is too large");
    }
    return value;
  }

  InputFile& file_;
};

Header read_pam_header(Scanner& text) {
  Header header{false, false, 0, 0, 0, 0};
  for (std::string key = text.word(); key != "ENDHDR"; key = text.word()) {
    if (key == "WIDTH") {
      header.width = text.number("the width");
    } else if (key == "HEIGHT") {
      header.height = text.number("the height");
    } else if (key == "DEPTH") {
      header.channels = text.number("the depth");
    } else if (key == "MAXVAL") {
      header.maxval = text.number("the maxval");
    } else if (key != "TUPLTYPE") {
      fail(ErrorCode::file, "the PAM header has an unknown field '", key, '\'');
    } else if (text.word().rfind("CMYK", 0) == 0) {
      fail(ErrorCode::file, "it is a CMYK PAM file; only gray and RGB ones can be read");
    } else {
      text.skip_to_line_end();
    }
  }
  if (header.channels < 1 || header.channels > 4) {
    fail(ErrorCode::file, "the depth must be from 1 to 4, not ", header.channels);
  }
  return header;
}

Header read_header(InputFile& file) {
  Scanner text(file);
  const std::string magic = text.word(3);
  if (magic.size() != 2 || magic[1] < '1' || magic[1] > '7') {
    fail_not_an_image(file);
  }
  const int kind = magic[1] - '0';
  if (kind == 7) {
    return read_pam_header(text);
  }
  Header header;
  header.is_plain = kind <= 3;
  header.is_bitmap = kind == 1 || kind == 4;
  header.channels = kind == 3 || kind == 6 ? 3 : 1;
  header.width = text.number("the width");
  header.height = text.number("the height");
  header.maxval = header.is_bitmap ? 1 : text.number("the maxval");
  return header;
}

/// One white-space byte ends a raw header. Programs on Windows end it with CR LF, and only the
/// file's length tells that LF from a first sample of 10.
void end_raw_header(InputFile& file, const Header& header) {
  if (file.peek() == '#') {
    Scanner(file).skip_to_line_end();
  }
  if (file.get() != '\r' || file.peek() != '\n' || file.remaining() == header.least_bytes()) {
    return;
  }
  file.get();
  if (file.remaining() > header.least_bytes()) {
    fail(ErrorCode::file, "its header ends in CR LF and it has more bytes than pixels, as if it "
                          "was written or copied as text. Make it again in binary mode.");
  }
}

void read_plain_row(InputFile& file, const Header& header, std::vector<int>& samples) {
  Scanner text(file);
  for (int& sample : samples) {
    sample = header.is_bitmap ? text.digit("a pixel") : text.number("a sample");
  }
}

void unpack_raw_row(const std::vector<std::uint8_t>& bytes, const Header& header,
                    std::vector<int>& samples) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (header.is_bitmap) {
      samples[i] = (bytes[i / 8] >> (7 - i % 8)) & 1;
    } else {
      samples[i] = header.is_16_bit() ? bytes[2 * i] << 8 | bytes[2 * i + 1] : bytes[i];
    }
  }
}

/// What each sample from 0 to maxval becomes, at the full 8 or 16 bits.
std::vector<std::uint16_t> full_scale_levels(const Header& header) {
  if (header.is_bitmap) {
    return {255, 0};
  }
  const std::uint32_t white = header.is_16_bit() ? 65535 : 255;
  std::vector<std::uint16_t> levels(header.maxval + 1);
  for (std::uint32_t sample = 0; sample < levels.size(); ++sample) {
    levels[sample] = (sample * white + header.maxval / 2) / header.maxval;
  }
  return levels;
}

void store_row(const std::vector<int>& samples, const Header& header,
               const std::vector<std::uint16_t>& levels, std::uint8_t* out) {
  const bool keeps_values = header.bits() > 0;
  const bool has_alpha = header.channels % 2 == 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const bool is_alpha = has_alpha && (i + 1) % header.channels == 0;
    const std::uint16_t level = keeps_values && !is_alpha ? samples[i] : levels[samples[i]];
    const bool is_gray_beside_alpha = header.channels == 2 && i % 2 == 0;
    for (int copies = is_gray_beside_alpha ? 3 : 1; copies > 0; --copies) {
      *out++ = level & 0xFF;
      if (header.is_16_bit()) {
        *out++ = level >> 8;
      }
    }
  }
}

} // namespace

Image read_netpbm(const Device& device, InputFile& file) {
  const Header header = read_header(file);
  if (header.maxval < 1 || header.maxval > kLargestMaxval) {
    fail(ErrorCode::file, "the maxval must be from 1 to ", kLargestMaxval, ", not ", header.maxval);
  }
  ImageInfo info = frame_for(header.width, header.height, header.channels, header.is_16_bit());
  info.bits = header.bits();
  if (!header.is_plain) {
    end_raw_header(file, header);
  }
  file.require_bytes(header.least_bytes(), info);

  Image image(device, info);
  const std::vector<std::uint16_t> levels = full_scale_levels(header);
  std::vector<std::uint8_t> bytes(header.raw_row_bytes());
  std::vector<int> samples(header.row_samples());
  for (int y = 0; y < info.height; ++y) {
    if (header.is_plain) {
      read_plain_row(file, header, samples);
    } else {
      file.read(bytes.data(), bytes.size());
      unpack_raw_row(bytes, header, samples);
    }
    const int largest = *std::max_element(samples.begin(), samples.end());
    if (largest > header.maxval) {
      fail(ErrorCode::file, "row ", y, " has a sample of ", largest, ", above the maxval of ",
           header.maxval);
    }
    store_row(samples, header, levels, image.view().planes[0].row(y));
  }
  if (header.is_plain && is_digit(Scanner(file).next())) {
    fail(ErrorCode::file, "it has more samples than the ", info.width, 'x', info.height,
         " pixels of its header");
  }
  return image;
}

void write_pnm(Raster& raster, OutputFile& file) {
  raster.require_integers();
  raster.drop_alpha();
  const int maxval = raster.keep_depth();
  const std::string header = concat(raster.channels() == 1 ? "P5\n" : "P6\n", raster.width(), ' ',
                                    raster.height(), '\n', maxval, '\n');
  file.write(header.data(), header.size());
  for (int y = 0; y < raster.height(); ++y) {
    const std::vector<std::uint8_t>& row = raster.row(y);
    file.write(row.data(), row.size());
  }
}

void write_pgm(Raster& raster, OutputFile& file) {
  if (raster.channels() != 1) {
    fail(ErrorCode::invalid_argument, "the image is in colour, and PGM holds gray. Save it as .ppm "
                                      "or .png, or put gray in the chain.");
  }
  write_pnm(raster, file);
}

void write_ppm(Raster& raster, OutputFile& file) {
  raster.expand_gray_to_rgb();
  write_pnm(raster, file);
}

} // namespace rowflow::detail::io
