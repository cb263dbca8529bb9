#include "backends/cpu/lowering.hpp"

#include "backends/cpu/sources/gather.hpp"
#include "backends/cpu/sources/geometry.hpp"
#include "backends/cpu/sources/source.hpp"
#include "backends/cpu/stages/canny.hpp"
#include "backends/cpu/stages/points.hpp"
#include "backends/cpu/stages/stages.hpp"
#include "common/arithmetic.hpp"

namespace rowflow::detail::cpu {
namespace {

/// Only the columns that the first crop keeps, or a statistic before it counts, and those within
/// reach of them. Treated as a frame, they have a wrong border only where nothing is kept.
Reading reading_of(const Pass& pass, bool is_stream) {
  const ImageInfo& input = pass.front().input;
  Reading reading{input.format, 0, input.width, is_stream ? kEndless : input.height, std::nullopt};
  if (const auto* turn = pass.front().as<TransposeOperation>()) {
    reading.turn = *turn;
    return reading;
  }
  if (const Step* step = gather_in(pass)) {
    const auto* gather = step->as<GatherOperation>();
    if (std::holds_alternative<Remap>(gather->kind)) {
      reading = {input.format, 0, gather->width, gather->height, std::nullopt, gather};
    }
    return reading;
  }
  if (pass.front().is_any<EdgeOperation>() ||
      std::any_of(pass.begin(), pass.end(), std::mem_fn(&Step::knows_place))) {
    return reading;
  }
  int left = input.width;
  int right = 0;
  int reach = 0;
  const auto keep = [&](const Rect& rect) {
    left = std::min(left, std::max(rect.x - reach, 0) / 2 * 2);
    right = std::max(right, std::min(round_up(rect.x + rect.width + reach, 2), input.width));
  };
  for (const Step& step : pass) {
    // A conversion averages chroma over two columns.
    reach += reach_of({step}).x + (step.as<ConvertOperation>() != nullptr ? 2 : 0);
    if (const auto* tap = step.as<TapOperation>()) {
      keep(tap->region);
    } else if (const auto* geometry = step.as<GeometryOperation>()) {
      keep(geometry->source);
      reading.left = left;
      reading.width = right - left;
      break;
    }
  }
  return reading;
}

class Builder {
public:
  Builder(Context& context, const Pass& pass, bool is_stream)
      : context_(context), pass_(pass), is_stream_(is_stream), placements_(place_steps(pass)) {
    const Reading reading = reading_of(pass, is_stream);
    left_ = reading.left;
    planes_ = source(context, reading);
  }

  Stages build() {
    for (; index_ < pass_.size(); ++index_) {
      if (step().neutralises_chroma() && planes_.chroma) {
        planes_.chroma =
            planes_.chroma->made_by([bytes = planes_.chroma->bytes()](Row /*y*/, u8* room) {
              return static_cast<u8*>(std::memset(room, kNeutralChroma, bytes));
            });
      }
      std::visit([this](const auto& operation) { add(operation); }, step().operation);
    }
    settle();
    return {planes_, unconverted_, taps_, census_};
  }

private:
  [[nodiscard]] const Step& step() const { return pass_[index_]; }
  [[nodiscard]] const Layout& layout() const { return layout_of(step().input.format); }

  /// How many rows the steps from this one on run ahead of the output.
  [[nodiscard]] int lead() const { return reach_of({pass_.begin() + index_, pass_.end()}).y; }

  void add(const CopyOperation& /*operation*/) {}
  void add(const TransposeOperation& /*operation*/) {} // The source has done it.

  void add(const GatherOperation& operation) {
    if (std::holds_alternative<Resize>(operation.kind)) { // The source has done a remap.
      planes_.main = resized(context_, planes_.main, pass_.front().input, operation, 0);
      if (planes_.chroma) {
        planes_.chroma = resized(context_, *planes_.chroma, pass_.front().input, operation, 1);
      }
    }
  }

  void add(const DemosaicOperation& operation) {
    settle();
    planes_.main = demosaiced(context_, planes_.main, operation);
  }

  void add(const RecolorOperation& /*operation*/) {
    settle();
    planes_.main = recolored(context_, planes_.main, step());
  }

  void add(const TensorOperation& /*operation*/) {} // The sink does it.

  void add(const PixelateOperation& /*operation*/) {} // The trip's sequel does it.

  void add(const CensusOperation& /*operation*/) {
    settle();
    planes_.main.rows = census_ = std::make_shared<TileHistogram>(context_, planes_.main, step());
    planes_.main.apart = nullptr;
  }

  void add(const ToneOperation& /*operation*/) {
    planes_.main = toned(context_, planes_.main, step());
  }

  void add(const RidgeOperation& /*operation*/) {
    settle();
    planes_.main = mapped_ridges(context_, planes_.main, step());
  }

  void add(const EdgeOperation& /*operation*/) { planes_.main = drawn_edges(context_, step()); }

  void add(const MotionOperation& /*operation*/) {
    settle();
    planes_.main = followed(context_, planes_.main, step());
  }

  void add(const FlatFieldOperation& operation) {
    settle();
    planes_.main = flattened(context_, planes_.main, layout(), operation);
  }

  void add(const PaletteOperation& operation) {
    settle();
    planes_.main = coloured(context_, planes_.main, operation);
  }

  void add(const SampleOperation& operation) {
    // Stages work on all four samples of a pixel, and alpha is put back after the last of them.
    if (planes_.main.step == 4 && !alpha_) {
      alpha_ = planes_.main = remembered(context_, planes_.main, lead() + 2);
    }
    if (operation.is_point() && planes_.main.type == SampleType::u8) {
      return points_.add(operation);
    }
    settle_samples();
    const WindowShape shape{operation.radius_x, operation.radius_y, operation.border};
    std::visit([&](const auto& arithmetic) { add(arithmetic, shape); }, operation.arithmetic);
    if (operation.border == Border::blank) {
      settle_samples();
      planes_.main = blanked(context_, planes_.main, shape);
    }
  }

  void add(Linear line, const WindowShape& /*shape*/) {
    planes_.main = linear(context_, planes_.main, line);
  }
  void add(Curve /*curve*/, const WindowShape& /*shape*/) {
    planes_.main = curved(planes_.main, std::get<SampleOperation>(step().operation).define);
  }
  void add(Cut cut, const WindowShape& /*shape*/) {
    planes_.main = thresholded(context_, planes_.main, cut);
  }
  void add(const WeightedSum& mask, const WindowShape& shape) {
    Plane& main = planes_.main;
    const std::optional<Plane> small = convolved_as_bytes(context_, main, shape, mask);
    main = small                         ? *small
           : mask.weights.is_separable() ? convolved_separably(context_, main, shape, mask)
                                         : convolved_densely(context_, main, shape, mask);
  }
  void add(Rank rank, const WindowShape& shape) {
    planes_.main = ranked(context_, planes_.main, shape, rank);
  }
  void add(const UserCall& /*call*/, const WindowShape& /*shape*/) {} // The executor refuses it.
  void add(Gradient norm, const WindowShape& shape) { gradient_.emplace(norm, shape); }

  void add(const GrayOperation& operation) {
    planes_.chroma.reset();
    if (layout().family == Family::rgb) {
      alpha_.reset();
      settle();
      planes_.main = luma(context_, planes_.main, layout(), operation);
    }
  }

  void add(const ConvertOperation& operation) {
    settle();
    unconverted_ = planes_;
    planes_ = converted(context_, planes_, layout(), operation, lead());
  }

  void add(const GeometryOperation& operation) {
    settle();
    Rect kept = operation.source;
    kept.x -= std::exchange(left_, 0);
    const auto move = [&](Plane& plane, const Component& channel) {
      const Rect part = subsampled(kept, channel);
      const int dropped = subsampled(step().input.height, channel.shift_y) - part.height;
      plane = flipped(context_, cropped(plane, part, dropped), operation.orientation);
    };
    move(planes_.main, {});
    if (planes_.chroma) {
      move(*planes_.chroma, layout().components[1]);
    }
  }

  void add(const TapOperation& /*operation*/) {
    settle_samples();
    Plane& main = planes_.main;
    if (is_stream_) {
      // Later windows draw rows through before the batch that those belong to.
      main = remembered(context_, main, lead() + 2);
    }
    const auto tap = std::make_shared<Tap>(context_, main, left_, step(), placements_[index_]);
    main.rows = taps_.emplace_back(tap);
    main.apart = nullptr;
    if (tap->works_apart()) {
      main.apart =
          std::make_shared<RowsApart>([tap](Row y, u8* const* rooms) { tap->get_apart(y, rooms); });
    }
  }

  /// Adds the stages that were waiting to see what follows them.
  void settle_samples() {
    Plane& main = planes_.main;
    FoldedPoints points = std::exchange(points_, {});
    if (const auto waiting = std::exchange(gradient_, std::nullopt)) {
      const auto& [norm, shape] = *waiting;
      const std::optional<Choice> choice = norm.is_l1 ? std::nullopt : points.as_choice();
      main = gradient(context_, main, shape, norm, choice);
      if (choice) {
        return;
      }
    }
    main = points.applied(context_, main);
  }

  void settle() {
    settle_samples();
    if (const std::optional<Plane> alpha = std::exchange(alpha_, std::nullopt)) {
      planes_.main = alpha->made_by(
          [&kernels = context_.kernels, colours = planes_.main, alpha = *alpha](Row y, u8* room) {
            colours.get_into(y, room);
            kernels.restore_alpha(alpha.type, alpha.get(y, nullptr), room, alpha.samples());
            return room;
          });
    }
  }

  Context& context_;
  const Pass& pass_;
  bool is_stream_;
  std::vector<Placement> placements_;
  std::size_t index_ = 0;
  int left_ = 0; ///< Columns of this step's frame that are not read.
  Planes planes_;
  Planes unconverted_;
  std::vector<std::shared_ptr<Tap>> taps_;
  std::shared_ptr<TileHistogram> census_;

  // What `planes_` still lacks, in this order.
  std::optional<std::pair<Gradient, WindowShape>> gradient_;
  FoldedPoints points_;
  std::optional<Plane> alpha_;
};

} // namespace

Stages build_stages(Context& context, const Pass& pass, bool is_stream) {
  return Builder(context, pass, is_stream).build();
}

} // namespace rowflow::detail::cpu
