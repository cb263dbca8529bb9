#pragma once

#include "schedule/partition.hpp"

// What one kernel can hold on any GPU. It needs no CUDA, so every build can explain a chain and
// plan a stream.

namespace rowflow::detail::cuda {

const Budget& frame_budget();
/// A stream's launch has more arguments of its own than a frame's.
const Budget& stream_budget();

/// How a stage takes its window. kernels/walk/window.cuh has the functions of each.
enum class WindowForm {
  small,
  large,
  separable,
  whole_tile, ///< In its own way, by kernels/walk/tile.cuh.
  wide,       ///< Too tall for a tile, and alone in its pass: kernels/stages/wide.cuh.
};

/// For a node that has a `function`.
WindowForm form_of(const Node& node);
/// Whether it has a `function` of that form.
bool has_form(const Node& node, WindowForm form);
inline bool is_wide(const Node& node) { return has_form(node, WindowForm::wide); }
inline bool takes_whole_tile(const Node& node) { return has_form(node, WindowForm::whole_tile); }
/// Whether a node's window lives in a tile of shared memory, and not in registers.
bool needs_tile(const Node& node);
/// The same for one input of an expression.
bool reads_from_tile(const Input& input);
/// How many channels of a bilateral filter share their weights.
int coupled_channels(const Node& node);
/// The shared memory that a node's stage needs after its tile.
int bytes_after_tile(const Node& node);
inline bool has_tiles(const Pass& pass) { return pass.any(needs_tile); }

/// Rows of one channel that the walk of its first plane keeps in registers between one input row
/// and the next.
int register_rows(const Pass& pass);
/// Those that its windows leave for the shorter paths of a graph to wait in.
int spare_rows(const Pass& pass);

/// Whether it has both 8-bit samples and wider ones.
bool mixes_depths(const Pass& pass);

/// Whether it has a kernel of its own, and is no walk down rows.
inline bool runs_alone(const Pass& pass) {
  return pass.front().has(kStandalone) || pass.front().moves_by<Transpose>() != nullptr;
}

} // namespace rowflow::detail::cuda
