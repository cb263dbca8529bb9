// Erosion and dilation by 3x3, with one sweep for a row.

template <bool kGreatest, class Sample>
void small_extreme_of(int step, const Sample* in, const u8* const* earlier, Sample* across,
                      Sample* out, int count, const Ahead& ahead) {
  const auto rows = rows_of<2, Sample>(earlier);
  const auto pick = [](Vec<Sample> a, Vec<Sample> b, Vec<Sample> c) HWY_ATTR {
    return kGreatest ? hn::Max(hn::Max(a, b), c) : hn::Min(hn::Min(a, b), c);
  };
  const auto write_vector = [&](int x) HWY_ATTR {
    const Vec<Sample> newest = pick(load(in + x - step), load(in + x), load(in + x + step));
    const Vec<Sample> all_three = pick(newest, load(rows[0] + x), load(rows[1] + x));
    store(newest, across + x);
    store(all_three, out + x);
  };
  // No border adds a value that the window lacks, so the pixels at the ends have one neighbour.
  const auto write_end = [&](int x, int neighbour) {
    const auto better = [](Sample a, Sample b) {
      return kGreatest ? std::max(a, b) : std::min(a, b);
    };
    across[x] = better(in[x], in[neighbour]);
    out[x] = better(across[x], better(rows[0][x], rows[1][x]));
  };
  // The sweep starts a whole vector in, so that its stores are aligned.
  constexpr int kFirst = kLanes<Sample>;
  write_vector(step);
  sweep<kLanes<Sample>>(count - kFirst - step, ahead,
                        [&](int x) HWY_ATTR { write_vector(kFirst + x); });
  for (int i = 0; i < step; ++i) {
    write_end(i, i + step);
    write_end(count - 1 - i, count - 1 - i - step);
  }
}

inline void small_extreme(SampleType type, Rank rank, int step, const u8* in,
                          const u8* const* earlier, u8* across, u8* out, int count,
                          const Ahead& ahead) {
  with_integer_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    const auto pick =
        rank == Rank::greatest ? small_extreme_of<true, Sample> : small_extreme_of<false, Sample>;
    pick(step, as<Sample>(in), earlier, as<Sample>(across), as<Sample>(out), count, ahead);
  });
}
