#include "common/commands.hpp"
#include "common/destinations.hpp"
#include "common/text.hpp"
#include "raw/raw_file.hpp"
#include "raw/raw_frame.hpp"

#include <rowflow/error.hpp>
#include <rowflow/filter.hpp>
#include <rowflow/io.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <vector>

namespace rowflow::cli {
namespace {

/// A pixel's difference is the largest of its channels', alpha included.
struct Differences {
  std::uint64_t pixels = 0;
  double sum = 0;
  double largest = 0;
  int largest_x = 0;
  int largest_y = 0;

  void add(double difference, int x, int y) {
    pixels += difference > 0 ? 1 : 0;
    sum += difference;
    if (difference > largest) {
      largest = difference;
      largest_x = x;
      largest_y = y;
    }
  }
};

/// With --format, a file that is not as long as one frame may still be a picture with a header.
Image load_either(const Device& device, const std::string& path, const RawArguments& raw) {
  if (raw.format.empty()) {
    return load(device, path);
  }
  const RawLayout layout(frame_from(raw), padding_from(raw));
  std::error_code is_pipe;
  if (std::filesystem::file_size(path, is_pipe) != layout.frame_bytes() && !is_pipe) {
    try {
      return load(device, path);
    } catch (const Error&) {
      // It is no picture either, and `load_raw` says how long it should be.
    }
  }
  Image frame = load_raw(device, path, layout);
  require_samples_in_range(frame, path);
  return frame;
}

/// Packed YUV has two pixels' luma in one group of bytes, so its channels are taken apart.
Image with_pixels_apart(const Device& device, Image image) {
  if (image.info().format != Format::yuy2 && image.info().format != Format::uyvy) {
    return image;
  }
  Filter filter(device, Chain::parse("convert(y42b)"), image.info());
  Image planar(device, filter.output_info());
  filter.run(image, planar);
  return planar;
}

/// Scales gray or RGB of 9 to 15 bits to 16, as saving it as PNG does.
void scale_to_full_depth(const ImageView& image) {
  if (image.info.bits == 0) {
    return;
  }
  const std::uint32_t white = (1U << image.info.bits) - 1;
  const std::size_t samples = row_bytes(image.info) / sizeof(std::uint16_t);
  for (int y = 0; y < image.info.height; ++y) {
    auto* row = reinterpret_cast<std::uint16_t*>(image.planes[0].row(y));
    for (std::size_t i = 0; i < samples; ++i) {
      const bool is_alpha = image.info.format == Format::rgba64 && i % 4 == 3;
      row[i] = is_alpha ? row[i] : (row[i] * 65535U + white / 2) / white;
    }
  }
}

/// NaN equals NaN, and is infinitely far from any number.
double distance(double a, double b) {
  if (a == b || (std::isnan(a) && std::isnan(b))) {
    return 0;
  }
  return std::isnan(a) || std::isnan(b) ? HUGE_VAL : std::abs(a - b);
}

/// Raises each of `pixels` to the largest difference among its samples in one plane.
template <class Sample>
void subtract_plane(const ConstImageView& a, const ConstImageView& b, int plane, int y,
                    std::vector<double>& pixels) {
  const ImageInfo one{a.info.format, 1, 1};
  const ImageInfo four{a.info.format, 2, 2};
  const std::size_t channels = row_bytes(one, plane) / sizeof(Sample);
  const int shift_x = row_bytes(four, plane) == row_bytes(one, plane) ? 1 : 0;
  const int line = plane_height(four, plane) == 1 ? y / 2 : y;
  const auto* a_row = reinterpret_cast<const Sample*>(a.planes.at(plane).row(line));
  const auto* b_row = reinterpret_cast<const Sample*>(b.planes.at(plane).row(line));
  for (std::size_t x = 0; x < pixels.size(); ++x) {
    const std::size_t first = (x >> shift_x) * channels;
    for (std::size_t i = first; i < first + channels; ++i) {
      pixels[x] = std::max(pixels[x], distance(a_row[i], b_row[i]));
    }
  }
}

/// `map` gets each pixel's difference.
template <class Sample>
Differences subtract(const ConstImageView& a, const ConstImageView& b, const ImageView& map) {
  Differences differences;
  std::vector<double> pixels;
  for (int y = 0; y < a.info.height; ++y) {
    pixels.assign(a.info.width, 0);
    for (int plane = 0; plane < plane_count(a.info.format); ++plane) {
      subtract_plane<Sample>(a, b, plane, y, pixels);
    }
    auto* map_row = reinterpret_cast<Sample*>(map.planes[0].row(y));
    for (int x = 0; x < a.info.width; ++x) {
      map_row[x] = static_cast<Sample>(pixels[x]);
      differences.add(pixels[x], x, y);
    }
  }
  return differences;
}

void print(const Differences& differences, const ImageInfo& info) {
  if (differences.pixels == 0) {
    std::cout << "identical: " << describe(info) << '\n';
    return;
  }
  const std::int64_t all = std::int64_t{info.width} * info.height;
  const auto differing = static_cast<double>(differences.pixels);
  const double mean = differences.sum / differing;
  std::cout << "different: " << differences.pixels << " of " << all << " pixels ("
            << concat(std::setprecision(3), 100 * differing / static_cast<double>(all)) << "%) in "
            << describe(info) << "\n  largest difference " << number_text(differences.largest, 6)
            << ", at (" << differences.largest_x << ", " << differences.largest_y
            << ")\n  mean difference "
            << (info.format == Format::grayf32 ? number_text(mean, 6) : with_decimals(mean, 2))
            << " among those pixels\n";
}

} // namespace

int compare_command(const CompareOptions& options) {
  KeptFiles kept;
  kept.keep(options.first, "an input");
  kept.keep(options.second, "an input");
  kept.require_free(options.diff);
  require_new(options.diff, options.force);

  const Device device = Device::open(Backend::reference);
  Image a = load_either(device, options.first, options.raw);
  Image b = load_either(device, options.second, options.raw);
  ImageInfo info = a.info();
  if (info.format != b.info().format || info.width != b.info().width ||
      info.height != b.info().height) {
    std::cout << "different: '" << options.first << "' is " << describe(info) << " and '"
              << options.second << "' is " << describe(b.info())
              << ", so their pixels were not compared\n";
    return kFailure;
  }

  if (info.bits != b.info().bits) {
    scale_to_full_depth(a);
    scale_to_full_depth(b);
    info.bits = 0;
  }
  a = with_pixels_apart(device, std::move(a));
  b = with_pixels_apart(device, std::move(b));

  const int size = sample_size(info.format);
  Image map(device, {size == 1   ? Format::gray8
                     : size == 2 ? Format::gray16
                                 : Format::grayf32,
                     info.width, info.height});
  const Differences differences = size == 1   ? subtract<std::uint8_t>(a, b, map)
                                  : size == 2 ? subtract<std::uint16_t>(a, b, map)
                                              : subtract<float>(a, b, map);
  if (!options.diff.empty()) {
    save_uninterrupted(map, options.diff, options.force ? IfExists::replace : IfExists::fail);
  }
  print(differences, info);
  return differences.pixels == 0 ? kSuccess : kFailure;
}

} // namespace rowflow::cli
