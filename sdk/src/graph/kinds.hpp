#pragma once

#include "graph/reduction.hpp"
#include "graph/resampling.hpp"
#include "graph/sample_function.hpp"
#include "operators/adaptive_operation.hpp"
#include "operators/inspection_operation.hpp"

#include <rowflow/tensor.hpp>

#include <array>
#include <functional>
#include <variant>

// What an operator turns into once its arguments and its input are known: a scalar definition, its
// arithmetic as data, and the name of a device stage. Traversal, borders and buffering are the
// executors' business.

namespace rowflow::detail {

/// Leaves one channel: luma as it is, or a mix of R, G and B.
struct GrayOperation {
  static constexpr int kWeightBits = 15;

  std::function<double(double r, double g, double b)> define;
  std::array<int, 3> weights; ///< With `kWeightBits` after the point.
  DeviceStage device;
};

/// Takes a rectangle of the input, then flips it.
struct GeometryOperation {
  Rect source;
  Orientation orientation;
};

/// Swaps rows and columns. Turning the frame upside down before or after makes a quarter turn.
struct TransposeOperation {
  bool flip_before = false;
  bool flip_after = false;
};

/// One channel of a pixel from its others: offset + weights . channels, in single precision, as
/// fused multiply-adds from the last channel to the first. Integer samples take the floor of that,
/// so their offset includes the half that rounds.
struct Blend {
  std::vector<float> weights;
  float offset = 0;
};

/// Repeats chroma up to full size, blends each pixel's channels, then averages chroma down.
struct ConvertOperation {
  ImageInfo output;
  /// For Y, U and V, or R, G and B, or gray. A gray result needs only the Y of YUV.
  std::vector<Blend> channels;
  /// Nothing if the result is opaque.
  std::optional<Blend> alpha;

  [[nodiscard]] int inputs() const { return static_cast<int>(channels.front().weights.size()); }
};

/// From a Bayer mosaic to RGB, with a reflected border, which keeps the pattern.
struct DemosaicOperation {
  int red_x = 0; ///< In the top left 2x2.
  int red_y = 0;
  bool is_malvar = false;

  [[nodiscard]] int radius() const { return is_malvar ? 2 : 1; }
};

/// Blends R, G and B by weights that may change with no compile. Alpha stays.
struct RecolorOperation {
  enum Kind { matrix, gains, gray_world };
  using Weights = std::array<std::array<float, 3>, 3>;

  Kind kind = matrix;
  Weights weights{};

  /// `totals` end with the channels' sums, which go before `gray_world`.
  [[nodiscard]] Weights weights_after(const std::uint64_t* totals_end) const;
};

/// Blends each pixel into floats, and lays them out for a network.
struct TensorOperation {
  TensorInfo shape;
  std::vector<Blend> channels;

  [[nodiscard]] ImageInfo storage() const { return tensor_view(shape, nullptr, Memory::host).info; }
};

struct CopyOperation {};

using Operation =
    std::variant<CopyOperation, SampleOperation, GrayOperation, GeometryOperation,
                 TransposeOperation, ConvertOperation, TapOperation, GatherOperation,
                 DemosaicOperation, RecolorOperation, TensorOperation, CensusOperation,
                 ToneOperation, RidgeOperation, EdgeOperation, MotionOperation, FlatFieldOperation,
                 PaletteOperation, PixelateOperation>;

} // namespace rowflow::detail
