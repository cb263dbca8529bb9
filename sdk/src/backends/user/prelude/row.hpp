#pragma once

// What the library hands to a user's compiled file. Both sides include it.

namespace rowflow::detail {

/// For each channel, the rows from the top of a window to its bottom. Each points at the first
/// pixel, and has its border on both sides.
struct UserWindows {
  const float* rows[3][15];
};

struct UserRow {
  const UserWindows* windows;
  const float* values; ///< Of the function's parameters.
  int y;
  int width;
  int height;
  int channel;
  float white;
};

} // namespace rowflow::detail
