// Weighted sums of rows, of which every mask is made.

template <class From, class To> HWY_INLINE void widen_row(const u8* in, u8* out, int count) {
  sweep<kLanes<To>>(count, {},
                    [&](int x) HWY_ATTR { store(load_as<To>(as<From>(in) + x), as<To>(out) + x); });
}

inline void widen(int from_bytes, int to_bytes, const u8* in, u8* out, int count) {
  if (to_bytes == 2) {
    widen_row<u8, u16>(in, out, count);
  } else if (from_bytes == 1) {
    widen_row<u8, i32>(in, out, count);
  } else {
    widen_row<u16, i32>(in, out, count);
  }
}

inline void pair_up(int step, const u8* in, u8* out, int count) {
  sweep<kLanes<u32>>(count, {}, [&](int x) HWY_ATTR {
    const Vec<u32> first = load_as<u32>(as<u16>(in) + x);
    const Vec<u32> second = load_as<u32>(as<u16>(in) + x + step);
    store(hn::Xor(hn::Or(first, hn::ShiftLeft<16>(second)), all<u32>(0x80008000)),
          as<u32>(out) + x);
  });
}

/// Vectors summed side by side, which share the cost of reading each term.
template <class Lane> struct Abreast {
  static constexpr int kVectors = std::min(8, kBlock / kLanes<Lane>);
  static constexpr int kSamples = kVectors * kLanes<Lane>;

  HWY_INLINE explicit Abreast(Vec<Lane> start) {
    for (Vec<Lane>& vector : at) {
      vector = start;
    }
  }

  /// `change(vector, x)` gives what replaces each.
  template <class Change> HWY_INLINE void each(const Change& change) {
    for (int i = 0; i < kVectors; ++i) {
      at[i] = change(at[i], i * kLanes<Lane>);
    }
  }

  template <class Sample> HWY_INLINE void store_as(Sample* to) const {
    for (int x = 0; x < kSamples; x += kLanes<Sample>) {
      if constexpr (std::is_same_v<Sample, Lane>) {
        store(at[x / kLanes<Lane>], to + x);
      } else {
        store_narrowed(to + x, [&](int part) HWY_ATTR {
          return bits_as<std::make_signed_t<Lane>>(at[(x + part) / kLanes<Lane>]);
        });
      }
    }
  }

  Vec<Lane> at[kVectors];
};

// Each `finish` stores sums from x on. Integer lanes are unsigned, so that they may wrap.

HWY_INLINE void finish(Abreast<float>& sums, const Sum& sum, int x) {
  const Scaling scaling = sum.scaling;
  if (scaling.factor != 1) {
    sums.each([&](auto v, int) HWY_ATTR { return hn::Mul(v, all<float>(scaling.factor)); });
  }
  if (scaling.drops_sign) {
    sums.each([](auto v, int) HWY_ATTR { return hn::Abs(v); });
  }
  if (scaling.offset != 0) {
    sums.each([&](auto v, int) HWY_ATTR { return hn::Add(v, all<float>(scaling.offset)); });
  }
  sums.store_as(as<float>(sum.out) + x);
}

HWY_INLINE Vec<u16> high_product(Vec<u16> a, Vec<u16> b) { return hn::MulHigh(a, b); }

HWY_INLINE Vec<u32> high_product(Vec<u32> a, Vec<u32> multiplier) {
  const Vec<u64> even = hn::MulEven(a, multiplier);
  const Vec<u64> odd = hn::MulEven(bits_as<u32>(hn::ShiftRight<32>(bits_as<u64>(a))), multiplier);
  return hn::OddEven(bits_as<u32>(odd), bits_as<u32>(hn::ShiftRight<32>(even)));
}

template <class Lane> HWY_INLINE void finish(Abreast<Lane>& sums, const Sum& sum, int x) {
  using Signed = std::make_signed_t<Lane>;
  const Rounding& rounding = sum.rounding;
  if (rounding.multiplier != 0) {
    sums.each([&](auto v, int)
                  HWY_ATTR { return high_product(v, all<Lane>(rounding.multiplier)); });
  }
  if (rounding.shift != 0) {
    sums.each([&](auto v, int) HWY_ATTR { return hn::ShiftRightSame(v, rounding.shift); });
  }
  if (rounding.lift != 0) {
    sums.each([&](auto v, int) HWY_ATTR { return hn::Sub(v, all<Lane>(rounding.lift)); });
  }
  if (rounding.drops_sign) {
    sums.each([](auto v, int) HWY_ATTR { return bits_as<Lane>(hn::Abs(bits_as<Signed>(v))); });
  }
  if (rounding.offset != 0) {
    sums.each([&](auto v, int) HWY_ATTR { return hn::Add(v, all<Lane>(rounding.offset)); });
  }
  if (!sum.result) {
    sums.store_as(as<Lane>(sum.out) + x);
  } else if (*sum.result == SampleType::u8) {
    sums.store_as(sum.out + x);
  } else {
    sums.store_as(as<u16>(sum.out) + x);
  }
}

HWY_INLINE Vec<i64> floored_quotient(Vec<i64> dividends, i64 divisor) {
  i64 lanes[kLanes<i64>];
  store(dividends, lanes);
  for (i64& lane : lanes) {
    lane = lane / divisor - (lane % divisor < 0 ? 1 : 0);
  }
  return load(lanes);
}

HWY_INLINE void finish(Abreast<i64>& sums, const Sum& sum, int x) {
  const Rounding& rounding = sum.rounding;
  if (rounding.divisor == i64{1} << rounding.shift) {
    sums.each([&](auto v, int) HWY_ATTR { return hn::ShiftRightSame(v, rounding.shift); });
  } else {
    sums.each([&](auto v, int) HWY_ATTR { return floored_quotient(v, rounding.divisor); });
  }
  if (sum.result) {
    sums.each([&](auto v, int) HWY_ATTR {
      const Vec<i64> value = (rounding.drops_sign ? hn::Abs(v) : v) + all<i64>(rounding.offset);
      return hn::Clamp(value, all<i64>(0), all<i64>(std::numeric_limits<u16>::max()));
    });
  }
  const auto store_as = [&](auto* to) HWY_ATTR {
    using Sample = std::remove_pointer_t<decltype(to)>;
    for (int first = 0; first < Abreast<i64>::kSamples; first += kLanes<Sample>) {
      const auto low_halves = [&](int part) HWY_ATTR {
        const Vec<i64>* two = &sums.at[(first + part) / kLanes<i64>];
        return hn::ConcatEven(Tag<i32>(), bits_as<i32>(two[1]), bits_as<i32>(two[0]));
      };
      if constexpr (std::is_same_v<Sample, i32>) {
        store(low_halves(0), to + x + first);
      } else {
        store_narrowed(to + x + first, low_halves);
      }
    }
  };
  !sum.result                     ? store_as(as<i32>(sum.out))
  : *sum.result == SampleType::u8 ? store_as(sum.out)
                                  : store_as(as<u16>(sum.out));
}

template <class Lane> HWY_INLINE Vec<Lane> plus_product(Vec<Lane> sum, Vec<Lane> term, u32 weight) {
  const Vec<u32> weights = all<u32>(weight);
  if constexpr (std::is_same_v<Lane, i64>) {
    return hn::Add(sum, hn::MulEven(bits_as<i32>(term), bits_as<i32>(weights)));
  } else if constexpr (kIsFloat<Lane>) {
    return hn::MulAdd(term, bits_as<Lane>(weights), sum);
  } else {
    return hn::Add(sum, hn::Mul(term, bits_as<Lane>(weights)));
  }
}

template <class Lane> HWY_INLINE void add_plain_terms(Abreast<Lane>& sums, const Sum& sum, int x) {
  using Cell = std::conditional_t<std::is_same_v<Lane, i64>, i32, Lane>;
  const Term* term = sum.terms;
  for (const Term* end = term + sum.unit_terms; term != end; ++term) {
    const Cell* row = as<Cell>(term->row) + x;
    sums.each([&](auto v, int at) HWY_ATTR { return hn::Add(v, load_as<Lane>(row + at)); });
  }
  for (const Term* end = term + sum.twin_terms; term != end; ++term) {
    const Cell* row = as<Cell>(term->row) + x;
    const Cell* twin = as<Cell>(term->twin) + x;
    sums.each([&](auto v, int at) HWY_ATTR {
      return plus_product<Lane>(v, load_as<Lane>(row + at) + load_as<Lane>(twin + at),
                                term->weight);
    });
  }
  for (const Term* end = sum.terms + sum.all_terms; term != end; ++term) {
    const Cell* row = as<Cell>(term->row) + x;
    sums.each([&](auto v, int at) HWY_ATTR {
      return plus_product<Lane>(v, load_as<Lane>(row + at), term->weight);
    });
  }
}

/// With `kIsWide` the weights have upper halves too, whose sums take as many registers again.
template <bool kIsWide>
HWY_INLINE void add_paired_terms(Abreast<u32>& sums, const Sum& sum, int x) {
  constexpr int kVectors = Abreast<u32>::kVectors / (kIsWide ? 2 : 1);
#pragma GCC unroll 2
  for (int first = 0; first < Abreast<u32>::kVectors; first += kVectors) {
    PairedProducts low[kVectors];
    PairedProducts high[kVectors];
    for (const Term* term = sum.terms; term != sum.terms + sum.all_terms; ++term) {
      const u32* row = as<u32>(term->row) + x + first * kLanes<u32>;
      for (int i = 0; i < kVectors; ++i) {
        const Vec<i16> pairs = bits_as<i16>(load(row + i * kLanes<u32>));
        low[i].add(pairs, bits_as<i16>(all<u32>(term->weight)));
        if constexpr (kIsWide) {
          high[i].add(pairs, bits_as<i16>(all<u32>(term->high_weight)));
        }
      }
    }
    for (int i = 0; i < kVectors; ++i) {
      sums.at[first + i] = sums.at[first + i] + bits_as<u32>(low[i].sums()) +
                           hn::ShiftLeft<16>(bits_as<u32>(high[i].sums()));
    }
  }
}

template <class Lane, Lanes kKind>
void add_up_in(const Sum* first, int sums, int count, const Ahead& ahead) {
  sweep<Abreast<Lane>::kSamples>(count, ahead, [&](int x) HWY_ATTR {
    for (const Sum* sum = first; sum != first + sums; ++sum) {
      Abreast<Lane> abreast(all<Lane>(sum->rounding.start));
      if constexpr (kKind == Lanes::pairs) {
        sum->has_high_weights ? add_paired_terms<true>(abreast, *sum, x)
                              : add_paired_terms<false>(abreast, *sum, x);
      } else {
        add_plain_terms(abreast, *sum, x);
      }
      finish(abreast, *sum, x);
    }
  });
}

inline void add_up(const Sum* first, int sums, int count, const Ahead& ahead) {
  switch (first->lanes) {
  case Lanes::u16:
    return add_up_in<u16, Lanes::u16>(first, sums, count, ahead);
  case Lanes::i32:
    return add_up_in<u32, Lanes::i32>(first, sums, count, ahead);
  case Lanes::f32:
    return add_up_in<float, Lanes::f32>(first, sums, count, ahead);
  case Lanes::i64:
    return add_up_in<i64, Lanes::i64>(first, sums, count, ahead);
  case Lanes::pairs:
    return add_up_in<u32, Lanes::pairs>(first, sums, count, ahead);
  }
}
