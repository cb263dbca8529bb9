#pragma once

#include "backends/reference/planes.hpp"
#include "graph/regions.hpp"

#include <cstdint>

namespace rowflow::detail::reference {

/// The part of a frame that the interpreter holds, in the frame's rows. By default, all of it.
struct Band {
  int origin = 0; ///< The first row held. In an endless image it may lie above the frame.
  int top = 0;    ///< Statistics count rows [top, bottom).
  int bottom = kMaxSide;
};

/// Applies steps to a frame, one at a time, by their scalar definitions.
class Interpreter {
public:
  Planes frame;
  std::uint8_t* workspace = nullptr;
  kernels::Regions regions{}; ///< Of the next `pixelate`.

  /// `totals` are the frame's, and start at zero. On a part of a frame, the step must move no row.
  void apply(const Step& step, std::uint64_t* totals, const Band& band = {});

private:
  void apply(const SampleOperation& operation, const Layout& layout);
  void apply(const GrayOperation& operation, const Layout& layout);
  void apply(const GeometryOperation& operation, const Layout& layout);
  void apply(const TransposeOperation& operation, const Layout& layout);
  void apply(const ConvertOperation& operation, const Layout& layout);
  void apply(const GatherOperation& operation, const Layout& layout);
  void apply(const DemosaicOperation& operation, const Layout& layout);
  void apply(const RecolorOperation::Weights& weights, const Layout& layout);
  void apply(const TensorOperation& operation, const Layout& layout);
  void apply(const TapOperation& operation, const Layout& layout, std::uint64_t* totals,
             const Band& band) const;
  void apply(const CensusOperation& operation, const Step& step) const;
  void apply(const ToneOperation& operation, const Step& step);
  void apply(const RidgeOperation& operation);
  void apply(const EdgeOperation& operation);
  void apply(const MotionOperation& operation, const Step& step);
  void apply(const FlatFieldOperation& operation, const Layout& layout, const Band& band);
  void apply(const PaletteOperation& operation);
  void apply(const PixelateOperation& operation, const Layout& layout);

  Plane scratch_;
  Planes converted_;
};

} // namespace rowflow::detail::reference
