#include "cases/scene.hpp"

#include "image/layout.hpp"

#include <rowflow/io.hpp>
#include <rowflow/rowflow.hpp>

#include <tbb/parallel_for.h>

#include <limits>
#include <type_traits>

namespace rowflow::bench {
namespace {

constexpr std::uint32_t kWhite = 0xffff;

std::uint32_t hash(std::uint32_t x, std::uint32_t y, std::uint32_t channel) {
  std::uint32_t bits = x * 0x9e3779b1U + y * 0x85ebca77U + channel * 0xc2b2ae3dU;
  bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
  bits = (bits ^ (bits >> 12)) * 0x297a2d39U;
  return bits ^ (bits >> 15);
}

/// The patches' sides are primes, so that their edges meet every seam of a kernel.
std::uint32_t patches(std::uint32_t x, std::uint32_t y, std::uint32_t channel) {
  y %= kScenePeriod;
  const std::uint32_t patch = hash(x / 83, y / 47, channel) % 0xd000;
  const std::uint32_t slope = (x + 2 * y) * 2 % 0x2000;
  const std::uint32_t noise = hash(x, y, channel) % (kSceneNoise << 8);
  return patch + slope + noise;
}

template <class Sample> Sample to_sample(std::uint32_t level) {
  if constexpr (std::is_floating_point_v<Sample>) {
    return static_cast<Sample>(level) / kWhite;
  } else {
    return static_cast<Sample>(level >> (16 - std::numeric_limits<Sample>::digits));
  }
}

/// `level(x, y, channel)` is from 0 to kWhite. Its `y` counts rows of the frame, not of the plane.
template <class Level> void paint(const ImageView& frame, const Level& level) {
  const detail::Layout& layout = detail::layout_of(frame.info.format);
  const int unused_bits = frame.info.bits > 0 ? 16 - frame.info.bits : 0;
  for (int channel = 0; channel < layout.channels(); ++channel) {
    const detail::Component part = layout.components[channel];
    const int width = detail::subsampled(frame.info.width, part.shift_x);
    detail::with_sample_type(detail::layout_of(frame.info.format).type, [&](auto sample) {
      using Sample = decltype(sample);
      tbb::parallel_for(0, plane_height(frame.info, part.plane), [&](int y) {
        Sample* row = reinterpret_cast<Sample*>(frame.planes[part.plane].row(y)) + part.offset;
        for (int x = 0; x < width; ++x) {
          const bool alpha = channel == 3;
          row[x * part.step] = to_sample<Sample>(
              alpha ? kWhite : level(x, y << part.shift_y, channel) >> unused_bits);
        }
      });
    });
  }
}

/// The same for a scene in colour, which a mosaic sees through its filters.
template <class Level> void paint_colour(const ImageView& frame, const Level& level) {
  if (frame.info.mosaic == Mosaic::none) {
    return paint(frame, level);
  }
  paint(frame, [&, pattern = to_string(frame.info.mosaic)](int x, int y, int /*channel*/) {
    constexpr std::uint32_t kPercentPassed[] = {60, 100, 75};
    const std::size_t colour = std::string_view("rgb").find(pattern[y % 2 * 2 + x % 2]);
    return level(x, y, static_cast<int>(colour)) * kPercentPassed[colour] / 100;
  });
}

void paint(const ImageView& frame, Scene scene, const std::optional<Image>& photo) {
  if (frame.info.packing != Packing::none) {
    // Any bytes are samples, and the time does not depend on which.
    ImageView bytes = frame;
    bytes.info = {Format::gray8, static_cast<int>(row_bytes(frame.info, 0)), frame.info.height};
    return paint(bytes, scene, photo);
  }
  switch (scene) {
  case Scene::patches:
    return paint_colour(frame, [](int x, int y, int channel) { return patches(x, y, channel); });
  case Scene::noise:
    return paint_colour(frame,
                        [](int x, int y, int channel) { return hash(x, y, channel) & kWhite; });
  case Scene::flat:
    return paint(frame, [](int, int, int) { return kWhite / 2; });
  case Scene::photo:
    if (!photo) {
      throw Error(ErrorCode::invalid_argument, "this case needs --photo");
    }
    return paint(frame, [tile = photo->view()](int x, int y, int /*channel*/) {
      return 0x101U * tile.planes[0].row(y % tile.info.height)[x % tile.info.width];
    });
  }
}

Image load_as_gray8(const std::string& path) {
  const Device cpu = Device::open(Backend::reference);
  const Image photo = load(cpu, path);
  const bool deep = sample_size(photo.info().format) > 1;
  Filter filter(cpu, Chain::parse(deep ? "gray | convert(gray8)" : "gray"), photo.info());
  Image gray(cpu, filter.output_info());
  filter.run(photo, gray);
  return gray;
}

} // namespace

Scenes::Scenes(const std::string& photo_path) {
  if (!photo_path.empty()) {
    photo_ = load_as_gray8(photo_path);
  }
}

ConstImageView Scenes::of(Scene scene, const ImageInfo& info) {
  const auto key = std::tuple(scene, info.format, info.matrix, info.mosaic, info.width, info.height,
                              info.bits, info.packing);
  if (frames_.count(key) == 0) {
    Image frame(Device::open(Backend::reference), info, Memory::host);
    paint(frame, scene, photo_);
    frames_.emplace(key, std::move(frame));
  }
  return frames_.at(key).view();
}

} // namespace rowflow::bench
