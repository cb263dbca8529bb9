#pragma once

// What the host hands to a pass's kernel. The host includes this file too.

namespace rowflow::kernels {

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;

constexpr int kWarpLanes = 32;

/// Shared memory in which a warp rearranges one row, with room to read past it.
constexpr int scratch_bytes(int lane_bytes) { return kWarpLanes * lane_bytes + 16; }

/// What a stage can count on. A sink with wider lanes gets more.
constexpr int kScratchBytes = scratch_bytes(32);

/// Shared memory that one warp needs for the rows of a tall window.
constexpr int tile_bytes(int radius_y, int cells_per_lane) {
  return (2 * radius_y + 1) * cells_per_lane * 4 * kWarpLanes;
}

/// The widest load or store that divides a lane's bytes.
constexpr int vector_bytes(int lane_bytes) {
  return lane_bytes % 16 == 0 ? 16 : lane_bytes % 8 == 0 ? 8 : 4;
}

/// Lanes at each end of a warp that only feed their neighbours.
constexpr int halo_lanes(int reach_x, int pixels_per_lane) {
  return (reach_x + pixels_per_lane - 1) / pixels_per_lane;
}

/// The items in a row of a plane that goes with a frame: whole lanes, however wide those are.
constexpr int field_pitch(int width) { return (width + 15) & -16; }

/// Columns [left, right) and rows [top, bottom), in the coordinates of the pass's output.
struct Bounds {
  int left;
  int top;
  int right;
  int bottom;
};

/// Enough to divide any warp's number exactly.
constexpr int kReciprocalBits = 40;

struct AxisTap;

/// Enough to place any pixel exactly, to half a unit of its weights.
constexpr int kStepBits = 47;

/// One direction of a resize. Pixels of the input are `output` units long, and those of the picture
/// that it becomes `input` units.
struct Scale {
  u32 input;
  u32 output;
  int offset; ///< Where the picture starts in the output.
  int length; ///< Of the picture.
  /// Half an output pixel in the input, rounded up, with `kStepBits` after the point.
  u64 half_step;
  /// Added to each position, in the same units. Chroma has one where it is not centred alike in the
  /// input and the picture.
  i64 start;
};

/// What a source needs to resize or remap its plane.
struct Gather {
  /// One for each column and row of the output, or for listed taps `input` of its `Scale`.
  const AxisTap* columns;
  const AxisTap* rows;
  const int* map; ///< In place of those two.
  Scale across;
  Scale down;
  u64 reciprocal; ///< `area_reciprocal` of the two `input`s' product.
  int width;      ///< Of the input.
  int height;
  int output_width;
  float fill; ///< What lies outside the picture. With holes, it is their value.
  float alpha;
};

/// The work on one plane. It is cut into strips of rows and spans of columns, one of each a warp.
struct PlaneArguments {
  const u8* source;       ///< The input pixel under output pixel (0, 0).
  const u8* source_begin; ///< No byte outside [source_begin, source_end) is read.
  const u8* source_end;
  u8* sink;             ///< Null if only statistics are wanted.
  u64 spans_reciprocal; ///< Rounded up, with `kReciprocalBits` after the point.
  int source_pitch;     ///< Negative for a vertical flip.
  int sink_pitch;
  int chroma_shift; ///< Bytes from a lane's packed luma to its chroma, which a flip can part.
  Bounds readable;  ///< The input pixels that can matter.
  int safe_top;     ///< In rows [safe_top, safe_bottom), no lane's loads can leave the plane.
  int safe_bottom;
  int wrap_row; ///< In a stream, rows from here on lie `ring_rows` earlier in the source.
  int ring_rows;
  int width;
  int top; ///< Rows [top, bottom) are produced.
  int bottom;
  int strip_rows;
  int span_lanes; ///< Lanes of a warp that produce pixels.
  int spans;
  int first_block;
  bool aligned;      ///< Edges lie between lanes, and lanes on vectors but for a skewed source's.
  bool sink_aligned; ///< The sink's lanes, at least, are on a vector's boundary.

  // A source in a CUDA array has these for its pointers, and a pitch of 1 or -1.
  int array_row_bytes;
  int array_x; ///< In bytes.
  int array_y;
  u64 array; ///< A surface object.

  Gather gather;
};

/// A pass's statistics.
struct Totals {
  u64* running;   ///< Zero between frames.
  u64* published; ///< Where the last block moves them. Null while more of the frame is to come.
  u32* finished_blocks;
  int count;
};

constexpr int kMaxPlaneArguments = 3;

struct Launch {
  PlaneArguments
      planes[kMaxPlaneArguments]; ///< The plane that stages work on, then those of U and V.
  Totals totals;
  u64* alarm;        ///< Set to 1 by a stage that refuses the frame.
  int counter_bytes; ///< Shared memory holds the statistics' counters, then `warp_bytes` for each
                     ///< warp.
  int warp_bytes;
};

/// For a pass that loads further planes.
template <int kLoads> struct LaunchWith : Launch { PlaneArguments loads[kLoads]; };
constexpr int kMostLoadedPlanes = 8;
static_assert(sizeof(LaunchWith<1>) == sizeof(Launch) + sizeof(PlaneArguments));

constexpr int kMaxParameters = 4;

struct StageArguments {
  Bounds frame; ///< The input of a stage that sees neighbours.
  /// What a statistic measures, or the whole frame for a stage that needs its place in it.
  Bounds region;
  u32 parameters[kMaxParameters];
  int shared_offset; ///< Of a tile in its warp's shared memory, or of a statistic's counters.
  union {
    int first_total; ///< Of a statistic.
    u32 blank;       ///< The bits of the cell that a blank border is filled with.
  };
};

} // namespace rowflow::kernels
