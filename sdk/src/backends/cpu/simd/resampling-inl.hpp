// Resize and remap, as resampling.cuh defines them.

/// With `kPieces` 0 it takes their number as it comes.
template <int kRows, int kPieces>
HWY_INLINE void pick_blocks(const Picks picks, const u8* const* in, u8* const* out,
                            const Ahead& ahead) {
  constexpr int kGroup = kRows * kPieces > 4 ? 2 : 4;
  const hn::Full128<u8> block;
  const auto from = rows_of<kRows, u8>(in);
  const auto to = rows_of<kRows, u8>(out);
  const int pieces = kPieces > 0 ? kPieces : picks.pieces_to_a_block;
  const auto picked = [&](int index, int row) HWY_ATTR {
    auto result = hn::Zero(block);
    const i32* offset = picks.offsets + std::ptrdiff_t{index} * pieces;
    const Piece* piece = picks.pieces + picks.first_pieces[index];
    for (const Piece* end = piece + pieces; piece != end; ++piece, ++offset) {
      result = hn::Or(result, hn::TableLookupBytesOr0(hn::LoadU(block, from[row] + *offset),
                                                      hn::Load(block, piece->lanes.data())));
    }
    return result;
  };
  const int whole = picks.bytes / (kGroup * Piece::kBytes) * kGroup;
  Warmer warmer(ahead, whole / kGroup + 1);
  for (int first = 0; first < whole; first += kGroup) {
    warmer.turn();
    // All loads before any store, which might otherwise be to their address.
    hn::Vec<decltype(block)> results[kGroup][kRows];
    for (int i = 0; i < kGroup * kRows; ++i) {
      results[i / kRows][i % kRows] = picked(first + i / kRows, i % kRows);
    }
    for (int i = 0; i < kGroup * kRows; ++i) {
      hn::StoreU(results[i % kGroup][i / kGroup], block,
                 to[i / kGroup] + (first + i % kGroup) * Piece::kBytes);
    }
  }
  for (int index = whole; index * Piece::kBytes < picks.bytes; ++index) {
    for (int row = 0; row < kRows; ++row) {
      hn::StoreU(picked(index, row), block,
                 to[row] +
                     std::min(index * Piece::kBytes, std::max(picks.bytes - Piece::kBytes, 0)));
    }
  }
}

template <int kRows>
void pick_rows(const Picks& picks, const u8* const* in, u8* const* out, const Ahead& ahead) {
  switch (picks.pieces_to_a_block) {
  case 1:
    return pick_blocks<kRows, 1>(picks, in, out, ahead);
  case 2:
    return pick_blocks<kRows, 2>(picks, in, out, ahead);
  case 3:
    return pick_blocks<kRows, 3>(picks, in, out, ahead);
  case 4:
    return pick_blocks<kRows, 4>(picks, in, out, ahead);
  default:
    return pick_blocks<kRows, 0>(picks, in, out, ahead);
  }
}

inline void pick(const Picks& picks, const u8* const* in, u8* const* out, const Ahead& ahead) {
  (in[1] == nullptr ? pick_rows<1> : pick_rows<2>)(picks, in, out, ahead);
}

template <int kStep>
void halve_pixels(const u8* const* two_rows, u8* out, int count, const Ahead& ahead) {
  // Each sample beside that of the next pixel, for pixels of two and of four bytes.
  alignas(16) static constexpr u8 kPaired[][16] = {
      {0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 14, 13, 15},
      {0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15}};
  const Vec<u8> paired = hn::LoadDup128(Tag<u8>(), kPaired[kStep / 4]);
  const auto rows = rows_of<2, u8>(two_rows);
  sweep<kLanes<u8>>(count, ahead, [&](int start) HWY_ATTR {
    store_narrowed(out + start, [&](int part) HWY_ATTR {
      const auto sums = [&](const u8* row) HWY_ATTR {
        const Vec<u8> bytes = load(row + 2 * (start + part));
        return bits_as<i16>(pair_sums(kStep == 1 ? bytes : hn::TableLookupBytes(bytes, paired)));
      };
      // This product rounds, so it is (sum + 2) / 4.
      return hn::MulFixedPoint15(sums(rows[0]) + sums(rows[1]), all<i16>((1 << 15) / 4));
    });
  });
}

inline void halve(const u8* const* two_rows, int step, u8* out, int count, const Ahead& ahead) {
  (step == 1   ? halve_pixels<1>
   : step == 2 ? halve_pixels<2>
               : halve_pixels<4>)(two_rows, out, count, ahead);
}

inline void average_squares(const u8* const* two_rows, int step, u8* out, int count,
                            const Ahead& ahead) {
  const auto rows = rows_of<2, u8>(two_rows);
  sweep<kLanes<u8>>(count, ahead, [&](int x) HWY_ATTR {
    store(mean_of_four<u8>(load_once(rows[0] + x), load_once(rows[0] + x + step),
                           load_once(rows[1] + x), load_once(rows[1] + x + step)),
          out + x);
  });
}

HWY_INLINE Vec<float> between(Vec<float> first, Vec<float> second, Vec<float> fraction) {
  return hn::IfThenElse(hn::Eq(fraction, all<float>(0)), first,
                        first + (second - first) * fraction);
}

/// For samples wider than 8 bits. `across(x)` and `down(x)` give the fractions of those from x on.
template <class Sample, class Across, class Down>
HWY_INLINE void interpolate_wide(const u8* const* pairs, const Across& across, const Down& down,
                                 u8* out, int count, const Ahead& ahead) {
  const auto rows = rows_of<2, Sample>(pairs);
  sweep<kLanes<Sample>>(count, ahead, [&](int start) HWY_ATTR {
    store_narrowed(as<Sample>(out) + start, [&](int part) HWY_ATTR {
      const int x = start + part;
      const auto along = [&](const Sample* row) HWY_ATTR {
        const Vec<float> first = load_as<float>(row + 2 * x);
        const Vec<float> second = load_as<float>(row + 2 * x + kLanes<float>);
        return between(hn::ConcatEven(Tag<float>(), second, first),
                       hn::ConcatOdd(Tag<float>(), second, first), across(x));
      };
      const Vec<float> value = between(along(rows[0]), along(rows[1]), down(x));
      return kIsFloat<Sample> ? value : value + all<float>(0.5F);
    });
  });
}

inline void interpolate(SampleType type, const u8* const* pairs, const u8* across, Share down,
                        u8* out, int count, const Ahead& ahead) {
  if (type != SampleType::u8) {
    const auto each = [&](int x) HWY_ATTR { return load(as<float>(across) + x); };
    const auto same = [&](int /*x*/) HWY_ATTR { return all<float>(down.fraction); };
    return type == SampleType::u16 ? interpolate_wide<u16>(pairs, each, same, out, count, ahead)
                                   : interpolate_wide<float>(pairs, each, same, out, count, ahead);
  }
  constexpr int kBits = rowflow::kernels::kWeightBits;
  const auto rows = rows_of<2, u8>(pairs);
  const Vec<i32> lower_weight = all<i32>(down.weights[1]);
  sweep<kLanes<u8>>(count, ahead, [&](int start) HWY_ATTR {
    store_narrowed(out + start, [&](int part) HWY_ATTR {
      const int pair = 2 * (start + part);
      const auto along = [&](const u8* row) HWY_ATTR {
        PairedProducts products;
        products.add(load_as<i16>(row + pair), load(as<i16>(across) + pair));
        return products.sums();
      };
      const Vec<i32> upper = along(rows[0]);
      return hn::ShiftRight<2 * kBits>(hn::ShiftLeft<kBits>(upper) +
                                       (along(rows[1]) - upper) * lower_weight +
                                       all<i32>(1 << (2 * kBits - 1)));
    });
  });
}

inline void interpolate_each(SampleType type, const u8* const* pairs, const u8* fractions, u8* out,
                             int count, const Ahead& ahead) {
  constexpr int kBits = rowflow::kernels::kPositionBits;
  if (type != SampleType::u8) {
    const auto fraction = [](Vec<i32> units) HWY_ATTR {
      return hn::ConvertTo(Tag<float>(), units) * all<float>(1.0F / (1 << kBits));
    };
    const auto across = [&](int x) HWY_ATTR {
      return fraction(hn::And(load_as<i32>(as<u16>(fractions) + x), all<i32>(0xff)));
    };
    const auto down = [&](int x) HWY_ATTR {
      return fraction(hn::ShiftRight<8>(load_as<i32>(as<u16>(fractions) + x)));
    };
    return type == SampleType::u16
               ? interpolate_wide<u16>(pairs, across, down, out, count, ahead)
               : interpolate_wide<float>(pairs, across, down, out, count, ahead);
  }
  // Fractions of 5 bits let all of it stay in 16-bit lanes: a floor of a floor is one floor.
  const auto rows = rows_of<2, u8>(pairs);
  sweep<kLanes<u8>>(count, ahead, [&](int start) HWY_ATTR {
    store_narrowed(out + start, [&](int part) HWY_ATTR {
      const int pair = 2 * (start + part);
      const Vec<u8> both = load(fractions + pair);
      const auto along = [&](const u8* row) HWY_ATTR {
        const Vec<u8> samples = load(row + pair);
        return bits_as<i16>(hn::ShiftLeft<kBits>(even_bytes(samples)) +
                            (odd_bytes(samples) - even_bytes(samples)) * even_bytes(both));
      };
      const Vec<i16> upper = along(rows[0]);
      const Vec<i16> step = hn::MulHigh(hn::ShiftLeft<1>(along(rows[1]) - upper),
                                        bits_as<i16>(hn::ShiftLeft<15 - kBits>(odd_bytes(both))));
      return hn::ShiftRight<kBits>(upper + step + all<i16>(1 << (kBits - 1)));
    });
  });
}

/// For a pixel that has a corner outside the picture, and for those after a row's last whole
/// vector.
template <int kBytes>
HWY_NOINLINE void fetch_carefully(const Picture& picture, const MapRow& map, const Corners& to,
                                  int x) {
  constexpr int kBits = rowflow::kernels::kPositionBits;
  constexpr int kRest = (1 << kBits) - 1;
  const rowflow::kernels::Position at =
      map.is_narrow ? rowflow::kernels::from_narrow(map.words[x], x, map.y)
                    : rowflow::kernels::Position{map.words[2 * x], map.words[2 * x + 1]};
  as<Fractions>(to.fractions)[x] = (at.x & kRest) | (at.y & kRest) << 8;
  for (int corner = 0; corner < 4; ++corner) {
    const int column = (at.x >> kBits) + corner % 2;
    const int row = (at.y >> kBits) + corner / 2;
    const bool is_inside =
        column >= 0 && column < picture.width && row >= 0 && row < picture.height;
    std::memcpy((corner < 2 ? to.upper : to.lower) + (2 * x + corner % 2) * kBytes,
                is_inside ? picture.pixels.first + row * picture.pixels.pitch + column * kBytes
                          : picture.fill,
                kBytes);
  }
}

/// Four pixels, each with its right neighbour. Pixels of three samples are read and written with
/// part of a third, which takes half the instructions.
template <int kBytes> HWY_INLINE void fetch_four(const u8* row, const i32* offsets, u8* out) {
  if constexpr (kBytes == 1) {
    u64 all_four = 0;
    for (int i = 0; i < 4; ++i) {
      u16 pair = 0;
      std::memcpy(&pair, row + offsets[i], sizeof pair);
      all_four |= u64{pair} << 16 * i;
    }
    std::memcpy(out, &all_four, sizeof all_four);
  } else {
    using Pair = std::array<u8, kBytes % 3 == 0 ? kBytes / 3 * 8 : 2 * kBytes>;
    Pair pairs[4];
    for (int i = 0; i < 4; ++i) {
      std::memcpy(&pairs[i], row + offsets[i], sizeof(Pair));
    }
    for (int i = 0; i < 4; ++i) {
      std::memcpy(out + 2 * kBytes * i, &pairs[i], sizeof(Pair));
    }
  }
}

/// Addresses are worked out in vectors and loaded one by one: gather instructions are no quicker.
template <int kBytes>
void fetch_corners_of(const Picture picture, const MapRow map, const Corners to) {
  constexpr int kBits = rowflow::kernels::kPositionBits;
  constexpr int kStep = kLanes<i32>;
  constexpr int kChunk = 256;
  const u8* const upper = picture.pixels.first;
  const std::ptrdiff_t pitch = picture.pixels.pitch;
  const bool fits_32_bits = pitch * picture.height <= std::numeric_limits<i32>::max();
  const int whole = fits_32_bits ? map.count / kStep * kStep : 0;
  for (int start = 0; start < whole; start += kChunk) {
    const int count = std::min(kChunk, whole - start);
    HWY_ALIGN i32 offsets[kChunk];
    Vec<i32> any = all<i32>(0);
    for (int i = 0; i < count; i += kStep) {
      const int x = start + i;
      Vec<i32> across;
      Vec<i32> down;
      if (map.is_narrow) {
        const Vec<i32> steps = load(map.words + x);
        across = hn::ShiftLeft<kBits>(hn::Iota(Tag<i32>(), 0) + all<i32>(x)) +
                 hn::ShiftRight<16>(hn::ShiftLeft<16>(steps));
        down = all<i32>(map.y << kBits) + hn::ShiftRight<16>(steps);
      } else {
        hn::LoadInterleaved2(Tag<i32>(), map.words + 2 * x, across, down);
      }
      const Vec<i32> rest = all<i32>((1 << kBits) - 1);
      const hn::Rebind<u16, Tag<i32>> narrow;
      hn::StoreU(hn::DemoteTo(narrow,
                              hn::Or(hn::And(across, rest), hn::ShiftLeft<8>(hn::And(down, rest)))),
                 narrow, as<Fractions>(to.fractions) + x);
      const Vec<i32> column = hn::ShiftRight<kBits>(across);
      const Vec<i32> row = hn::ShiftRight<kBits>(down);
      const Vec<i32> outside = hn::BroadcastSignBit(
          hn::Or(hn::Or(column, all<i32>(picture.width - (kBytes % 3 == 0 ? 3 : 2)) - column),
                 hn::Or(row, all<i32>(picture.height - 2) - row)));
      store(hn::Or(row * all<i32>(pitch) + column * all<i32>(kBytes), outside), offsets + i);
      any = hn::Or(any, outside);
    }
    if (hn::AllTrue(Tag<i32>(), hn::Eq(any, all<i32>(0)))) {
      for (int i = 0; i < count; i += 4) {
        fetch_four<kBytes>(upper, offsets + i, to.upper + 2 * kBytes * (start + i));
        fetch_four<kBytes>(upper + pitch, offsets + i, to.lower + 2 * kBytes * (start + i));
      }
      continue;
    }
    for (int i = 0; i < count; ++i) {
      if (offsets[i] < 0) {
        fetch_carefully<kBytes>(picture, map, to, start + i);
      } else {
        std::memcpy(to.upper + 2 * kBytes * (start + i), upper + offsets[i], 2 * kBytes);
        std::memcpy(to.lower + 2 * kBytes * (start + i), upper + pitch + offsets[i], 2 * kBytes);
      }
    }
  }
  for (int x = whole; x < map.count; ++x) {
    fetch_carefully<kBytes>(picture, map, to, x);
  }
}

inline void fetch_corners(const Picture& picture, const MapRow& map, const Corners& to) {
  with_pixel_bytes(picture.pixel_bytes, [&](auto part, auto constant) HWY_ATTR {
    fetch_corners_of<sizeof part* decltype(constant)::value>(picture, map, to);
  });
}
