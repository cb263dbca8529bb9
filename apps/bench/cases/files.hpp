#pragma once

#include "cases/cases.hpp"

#include <rowflow/chain.hpp>

#include <cstdint>

// The files that cases name, made in memory. Peers start from the same formulas, not from the SDK's
// reading of the files.

namespace rowflow::bench {

/// The case's chain, with the files that it names. They fit its frame.
Chain chain_of(const Case& spec);

struct Position {
  double x = 0;
  double y = 0;
};

// Where a pixel of the result comes from. It is never outside the frame, where libraries differ.

/// camera.yaml: the barrel distortion of a wide lens.
Position through_lens(Size frame, Position pixel);
/// map.npy: a tilted and slightly turned view.
Position through_keystone(Size frame, Position pixel);

/// curve.txt: more contrast, for 8 bits.
std::vector<std::uint8_t> contrast_curve();

/// What `flatfield` multiplies by and subtracts, for each pixel of the frame.
struct FlatField {
  std::vector<float> gains;
  std::vector<std::uint8_t> darks; ///< Empty for flat.pgm.
};

FlatField flat_field_of(const Case& spec);

} // namespace rowflow::bench
