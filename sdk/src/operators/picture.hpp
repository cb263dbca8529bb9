#pragma once

#include "graph/graph.hpp"

#include <array>
#include <functional>
#include <vector>

// Adds nodes so that they do the same to the picture in any format. Operators say what happens to
// the samples, and this sees to fields, blank borders and unused bits.

namespace rowflow::detail {

/// Functions of R, G and B alike, or of gray or luma. Those of `chroma` serve only for YUV.
struct SampleFilter {
  std::vector<SampleFunction> main;
  std::vector<SampleFunction> chroma{};
};

const Value& add_to_picture(Graph& graph, SampleFilter filter, const Value& input);
/// A `Resample` gets black, or the hole, for what lies outside the picture.
const Value& add_to_picture(Graph& graph, NodeKind kind, const Value& input);

/// `retag` turns the input's format and tags into the result's.
const Value& converted(Graph& graph, const Value& input,
                       const std::function<void(ImageInfo&)>& retag);

/// Moves subsampled chroma to another site.
const Value& with_chroma_at(Graph& graph, const Value& image, ChromaSiting to);

/// Gray or RGB with black at 0, as `convert` makes it of the input.
const Value& in_full_range(Graph& graph, const Value& input);

/// What lies outside a picture: a gray from 0 to 1 as the frame stores it, or else its hole.
std::array<float, 4> fill_of(const Value& image, double gray, bool is_opaque);

/// Gives each sample of subsampled chroma the colour that lies so many pixels to its right and
/// below it. The tags stay as they are.
const Value& chroma_from(Graph& graph, const Value& input, double right, double down);

/// Saturates what a node may have made of an image whose high bits are unused.
const Value& within_bits(Graph& graph, const Value& image, bool in_chroma = false);

/// Has `add` work on each field of an interlaced input by itself. Its nodes may read `reach` rows
/// above and below a pixel, with that border, and must keep the size.
const Value& field_by_field(Graph& graph, const Value& input, int reach, Border border,
                            const std::function<const Value&(const Value&)>& add);

/// The same for several images of one size. The result has the tags of the first.
const Value&
field_by_field(Graph& graph, const std::vector<const Value*>& inputs, int reach, Border border,
               const std::function<const Value&(const std::vector<const Value*>&)>& add);

/// Turns an interlaced frame upside down, and leaves each field in its own rows.
const Value& flip_fields(Graph& graph, const Value& input);

} // namespace rowflow::detail
