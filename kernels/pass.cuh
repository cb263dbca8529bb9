#pragma once

#include "sinks/tensor.cuh"
#include "sources/bitmap.cuh"
#include "sources/gather.cuh"
#include "stages/convert.cuh"
#include "stages/point.cuh"
#include "walk/point.cuh"
#include "walk/walk.cuh"
#include "walk/window.cuh"

// What every generated kernel includes, before the headers of its stages. It names its templates
// and calls `run_block`.

namespace rowflow::kernels {

template <int kStages> struct AllArguments { StageArguments of[kStages]; };

/// For a format with no plane of chroma, or none that is kept.
struct NoChroma {};

/// Moves planes of chroma, in blocks of the same launch. Both of its walks are so small that one
/// kernel has them, and an odd chroma pitch does not slow the luma.
template <int kPixels, class Source, class Sink> struct ChromaPlanes {
  template <bool kStreamed> static __forceinline__ void run(const Launch& launch, u32 block) {
    const bool second = block >= launch.planes[2].first_block;
    const PlaneArguments plane = second ? launch.planes[2] : launch.planes[1];
    if (plane.aligned) {
      Walk<Shape<kPixels, true, 4, kStreamed>, Source, Sink>::run(launch, plane, block, 0, nullptr);
    } else {
      Walk<Shape<kPixels, false, 2, kStreamed>, Source, Sink>::run(launch, plane, block, 0,
                                                                   nullptr);
    }
  }
};

template <class Main, class Chroma>
__forceinline__ void run_block(const Launch& launch, u32 block, const StageArguments* arguments) {
  const u32 main_blocks = launch.planes[1].first_block;
  if constexpr (!kSame<Chroma, NoChroma>) {
    if (block >= main_blocks) {
      Chroma::template run<Main::kStreamed>(launch, block);
      return;
    }
  }
  Main::run(launch, launch.planes[0], block, main_blocks, arguments);
}

} // namespace rowflow::kernels
