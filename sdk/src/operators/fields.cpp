#include "operators/authoring.hpp"

// Interlaced frames. A gather puts one field above the other, so that any node can work on them as
// on one picture, and another weaves the rows back.

namespace rowflow::detail {
namespace {

/// The frame with other rows, and the tags of `like`.
const Value& with_rows(Graph& graph, const Value& input, int height,
                       std::function<int(int row, int shift)> pick_row, const Value& like) {
  const ImageInfo& info = input.info;
  rowflow::validate({info.format, info.width, height});
  const Resize picks{Resize::nearest, {0, 0, info.width, height}, false, std::move(pick_row)};
  Value& picked = graph.amend(graph.add(Resample{info, info.width, height, picks}, input));
  picked.info.siting = info.siting;
  picked.info.aspect = like.info.aspect;
  picked.info.fields = like.info.fields;
  picked.transform = like.transform;
  return picked;
}

} // namespace

const Value& field_by_field(Graph& graph, const Value& input, int reach, Border border,
                            const std::function<const Value&(const Value&)>& add) {
  return field_by_field(graph, {&input}, reach, border,
                        [&](const std::vector<const Value*>& fields) -> const Value& {
                          return add(*fields.front());
                        });
}

const Value&
field_by_field(Graph& graph, const std::vector<const Value*>& inputs, int reach, Border border,
               const std::function<const Value&(const std::vector<const Value*>&)>& add) {
  const Value& input = *inputs.front();
  if (!is_interlaced(input.info)) {
    return add(inputs);
  }
  // Each field has its border around it, and starts on a row of chroma.
  const int height = input.info.height;
  const int margin = round_up(reach, 2);
  const int part = round_up(divide_up(height, 2), 2) + 2 * margin;
  const auto separate = [=](int row, int shift) {
    const int rows = subsampled(height, shift);
    const int field = std::min(row / (part >> shift), rows - 1);
    const int in_field = row % (part >> shift) - (margin >> shift);
    return 2 * inside(in_field, divide_up(rows - field, 2), border) + field;
  };
  const auto weave = [=](int row, int shift) {
    return ((row % 2 * part + margin) >> shift) + row / 2;
  };
  std::vector<const Value*> separated;
  for (const Value* one : inputs) {
    separated.push_back(&with_rows(graph, *one, 2 * part, separate, *one));
    graph.amend(*separated.back()).info.fields = FieldOrder::progressive;
  }
  return with_rows(graph, add(separated), height, weave, input);
}

/// At an even height, a flip would put each field in the other's rows. So the picture moves up by
/// one, and the last row repeats its field's.
const Value& flip_fields(Graph& graph, const Value& input) {
  const ImageInfo& info = input.info;
  const auto flip = [height = info.height](int row, int shift) {
    const int last = subsampled(height, shift) - 1;
    return std::abs(last - last % 2 - row);
  };
  const Move move{
      Crop{{0, 0, info.width, info.height}, {false, true}}, info, {info.width, info.height}, 2};
  Value& flipped = graph.amend(with_rows(graph, input, info.height, flip, input));
  flipped.transform = input.transform.then(move);
  return flipped;
}

} // namespace rowflow::detail
