// What a raw sensor's samples need: unpacking, and care for their highest values.

/// A shuffle reaches 16 bytes, so each such part of a vector is first given the words that hold its
/// eight pixels. A multiplication stands in for a shift that differs from lane to lane.
inline void unpack(kernels::PackedLayout layout, const u8* in, u8* out, int pixels) {
  constexpr int kPixels = kLanes<u16>;
  const hn::ScalableTag<u8> bytes;
  const hn::ScalableTag<u16> halves;
  const hn::ScalableTag<u32> words;
  const auto first_word = [&](int part) { return kernels::packed_bytes(layout, 8 * part) / 4; };
  std::int32_t moves[kLanes<u32>];
  for (int i = 0; i < kLanes<u32>; ++i) {
    moves[i] = first_word(i / 4) + i % 4;
  }
  u8 picks[kLanes<u8>];
  u16 lifts[kPixels];
  for (int i = 0; i < kPixels; ++i) {
    const kernels::PackedSample sample = kernels::packed_sample(layout, i);
    picks[2 * i] = sample.low_byte - 4 * first_word(i / 8);
    picks[2 * i + 1] = sample.high_byte - 4 * first_word(i / 8);
    lifts[i] = 1 << (16 - layout.bits - sample.shift);
  }
  const auto move = hn::SetTableIndices(words, moves);
  const auto pick = load(picks);
  const auto lift = load(lifts);
  // The bits that the lift moves. It takes them to the top of the word, or of its low byte.
  const auto lifted = all<u16>(layout.order == kernels::PackedLayout::Order::lsb ? 0xffff : 0xff);
  const int step = kernels::packed_bytes(layout, kPixels);
  const int last = kernels::packed_bytes(layout, pixels) - kLanes<u8>;
  u16* to = as<u16>(out);
  int x = 0;
  for (int first = 0; first <= last; first += step, x += kPixels) {
    const auto parts = hn::TableLookupLanes(hn::BitCast(words, load(in + first)), move);
    const auto both = hn::BitCast(halves, hn::TableLookupBytes(hn::BitCast(bytes, parts), pick));
    const auto at_top = hn::Or(hn::And(both * lift, lifted), hn::AndNot(lifted, both));
    store(hn::ShiftRightSame(at_top, 16 - layout.bits), to + x);
  }
  for (; x < pixels; ++x) {
    to[x] = kernels::packed_at(layout, in, x);
  }
}

inline u32 union_of(SampleType type, const u8* in, int count) {
  u32 bits = 0;
  with_integer_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    const Sample* from = as<Sample>(in);
    Vec<Sample> lanes = all<Sample>(0);
    sweep_once<kLanes<Sample>>(
        count, {}, [&](int x) HWY_ATTR { lanes = hn::Or(lanes, load(from + x)); },
        [&](int x) { bits |= from[x]; });
    Sample each[kLanes<Sample>];
    store(lanes, each);
    bits = std::accumulate(std::begin(each), std::end(each), bits, std::bit_or<>());
  });
  return bits;
}

inline void drop_clipped(SampleType type, int level, const u8* const* in, u8* const* out,
                         int count) {
  with_integer_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    const auto from = rows_of<3, Sample>(in);
    const auto to = rows_of<3, Sample>(out);
    sweep<kLanes<Sample>>(count, {}, [&](int x) HWY_ATTR {
      const Vec<Sample> rgb[] = {load(from[0] + x), load(from[1] + x), load(from[2] + x)};
      const auto is_kept = hn::Lt(hn::Max(hn::Max(rgb[0], rgb[1]), rgb[2]), all<Sample>(level));
      for (int i = 0; i < 3; ++i) {
        store(hn::IfThenElseZero(is_kept, rgb[i]), to[i] + x);
      }
    });
  });
}

inline void replace_unclipped(SampleType type, int level, const u8* in, u8* out, int count) {
  with_integer_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    sweep<kLanes<Sample>>(count, {}, [&](int x) HWY_ATTR {
      const Vec<Sample> own = load(as<Sample>(out) + x);
      store(hn::IfThenElse(hn::Lt(own, all<Sample>(level)), load(as<Sample>(in) + x), own),
            as<Sample>(out) + x);
    });
  });
}
