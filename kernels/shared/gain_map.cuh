#pragma once

#include "shared/arguments.cuh"

// A flat field is held as 16-bit levels, at half the bytes of its gains, or as one byte of each if
// the other always repeats it, as it does in 8-bit pictures. The host includes this file too.

namespace rowflow::kernels {

/// `response` is the flat level less the dark, and `reciprocal` the nearest float to its inverse. A
/// dead pixel has no response, and no gain would mend it.
constexpr float field_gain(float mean, float response, float reciprocal) {
  return response > 0 ? mean * reciprocal : 1;
}

/// In the units of a frame whose white is `white`.
constexpr float field_dark(float level, int white) {
  return level * (static_cast<float>(white) / 65535);
}

/// The table starts with each channel's mean response, as a float.
constexpr int kFieldHeaderBytes = 32;

} // namespace rowflow::kernels
