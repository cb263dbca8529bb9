#pragma once

#include "graph/resampling.hpp"
#include "image/box.hpp"

#include <optional>
#include <variant>
#include <vector>

// Where the pixels of an image came from. Whatever is rounded here is rounded outward.

namespace rowflow::detail {

struct Orientation {
  bool flip_x = false;
  bool flip_y = false;

  [[nodiscard]] bool flips() const { return flip_x || flip_y; }
};

/// Takes a rectangle of the input, or else flips all of it.
struct Crop {
  Rect source;
  Orientation orientation;
};

/// Swaps rows and columns. Turning the frame upside down before or after makes a quarter turn.
struct Transpose {
  bool flip_before = false;
  bool flip_after = false;
};

/// What one node does to the places of pixels.
struct Move {
  std::variant<Crop, Transpose, Resize, Remap> how;
  ImageInfo input;
  Size output;
  int spread = 0; ///< Rows by which a pixel may land above or below where `how` says.
  int result = 0; ///< The `id` of its value, by which two maps are known to be one.

  /// The size and the tags of the result.
  [[nodiscard]] ImageInfo output_info() const;
};

/// The moves that lead from a graph's input to one of its images.
class Transform {
public:
  Transform() = default;
  explicit Transform(const ImageInfo& input) : input_(input) {}

  [[nodiscard]] Transform then(const Move& move) const;
  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }

  /// Whether both take each part of the scene to one place, if their results have one size. It may
  /// say no where they do.
  [[nodiscard]] bool agrees_with(const Transform& other) const;

  /// What the image shows of a rectangle of the graph's input.
  [[nodiscard]] Box apply(const Rect& rect) const { return moved({rect, input_}, 0); }

  /// Where rectangles of the image lie now, if they were drawn when the graph's input had the size
  /// `drawn_on`. Throws if one covered nothing then.
  [[nodiscard]] std::vector<Rect> redrawn(const std::vector<Rect>& rects,
                                          std::optional<Size> drawn_on) const;

private:
  /// `box` is in the input of move number `first`.
  [[nodiscard]] Box moved(Box box, std::size_t first) const;

  ImageInfo input_;
  std::vector<Move> moves_;
};

} // namespace rowflow::detail
