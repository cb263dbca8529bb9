#include "graph/tags.hpp"

#include "common/text.hpp"

namespace rowflow::detail {
namespace {

int chroma_shift_down(const Value& value) {
  return layout_of(value.info.format).components.back().shift_y;
}

/// Whether a mosaic's pattern is afterwards as it was.
bool keeps_mosaic(const Node& node) {
  if (const auto* crop = node.moves_by<Crop>()) {
    return (crop->source.x | crop->source.y) % 2 == 0 && !crop->orientation.flips();
  }
  return !node.move && node.input->info.format == node.output->info.format;
}

Value::Origin origin_after(const Node& node) {
  using Origin = Value::Origin;
  if (node.has(kNeedsParity)) {
    return Origin::changed;
  }
  if (node.has_window() || node.as<Resample>() != nullptr || node.as<BlockMeans>() != nullptr) {
    return Origin::blended;
  }
  return std::max(node.input->origin, node.has(kKeepsLevels) ? Origin::as_read : Origin::changed);
}

/// A function of the samples takes the hole wherever it takes a flat area of that value.
std::optional<double> hole_after(const Node& node) {
  const std::optional<double>& hole = node.input->hole;
  if (!hole || node.has(kKeepsLevels)) {
    return hole;
  }
  const auto sample = static_cast<float>(*hole);
  if (const auto* function = node.as<SampleFunction>();
      function != nullptr && function->define && !function->makes_new_levels) {
    return function->of_flat(sample);
  }
  if (const auto* convert = node.as<Convert>();
      convert != nullptr && convert->channels.size() == 1) {
    return convert->channels.front().of(&sample, sample_type(convert->output));
  }
  return std::nullopt;
}

bool mixes_fields(const Node& node) {
  if (const auto* crop = node.moves_by<Crop>()) {
    const bool moves_chroma_over = chroma_shift_down(*node.input) > 0 && crop->source.y % 4 != 0;
    return crop->orientation.flip_y || moves_chroma_over;
  }
  const bool shares_chroma = chroma_shift_down(*node.input) + chroma_shift_down(*node.output) > 0;
  return node.any_input([](const Input& one) { return one.access.radius_y > 0; }) ||
         node.chroma_access.radius_y > 0 || (node.chroma == Chroma::mixed && shares_chroma) ||
         (node.move && node.moves_by<Resize>() == nullptr);
}

/// A picture that is mixed with a frame takes that frame's place. Regions that come with the main
/// input serve the others too, and theirs serve only themselves.
void pass_on_place(const Node& node, Value& output) {
  const Value* placed = node.input;
  for (const Input& other : node.others) {
    placed = !placed->shown_input && other.value->has_rows() && other.value->shown_input
                 ? other.value
                 : placed;
  }
  output.shown_input = placed->shown_input;
  output.transform = placed->transform;
  output.is_mixed_up = node.any_input([placed](const Input& one) {
    const Value& image = *one.value;
    return (image.has_rows() || image.kind == ValueType::bitmap) && image.shown_input &&
           (image.is_mixed_up ||
            (&image != placed && !image.transform.agrees_with(placed->transform)) ||
            (image.shown_input != placed->shown_input && placed->shown_input != 0U));
  });
  if (std::optional<Move> move = node.move) {
    move->result = output.id;
    output.transform = output.transform.then(*move);
  }
}

} // namespace

void pass_on_tags(const Node& node, Value& output) {
  const Value& input = *node.input;
  pass_on_place(node, output);
  output.is_exact =
      output.is_exact && !node.any_input([](const Input& one) { return !one.value->is_exact; });
  // A copy is there to be changed, or to be given to the caller.
  output.is_constant = output.has_rows() && node.as<Copy>() == nullptr && !node.has(kFramesOnly) &&
                       !node.any_input([](const Input& one) { return !one.value->is_constant; });
  output.is_colourless =
      node.chroma == Chroma::neutral || (input.is_colourless && !node.converts());
  output.hole = hole_after(node);
  output.origin = origin_after(node);
  if (!keeps_mosaic(node)) {
    output.info.mosaic = Mosaic::none;
  }
}

void require_fields_apart(const Node& node) {
  if (is_interlaced(node.input->info) && mixes_fields(node)) {
    fail(ErrorCode::invalid_chain,
         "it would mix the two fields of an interlaced frame. Put GStreamer's deinterlace first",
         node.moves_by<Crop>() != nullptr ? ", or start on a row that is a multiple of 4." : ".");
  }
}

} // namespace rowflow::detail
