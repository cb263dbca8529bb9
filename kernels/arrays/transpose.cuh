#pragma once

#include "shared/array_launches.cuh"
#include "walk/lanes.cuh"

namespace rowflow::kernels::arrays {

/// Transposes elements of `kBytes`, at any alignment. A thread turns four rows of a lane in its
/// registers, which makes whole words of every element size. Shared memory then joins those into
/// rows of the sink, so both sides move aligned vectors.
template <int kBytes> class Transpose {
public:
  using Launch = TransposeLaunch;
  static constexpr int kThreads = kTileThreads;
  /// Enough that some are always waiting for memory while others turn and store.
  static constexpr int kResidentBlocks = kBytes % 3 == 0 ? 4 : 6;

  static __forceinline__ void run(const Launch& launch) {
    __shared__ uint4 vectors[(kColumns * kTurnedBytes) / kVectorBytes + kTileLanes + 1];
    u8* turned = reinterpret_cast<u8*>(vectors);
    const Tile tile = find_tile(launch);
    Lane lanes[4];
    load(launch, tile, lanes);
    turn(lanes, turned);
    __syncthreads();
    if (is_aligned(launch.sink, launch.sink_pitch, kVectorBytes)) {
      store<true>(launch, tile, turned);
    } else {
      store<false>(launch, tile, turned);
    }
  }

private:
  static constexpr int kLaneBytes = tile_lane_bytes(kBytes);
  static constexpr int kLaneWords = kLaneBytes / 4;
  static constexpr int kLaneColumns = kLaneBytes / kBytes;
  static constexpr int kColumns = tile_columns(kBytes);
  static constexpr int kTurnedBytes = kTileRows * kBytes;
  /// Blocks go down bands of tiles, so that neighbours in time are neighbours in both arrays.
  static constexpr u32 kBandTiles = 4;

  template <int kWords> union Words {
    using Vector = Either<kWords % 4 == 0, uint4, Either<kWords % 2 == 0, uint2, u32>>;
    static constexpr int kVectors = kWords * 4 / sizeof(Vector);

    u32 words[kWords];
    Vector vectors[kVectors];
  };
  using Lane = Words<kLaneWords>;
  using Column = Words<kBytes>; ///< Of four rows.

  /// In elements of the source.
  struct Tile {
    u32 x;
    u32 y;
    int columns;
    int rows;
  };

  static __forceinline__ u32 misalignment(const u8* address, u32 bytes) {
    return static_cast<u32>(reinterpret_cast<u64>(address)) % bytes;
  }

  static __forceinline__ bool is_aligned(const u8* first_row, i64 pitch, u32 bytes) {
    return misalignment(first_row, bytes) == 0 && static_cast<u32>(pitch) % bytes == 0;
  }

  /// Each lane's columns lie one vector further on, which puts a warp's writes in different banks.
  static __forceinline__ u32 turned_offset(u32 column) {
    return column * kTurnedBytes + column / kLaneColumns * kVectorBytes;
  }

  static __forceinline__ Tile find_tile(const Launch& launch) {
    const u32 top = blockIdx.x / (kBandTiles * launch.tiles_across) * kBandTiles;
    const u32 in_band = blockIdx.x - top * launch.tiles_across;
    const u32 depth = min(kBandTiles, launch.tiles_down - top);
    const u32 x = in_band / depth * kColumns;
    const u32 y = (top + in_band % depth) * kTileRows;
    return {x, y, min(static_cast<int>(launch.width - x), kColumns),
            min(static_cast<int>(launch.height - y), kTileRows)};
  }

  /// Reads no byte outside the rows. What lies past an edge gets no particular value.
  static __forceinline__ void load(const Launch& launch, const Tile& tile, Lane (&lanes)[4]) {
    const u32 x = tile.x + threadIdx.x % kTileLanes * kLaneColumns;
    const int first_row = threadIdx.x / kTileLanes * 4;
    const u8* from[4];
#pragma unroll
    for (int row = 0; row < 4; ++row) {
      const u32 y = tile.y + min(first_row + row, tile.rows - 1);
      from[row] = launch.source + y * launch.source_pitch + u64{x} * kBytes;
    }
    const int bytes_left = min(static_cast<int>(launch.width - x), 2 * kLaneColumns) * kBytes;
    if (bytes_left >= kLaneBytes &&
        is_aligned(launch.source, launch.source_pitch, sizeof(typename Lane::Vector))) {
      load_vectors(from, lanes);
    } else if (bytes_left >= kLaneBytes + 4 &&
               (x > 0 || is_aligned(launch.source, launch.source_pitch, 4))) {
      load_words(from, lanes);
    } else {
      load_bytes(from, min(bytes_left, kLaneBytes), lanes);
    }
  }

  static __forceinline__ void load_vectors(const u8* (&from)[4], Lane (&lanes)[4]) {
#pragma unroll
    for (int row = 0; row < 4; ++row) {
#pragma unroll
      for (int i = 0; i < Lane::kVectors; ++i) {
        lanes[row].vectors[i] =
            __ldg(reinterpret_cast<const typename Lane::Vector*>(from[row]) + i);
      }
    }
  }

  static __forceinline__ void load_words(const u8* (&from)[4], Lane (&lanes)[4]) {
#pragma unroll
    for (int row = 0; row < 4; ++row) {
      const u32 skew = misalignment(from[row], 4);
      const u32* words = reinterpret_cast<const u32*>(from[row] - skew);
      u32 low = __ldg(words);
#pragma unroll
      for (int i = 0; i < kLaneWords; ++i) {
        const u32 high = __ldg(words + i + 1);
        lanes[row].words[i] = __funnelshift_r(low, high, 8 * skew);
        low = high;
      }
    }
  }

  /// Slow and small: only lanes at the two ends of a row come here.
  static __forceinline__ void load_bytes(const u8* (&from)[4], int count, Lane (&lanes)[4]) {
#pragma unroll
    for (int row = 0; row < 4; ++row) {
      lanes[row] = {};
    }
#pragma unroll 1
    for (int byte = count - 1; byte >= 0; --byte) {
#pragma unroll
      for (int row = 0; row < 4; ++row) {
        u32(&words)[kLaneWords] = lanes[row].words;
#pragma unroll
        for (int i = kLaneWords - 1; i > 0; --i) {
          words[i] = __funnelshift_l(words[i - 1], words[i], 8);
        }
        words[0] = words[0] << 8 | __ldg(from[row] + byte);
      }
    }
  }

  /// Bytes `first` and `first + 1` of a column, in the low half.
  static __forceinline__ u32 two_bytes(const Lane (&lanes)[4], int column, int first) {
    const int low = column * kBytes + first % kBytes;
    const int high = column * kBytes + (first + 1) % kBytes;
    return __byte_perm(lanes[first / kBytes].words[low / 4],
                       lanes[(first + 1) / kBytes].words[high / 4], low % 4 | (4 + high % 4) << 4);
  }

  static __forceinline__ u32 column_word(const Lane (&lanes)[4], int column, int word) {
    if constexpr (kBytes % 4 == 0) {
      return lanes[word * 4 / kBytes].words[column * kBytes / 4 + word % (kBytes / 4)];
    } else {
      return __byte_perm(two_bytes(lanes, column, 4 * word), two_bytes(lanes, column, 4 * word + 2),
                         0x5410);
    }
  }

  static __forceinline__ void turn(const Lane (&lanes)[4], u8* turned) {
    u8* first = turned + turned_offset(threadIdx.x % kTileLanes * kLaneColumns) +
                threadIdx.x / kTileLanes * sizeof(Column);
#pragma unroll
    for (int x = 0; x < kLaneColumns; ++x) {
      Column column;
#pragma unroll
      for (int i = 0; i < kBytes; ++i) {
        column.words[i] = column_word(lanes, x, i);
      }
#pragma unroll
      for (int i = 0; i < Column::kVectors; ++i) {
        reinterpret_cast<typename Column::Vector*>(first + x * kTurnedBytes)[i] = column.vectors[i];
      }
    }
  }

  static __forceinline__ uint4 read_skewed(const u8* turned, u32 offset) {
    const u32* words = reinterpret_cast<const u32*>(turned) + offset / 4;
    const u32 bits = 8 * (offset % 4);
    return {__funnelshift_r(words[0], words[1], bits), __funnelshift_r(words[1], words[2], bits),
            __funnelshift_r(words[2], words[3], bits), __funnelshift_r(words[3], words[4], bits)};
  }

  /// A row of the sink is some bytes up to a boundary, whole vectors, and the bytes that are left.
  template <bool kAligned>
  static __forceinline__ void store(const Launch& launch, const Tile& tile, const u8* turned) {
    constexpr u32 kRowVectors = kTurnedBytes / kVectorBytes;
    u8* corner = launch.sink + tile.x * launch.sink_pitch + u64{tile.y} * kBytes;
    const u32 bytes = tile.rows * kBytes;
    const auto head_of = [&](const u8* row) {
      return kAligned ? 0 : min((0 - misalignment(row, kVectorBytes)) % kVectorBytes, bytes);
    };

#pragma unroll
    for (u32 round = 0; round < kColumns * kRowVectors / kThreads; ++round) {
      const u32 i = round * kThreads + threadIdx.x;
      const u32 column = i / kRowVectors;
      u8* row = corner + column * launch.sink_pitch;
      const u32 offset = head_of(row) + i % kRowVectors * kVectorBytes;
      const u32 from = turned_offset(column) + offset;
      const uint4 vector =
          kAligned ? *reinterpret_cast<const uint4*>(turned + from) : read_skewed(turned, from);
      if (column < tile.columns && offset + kVectorBytes <= bytes) {
        *reinterpret_cast<uint4*>(row + offset) = vector;
      }
    }

    if (!kAligned || bytes % kVectorBytes != 0) {
      const u32 byte = threadIdx.x % kVectorBytes;
      for (u32 column = threadIdx.x / kVectorBytes; column < tile.columns;
           column += kThreads / kVectorBytes) {
        u8* row = corner + column * launch.sink_pitch;
        const u32 head = head_of(row);
        const u32 tail = bytes - (bytes - head) % kVectorBytes + byte;
        if (byte < head) {
          row[byte] = turned[turned_offset(column) + byte];
        }
        if (tail < bytes) {
          row[tail] = turned[turned_offset(column) + tail];
        }
      }
    }
  }
};

} // namespace rowflow::kernels::arrays
