#pragma once

#include "backends/cuda/codegen/tuning.hpp"
#include "schedule/placement.hpp"
#include "shared/arguments.cuh"

#include <string>
#include <vector>

namespace rowflow::detail::cuda {

inline constexpr const char* kKernelName = "rowflow_pass";
/// What every GPU can give a block. The planner's limits keep a pass within it.
inline constexpr int kMostSharedBytes = 64 << 10;

/// A pass as a kernel: the few lines that name its templates, and the values that they take. It
/// needs no GPU. Sizes, pitches and adjustable parameters are no part of the text.
struct Program {
  explicit Program(const Pass& pass, Feed feed = Feed::frames);

  /// The kernel for frames that keep the promise of `PlaneArguments::aligned`, and the one for all
  /// others.
  std::string aligned_source;
  std::string general_source;
  /// Whether the sizes allow the aligned kernel. A frame's addresses may still not.
  bool can_align = false;

  std::vector<kernels::StageArguments> arguments;
  std::size_t chroma_stages = 0; ///< The last of those are for chroma.
  /// By the number of their stage, whose arguments do not yet have the address.
  std::vector<std::pair<std::size_t, SharedTable>> tables;
  /// Likewise, for those that need an address in a value's buffer.
  struct Address {
    std::size_t stage;
    const Value* value;
    std::size_t offset;
  };
  std::vector<Address> addresses;

  int lane_pixels = 0;
  int block_warps = 0;
  int counter_bytes = 0;
  int warp_bytes = 0;

  /// Gives a stage the address of its table on the device.
  void point_at(std::size_t stage, const void* table);

  [[nodiscard]] int shared_bytes() const { return counter_bytes + block_warps * warp_bytes; }
  /// The kernels that the pass can need at its size: the general one, and then any aligned one.
  [[nodiscard]] std::vector<std::string> sources() const;

private:
  /// Whether the edges of every stage's frame and region lie between lanes.
  [[nodiscard]] bool stages_can_align(int chroma_pixels) const;
};

/// Whether the passes can read inputs in CUDA arrays where they lie. A transposition and
/// packed samples need addresses, and so a copy.
bool reads_arrays(const std::vector<Pass>& passes);

inline kernels::Bounds bounds_of(const Rect& rect) {
  return {rect.x, rect.y, rect.x + rect.width, rect.y + rect.height};
}

} // namespace rowflow::detail::cuda
