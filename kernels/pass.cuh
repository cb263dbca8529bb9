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
struct NoChroma {
  static constexpr int kStages = 0;
};

/// Moves planes of chroma, in blocks of the same launch. Both of its walks are so small that one
/// kernel has them, and an odd chroma pitch does not slow the luma.
template <int kPixels, class Source, class Sink> struct ChromaPlanes {
  static constexpr int kStages = 0;

  template <class Main>
  static __forceinline__ void run(const Launch& launch, u32 block, const StageArguments* /*none*/) {
    // Picked in place: from a function, the plane leaves the uniform registers.
    const bool second = block >= launch.planes[2].first_block;
    const PlaneArguments plane = second ? launch.planes[2] : launch.planes[1];
    if (plane.aligned) {
      Walk<Shape<kPixels, true, 4, Main::kStreamed>, Source, Sink>::run(launch, plane, block, 0,
                                                                        nullptr);
    } else {
      Walk<Shape<kPixels, false, 2, Main::kStreamed>, Source, Sink>::run(launch, plane, block, 0,
                                                                         nullptr);
    }
  }
};

/// The same with stages, whose arguments come last. It has one walk, which is aligned if luma's is.
template <int kPixels, int kDepth, class Source, class Sink, class... Stages>
struct FilteredChroma {
  static constexpr int kStages = sizeof...(Stages);

  template <class Main>
  static __forceinline__ void run(const Launch& launch, u32 block,
                                  const StageArguments* arguments) {
    const bool second = block >= launch.planes[2].first_block;
    const PlaneArguments plane = second ? launch.planes[2] : launch.planes[1];
    Walk<Shape<kPixels, Main::kAligned, kDepth, Main::kStreamed>, Source, Sink, Stages...>::run(
        launch, plane, block, 0, arguments);
  }
};

template <class Main, class Chroma, int kStages>
__forceinline__ void run_block(const Launch& launch, u32 block,
                               const StageArguments (&arguments)[kStages]) {
  const u32 main_blocks = launch.planes[1].first_block;
  if constexpr (!kSame<Chroma, NoChroma>) {
    if (block >= main_blocks) {
      Chroma::template run<Main>(launch, block, arguments + (kStages - Chroma::kStages));
      return;
    }
  }
  Main::run(launch, launch.planes[0], block, main_blocks, arguments);
}

} // namespace rowflow::kernels
