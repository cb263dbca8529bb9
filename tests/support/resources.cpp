#include "support/resources.hpp"

#include "common/text.hpp"
#include "support/images.hpp"
#include "support/npy.hpp"

#include <rowflow/io.hpp>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <system_error>

namespace rowflow::test {
namespace {

using detail::concat;

std::string calibration(std::string_view model, std::string_view coefficients) {
  return concat(
      "camera_matrix: {rows: 3, cols: 3, data: [410, 0, 150.5, 0, 395, 40.25, 0, 0, 1]}\n",
      "distortion_model: ", model, "\ndistortion_coefficients: {data: [", coefficients, "]}\n");
}

std::string curve(int entries) {
  std::string text;
  for (int i = 0; i < entries; ++i) {
    text += concat((i * 7 + i / 3) % entries, '\n');
  }
  return text;
}

/// R, G and B become G, B squared and the mean of all three.
std::string grade() {
  constexpr int kSize = 9;
  std::string text = concat("LUT_3D_SIZE ", kSize, '\n');
  for (int i = 0; i < kSize * kSize * kSize; ++i) {
    const auto axis = [i](int step) { return static_cast<double>(i / step % kSize) / (kSize - 1); };
    const double blue = axis(kSize * kSize);
    text += concat(detail::format_number(axis(kSize)), ' ', detail::format_number(blue * blue), ' ',
                   detail::format_number((axis(1) + axis(kSize) + blue) / 3), '\n');
  }
  return text;
}

/// Turned a little and rippled, and so over every edge of a small frame.
std::array<float, 2> rippled(int x, int y) {
  return {static_cast<float>(1.1 * x + 0.2 * y - 5),
          static_cast<float>(0.8 * y + 3 * std::sin(x / 9.0) - 1)};
}

class SampleFolder {
public:
  SampleFolder() {
    if (mkdtemp(path.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category());
    }
    write("camera.yaml", calibration("plumb_bob", "0.21, -0.02, 0.003, -0.002, 0.001"));
    write("fisheye.yaml", calibration("equidistant", "-0.03, 0.01, -0.004, 0.001"));
    write("map.npy", map_file(272, 45, rippled));
    write("far.npy",
          map_file(131, 22, [](int x, int y) { return rippled(x % 2 == 0 ? x : 1500 - x, y); }));
    write("curve.txt", curve(256));
    write("curve16.txt", curve(65536));
    write("grade.cube", grade());
    write("curves.cube", "LUT_1D_SIZE 3\n0 0.1 1\n0.7 0.5 0.5\n1 0.9 0\n");
    write("unsharp.cu", "float filter(Window<1> in) { return 2 * in() - in(1, 1); }");
  }
  SampleFolder(const SampleFolder&) = delete;
  SampleFolder& operator=(const SampleFolder&) = delete;
  ~SampleFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path = std::filesystem::temp_directory_path() / "rowflow-samples-XXXXXX";

private:
  void write(const char* name, const std::string& bytes) const {
    std::ofstream(concat(path, '/', name), std::ios::binary) << bytes;
  }
};

const std::string& sample_folder() {
  static const SampleFolder folder;
  return folder.path;
}

/// With a dead pixel now and then.
Image field_of(std::string_view name, int width, int height) {
  const Format format = name == "colour.png" ? Format::rgb
                        : name == "dark.png" ? Format::gray16
                                             : Format::gray8;
  const bool is_dark = name.rfind("dark", 0) == 0;
  Random random(width);
  Samples samples(997);
  for (double& sample : samples) {
    sample = is_dark ? random.between(0, format == Format::gray16 ? 5000 : 20)
                     : random.between(120, 250);
  }
  samples.back() = 0;
  return make_image({format, width, name.find("line") != std::string_view::npos ? 1 : height},
                    samples);
}

} // namespace

std::string map_file(int width, int height, const Mapping& mapping) {
  std::string bytes = npy_header("<f4", concat('(', height, ", ", width, ", 2)"));
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const std::array<float, 2> position = mapping(x, y);
      bytes.append(reinterpret_cast<const char*>(position.data()), sizeof position);
    }
  }
  return bytes;
}

std::string sample_file(std::string_view name) {
  return concat('\'', sample_folder(), '/', name, '\'');
}

std::string field_file(std::string_view name, int width, int height) {
  std::string path = concat(sample_folder(), '/', width, 'x', height, '-', name);
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (!std::filesystem::exists(path)) {
    save(field_of(name, width, height), path);
  }
  return path;
}

} // namespace rowflow::test
