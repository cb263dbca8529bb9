#include "backends/reference/interpreter.hpp"

#include <algorithm>
#include <variant>

namespace rowflow::detail::reference {
namespace {

/// A visitor that does not compile while a kind of operation lacks its case.
template <class... Cases> struct ForEachKind : Cases... { using Cases::operator()...; };
template <class... Cases> ForEachKind(Cases...) -> ForEachKind<Cases...>;

void add_border(const Plane& plane, const SampleOperation& operation, Plane& padded) {
  padded.resize(plane.width() + 2 * operation.radius_x, plane.height() + 2 * operation.radius_y);
  for (int y = 0; y < padded.height(); ++y) {
    const float* row = plane.row(inside(y - operation.radius_y, plane.height(), operation.border));
    for (int x = 0; x < padded.width(); ++x) {
      padded.row(y)[x] = row[inside(x - operation.radius_x, plane.width(), operation.border)];
    }
  }
}

void blank_edges(Plane& plane, int radius_x, int radius_y) {
  for (int y = 0; y < plane.height(); ++y) {
    for (int x = 0; x < plane.width(); ++x) {
      if (x < radius_x || x >= plane.width() - radius_x || y < radius_y ||
          y >= plane.height() - radius_y) {
        plane.row(y)[x] = 0;
      }
    }
  }
}

} // namespace

void Interpreter::apply(const Step& step, std::uint64_t* totals, const Band& band) {
  const Layout& layout = layout_of(step.input.format);
  const ForEachKind apply_operation{
      [](const CopyOperation& /*copy*/) {},
      [&](const SampleOperation& sample) { apply(sample, layout); },
      [&](const GrayOperation& gray) { apply(gray, layout); },
      [&](const GeometryOperation& geometry) {
        GeometryOperation on_band = geometry;
        on_band.source.height -= step.input.height - frame[0].height();
        apply(on_band, layout);
      },
      [&](const TransposeOperation& transpose) { apply(transpose, layout); },
      [&](const ConvertOperation& convert) { apply(convert, layout); },
      [&](const GatherOperation& gather) { apply(gather, layout); },
      [&](const DemosaicOperation& demosaic) { apply(demosaic, layout); },
      [&](const RecolorOperation& recolor) {
        apply(recolor.weights_after(totals + step.first_total), layout);
      },
      [&](const TensorOperation& tensor) { apply(tensor, layout); },
      [&](const TapOperation& tap) { apply(tap, layout, totals + step.first_total, band); },
      [&](const CensusOperation& census) { apply(census, step); },
      [&](const ToneOperation& tone) { apply(tone, step); },
      [&](const RidgeOperation& suppress_non_maxima) { apply(suppress_non_maxima); },
      [&](const EdgeOperation& edges) { apply(edges); },
      [&](const MotionOperation& motion) { apply(motion, step); },
      [&](const FlatFieldOperation& field) { apply(field, layout, band); },
      [&](const PaletteOperation& palette) { apply(palette); },
      [&](const PixelateOperation& pixelate) { apply(pixelate, layout); }};
  std::visit(apply_operation, step.operation);
  if (step.neutralises_chroma() && layout.family == Family::yuv) {
    for (Plane* chroma : {&frame[1], &frame[2]}) {
      std::fill(chroma->row(0), chroma->row(chroma->height()), kNeutralChroma);
    }
  }
}

void Interpreter::apply(const SampleOperation& operation, const Layout& layout) {
  for (int channel = 0; channel < layout.active_channels(); ++channel) {
    Plane& plane = frame.at(channel);
    add_border(plane, operation, scratch_);
    for (int y = 0; y < plane.height(); ++y) {
      const Window first(scratch_.row(y + operation.radius_y) + operation.radius_x,
                         scratch_.width());
      operation.define(first, plane.row(y), plane.width());
    }
    if (operation.border == Border::blank) {
      blank_edges(plane, operation.radius_x, operation.radius_y);
    }
  }
}

void Interpreter::apply(const GrayOperation& operation, const Layout& layout) {
  if (layout.family != Family::rgb) {
    return;
  }
  for (int y = 0; y < frame[0].height(); ++y) {
    for (int x = 0; x < frame[0].width(); ++x) {
      frame[0].row(y)[x] = static_cast<float>(
          operation.define(frame[0].row(y)[x], frame[1].row(y)[x], frame[2].row(y)[x]));
    }
  }
}

void Interpreter::apply(const GeometryOperation& operation, const Layout& layout) {
  for (int channel = 0; channel < layout.channels(); ++channel) {
    const Rect source = subsampled(operation.source, layout.components[channel]);
    scratch_.resize(source.width, source.height);
    for (int y = 0; y < source.height; ++y) {
      const int from_y = source.y + (operation.orientation.flip_y ? source.height - 1 - y : y);
      for (int x = 0; x < source.width; ++x) {
        const int from_x = source.x + (operation.orientation.flip_x ? source.width - 1 - x : x);
        scratch_.row(y)[x] = frame.at(channel).row(from_y)[from_x];
      }
    }
    std::swap(frame.at(channel), scratch_);
  }
}

void Interpreter::apply(const TransposeOperation& operation, const Layout& layout) {
  for (int channel = 0; channel < layout.channels(); ++channel) {
    const Plane& source = frame.at(channel);
    scratch_.resize(source.height(), source.width());
    for (int y = 0; y < scratch_.height(); ++y) {
      const int from_x = operation.flip_after ? source.width() - 1 - y : y;
      for (int x = 0; x < scratch_.width(); ++x) {
        scratch_.row(y)[x] =
            source.row(operation.flip_before ? source.height() - 1 - x : x)[from_x];
      }
    }
    std::swap(frame.at(channel), scratch_);
  }
}

} // namespace rowflow::detail::reference
