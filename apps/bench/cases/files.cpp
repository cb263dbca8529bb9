#include "cases/files.hpp"

#include "cases/catalogue.hpp"
#include "cases/graphs.hpp"
#include "common/text.hpp"

#include <cmath>

namespace rowflow::bench {
namespace {

using detail::concat;

/// In OpenCV's pinhole model.
struct Lens {
  explicit Lens(Size frame)
      : focal(0.7 * std::max(frame.width, frame.height)), centre{0.505 * frame.width,
                                                                 0.49 * frame.height} {}

  double focal;
  Position centre;
  double k1 = -0.28;
  double k2 = 0.07;
};

std::string calibration_file(Size frame) {
  const Lens lens(frame);
  const auto list = [](std::initializer_list<double> numbers) {
    std::vector<std::string> words;
    for (const double number : numbers) {
      words.push_back(detail::format_number(number));
    }
    return concat("\n  data: [", detail::join(words, ", "), "]\n");
  };
  return concat("image_width: ", frame.width, "\nimage_height: ", frame.height,
                "\ncamera_matrix:\n  rows: 3\n  cols: 3",
                list({lens.focal, 0, lens.centre.x, 0, lens.focal, lens.centre.y, 0, 0, 1}),
                "distortion_model: plumb_bob\ndistortion_coefficients:\n  rows: 1\n  cols: 5",
                list({lens.k1, lens.k2, 0, 0, 0}));
}

std::string map_file(Size frame) {
  const std::string header = concat("{'descr': '<f4', 'fortran_order': False, 'shape': (",
                                    frame.height, ", ", frame.width, ", 2), }\n");
  std::string file = concat("\x93NUMPY\1", '\0', static_cast<char>(header.size()), '\0', header);
  file.reserve(file.size() + 2 * sizeof(float) * frame.width * frame.height);
  for (int y = 0; y < frame.height; ++y) {
    for (int x = 0; x < frame.width; ++x) {
      const Position source = through_keystone(frame, {1.0 * x, 1.0 * y});
      const float pair[] = {static_cast<float>(source.x), static_cast<float>(source.y)};
      file.append(reinterpret_cast<const char*>(pair), sizeof pair);
    }
  }
  return file;
}

std::string curve_file() {
  const std::vector<std::uint8_t> curve = contrast_curve();
  return detail::join(std::vector<int>(curve.begin(), curve.end()), "\n");
}

/// flat.pgm and line.pgm, which is its first row: light that falls off toward the corners.
int flat_level(Size frame, int x, int y) {
  const double u = 2.0 * x / frame.width - 1;
  const double v = 2.0 * y / frame.height - 1;
  return static_cast<int>(230 - 40 * (u * u + v * v));
}

/// dark.pgm, which is one row.
int dark_level(int x) { return 4 + x % 3; }

template <class Level> std::string gray_file(Size size, const Level& level) {
  std::string file = concat("P5 ", size.width, ' ', size.height, " 255\n");
  for (int i = 0; i < size.width * size.height; ++i) {
    file += static_cast<char>(level(i % size.width, i / size.width));
  }
  return file;
}

/// As a user would write `blur`.
constexpr const char* kBlurFile = R"(
float filter(Window<1> in) {
  const float weights[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      sum += weights[dy + 1][dx + 1] * in(dx, dy);
    }
  }
  return sum / 16;
}
)";

} // namespace

Chain chain_of(const Case& spec) {
  const Size frame{spec.input.width, spec.input.height};
  return Chain::parse(spec.chain, [frame](const std::string& name) {
    if (name == "camera.yaml") {
      return calibration_file(frame);
    }
    if (name == "map.npy") {
      return map_file(frame);
    }
    if (name == "curve.txt") {
      return curve_file();
    }
    if (name == "flat.pgm" || name == "line.pgm") {
      return gray_file({frame.width, name == "flat.pgm" ? frame.height : 1},
                       [frame](int x, int y) { return flat_level(frame, x, y); });
    }
    if (name == "dark.pgm") {
      return gray_file({frame.width, 1}, [](int x, int /*y*/) { return dark_level(x); });
    }
    if (name == "golden.png") {
      return golden_file(frame);
    }
    if (name == "blur.cu") {
      return std::string(kBlurFile);
    }
    detail::fail(ErrorCode::file, "the benchmark has no ", name);
  });
}

Position through_lens(Size frame, Position pixel) {
  const Lens lens(frame);
  const Position offset{pixel.x - lens.centre.x, pixel.y - lens.centre.y};
  const double square = (offset.x * offset.x + offset.y * offset.y) / (lens.focal * lens.focal);
  const double scale = 1 + (lens.k1 + lens.k2 * square) * square;
  return {lens.centre.x + offset.x * scale, lens.centre.y + offset.y * scale};
}

Position through_keystone(Size frame, Position pixel) {
  const Position half{(frame.width - 1) / 2.0, (frame.height - 1) / 2.0};
  const double u = pixel.x / half.x - 1;
  const double v = pixel.y / half.y - 1;
  const double depth = 1.15 + 0.1 * v;
  return {half.x * (1 + (u + 0.02 * v) / depth), half.y * (1 + (v - 0.04 * u) / depth)};
}

std::vector<std::uint8_t> contrast_curve() {
  std::vector<std::uint8_t> curve(256);
  for (std::size_t level = 0; level < curve.size(); ++level) {
    const double share = level / 255.0;
    curve[level] = static_cast<std::uint8_t>(std::lround(255 * share * share * (3 - 2 * share)));
  }
  return curve;
}

FlatField flat_field_of(const Case& spec) {
  const Size frame{spec.input.width, spec.input.height};
  const bool is_line = spec.chain.rfind(kLineField, 0) == 0;
  FlatField field;
  double sum = 0;
  for (int i = 0; i < frame.width * frame.height; ++i) {
    const int x = i % frame.width;
    if (is_line) {
      field.darks.push_back(dark_level(x));
    }
    sum += field.gains.emplace_back(is_line ? flat_level(frame, x, 0) - dark_level(x)
                                            : flat_level(frame, x, i / frame.width));
  }
  for (float& gain : field.gains) {
    gain = static_cast<float>(sum / field.gains.size() / gain);
  }
  return field;
}

} // namespace rowflow::bench
