#pragma once

#include "graph/arithmetic.hpp"
#include "image/layout.hpp"
#include "shared/edge_map.cuh"
#include "shared/packed.cuh"
#include "shared/resampling.cuh"

#include <array>
#include <cstddef>
#include <cstdint>

// The SIMD rows: functions of one row, compiled for each instruction set.
//
// A kernel covers exactly `count` items if there are `kBlock` or more, by letting its last vector
// overlap the one before. With fewer it may read and write as if there were `kBlock`. So its input
// must not be its output, though that of `mix` and `look_up` may be if `count` is whole blocks.
// Those that accumulate, as the statistics and `follow` do, visit each item once and overrun
// nothing.

namespace rowflow::detail::cpu {

using u8 = std::uint8_t;

inline constexpr int kBlock = 128;
inline constexpr int kCacheLine = 64;

#ifdef __aarch64__
/// Arm's cores write whole lines without reading them first, unless they have been fetched.
inline constexpr bool kFetchesOutput = false;
#else
inline constexpr bool kFetchesOutput = true;
#endif

struct Span {
  const u8* first = nullptr;
  int bytes = 0;
};

/// Parts of frames that a later row needs. A kernel fetches them into the cache bit by bit as it
/// goes, so that waiting for memory and computing overlap.
struct Ahead {
  Span input;
  Span output;
};

using ByteTable = std::array<u8, 256>;

/// Rows of samples, and the rows of a tensor's elements that they become.
struct Elements {
  struct Channel {
    Linear line; ///< Rounded once, as a `Blend` is.
    const u8* in;
    u8* out;
  };

  SampleType from;
  bool are_halves;
  int channels;
  std::array<Channel, 3> rows;
  bool go_past_caches = false; ///< Each `out` is then whole cache lines.
};

/// sample > level ? above : below
struct Choice {
  float level;
  float above;
  float below;
};

/// clamp((sample ^ flip) + offset, least, greatest)
struct Ramp {
  u8 flip;
  int offset;
  u8 least;
  u8 greatest;
};

/// What a weighted sum is kept in. Its terms are rows of the same, except for the last two.
enum class Lanes {
  u16,
  i32,
  f32,
  i64,   ///< Of `i32` rows.
  pairs, ///< 32 bits, of rows that `pair_up` made, with a pair of 16-bit weights for each.
};

struct Term {
  const u8* row = nullptr;
  const u8* twin = nullptr;      ///< A second row with the same weight.
  std::uint32_t weight = 0;      ///< As the bits of a 32-bit lane.
  std::uint32_t high_weight = 0; ///< For `pairs`: what the weights have above 16 bits.
};

/// From a sum of integers to a result: (start + sum) / divisor - lift, then abs, then + offset.
/// `start` rounds, and with `lift` divisors in it keeps 16 and 32-bit dividends positive.
struct Rounding {
  std::int64_t start = 0;
  std::int64_t divisor = 1;
  std::uint32_t multiplier = 0; ///< Divides, with the shift. 0 for a power of two.
  int shift = 0;
  std::int32_t lift = 0;
  bool drops_sign = false;
  std::int32_t offset = 0;
};

/// The same for floats: sum * factor, then abs, then + offset.
struct Scaling {
  float factor = 1;
  bool drops_sign = false;
  float offset = 0;
};

struct Sum {
  Lanes lanes = Lanes::u16;
  /// Those with a weight of 1 come first, then those with a twin. `pairs` has neither.
  const Term* terms = nullptr;
  int unit_terms = 0;
  int twin_terms = 0;
  int all_terms = 0;
  bool has_high_weights = false;
  Rounding rounding;
  Scaling scaling;
  /// Integers saturate to this. With none, they are stored as the terms of another sum.
  std::optional<SampleType> result;
  u8* out = nullptr;
};

/// Of bytes: (weights . rows) * reciprocal / 2^15, rounded, then abs, then + offset. Every sum of
/// its products fits 16 bits.
struct SmallMask {
  static constexpr int kMostPairs = 5;

  int pairs = 1;
  std::array<const u8*, std::size_t{2} * kMostPairs> rows{};
  std::array<std::int8_t, std::size_t{2} * kMostPairs> weights{};
  std::int16_t reciprocal = 0;
  bool drops_sign = false;
  std::int16_t offset = 0;
};

/// Blends of the same one or three rows, as `Blend` defines them.
struct Mix {
  struct Result {
    std::array<float, 3> weights{};
    float offset = 0;
    u8* out = nullptr;
  };

  SampleType from = SampleType::u8;
  SampleType to = SampleType::u8;
  int inputs = 1;
  std::array<const u8*, 3> rows{};
  int outputs = 0;
  std::array<Result, 3> results{};
};

/// A row of weights for each of R, G and B.
using Matrix3 = std::array<std::array<float, 3>, 3>;

/// Neighbouring bytes are often equal, and a count cannot rise until its last rise is stored.
inline constexpr int kCountCopies = 8;
/// The padding keeps one value's copies from lying 4 KiB apart, which would look like one address.
using ByteCounts = std::array<std::array<std::uint32_t, 256 + 16>, kCountCopies>;

/// A rectangle of pixels. The pitch is negative if it is upside down.
template <class Byte> struct Tile {
  Byte* first;
  std::ptrdiff_t pitch;
};

/// Some bytes of a result's 16, out of the 16 at an offset in the input.
struct alignas(16) Piece {
  static constexpr int kBytes = 16;
  static constexpr u8 kNothing = 0x80;

  std::array<u8, kBytes> lanes;
};

/// The pieces of each 16 bytes of a result. The last 16 overlap those before them.
struct Picks {
  const Piece* pieces;
  /// For each block. Those with the same pieces share them, which then stay in the first cache.
  const std::int32_t* first_pieces;
  const std::int32_t* offsets; ///< For each piece of each block.
  int pieces_to_a_block;
  int bytes;
};

/// How far a resized sample lies between two others.
union Share {
  std::array<std::int16_t, 2> weights; ///< Of the two, if they have 8 bits.
  float fraction;
};

inline Share share_of(const kernels::AxisTap& tap, SampleType type) {
  Share share{};
  if (type == SampleType::u8) {
    share.weights = {static_cast<std::int16_t>((1 << kernels::kWeightBits) - tap.weight),
                     static_cast<std::int16_t>(tap.weight)};
  } else {
    share.fraction = tap.fraction;
  }
  return share;
}

/// What a map's position has after the point: across in the low byte, and down in the high one.
using Fractions = std::uint16_t;

/// A plane that is read in any order.
struct Picture {
  Tile<const u8> pixels;
  int width;
  int height;
  int pixel_bytes;
  const u8* fill; ///< The pixel that lies everywhere outside.
};

/// One row of a `SourceMap`.
struct MapRow {
  const std::int32_t* words;
  bool is_narrow;
  int y;
  int count;
};

/// For each position, the two pixels above it, the two below, and its `Fractions`.
struct Corners {
  u8* upper;
  u8* lower;
  u8* fractions;
};

/// What one row of a `Bilateral` reads, for each channel. 8-bit samples are widened to 16.
struct BilateralRow {
  struct Neighbour {
    std::array<const u8*, 3> rows;
    std::uint32_t exponent_bits; ///< Of its place: a float, or for bytes two 16-bit lanes.
  };

  ByteWeights byte_weights;
  float by_difference;
  int channels;
  std::array<const u8*, 3> centre{};
  const Neighbour* neighbours = nullptr;
  int count = 0;
};

struct MosaicRow {
  bool is_malvar;
  bool has_red;
  int first_green; ///< 0 or 1.
};

namespace program {
struct Run;
} // namespace program

/// `step` is the number of samples in a pixel. Counts are of samples unless they say otherwise.
struct Kernels {
  const char* instruction_set;

  // points-inl.hpp
  void (*linear)(SampleType type, Linear line, const u8* in, u8* out, int count,
                 const Ahead& ahead);
  void (*choose)(SampleType type, Choice choice, const u8* in, u8* out, int count,
                 const Ahead& ahead);
  void (*ramp)(Ramp ramp, const u8* in, u8* out, int count, const Ahead& ahead);
  /// Of 16-bit samples.
  void (*at_most)(int greatest, const u8* in, u8* out, int count, const Ahead& ahead);
  void (*look_up)(const ByteTable& table, const u8* in, u8* out, int count, const Ahead& ahead);

  // sums-inl.hpp
  void (*widen)(int from_bytes, int to_bytes, const u8* in, u8* out, int count);
  /// Joins each 16-bit sample and the next pixel's in 32 bits, each less 2^15.
  void (*pair_up)(int step, const u8* in, u8* out, int count);
  /// Several sums in one kind of lanes go side by side, so that rows are fetched once for all.
  void (*add_up)(const Sum* first, int sums, int count, const Ahead& ahead);

  // small_mask-inl.hpp. Null where the processor would gain nothing by it.
  void (*small_mask)(const SmallMask& mask, u8* out, int count, const Ahead& ahead);

  // gradient-inl.hpp. The three rows hold integer samples widened to twice their size.
  void (*gradient)(SampleType type, bool is_l1, const u8* const* rows, int step, u8* out, int count,
                   const Ahead& ahead);
  /// A choice by the L2 gradient of 8-bit samples, which needs no root.
  void (*choose_by_gradient)(Choice choice, const u8* const* rows, int step, u8* out, int count,
                             const Ahead& ahead);
  /// Of three rows of one channel that are not widened.
  double (*sum_squared_gradients)(SampleType type, const u8* const* rows, int count,
                                  const Ahead& ahead);

  // ranks-inl.hpp
  void (*extreme)(SampleType type, Rank rank, const u8* const* rows, int size, u8* out, int count,
                  const Ahead& ahead);
  void (*sort_columns)(SampleType type, const u8* const* rows, int size, u8* const* sorted,
                       int count, const Ahead& ahead);
  void (*median)(SampleType type, const u8* const* sorted, int size, int step, u8* out, int count,
                 const Ahead& ahead);
  /// Of bytes whose highest bit is flipped. `size` is odd, and at most 255.
  void (*median_of_many)(const u8* const* samples, int size, u8* out, int count,
                         const Ahead& ahead);

  // bilateral-inl.hpp
  void (*bilateral)(SampleType type, const BilateralRow& row, u8* const* out, int count,
                    const Ahead& ahead);

  // pixels-inl.hpp
  void (*copy)(const u8* in, u8* out, int bytes, const Ahead& ahead);
  void (*split)(SampleType type, int step, const u8* in, u8* const* channels, int pixels,
                const Ahead& ahead);
  void (*join)(SampleType type, int step, const u8* const* channels, u8* out, int pixels,
               const Ahead& ahead);
  /// Replaces the last of each pixel's four samples in `out`.
  void (*restore_alpha)(SampleType type, const u8* in, u8* out, int count);
  void (*mirror)(int pixel_bytes, const u8* in, u8* out, int pixels, const Ahead& ahead);
  /// The size is the input's, and is covered exactly however small.
  void (*transpose)(int pixel_bytes, Tile<const u8> in, Tile<u8> out, int width, int height);

  // color-inl.hpp
  void (*luma)(SampleType type, const std::array<int, 3>& weights, const u8* const* rgb, u8* out,
               int count, const Ahead& ahead);
  void (*mix)(const Mix& mix, int count, const Ahead& ahead);
  /// A `Mix` with offsets of a half, of 8-bit pixels as they are stored. Null with no fused
  /// multiply-add.
  void (*mix_triples)(const Matrix3& matrix, bool is_bgr, const u8* in, u8* out, int pixels,
                      const Ahead& ahead);
  /// From pairs of U and V to a row of each, twice as wide.
  void (*repeat_chroma)(SampleType type, const u8* in, u8* const* channels, int pairs);
  /// From two rows of U and then two of V to pairs, half as wide.
  void (*average_chroma)(SampleType type, const u8* const* rows, u8* out, int pairs);

  // tensor-inl.hpp
  void (*to_elements)(const Elements& rows, int count, const Ahead& ahead);
  /// The same, with a mix of three rows of bytes to three in place of each `in`. Those are never
  /// stored, so the arithmetic goes on while memory takes the elements. Null with no fused
  /// multiply-add.
  void (*mix_to_elements)(const Mix& mix, const Elements& rows, int count, const Ahead& ahead);

  // resampling-inl.hpp. `pairs` are two rows, with the samples left and right of each position.
  /// From one row, or from two if the second is not null.
  void (*pick)(const Picks& picks, const u8* const* in, u8* const* out, const Ahead& ahead);
  /// `across` has a `Share` for each sample.
  void (*interpolate)(SampleType type, const u8* const* pairs, const u8* across, Share down,
                      u8* out, int count, const Ahead& ahead);
  /// The mean of each two pixels of 1, 2 or 4 bytes and the two below them.
  void (*halve)(const u8* const* two_rows, int step, u8* out, int count, const Ahead& ahead);
  /// The mean of each byte, the one below it, and those of the next pixel.
  void (*average_squares)(const u8* const* two_rows, int step, u8* out, int count,
                          const Ahead& ahead);
  void (*interpolate_each)(SampleType type, const u8* const* pairs, const u8* fractions, u8* out,
                           int count, const Ahead& ahead);
  void (*fetch_corners)(const Picture& picture, const MapRow& map, const Corners& to);

  // mosaic-inl.hpp. For Malvar's masks, the window's samples are widened to twice their size.
  void (*demosaic)(SampleType type, MosaicRow row, const u8* const* window, u8* const* rgb,
                   int count, const Ahead& ahead);

  // raw-inl.hpp, for integer samples.
  /// It touches no byte past the packed row.
  void (*unpack)(kernels::PackedLayout layout, const u8* in, u8* out, int pixels);
  /// Each bit that is set in any sample.
  std::uint32_t (*union_of)(SampleType type, const u8* in, int count);
  /// Copies three channels, with black for each pixel that reaches the level in one of them.
  void (*drop_clipped)(SampleType type, int level, const u8* const* in, u8* const* out, int count);
  /// Takes `in` for each sample of `out` that is below the level. `count` is whole blocks.
  void (*replace_unclipped)(SampleType type, int level, const u8* in, u8* out, int count);

  // edges-inl.hpp
  /// Of three widened rows: abs(gx) + abs(gy), with the gradient's direction in the bits above.
  void (*slopes)(const u8* const* rows, u8* out, int count, const Ahead& ahead);
  /// Of three rows of those, which are 0 from the last pixel to past the last word.
  void (*suppress_non_maxima)(const u8* const* rows, int low, int high, kernels::EdgeWord* out,
                              int words);
  /// Writes whole words.
  void (*draw_edges)(const kernels::EdgeWord* in, u8* out, int words);

  // fields-inl.hpp
  /// `darks` may be null.
  void (*flatten)(SampleType type, const u8* in, const float* gains, const float* darks, u8* out,
                  int count, const Ahead& ahead);
  void (*to_floats)(SampleType type, const u8* in, float* out, int count, const Ahead& ahead);
  /// To integer samples. Halves go upward, and NaN gives 0.
  void (*round_floats)(SampleType type, const float* in, u8* out, int count, const Ahead& ahead);
  /// `clahe`'s blend of two rows of pairs of 16-bit entries, the upper first.
  void (*blend_entries)(const u8* const* pairs, const float* across, float down, u8* out, int count,
                        const Ahead& ahead);
  /// Moves each average once. With no rate, it starts them.
  void (*follow)(SampleType type, std::optional<float> rate, const u8* in, float* averages, u8* out,
                 int count, const Ahead& ahead);

  // program.cpp
  /// `count` is whole blocks.
  void (*execute)(const program::Run& run, int count, const Ahead& ahead);

  // statistics-inl.hpp
  void (*count_bytes)(const u8* in, ByteCounts& counts, int count, const Ahead& ahead);
  /// For 16-bit samples and floats. One that has no bin gets the one past the last.
  void (*find_bins)(SampleType type, const Bins& bins, const u8* in, std::int32_t* out, int count,
                    const Ahead& ahead);
  RowSummary (*summarise)(SampleType type, const u8* in, int count, const Ahead& ahead);
  double (*sum)(SampleType type, const u8* in, int count, const Ahead& ahead);
  /// The sums are 32-bit integers, or doubles for floats.
  void (*add_to_columns)(SampleType type, const u8* in, std::uint32_t weight, u8* sums, int count,
                         const Ahead& ahead);
};

/// For the widest instruction set that this processor has. Null if it has none that will do.
const Kernels* best_kernels();

} // namespace rowflow::detail::cpu
