#pragma once

#include "graph/transform.hpp"
#include "image/levels.hpp"

#include <rowflow/image.hpp>
#include <rowflow/tensor.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace rowflow::detail {

struct ValueType {
  enum Kind {
    image,
    tensor,
    bitmap, ///< Two bits for each pixel, with a margin of zeros, as `kernels::EdgeMap` has them.
    totals, ///< The sums of a statistic, in 64-bit words.
    counts, ///< The histograms of tiles. Their reader leaves them zero for the next frame.
    table,
    state, ///< What a node keeps from one frame to the next.
  };

  Kind kind = image;
  /// An image's size and tags, or the storage of a tensor. Any other value has those of the image
  /// that it was made from.
  ImageInfo info;
  std::size_t bytes = 0; ///< Of a value that has no rows.
  std::optional<TensorInfo> shape{};

  [[nodiscard]] bool has_rows() const { return kind == image || kind == tensor; }
};

/// Zeroing so many bytes at the start of a `state` makes its node forget earlier frames.
inline constexpr std::size_t kStateHeaderBytes = 32;

/// The pixels of an image that no node makes and no caller gives, such as a picture file's.
struct Painting {
  std::string identity; ///< Differs whenever the pixels do.
  std::function<void(const ImageView& canvas)> paint;
};

/// What flows on an edge of a graph.
struct Value : ValueType {
  int id = 0; ///< The same in two graphs that differ only in adjustable parameters.
  Transform transform;
  bool is_exact = true;       ///< No floats led to it, so all back ends agree on every bit.
  bool is_colourless = false; ///< Its chroma is known to be neutral.
  std::optional<double> hole; ///< The sample that stands for no reading.
  /// What has become of the samples since the input, or since they were demosaiced.
  enum class Origin { as_read, changed, blended } origin = Origin::as_read;

  std::optional<std::size_t> input_number; ///< Set if the caller gives it with each frame.
  /// The input that its transform starts from. Nothing if it shows only pictures.
  std::optional<std::size_t> shown_input;
  /// It also shows pixels of an input that do not lie where its transform says.
  bool is_mixed_up = false;
  std::optional<Painting> painting;
  bool is_constant = false; ///< It is the same in every frame, and so is made only once.

  // A frame's totals are one array of words.
  std::size_t first_word = 0;
  bool is_reported = false; ///< The caller reads these totals. If not, only a node does.

  [[nodiscard]] std::size_t words() const { return bytes / sizeof(std::uint64_t); }
};

} // namespace rowflow::detail
