#include "common/commands.hpp"
#include "common/destinations.hpp"
#include "common/text.hpp"

#include <rowflow/io.hpp>

#include <algorithm>
#include <cstdlib>

namespace rowflow::cli {
namespace {

/// A pixel's difference is the largest of its channels', alpha included.
struct Differences {
  std::uint64_t pixels = 0;
  std::uint64_t sum = 0;
  int largest = 0;
  int largest_x = 0;
  int largest_y = 0;

  void add(int difference, int x, int y) {
    pixels += difference > 0 ? 1 : 0;
    sum += difference;
    if (difference > largest) {
      largest = difference;
      largest_x = x;
      largest_y = y;
    }
  }
};

/// Files load as one plane of interleaved samples. `map` gets each pixel's difference.
template <class Sample>
Differences subtract(const ConstImageView& a, const ConstImageView& b, const ImageView& map) {
  const std::size_t channels = row_bytes({a.info.format, 1, 1}) / sizeof(Sample);
  Differences differences;
  for (int y = 0; y < a.info.height; ++y) {
    const auto* a_row = reinterpret_cast<const Sample*>(a.planes[0].row(y));
    const auto* b_row = reinterpret_cast<const Sample*>(b.planes[0].row(y));
    auto* map_row = reinterpret_cast<Sample*>(map.planes[0].row(y));
    for (int x = 0; x < a.info.width; ++x) {
      int difference = 0;
      for (std::size_t i = x * channels; i < (x + 1) * channels; ++i) {
        difference = std::max(difference, std::abs(a_row[i] - b_row[i]));
      }
      map_row[x] = static_cast<Sample>(difference);
      differences.add(difference, x, y);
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
  std::cout << "different: " << differences.pixels << " of " << all << " pixels ("
            << concat(std::setprecision(3), 100 * differing / static_cast<double>(all)) << "%) in "
            << describe(info) << "\n  largest difference " << differences.largest << ", at ("
            << differences.largest_x << ", " << differences.largest_y << ")\n  mean difference "
            << with_decimals(static_cast<double>(differences.sum) / differing, 2)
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
  const Image a = load(device, options.first);
  const Image b = load(device, options.second);
  const ImageInfo& info = a.info();
  if (describe(info) != describe(b.info())) {
    std::cout << "different: '" << options.first << "' is " << describe(info) << " and '"
              << options.second << "' is " << describe(b.info())
              << ", so their pixels were not compared\n";
    return kFailure;
  }

  const bool is_16_bit = sample_size(info.format) == 2;
  Image map(device, {is_16_bit ? Format::gray16 : Format::gray8, info.width, info.height});
  const Differences differences =
      is_16_bit ? subtract<std::uint16_t>(a, b, map) : subtract<std::uint8_t>(a, b, map);
  if (!options.diff.empty()) {
    save_uninterrupted(map, options.diff, options.force ? IfExists::replace : IfExists::fail);
  }
  print(differences, info);
  return differences.pixels == 0 ? kSuccess : kFailure;
}

} // namespace rowflow::cli
