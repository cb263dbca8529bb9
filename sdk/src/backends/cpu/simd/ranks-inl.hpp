// Picking one sample of a window by its rank.

/// A NaN loses to any number.
template <bool kGreatest, class V> HWY_INLINE V more_extreme(V a, V b) {
  if constexpr (kIsFloat<hn::TFromV<V>>) {
    return hn::IfThenElse(hn::Or(kGreatest ? hn::Gt(b, a) : hn::Lt(b, a), hn::IsNaN(a)), b, a);
  } else {
    return kGreatest ? hn::Max(a, b) : hn::Min(a, b);
  }
}

template <bool kGreatest, class Sample>
void extreme_of(const u8* const* rows, int size, Sample* out, int count, const Ahead& ahead) {
  constexpr int kVectors = std::min(4, kBlock / kLanes<Sample>);
  sweep<kVectors * kLanes<Sample>>(count, ahead, [&](int x) HWY_ATTR {
    Vec<Sample> best[kVectors];
    for (int i = 0; i < kVectors; ++i) {
      best[i] = load(as<Sample>(rows[0]) + x + i * kLanes<Sample>);
    }
    for (int row = 1; row < size; ++row) {
      for (int i = 0; i < kVectors; ++i) {
        best[i] =
            more_extreme<kGreatest>(best[i], load(as<Sample>(rows[row]) + x + i * kLanes<Sample>));
      }
    }
    for (int i = 0; i < kVectors; ++i) {
      store(best[i], out + x + i * kLanes<Sample>);
    }
  });
}

inline void extreme(SampleType type, Rank rank, const u8* const* rows, int size, u8* out, int count,
                    const Ahead& ahead) {
  with_sample_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    const auto pick = rank == Rank::greatest ? extreme_of<true, Sample> : extreme_of<false, Sample>;
    pick(rows, size, as<Sample>(out), count, ahead);
  });
}

template <class V> HWY_INLINE void order(V& low, V& high) {
  const V lesser = hn::Min(low, high);
  high = hn::Max(low, high);
  low = lesser;
}

template <class V> HWY_INLINE void sort(V (&v)[3]) {
  order(v[0], v[1]), order(v[1], v[2]), order(v[0], v[1]);
}

template <class V> HWY_INLINE void sort(V (&v)[5]) {
  order(v[0], v[1]), order(v[3], v[4]), order(v[2], v[4]), order(v[2], v[3]), order(v[0], v[3]);
  order(v[0], v[2]), order(v[1], v[4]), order(v[1], v[3]), order(v[1], v[2]);
}

template <int kSize, class Sample>
void sort_columns_of(const u8* const* rows, u8* const* sorted, int count, const Ahead& ahead) {
  const auto from = rows_of<kSize, Sample>(rows);
  const auto to = rows_of<kSize, Sample>(sorted);
  sweep<kLanes<Sample>>(count, ahead, [&](int x) HWY_ATTR {
    Vec<Sample> column[kSize];
    for (int y = 0; y < kSize; ++y) {
      column[y] = load(from[y] + x);
      if constexpr (kIsFloat<Sample>) { // A NaN counts as infinity.
        column[y] = hn::IfThenElse(hn::IsNaN(column[y]), hn::Inf(Tag<Sample>()), column[y]);
      }
    }
    sort(column);
    for (int y = 0; y < kSize; ++y) {
      store(column[y], to[y] + x);
    }
  });
}

inline void sort_columns(SampleType type, const u8* const* rows, int size, u8* const* sorted,
                         int count, const Ahead& ahead) {
  with_sample_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    (size == 3 ? sort_columns_of<3, Sample> : sort_columns_of<5, Sample>)(rows, sorted, count,
                                                                          ahead);
  });
}

/// Once the columns of a square are sorted, and then its rows, the median is that of three samples
/// about the rising diagonal. The compiler drops the comparisons that cannot matter.
template <int kSize, class Sample>
void median_of(const u8* const* sorted, int step, Sample* out, int count, const Ahead& ahead) {
  constexpr int kLast = kSize - 1;
  const auto rows = rows_of<kSize, Sample>(sorted);
  sweep<kLanes<Sample>>(count, ahead, [&](int x) HWY_ATTR {
    Vec<Sample> square[kSize][kSize];
    Vec<Sample> diagonal[kSize];
#pragma GCC unroll 5
    for (int y = 0; y < kSize; ++y) {
      for (int i = 0; i < kSize; ++i) {
        square[y][i] = load(rows[y] + x + (i - kSize / 2) * step);
      }
      sort(square[y]);
      diagonal[y] = square[y][kLast - y];
    }
    sort(diagonal);
    Vec<Sample> three[3] = {square[0][kLast - 1], diagonal[kSize / 2], square[1][kLast]};
    for (int y = 1; y < kLast; ++y) {
      three[0] = hn::Max(three[0], square[y][kLast - 1 - y]);
      three[2] = hn::Min(three[2], square[y + 1][kLast - y]);
    }
    sort(three);
    store(kSize == 3 ? diagonal[1] : three[1], out + x);
  });
}

inline void median(SampleType type, const u8* const* sorted, int size, int step, u8* out, int count,
                   const Ahead& ahead) {
  with_sample_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    (size == 3 ? median_of<3, Sample> : median_of<5, Sample>)(sorted, step, as<Sample>(out), count,
                                                              ahead);
  });
}

/// Bit by bit from the highest: a bit is set if at most half of the samples then lie below.
inline void median_of_many(const u8* const* samples, int size, u8* out, int count,
                           const Ahead& ahead) {
  using i8 = std::int8_t;
  constexpr int kVectors = std::min(4, kBlock / kLanes<u8>);
  sweep<kVectors * kLanes<u8>>(count, ahead, [&](int x) HWY_ATTR {
    const Tag<i8> tag;
    Vec<i8> found[kVectors];
    for (Vec<i8>& vector : found) {
      vector = all<i8>(-128);
    }
    for (int bit = 128; bit > 0; bit /= 2) {
      Vec<i8> tried[kVectors];
      Vec<i8> excess[kVectors]; // How many more than half lie below that.
      for (int i = 0; i < kVectors; ++i) {
        tried[i] = found[i] + all<i8>(bit);
        excess[i] = all<i8>(-(size / 2));
      }
      for (int sample = 0; sample < size; ++sample) {
        const i8* row = as<i8>(samples[sample]) + x;
        for (int i = 0; i < kVectors; ++i) {
          excess[i] =
              excess[i] - hn::VecFromMask(tag, hn::Gt(tried[i], load(row + i * kLanes<i8>)));
        }
      }
      for (int i = 0; i < kVectors; ++i) {
        found[i] = hn::IfThenElse(hn::Gt(excess[i], all<i8>(0)), found[i], tried[i]);
      }
    }
    for (int i = 0; i < kVectors; ++i) {
      store(hn::Xor(bits_as<u8>(found[i]), all<u8>(0x80)), out + x + i * kLanes<u8>);
    }
  });
}
