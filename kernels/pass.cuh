#pragma once

#include "demosaic.cuh"
#include "edges/ridges.cuh"
#include "edges/source.cuh"
#include "gather/source.cuh"
#include "inspection/flat_field.cuh"
#include "inspection/palette.cuh"
#include "motion/difference.cuh"
#include "point.cuh"
#include "recolor.cuh"
#include "sink.cuh"
#include "source.cuh"
#include "stages/gradient.cuh"
#include "stages/histogram.cuh"
#include "stages/mask.cuh"
#include "stages/point.cuh"
#include "stages/rank.cuh"
#include "tensor_sink.cuh"
#include "tones/census.cuh"
#include "tones/look_up.cuh"
#include "walk.cuh"
#include "window.cuh"

// All that a generated kernel includes. It names its templates and calls `run_block`.

namespace rowflow::kernels {

template <int kStages> struct AllArguments { StageArguments of[kStages]; };

/// For a format with no plane of chroma, or none that is kept.
struct NoChroma {};

/// Moves planes of chroma, in blocks of the same launch. Both of its walks are so small that one
/// kernel has them, and an odd chroma pitch does not slow the luma.
template <int kPixels, class Source, class Sink> struct ChromaPlanes {
  template <bool kStreamed> static __forceinline__ void run(const Launch& launch, u32 block) {
    const bool second = block >= launch.tracks[2].first_block;
    const Track track = second ? launch.tracks[2] : launch.tracks[1];
    if (track.aligned) {
      Walk<Shape<kPixels, true, 4, kStreamed>, Source, Sink>::run(launch, track, block, 0, nullptr);
    } else {
      Walk<Shape<kPixels, false, 2, kStreamed>, Source, Sink>::run(launch, track, block, 0,
                                                                   nullptr);
    }
  }
};

template <class Main, class Chroma>
__forceinline__ void run_block(const Launch& launch, u32 block, const StageArguments* arguments) {
  const u32 main_blocks = launch.tracks[1].first_block;
  if constexpr (!kSame<Chroma, NoChroma>) {
    if (block >= main_blocks) {
      Chroma::template run<Main::kStreamed>(launch, block);
      return;
    }
  }
  Main::run(launch, launch.tracks[0], block, main_blocks, arguments);
}

} // namespace rowflow::kernels
