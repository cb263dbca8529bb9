#pragma once

#include "backends/buffers.hpp"
#include "backends/reference/planes.hpp"
#include "backends/row_executor.hpp"
#include "graph/regions.hpp"

#include <functional>
#include <map>
#include <memory>
#include <vector>

namespace rowflow::detail::reference {

/// The part of a frame that the interpreter holds, in the frame's rows. By default, all of it.
struct Band {
  int origin = 0; ///< The first row held. In an endless image it may lie above the frame.
  int top = 0;    ///< Statistics count rows [top, bottom).
  int bottom = kMaxSide;
};

/// Applies nodes one at a time, by their scalar definitions.
struct Interpreter {
  /// Gives an image that no node of the run makes.
  using Load = std::function<void(const Value& value, Planes& planes)>;
  /// Sees each image as it is made.
  using Made = std::function<void(const Value& value, const Planes& planes)>;

  /// Leaves `result` in `frame`. On a part of a frame, no node may move a row.
  void run(const std::vector<Node>& nodes, const Value& result, const Load& load,
           const Made& made = nullptr);

  /// Each `apply` turns this from its node's input into its result, unless that has no pixels.
  Planes frame;
  Band band;
  std::uint64_t* totals = nullptr; ///< The frame's. They start as zeros.
  std::uint64_t* alarm = nullptr;  ///< Among them, if the graph has one.
  const Buffers* buffers = nullptr;
  std::optional<FrameRegions> regions;

  // Room to work in, which is kept from frame to frame.
  Plane scratch;
  Planes converted;
  std::map<int, Planes> set_aside; ///< By `id`, the images that are not in `frame`.
  std::vector<float> terms;
};

// The kinds that have a file of their own.

void apply(Interpreter& state, const Node& node, const Convert& convert);
void apply(Interpreter& state, const Node& node, const Expression& expression);
void apply(Interpreter& state, const Node& node, const ColorMix& mix);
void apply(Interpreter& state, const Node& node, const ToTensor& tensor);
void apply(Interpreter& state, const Node& node, const Demosaic& demosaic);
void apply(Interpreter& state, const Node& node, const Resample& resample);
void apply(Interpreter& state, const Node& node, const TileHistogram& histogram);
void apply(Interpreter& state, const Node& node, const LookUp& look_up);
void apply(Interpreter& state, const Node& node, const SuppressNonMaxima& peaks);
void apply(Interpreter& state, const Node& node, const LinkEdges& link);
void apply(Interpreter& state, const Node& node, const DrawBitmap& draw);
void apply(Interpreter& state, const Node& node, const GainMap& map);
void apply(Interpreter& state, const Node& node, const ColorMap& map);
void apply(Interpreter& state, const Node& node, const ColorLookUp& look_up);
void apply(Interpreter& state, const Node& node, const RunningAverage& average);
void apply(Interpreter& state, const Node& node, const BlockMeans& means);

/// Puts the full-sized channels of `converted` in `frame`, with chroma averaged down.
void take_converted(Interpreter& state, const Layout& layout, int channels);

std::unique_ptr<RowExecutor> make_row_executor(const RowJob& job);

} // namespace rowflow::detail::reference
