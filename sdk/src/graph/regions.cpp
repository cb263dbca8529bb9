#include "graph/regions.hpp"

#include "common/text.hpp"
#include "graph/map_index.hpp"

namespace rowflow::detail {
namespace {

/// Null unless the step takes its pixels from where a map says.
const Remap* remap_of(const Step& step) {
  const auto* gather = step.as<GatherOperation>();
  return gather != nullptr ? std::get_if<Remap>(&gather->kind) : nullptr;
}

Box after(const Step& step, const Box& box) {
  if (const auto* geometry = step.as<GeometryOperation>()) {
    const Rect& part = geometry->source;
    return {box.x.kept(part.x, part.width).flipped(geometry->orientation.flip_x, part.width),
            box.y.kept(part.y, part.height).flipped(geometry->orientation.flip_y, part.height)};
  }
  if (const auto* turn = step.as<TransposeOperation>()) {
    return {box.y.flipped(turn->flip_before, step.input.height),
            box.x.flipped(turn->flip_after, step.input.width)};
  }
  if (const Resize* resize = step.as_resize()) {
    const Rect& picture = resize->picture;
    return {box.x.scaled(step.input.width, picture.width).shifted(picture.x),
            box.y.scaled(step.input.height, picture.height).shifted(picture.y)};
  }
  const Remap* remap = remap_of(step);
  return remap != nullptr ? remap->index().readers_of(box) : box;
}

/// The opposite, for a step that moves pixels with no map.
Box before(const Step& step, const Box& box) {
  if (const auto* geometry = step.as<GeometryOperation>()) {
    const Rect& part = geometry->source;
    return {box.x.flipped(geometry->orientation.flip_x, part.width).shifted(part.x),
            box.y.flipped(geometry->orientation.flip_y, part.height).shifted(part.y)};
  }
  if (const auto* turn = step.as<TransposeOperation>()) {
    return {box.y.flipped(turn->flip_after, step.input.width),
            box.x.flipped(turn->flip_before, step.input.height)};
  }
  const Rect& picture = step.as_resize()->picture;
  return {box.x.kept(picture.x, picture.width).scaled(picture.width, step.input.width),
          box.y.kept(picture.y, picture.height).scaled(picture.height, step.input.height)};
}

ImageInfo with_size(ImageInfo frame, const ImageInfo& like) {
  frame.width = like.width;
  frame.height = like.height;
  return frame;
}

/// The way to a list of regions, at the size of input that it was drawn for. A lens or a map is for
/// one size alone, so the way starts after the last of those.
struct Drawing {
  Drawing(const Steps& steps, Size input)
      : start(steps.begin()), first_frame{Format::gray8, input.width, input.height},
        last_frame(first_frame) {
    for (auto step = steps.begin(); step != steps.end(); ++step) {
      if (remap_of(*step) != nullptr) {
        start = step + 1;
        moves.clear();
        first_frame = step->stage.op->effect == Effect::size ? step->output : last_frame;
        last_frame = first_frame;
      } else if (step->moves_pixels()) {
        moves.push_back(bind_steps({step->stage}, with_size(step->input, last_frame)).back());
        last_frame = moves.back().output;
      }
    }
  }

  /// Where a box of the drawing lies in the frame that reaches the last of `steps`.
  [[nodiscard]] Box placed(Box box, const Steps& steps) const {
    for (auto step = moves.rbegin(); step != moves.rend() && !box.is_empty(); ++step) {
      box = before(*step, box);
    }
    return box.is_empty() ? box
                          : moved({box.x.scaled(first_frame.width, start->input.width),
                                   box.y.scaled(first_frame.height, start->input.height)},
                                  start, steps.end());
  }

  Steps::const_iterator start; ///< Among the real steps.
  ImageInfo first_frame;
  ImageInfo last_frame;
  Steps moves;
};

Box covered_by(const Rect& rect, const ImageInfo& frame) {
  const Box box(rect, frame);
  if (box.is_empty()) {
    fail(ErrorCode::invalid_chain, "the region [", rect.x, ' ', rect.y, ' ', rect.width, ' ',
         rect.height, "] covers nothing of a ", frame.width, 'x', frame.height,
         " frame. A region is [x y width height]; if it was drawn on a larger input, give that as "
         "size=[width height].");
  }
  return box;
}

kernels::Region hull_of(const kernels::Region& a, const kernels::Region& b) {
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
          std::max(a.bottom, b.bottom)};
}

void add(kernels::Regions& regions, const Box& box) {
  if (box.is_empty()) {
    return;
  }
  const auto edge = [](std::int64_t at) { return static_cast<kernels::u16>(at); };
  const kernels::Region region{edge(box.x.first), edge(box.y.first), edge(box.x.end),
                               edge(box.y.end)};
  regions.hull = regions.count == 0 ? region : hull_of(regions.hull, region);
  if (regions.count < kernels::kMaxRegions) {
    regions.at[regions.count++] = region;
  } else {
    regions.at[regions.count - 1] = hull_of(regions.at[regions.count - 1], region);
  }
}

} // namespace

Box moved(Box box, Steps::const_iterator first, Steps::const_iterator end) {
  for (; first != end && !box.is_empty(); ++first) {
    box = after(*first, box);
  }
  return box;
}

void place_listed_regions(Steps& steps) {
  auto* pixelate = std::get_if<PixelateOperation>(&steps.back().operation);
  if (pixelate == nullptr || !pixelate->is_listed) {
    return;
  }
  const ImageInfo& input = steps.front().input;
  std::optional<Drawing> drawing;
  if (const std::optional<Size> size = pixelate->drawn_on;
      size && (size->width != input.width || size->height != input.height)) {
    drawing.emplace(steps, *size);
  }
  for (Rect& rect : pixelate->regions) {
    const Box box = covered_by(rect, drawing ? drawing->last_frame : steps.back().input);
    rect = (drawing ? drawing->placed(box, steps) : box).rect();
  }
}

kernels::Regions regions_of(const Steps& steps, std::size_t index,
                            const std::optional<FrameRegions>& given) {
  const auto& pixelate = *steps[index].as<PixelateOperation>();
  kernels::Regions regions{};
  if (pixelate.takes_frame_regions && given) {
    std::for_each(given->first, given->first + given->count, [&](const Rect& rect) {
      add(regions, moved({rect, steps.front().input}, steps.begin(), steps.begin() + index));
    });
    return regions;
  }
  for (const Rect& rect : pixelate.regions) {
    add(regions, {rect, steps[index].input});
  }
  return regions;
}

kernels::Channel channel_of(const ImageView& frame, int index) {
  const Layout& layout = layout_of(frame.info.format);
  const Component& part = layout.components[index];
  const auto& plane = frame.planes.at(part.plane);
  return {plane.data + part.offset * sample_size(layout.type),
          static_cast<kernels::i64>(plane.pitch),
          part.step,
          subsampled(frame.info.width, part.shift_x),
          subsampled(frame.info.height, part.shift_y),
          part.shift_x,
          part.shift_y,
          index == 0 && layout.packs_chroma() && frame.info.width % 2 != 0};
}

} // namespace rowflow::detail
