#include "graph/graph.hpp"

#include "common/text.hpp"
#include "graph/regions.hpp"
#include "schedule/buffers.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

/// Whether a mosaic's pattern and bits are afterwards as they were.
bool keeps_mosaic(const Step& step) {
  if (const auto* geometry = step.as<GeometryOperation>()) {
    return (geometry->source.x | geometry->source.y) % 2 == 0 && !geometry->orientation.flip_x &&
           !geometry->orientation.flip_y;
  }
  return step.stage.op->effect <= Effect::samples && step.input.format == step.output.format;
}

ImageInfo output_of(const Step& step) {
  if (const auto* tensor = step.as<TensorOperation>()) {
    return tensor->storage();
  }
  if (const auto* convert = step.as<ConvertOperation>()) {
    return convert->output;
  }
  ImageInfo output = step.input;
  if (step.as<TransposeOperation>() != nullptr) {
    std::swap(output.width, output.height);
  }
  if (step.stage.op->output_format != nullptr) {
    output.format = step.stage.op->output_format(step.stage, output.format).value();
  }
  if (const auto* geometry = step.as<GeometryOperation>()) {
    output.width = geometry->source.width;
    output.height = geometry->source.height;
  }
  if (const auto* gather = step.as<GatherOperation>()) {
    output.width = gather->width;
    output.height = gather->height;
  }
  if (step.is_any<DemosaicOperation, PaletteOperation>()) {
    output.range = ColorRange::standard;
  }
  // Luma keeps its range, which `standard` would no longer say of a gray format.
  if (step.as<GrayOperation>() != nullptr && output.range == ColorRange::standard &&
      layout_of(step.input.format).family == Family::yuv) {
    output.range = ColorRange::limited;
  }
  return output;
}

/// A table can fill pages.
std::string abridged(const std::string& stage) {
  constexpr std::size_t kMostShown = 100;
  const std::size_t list = stage.find('[');
  return list != std::string::npos && stage.size() > kMostShown
             ? stage.substr(0, stage.find(' ', list)) + " ...])"
             : stage;
}

std::vector<Stage> expanded(const std::vector<Stage>& stages) {
  std::vector<Stage> plain;
  for (const Stage& stage : stages) {
    const std::vector<Stage> parts =
        stage.op->expand != nullptr ? stage.op->expand(stage) : std::vector{stage};
    plain.insert(plain.end(), parts.begin(), parts.end());
  }
  return plain;
}

} // namespace

Steps bind_steps(const std::vector<Stage>& stages, const ImageInfo& input) {
  validate(input);
  Steps steps;
  ImageInfo frame = input;
  std::size_t totals = 0;
  const auto add = [&](const Stage& stage, bool is_prelude) {
    Step step{stage, frame, frame, stage.op->bind(stage, frame), totals, totals, is_prelude};
    if (const auto* tap = step.as<TapOperation>()) {
      totals += static_cast<std::size_t>(tap->totals_per_channel) *
                layout_of(frame.format).active_channels();
    }
    step.end_total = totals;
    step.output = output_of(step);
    if (!keeps_mosaic(step)) {
      step.output.mosaic = Mosaic::none;
      step.output.bits = step.output.format == frame.format ? frame.bits : 0;
    }
    frame = step.output;
    steps.push_back(std::move(step));
  };
  for (const Stage& stage : expanded(stages)) {
    const ImageInfo reaching = frame;
    try {
      if (const auto prelude =
              stage.op->prelude != nullptr ? stage.op->prelude(stage, frame) : std::nullopt) {
        add(*prelude, true);
      }
      add(stage, false);
      place_listed_regions(steps);
    } catch (const Error& error) {
      fail(error.code(), abridged(stage.to_string()), " on ", describe(reaching), ": ",
           error.what());
    }
  }
  share_out_workspace(steps);
  return steps;
}

bool can_run_in_place(const Steps& steps) {
  return std::all_of(steps.begin(), steps.end(), [](const Step& step) {
    return !step.sees_neighbours() && step.stage.op->effect <= Effect::samples &&
           step.as<ConvertOperation>() == nullptr && step.input.format == step.output.format;
  });
}

} // namespace rowflow::detail
