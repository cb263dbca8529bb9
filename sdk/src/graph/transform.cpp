#include "graph/transform.hpp"

#include "common/overloads.hpp"
#include "common/text.hpp"
#include "graph/map_index.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

namespace rowflow::detail {
namespace {

Box after(const Move& move, const Box& box) {
  const ImageInfo& input = move.input;
  return std::visit(
      Overloads{
          [&](const Crop& crop) {
            const Rect& part = crop.source;
            return Box(
                box.x.kept(part.x, part.width).flipped(crop.orientation.flip_x, part.width),
                box.y.kept(part.y, part.height).flipped(crop.orientation.flip_y, part.height));
          },
          [&](const Transpose& turn) {
            return Box(box.y.flipped(turn.flip_before, input.height),
                       box.x.flipped(turn.flip_after, input.width));
          },
          [&](const Resize& resize) {
            const Rect& picture = resize.picture;
            return Box(box.x.scaled(input.width, picture.width).shifted(picture.x),
                       box.y.scaled(input.height, picture.height).shifted(picture.y));
          },
          [&](const Remap& remap) { return remap.index().readers_of(box); }},
      move.how);
}

/// The opposite, for any move but a map.
Box before(const Move& move, const Box& box) {
  const ImageInfo& input = move.input;
  if (const auto* crop = std::get_if<Crop>(&move.how)) {
    const Rect& part = crop->source;
    return {box.x.flipped(crop->orientation.flip_x, part.width).shifted(part.x),
            box.y.flipped(crop->orientation.flip_y, part.height).shifted(part.y)};
  }
  if (const auto* turn = std::get_if<Transpose>(&move.how)) {
    return {box.y.flipped(turn->flip_after, input.width),
            box.x.flipped(turn->flip_before, input.height)};
  }
  const Rect& picture = std::get<Resize>(move.how).picture;
  return {box.x.kept(picture.x, picture.width).scaled(picture.width, input.width),
          box.y.kept(picture.y, picture.height).scaled(picture.height, input.height)};
}

/// What the same stage does to an input of another size.
Move at_size(Move move, Size size) {
  move.input.width = size.width;
  move.input.height = size.height;
  std::visit(Overloads{[&](Crop& crop) {
                         if (crop.orientation.flips()) {
                           crop.source = {0, 0, size.width, size.height};
                           move.output = size;
                         }
                         require_inside(crop.source, move.input, "the crop",
                                        ErrorCode::invalid_chain);
                       },
                       [&](Transpose& /*turn*/) {
                         move.output = {size.height, size.width};
                       },
                       [&](Resize& resize) {
                         resize.picture =
                             resize.picture_for(move.input, move.output.width, move.output.height);
                       },
                       [&](Remap& remap) { move.output = remap.keeps_size ? size : move.output; }},
             move.how);
  return move;
}

Box covered_by(const Rect& rect, Size frame) {
  const Box box(rect, {Format::gray8, frame.width, frame.height});
  if (box.is_empty()) {
    fail(ErrorCode::invalid_chain, "the region [", rect.x, ' ', rect.y, ' ', rect.width, ' ',
         rect.height, "] covers nothing of a ", frame.width, 'x', frame.height,
         " frame. A region is [x y width height]; if it was drawn on a larger input, give that as "
         "size=[width height].");
  }
  return box;
}

/// Exact while both numbers fit an `int`, as they must in caps.
PixelAspect times(PixelAspect aspect, int width, int height) {
  const std::int64_t across = std::int64_t{aspect.width} * width;
  const std::int64_t down = std::int64_t{aspect.height} * height;
  const std::int64_t common = std::gcd(across, down);
  const std::int64_t divisor = common * divide_up<std::int64_t>(std::max(across, down) / common,
                                                                std::numeric_limits<int>::max());
  return {std::max(static_cast<int>(across / divisor), 1),
          std::max(static_cast<int>(down / divisor), 1)};
}

/// The last sample of chroma becomes the first. Of an odd side, it has only one pixel.
void mirror(float& siting, int side, int shift) {
  if (shift > 0) {
    siting = std::clamp((side % 2 == 0 ? 1.0F : 0.0F) - siting, 0.5F - kFarthestSiting,
                        0.5F + kFarthestSiting);
  }
}

} // namespace

ImageInfo Move::output_info() const {
  ImageInfo info = input;
  info.width = output.width;
  info.height = output.height;
  const Component& chroma = layout_of(input.format).components.back();
  const auto mirror_x = [&] { mirror(info.siting.x, input.width, chroma.shift_x); };
  const auto mirror_y = [&] { mirror(info.siting.y, input.height, chroma.shift_y); };
  std::visit(Overloads{[&](const Crop& crop) {
                         info.fields = crop.source.y % 2 != 0 ? swapped(info.fields) : info.fields;
                         if (crop.orientation.flip_x) {
                           mirror_x();
                         }
                         if (crop.orientation.flip_y) {
                           mirror_y();
                         }
                       },
                       [&](const Transpose& turn) {
                         if (turn.flip_before) {
                           mirror_y();
                         }
                         if (turn.flip_after) {
                           mirror_x();
                         }
                         std::swap(info.siting.x, info.siting.y);
                         std::swap(info.aspect.width, info.aspect.height);
                       },
                       [&](const Resize& resize) {
                         info.siting = resize.siting_for(input);
                         info.aspect = resize.is_letterbox
                                           ? PixelAspect{}
                                           : times(times(input.aspect, input.width, output.width),
                                                   output.height, input.height);
                       },
                       [](const Remap& /*remap*/) {}},
             how);
  return info;
}

bool Transform::agrees_with(const Transform& other) const {
  const auto place_of = [](const Rect& rect) {
    return std::tuple(rect.x, rect.y, rect.width, rect.height);
  };
  const auto only_stretches = [&](const Move& move) {
    const auto* resize = std::get_if<Resize>(&move.how);
    return resize != nullptr &&
           place_of(resize->picture) == place_of({0, 0, move.output.width, move.output.height});
  };
  const auto is_same = [&](const Move& a, const Move& b) {
    const auto* ours = std::get_if<Crop>(&a.how);
    const auto* theirs = std::get_if<Crop>(&b.how);
    if (ours != nullptr && theirs != nullptr) {
      return place_of(ours->source) == place_of(theirs->source) &&
             ours->orientation.flip_x == theirs->orientation.flip_x &&
             ours->orientation.flip_y == theirs->orientation.flip_y &&
             a.input.width == b.input.width && a.input.height == b.input.height;
    }
    return (a.result == b.result && a.result != 0) || (only_stretches(a) && only_stretches(b));
  };
  return (std::all_of(moves_.begin(), moves_.end(), only_stretches) &&
          std::all_of(other.moves_.begin(), other.moves_.end(), only_stretches)) ||
         std::equal(moves_.begin(), moves_.end(), other.moves_.begin(), other.moves_.end(),
                    is_same);
}

Transform Transform::then(const Move& move) const {
  Transform longer = *this;
  longer.moves_.push_back(move);
  return longer;
}

Box Transform::moved(Box box, std::size_t first) const {
  for (std::size_t i = first; i < moves_.size() && !box.is_empty(); ++i) {
    const Move& move = moves_[i];
    box = after(move, box);
    if (move.spread > 0 && !box.is_empty()) {
      box.y =
          Extent{box.y.first - move.spread, box.y.end + move.spread}.clipped(move.output.height);
    }
  }
  return box;
}

std::vector<Rect> Transform::redrawn(const std::vector<Rect>& rects,
                                     std::optional<Size> drawn_on) const {
  const auto size_before = [this](std::size_t move) {
    return move == 0 ? Size{input_.width, input_.height} : moves_[move - 1].output;
  };
  // A rectangle goes back through the moves as they were, is scaled, and comes forward through
  // today's. A map has no way back and suits one size alone, so the way starts after the last.
  const bool is_resized =
      drawn_on && (drawn_on->width != input_.width || drawn_on->height != input_.height);
  std::size_t start = is_resized ? 0 : moves_.size();
  Size first = is_resized ? *drawn_on : size_before(start);
  Size last = first;
  std::vector<Move> as_drawn;
  for (std::size_t i = start; i < moves_.size(); ++i) {
    last = as_drawn.emplace_back(at_size(moves_[i], last)).output;
    if (std::holds_alternative<Remap>(moves_[i].how)) {
      start = i + 1;
      first = last;
      as_drawn.clear();
    }
  }

  std::vector<Rect> placed;
  for (const Rect& rect : rects) {
    Box box = covered_by(rect, last);
    for (auto move = as_drawn.rbegin(); move != as_drawn.rend() && !box.is_empty(); ++move) {
      box = before(*move, box);
    }
    if (!box.is_empty()) {
      const Size now = size_before(start);
      placed.push_back(
          moved({box.x.scaled(first.width, now.width), box.y.scaled(first.height, now.height)},
                start)
              .rect());
    }
  }
  return placed;
}

} // namespace rowflow::detail
