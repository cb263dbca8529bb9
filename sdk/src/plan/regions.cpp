#include "plan/regions.hpp"

#include "common/arithmetic.hpp"
#include "common/text.hpp"

namespace rowflow::detail {
namespace {

/// Wide enough for the far edge of any `Rect`.
struct Extent {
  std::int64_t first;
  std::int64_t end;

  [[nodiscard]] Extent clipped(int side) const {
    return {std::clamp<std::int64_t>(first, 0, side), std::clamp<std::int64_t>(end, 0, side)};
  }
  [[nodiscard]] Extent kept(int start, int length) const {
    return Extent{first - start, end - start}.clipped(length);
  }
  [[nodiscard]] Extent flipped(bool flips, int side) const {
    return flips ? Extent{side - end, side - first} : *this;
  }
  [[nodiscard]] Extent scaled(std::int64_t from, int start, int length) const {
    return {start + first * length / from, start + divide_up(end * length, from)};
  }
};

struct Box {
  Box(Extent columns, Extent rows) : x(columns), y(rows) {}
  Box(const Rect& rect, const ImageInfo& frame)
      : x(Extent{rect.x, std::int64_t{rect.x} + rect.width}.clipped(frame.width)),
        y(Extent{rect.y, std::int64_t{rect.y} + rect.height}.clipped(frame.height)) {}

  [[nodiscard]] bool is_empty() const { return x.first >= x.end || y.first >= y.end; }

  Extent x;
  Extent y;
};

Box moved(const Box& box, const Step& step) {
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
    return {box.x.scaled(step.input.width, picture.x, picture.width),
            box.y.scaled(step.input.height, picture.y, picture.height)};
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

void require_regions_can_follow(const Steps& steps) {
  const auto* pixelate = steps.back().as<PixelateOperation>();
  if (pixelate == nullptr || pixelate->regions) {
    return;
  }
  const auto remap = std::find_if(steps.begin(), steps.end(), [](const Step& step) {
    return step.is_any<GatherOperation>() && step.as_resize() == nullptr;
  });
  if (remap != steps.end()) {
    fail(ErrorCode::invalid_chain, "a frame's regions cannot be followed through ",
         remap->stage.op->name,
         ". Put pixelate before it, or give the regions, such as regions=all.");
  }
}

kernels::Regions regions_of(const Steps& steps, std::size_t index,
                            const std::optional<FrameRegions>& given) {
  const ImageInfo& frame = steps[index].input;
  kernels::Regions regions{};
  if (const auto& fixed = steps[index].as<PixelateOperation>()->regions) {
    for (const Rect& rect : *fixed) {
      add(regions, {rect, frame});
    }
  } else if (!given) {
    add(regions, {{0, 0, frame.width, frame.height}, frame});
  } else {
    std::for_each(given->first, given->first + given->count, [&](const Rect& rect) {
      Box box(rect, steps.front().input);
      for (std::size_t i = 0; i < index && !box.is_empty(); ++i) {
        box = moved(box, steps[i]);
      }
      add(regions, box);
    });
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
