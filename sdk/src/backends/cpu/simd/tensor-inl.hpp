// From samples to a tensor's elements.

/// As `half_bits`. Highway's own conversion truncates where the processor has none.
HWY_INLINE Vec<i32> as_halves(Vec<float> floats) {
  const Vec<i32> bits = bits_as<i32>(floats);
  const Vec<i32> size = hn::And(bits, all<i32>(0x7fffffff));
  const Vec<i32> subnormal =
      bits_as<i32>(bits_as<float>(size) + all<float>(0.5F)) - all<i32>(0x3f000000);
  const Vec<i32> normal = hn::ShiftRight<13>(size - all<i32>(0x38000000 - 0xfff) +
                                             hn::And(hn::ShiftRight<13>(size), all<i32>(1)));
  const Vec<i32> half = hn::IfThenElse(hn::Lt(size, all<i32>(0x38800000)), subnormal,
                                       hn::Min(normal, all<i32>(0x7c00)));
  return hn::IfThenElse(hn::Gt(size, all<i32>(0x7f800000)), all<i32>(0x7fff),
                        hn::Or(half, hn::And(hn::ShiftRight<16>(bits), all<i32>(0x8000))));
}

/// Writes `kLines` cache lines' worth of a channel from `start` on. `samples(x)` gives those from
/// x past that.
template <int kLines, class Element, bool kPastCaches, class Samples>
HWY_INLINE void write_elements(const Elements::Channel& row, int start, const Samples& samples) {
  constexpr int kLine = kCacheLine / sizeof(Element);
  Element* to = as<Element>(row.out) + start;
  const Vec<float> factor = all<float>(row.line.factor);
  const Vec<float> offset = all<float>(row.line.offset);
  for (int line = 0; kFetchesOutput && !kPastCaches && line < kLines; ++line) {
    __builtin_prefetch(to + (8 + line) * kLine);
  }
  for (int x = 0; x < kLines * kLine; x += kLanes<Element>) {
    const Vec<Element> made = narrowed<Element>([&](int part) HWY_ATTR {
      const Vec<float> value = fused(factor, samples(x + part), offset);
      if constexpr (kIsFloat<Element>) {
        return value;
      } else {
        return as_halves(value);
      }
    });
    if constexpr (kPastCaches) {
      hn::Stream(made, Tag<Element>(), to + x);
    } else {
      store(made, to + x);
    }
  }
}

/// Calls `write(element, past_caches)` with arguments whose types say how the rows are stored.
template <class Write> HWY_INLINE void with_stores_for(const Elements& rows, const Write& write) {
  if (rows.go_past_caches) {
    rows.are_halves ? write(u16{}, std::true_type()) : write(float{}, std::true_type());
    hwy::FlushStream(); // No lock or atomic orders these stores for another thread.
  } else {
    rows.are_halves ? write(u16{}, std::false_type()) : write(float{}, std::false_type());
  }
}

/// The channels take turns, because memory serves several streams sooner than one.
template <class Sample, class Element, bool kPastCaches>
void elements_of(const Elements& given, int count, const Ahead& ahead) {
  const Elements elements = given; // No store can alias a copy.
  constexpr int kLines = 2;
  sweep<kLines * kCacheLine / sizeof(Element)>(count, ahead, [&](int start) HWY_ATTR {
    for (int channel = 0; channel < elements.channels; ++channel) {
      const Elements::Channel& row = elements.rows[channel];
      write_elements<kLines, Element, kPastCaches>(row, start, [&](int x) HWY_ATTR {
        return load_as<float>(as<Sample>(row.in) + start + x);
      });
    }
  });
}

inline void to_elements(const Elements& rows, int count, const Ahead& ahead) {
  with_sample_type(rows.from, [&](auto sample) HWY_ATTR {
    with_stores_for(rows, [&](auto element, auto past_caches) HWY_ATTR {
      elements_of<decltype(sample), decltype(element), decltype(past_caches)::value>(rows, count,
                                                                                     ahead);
    });
  });
}

#if HWY_NATIVE_FMA
template <class Element, bool kPastCaches>
void mixed_elements_of(const Mix& mix, const Elements& given, int count, const Ahead& ahead) {
  const Elements elements = given; // No store can alias a copy.
  const auto rows = rows_of<3, u8>(mix.rows.data());
  const std::array<Mix::Result, 3> blends = mix.results;
  constexpr int kLine = kCacheLine / sizeof(Element);
  sweep<kLine>(count, ahead, [&](int start) HWY_ATTR {
    Vec<float> inputs[3][kLine / kLanes<float>];
    for (int i = 0; i < 3; ++i) {
      for (int x = 0; x < kLine; x += kLanes<float>) {
        inputs[i][x / kLanes<float>] = load_as<float>(rows[i] + start + x);
      }
    }
#pragma GCC unroll 3
    for (int channel = 0; channel < 3; ++channel) {
      write_elements<1, Element, kPastCaches>(elements.rows[channel], start, [&](int x) HWY_ATTR {
        const Vec<float> sum = blend<3, false>(
            blends[channel], [&](int i) HWY_ATTR { return inputs[i][x / kLanes<float>]; },
            [](auto a, auto b, auto c) HWY_ATTR { return fused(a, b, c); });
        // As a byte would give it: a sum that starts from an offset is never -0.
        return hn::Floor(hn::Clamp(sum, all<float>(0), all<float>(0xff)));
      });
    }
  });
}

inline void mix_to_elements(const Mix& mix, const Elements& rows, int count, const Ahead& ahead) {
  with_stores_for(rows, [&](auto element, auto past_caches) HWY_ATTR {
    mixed_elements_of<decltype(element), decltype(past_caches)::value>(mix, rows, count, ahead);
  });
}
#else
inline constexpr std::nullptr_t mix_to_elements = nullptr;
#endif
