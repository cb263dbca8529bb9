#pragma once

#include "operators/operator.hpp"
#include "operators/stage.hpp"

#include <cstddef>
#include <vector>

namespace rowflow::detail {

/// A stage bound to the frame that reaches it.
struct Step {
  Stage stage;
  ImageInfo input;
  ImageInfo output;
  Operation operation;
  /// A frame's statistics are one array of totals. This step's, if any, are [first, end).
  std::size_t first_total = 0;
  std::size_t end_total = 0;
  bool is_prelude = false; ///< The next step asked for it, and the user did not.

  /// Where its part of the filter's workspace starts. See workspace.hpp.
  std::size_t workspace = 0;

  template <class Kind> [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&operation);
  }
  /// Null unless each sample depends on its neighbours.
  [[nodiscard]] const SampleOperation* as_window() const {
    const auto* sample = as<SampleOperation>();
    return sample != nullptr && !sample->is_point() ? sample : nullptr;
  }
  [[nodiscard]] const Resize* as_resize() const {
    const auto* gather = as<GatherOperation>();
    return gather != nullptr ? std::get_if<Resize>(&gather->kind) : nullptr;
  }
  [[nodiscard]] const UserCall* as_user_call() const {
    const auto* sample = as<SampleOperation>();
    return sample != nullptr ? std::get_if<UserCall>(&sample->arithmetic) : nullptr;
  }
  template <class... Kinds> [[nodiscard]] bool is_any() const {
    return (std::holds_alternative<Kinds>(operation) || ...);
  }
  /// That of a step which sees neighbours in its own way: a statistic's, a mosaic's or
  /// suppress_non_maxima'.
  [[nodiscard]] int own_radius() const {
    const auto* tap = as<TapOperation>();
    const auto* demosaic = as<DemosaicOperation>();
    const int suppress_non_maxima = is_any<RidgeOperation>() ? RidgeOperation::kRadius : 0;
    return tap != nullptr        ? tap->radius
           : demosaic != nullptr ? demosaic->radius()
                                 : suppress_non_maxima;
  }
  [[nodiscard]] bool sees_neighbours() const { return as_window() != nullptr || own_radius() > 0; }
  /// Whether it reads its input in any order, or needs to know all of it first. It then starts a
  /// pass.
  [[nodiscard]] bool needs_whole_input() const {
    const auto* recolor = as<RecolorOperation>();
    return is_any<TransposeOperation, GatherOperation, ToneOperation, EdgeOperation>() ||
           (recolor != nullptr && recolor->kind == RecolorOperation::gray_world);
  }
  /// Whether what it makes of a sample depends on where that lies.
  [[nodiscard]] bool knows_place() const {
    const auto* tone = as<ToneOperation>();
    return is_any<FlatFieldOperation, MotionOperation, PixelateOperation>() ||
           as_user_call() != nullptr || (tone != nullptr && tone->grid.tiles > 1);
  }
  [[nodiscard]] bool neutralises_chroma() const {
    const auto* sample = as<SampleOperation>();
    const auto* tone = as<ToneOperation>();
    return is_any<EdgeOperation, MotionOperation>() ||
           (sample != nullptr && sample->neutralises_chroma) ||
           (tone != nullptr && tone->kind == kernels::ToneRule::otsu);
  }
  [[nodiscard]] bool moves_pixels() const {
    return is_any<GeometryOperation, TransposeOperation, GatherOperation>();
  }
  /// Whether it takes a share of a block's counters.
  [[nodiscard]] bool counts() const { return is_any<TapOperation, CensusOperation>(); }
  /// The frame whose pixels it writes. A tensor's `output` has another shape.
  [[nodiscard]] const ImageInfo& extent() const {
    return as<TensorOperation>() != nullptr ? input : output;
  }
};

using Steps = std::vector<Step>;
/// Steps that one trip over the frame fuses.
using Pass = Steps;

/// Throws if the frame is invalid or a stage does not fit it.
Steps bind_steps(const std::vector<Stage>& stages, const ImageInfo& input);

/// Whether each pixel is read before it is written and by no other pixel.
bool can_run_in_place(const Steps& steps);

} // namespace rowflow::detail
