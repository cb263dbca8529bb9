#pragma once

#include "backends/cuda/codegen/tuning.hpp"
#include "backends/cuda/wiring.hpp"
#include "schedule/pass.hpp"
#include "schedule/placement.hpp"
#include "shared/arguments.cuh"

#include <rowflow/image.hpp>

#include <array>
#include <optional>
#include <vector>

namespace rowflow::detail::cuda {

/// Rows [top, bottom) of a pass's output. With chroma that is halved downward, `top` is even.
struct RowRange {
  int top = 0;
  int bottom = 0;
};

/// Room for any pass's. A kernel takes as much of it as it has planes.
using PassLaunch = kernels::LaunchWith<kernels::kMostLoadedPlanes>;

/// What a pass reads and writes, as the GPU addresses it.
struct PassImages {
  ConstImageView source;
  std::optional<ImageView> output;
  std::array<ConstImageView, kernels::kMostLoadedPlanes> loads{}; ///< For each further plane.
};

/// Says where a pass's planes lie, in the terms of its kernel.
class PlaneLayout {
public:
  PlaneLayout(const Pass& pass, int lane_pixels);

  /// Whether the sizes allow the aligned kernel. A frame's addresses may still not.
  [[nodiscard]] bool can_align() const;
  /// Whether a crop puts the lanes of an aligned input off their vectors.
  [[nodiscard]] bool is_skewed() const;

  /// Fills in each plane but for how it is cut among warps. Chroma that a conversion reads or
  /// writes belongs to the first plane's walk: it gets no rows, and must be aligned for that to be.
  void lay(const PassImages& images, RowRange rows, PassLaunch& launch) const;

  [[nodiscard]] const std::vector<Wiring::Plane>& loads() const { return loads_; }

  /// Cuts the planes that have rows among warps. Returns how many blocks that takes.
  int cut(const Tiling& tiling, int block_warps, kernels::PlaneArguments* planes) const;

private:
  /// How one channel of the input lies under the output.
  struct Mapping {
    Placement placement;
    Rect readable;

    [[nodiscard]] int origin_x() const;
  };

  /// Each returns whether the lanes are aligned.
  bool lay_source(const ConstImageView& input, int channel, int pixels,
                  kernels::PlaneArguments& plane) const;
  bool lay_rows(const ConstImageView& input, int channel, const Mapping& mapping, int pixels,
                kernels::PlaneArguments& plane) const;
  bool lay_sink(const ImageView& output, int channel, int pixels,
                kernels::PlaneArguments& plane) const;

  const Layout* input_;
  const Layout* output_;
  ChromaPath chroma_path_;
  int width_;
  int sink_pixel_bytes_;
  bool gathers_;
  bool reads_bitmap_;
  int pixels_;
  int moved_pixels_;
  int chroma_reach_;
  bool filters_chroma_;
  Mapping main_;
  Mapping chroma_;
  int chroma_shift_ = 0;
  std::vector<Wiring::Plane> loads_;
  std::vector<Mapping> load_mappings_;
};

} // namespace rowflow::detail::cuda
