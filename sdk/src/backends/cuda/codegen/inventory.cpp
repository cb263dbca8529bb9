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
/// length the size of a block. A region, a flat field or a picture only has to fit.
bool is_tied_to_size(const Stage& stage) {
  return stage.op->size_use == SizeUse::depends ||
         (!stage.mentions.empty() && !stage.resources.empty()) ||
         (stage.op->is_statistic() && stage.optional_rect("region"));
}

void require_any_size_will_do(const Script& script) {
  script.follow(false, [](const Stage& whole, bool is_set, const auto& /*named*/) {
    is_set = is_set && !whole.op->starts_statement;
    for_each_part(whole, [&](const Stage& stage) {
      is_set = is_set || stage.op->size_use == SizeUse::sets;
      if (!is_set && is_tied_to_size(stage)) {
        fail(ErrorCode::invalid_argument, stage.to_string(),
             " depends on the size of the frames, so give that (--size WxH in rowflow compile)");
      }
    });
    return is_set;
  });
}

/// Caps may give a mosaic any pattern, which is an argument, and spare bits, which need more
/// stages.
std::vector<ImageInfo> with_each_depth(const std::vector<Stage>& stages, const ImageInfo& input) {
  std::vector<ImageInfo> inputs;
  if (count_parts(stages, [](const Stage& stage) { return stage.op->name == "debayer"; }) > 0) {
    for (const int bits : {input.bits, 0, 10, 12, 14}) {
      ImageInfo& mosaic = inputs.emplace_back(input);
      mosaic.mosaic = Mosaic::rggb;
      mosaic.bits = bits < 8 * sample_size(input.format) ? bits : 0;
    }
  }
  inputs.push_back(input);
  return inputs;
}

/// A conversion's weights are constants, and limited range has stages of its own.
std::vector<ImageInfo> readings_of(const std::vector<Stage>& stages, const ImageInfo& given) {
  std::vector<ImageInfo> readings;
  for (ImageInfo input : with_each_depth(stages, given)) {
    for (const ColorMatrix matrix : {ColorMatrix::bt601, ColorMatrix::bt709, ColorMatrix::bt2020}) {
      for (const ColorRange range : {ColorRange::standard, ColorRange::full, ColorRange::limited}) {
        input.matrix = matrix;
        input.range = range;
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
Script for_size_of(const ImageInfo& input, Script script) {
  for (Stage& stage : script.stages) {
    if (input.width == 0 && stage.regions() != nullptr) {
      stage.values[*stage.op->find_parameter("regions")] = "all";
    }
  }
  return script;
}

ImageInfo completed(const Script& script, ImageInfo input) {
  if (input.width == 0 && input.height == 0) {
    require_any_size_will_do(script);
    input.width = input.height = kStandInSide;
  }
  return input;
}

} // namespace

Graph graph_of_chain(const Script& script, const ImageInfo& input) {
  return lower(for_size_of(input, script),
               with_each_depth(script.stages, completed(script, input)).at(0));
}

std::set<std::string> kernels_of_chain(const Script& script, ImageInfo input) {
  std::set<std::string> sources;
  const Script fitted = for_size_of(input, script);
  const ImageInfo given = completed(script, input);
  std::vector<Size> sizes = input.width == 0 ? more_sizes(script.stages) : std::vector<Size>();
  sizes.insert(sizes.begin(), {given.width, given.height});
  add_kernels_of(graph_of_chain(script, input), sources);
  for (ImageInfo reading : readings_of(script.stages, given)) {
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
