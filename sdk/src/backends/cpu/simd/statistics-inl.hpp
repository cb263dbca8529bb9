// Counting and summing the samples of one channel's row.

inline void count_bytes(const u8* in, ByteCounts& counts, int count, const Ahead& ahead) {
  const auto count_several = [&](int x) HWY_ATTR {
    for (int i = 0; i < kCountCopies; ++i) {
      ++counts[i][in[x + i]];
    }
  };
  sweep_once<kCountCopies>(count, ahead, count_several, [&](int x) { ++counts[0][in[x]]; });
}

template <class Sample>
void find_bins_of(const Bins bins, const Sample* in, i32* out, int count, const Ahead& ahead) {
  const double span = bins.high - bins.low;
  int exponent = 0;
  const bool has_exact_reciprocal = std::frexp(span, &exponent) == 0.5 && std::isnormal(span);
  const Vec<double> reciprocal = all<double>(1 / span);
  const Vec<double> low = all<double>(bins.low);
  const Vec<double> end =
      all<double>(bins.includes_top ? std::nextafter(bins.high, std::numeric_limits<double>::max())
                                    : bins.high);
  const hn::Rebind<i32, Tag<double>> narrow;
  sweep<kLanes<double>>(count, ahead, [&](int x) HWY_ATTR {
    const Vec<double> sample = load_as<double>(in + x);
    const Vec<double> scaled = (sample - low) * all<double>(bins.count);
    const Vec<double> bin = has_exact_reciprocal ? scaled * reciprocal : scaled / all<double>(span);
    const Vec<double> slot =
        hn::IfThenElse(hn::And(hn::Ge(sample, low), hn::Lt(sample, end)),
                       hn::Min(bin, all<double>(bins.count - 1)), all<double>(bins.count));
    hn::StoreU(hn::DemoteTo(narrow, slot), narrow, out + x);
  });
}

inline void find_bins(SampleType type, const Bins& bins, const u8* in, i32* out, int count,
                      const Ahead& ahead) {
  type == SampleType::u16 ? find_bins_of(bins, as<u16>(in), out, count, ahead)
                          : find_bins_of(bins, as<float>(in), out, count, ahead);
}

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

HWY_INLINE void include(RowSummary& row, const RowSummary& more) {
  row.least = more.least < row.least ? more.least : row.least;
  row.greatest = more.greatest > row.greatest ? more.greatest : row.greatest;
  row.sum += more.sum;
  row.sum_of_squares += more.sum_of_squares;
  row.nonzero += more.nonzero;
}

/// Gathers a summary a vector at a time.
template <class Sample> class Summariser {
public:
  static constexpr int kStep = kLanes<double>;

  HWY_INLINE Summariser()
      : least_(all<double>(kInfinity)), greatest_(all<double>(-kInfinity)), sum_(all<double>(0)),
        squares_(sum_), nonzero_(sum_) {}

  HWY_INLINE void add(const Sample* from) {
    const Vec<double> samples = load_as<double>(from);
    least_ = hn::IfThenElse(hn::Lt(samples, least_), samples, least_);
    greatest_ = hn::IfThenElse(hn::Gt(samples, greatest_), samples, greatest_);
    sum_ = sum_ + samples;
    squares_ = hn::MulAdd(samples, samples, squares_);
    nonzero_ = nonzero_ + hn::IfThenZeroElse(hn::Eq(samples, all<double>(0)), all<double>(1));
  }

  [[nodiscard]] HWY_INLINE RowSummary summary() const {
    return {hn::GetLane(hn::MinOfLanes(Tag<double>(), least_)),
            hn::GetLane(hn::MaxOfLanes(Tag<double>(), greatest_)), total_of(sum_),
            total_of(squares_), total_of(nonzero_)};
  }

private:
  Vec<double> least_;
  Vec<double> greatest_;
  Vec<double> sum_;
  Vec<double> squares_;
  Vec<double> nonzero_;
};

/// The squares of the longest row add up to less than 2^32. Before any sample, the extremes are
/// ones that every sample replaces or equals.
template <> class Summariser<u8> {
public:
  static constexpr int kStep = kLanes<u8>;

  HWY_INLINE Summariser()
      : least_(all<u8>(255)), greatest_(all<u8>(0)), sum_(all<u64>(0)), nonzero_(sum_) {}

  HWY_INLINE void add(const u8* from) {
    const Vec<u8> samples = load(from);
    least_ = hn::Min(least_, samples);
    greatest_ = hn::Max(greatest_, samples);
    sum_ = sum_ + hn::SumsOf8(samples);
    nonzero_ = nonzero_ + hn::SumsOf8(hn::Min(samples, all<u8>(1)));
    squares_.add(bits_as<i16>(even_bytes(samples)), bits_as<i16>(even_bytes(samples)));
    squares_.add(bits_as<i16>(odd_bytes(samples)), bits_as<i16>(odd_bytes(samples)));
  }

  [[nodiscard]] HWY_INLINE RowSummary summary() const {
    const Vec<u16> least = hn::Min(even_bytes(least_), odd_bytes(least_));
    const Vec<u16> greatest = hn::Max(even_bytes(greatest_), odd_bytes(greatest_));
    const Vec<u64> squares = bits_as<u64>(squares_.sums());
    const auto real = [](auto number) { return static_cast<double>(number); };
    return {real(hn::GetLane(hn::MinOfLanes(Tag<u16>(), least))),
            real(hn::GetLane(hn::MaxOfLanes(Tag<u16>(), greatest))), real(total_of(sum_)),
            real(total_of(hn::ShiftRight<32>(squares) + hn::And(squares, all<u64>(0xffffffff)))),
            real(total_of(nonzero_))};
  }

private:
  Vec<u8> least_;
  Vec<u8> greatest_;
  Vec<u64> sum_;
  Vec<u64> nonzero_;
  PairedProducts squares_;
};

inline RowSummary summarise(SampleType type, const u8* in, int count, const Ahead& ahead) {
  return with_sample_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    const Sample* from = as<Sample>(in);
    Summariser<Sample> vectors;
    RowSummary row{kInfinity, -kInfinity, 0, 0, 0};
    sweep_once<Summariser<Sample>::kStep>(
        count, ahead, [&](int x) HWY_ATTR { vectors.add(from + x); },
        [&](int x) HWY_ATTR {
          const double one = from[x];
          include(row, {one, one, one, one * one, one != 0 ? 1.0 : 0.0});
        });
    include(row, vectors.summary());
    return row;
  });
}

inline double sum(SampleType type, const u8* in, int count, const Ahead& ahead) {
  if (type != SampleType::u8) {
    return summarise(type, in, count, ahead).sum;
  }
  Vec<u64> sums = all<u64>(0);
  u64 rest = 0;
  sweep_once<kLanes<u8>>(
      count, ahead, [&](int x) HWY_ATTR { sums = sums + hn::SumsOf8(load(in + x)); },
      [&](int x) { rest += in[x]; });
  return static_cast<double>(total_of(sums) + rest);
}

inline void add_to_columns(SampleType type, const u8* in, u32 weight, u8* sums, int count,
                           const Ahead& ahead) {
  with_sample_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    using Total = std::conditional_t<kIsFloat<Sample>, double, u32>;
    const Sample* from = as<Sample>(in);
    Total* to = as<Total>(sums);
    sweep_once<kLanes<Total>>(
        count, ahead,
        [&](int x) HWY_ATTR {
          store(load(to + x) + load_as<Total>(from + x) * all<Total>(weight), to + x);
        },
        [&](int x) { to[x] += static_cast<Total>(from[x]) * weight; });
  });
}
