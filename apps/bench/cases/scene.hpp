#pragma once

#include "cases/cases.hpp"

#include <rowflow/image.hpp>

#include <map>
#include <optional>
#include <string>
#include <tuple>

namespace rowflow::bench {

/// `Scene::patches` repeats after this many rows. Twice a prime: it starts on a row of chroma, and
/// falls in step with no strip or tile of a kernel.
inline constexpr int kScenePeriod = 2 * 47;
/// Its noise spans this many levels of 8 bits.
inline constexpr int kSceneNoise = 16;

/// Opaque frames in host memory, the same on every run. Each is made once.
class Scenes {
public:
  /// Throws if `photo_path` is not empty and cannot be read.
  explicit Scenes(const std::string& photo_path = "");

  /// `patches` has edges, a slope and sensor noise. `photo` is tiled to size, and only gray8.
  /// A mosaic has the scene's colours, with the green cast of a sensor.
  ConstImageView of(Scene scene, const ImageInfo& info);

private:
  std::optional<Image> photo_;
  std::map<std::tuple<Scene, Format, ColorMatrix, Mosaic, int, int, int, Packing>, Image> frames_;
};

} // namespace rowflow::bench
