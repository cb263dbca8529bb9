#pragma once

// The instruction sets that kernels are compiled for. This comes before any header of Highway's.

// The kernels keep vectors in arrays, which those of no fixed size cannot be.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Older instruction sets have higher numbers.
#define ROWFLOW_TARGET_HAS_KERNELS                                                                 \
  (HWY_TARGET < HWY_EMU128 && (!HWY_ARCH_X86 || HWY_TARGET <= HWY_SSE4))
