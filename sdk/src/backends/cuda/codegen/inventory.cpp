#include "backends/cuda/codegen/inventory.hpp"

#include "backends/cuda/codegen/lowering.hpp"
#include "common/text.hpp"
#include "schedule/row_plan.hpp"

#include <algorithm>

namespace rowflow::detail::cuda {
namespace {

/// Both sides are whole lanes, so that every pass has its aligned kernel too.
constexpr int kStandInSide = 1024;

/// A crop's place decides how loads are shifted, a map's reach how it is stored, and a profile's
/// length the size of a block. A region or a flat field only has to fit.
bool is_tied_to_size(const Stage& stage) {
  return stage.op->size_use == SizeUse::depends ||
         (stage.op->is_statistic() && stage.optional_rect("region"));
}

void require_any_size_will_do(const std::vector<Stage>& stages) {
  bool is_set = false;
  for_each_part(stages, [&](const Stage& stage) {
    is_set = is_set || stage.op->size_use == SizeUse::sets;
    if (!is_set && is_tied_to_size(stage)) {
      fail(ErrorCode::invalid_argument, stage.to_string(),
           " depends on the size of the frames, so give that (--size WxH in rowflow compile)");
    }
  });
}

/// A conversion's weights are constants, and a mosaic with spare bits needs more stages.
std::vector<ImageInfo> readings_of(ImageInfo input) {
  std::set<int> depths{input.bits};
  if (layout_of(input.format).family == Family::gray) {
    depths.insert({0, 8 * sample_size(input.format) - 1});
  }
  std::vector<ImageInfo> readings;
  for (const ColorMatrix matrix : {ColorMatrix::bt601, ColorMatrix::bt709, ColorMatrix::bt2020}) {
    for (const ColorRange range : {ColorRange::standard, ColorRange::full, ColorRange::limited}) {
      for (const int bits : depths) {
        input.matrix = matrix;
        input.range = range;
        input.bits = bits;
        readings.push_back(input);
      }
    }
  }
  return readings;
}

/// The method of a resize can depend on how far it shrinks, and its kernel on whether the edges of
/// chroma's planes are the picture's. So frames of any size need a stand-in for each case.
std::vector<Size> more_sizes(const std::vector<Stage>& stages) {
  std::vector<Size> sizes;
  for_each_part(stages, [&](const Stage& stage) {
    if (stage.op->size_use == SizeUse::sets && sizes.empty()) {
      const int width = stage.integer("width");
      const int height = stage.integer("height");
      for (const Size size :
           {Size{width, height}, {4 * width, 4 * height}, {4 * width + 1, 4 * height + 1}}) {
        sizes.insert(sizes.end(), {size, {size.height, size.width}});
      }
    }
  });
  return sizes;
}

/// None if the chain cannot be a stream.
std::vector<Pass> streamed_passes(const Graph& graph) {
  try {
    return RowPlan(graph, stream_budget(), {}).passes;
  } catch (const Error&) {
    return {};
  }
}

void add_kernels_of(const Graph& graph, std::set<std::string>& sources) {
  const auto add = [&](const std::vector<std::string>& more) {
    sources.insert(more.begin(), more.end());
  };
  const std::vector<Pass> passes = partition(graph, frame_budget());
  for (const Pass& pass : passes) {
    add(runs_alone(pass) ? standalone_sources(pass.front()) : Program(pass).sources());
    if (pass.loads_input() && reads_arrays(passes)) {
      add(Program(pass, Feed::arrays).sources());
    }
  }
  for (const Pass& pass : streamed_passes(graph)) {
    add(Program(pass, Feed::rows).sources());
  }
}

/// Regions are arguments, so for frames of any size a list need not fit the stand-in.
std::vector<Stage> for_size_of(const ImageInfo& input, std::vector<Stage> stages) {
  for (Stage& stage : stages) {
    if (input.width == 0 && stage.regions() != nullptr) {
      stage.values[*stage.op->find_parameter("regions")] = "all";
    }
  }
  return stages;
}

ImageInfo completed(const std::vector<Stage>& stages, ImageInfo input) {
  if (input.width == 0 && input.height == 0) {
    require_any_size_will_do(stages);
    input.width = input.height = kStandInSide;
  }
  input.mosaic = Mosaic::rggb; // The pattern is an argument, so any will do.
  return input;
}

} // namespace

Graph graph_of_chain(const std::vector<Stage>& stages, const ImageInfo& input) {
  return lower(for_size_of(input, stages), completed(stages, input));
}

std::set<std::string> kernels_of_chain(const std::vector<Stage>& stages, ImageInfo input) {
  std::set<std::string> sources;
  const std::vector<Stage> fitted = for_size_of(input, stages);
  const ImageInfo given = completed(stages, input);
  std::vector<Size> sizes = input.width == 0 ? more_sizes(stages) : std::vector<Size>();
  sizes.insert(sizes.begin(), {given.width, given.height});
  add_kernels_of(lower(fitted, given), sources);
  for (ImageInfo reading : readings_of(given)) {
    for (const Size size : sizes) {
      reading.width = size.width;
      reading.height = size.height;
      std::optional<Graph> graph;
      try {
        graph = lower(fitted, reading);
      } catch (const Error&) {
        continue; // No filter can be made for such frames either.
      }
      add_kernels_of(*graph, sources);
    }
  }
  return sources;
}

} // namespace rowflow::detail::cuda
