// Functions of one sample.

inline void linear(SampleType type, Linear line, const u8* in, u8* out, int count,
                   const Ahead& ahead) {
  with_sample_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    const Sample* from = as<Sample>(in);
    Sample* to = as<Sample>(out);
    const Vec<float> factor = all<float>(line.factor);
    const Vec<float> offset = all<float>(line.offset);
    sweep<kLanes<Sample>>(count, ahead, [&](int x) HWY_ATTR {
      store_narrowed(to + x, [&](int part) HWY_ATTR {
        if constexpr (kIsFloat<Sample>) {
          return load(from + x + part) * factor + offset;
        } else {
          const Vec<i32> shifted = hn::ShiftRightSame(load_as<i32>(from + x + part), line.shift);
          return hn::Min(hn::ConvertTo(Tag<float>(), shifted) * factor + offset,
                         all<float>(0xffff));
        }
      });
    });
  });
}

inline void choose(SampleType type, Choice choice, const u8* in, u8* out, int count,
                   const Ahead& ahead) {
  with_sample_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    const Sample* from = as<Sample>(in);
    Sample* to = as<Sample>(out);
    const bool is_always_above = !kIsFloat<Sample> && choice.level < 0;
    const auto level = all<Sample>(is_always_above ? 0 : choice.level);
    const auto above = all<Sample>(choice.above);
    const auto below = all<Sample>(is_always_above ? choice.above : choice.below);
    sweep<kLanes<Sample>>(count, ahead, [&](int x) HWY_ATTR {
      store(hn::IfThenElse(hn::Gt(load(from + x), level), above, below), to + x);
    });
  });
}

inline void ramp(Ramp ramp, const u8* in, u8* out, int count, const Ahead& ahead) {
  const Vec<u8> flip = all<u8>(ramp.flip);
  const Vec<u8> up = all<u8>(std::max(ramp.offset, 0));
  const Vec<u8> down = all<u8>(std::max(-ramp.offset, 0));
  const Vec<u8> least = all<u8>(ramp.least);
  const Vec<u8> greatest = all<u8>(ramp.greatest);
  sweep<kLanes<u8>>(count, ahead, [&](int x) HWY_ATTR {
    const Vec<u8> moved = hn::SaturatedSub(hn::SaturatedAdd(hn::Xor(load(in + x), flip), up), down);
    store(hn::Clamp(moved, least, greatest), out + x);
  });
}

inline void at_most(int greatest, const u8* in, u8* out, int count, const Ahead& ahead) {
  sweep<kLanes<u16>>(count, ahead, [&](int x) HWY_ATTR {
    store(hn::Min(load(as<u16>(in) + x), all<u16>(greatest)), as<u16>(out) + x);
  });
}

// Before AVX-512, x86 selects bytes more slowly than it does anything else here.
#if HWY_ARCH_X86 && HWY_TARGET >= HWY_AVX2

/// A shuffle looks up 16 entries by an index's low four bits, and gives 0 if it is negative. So
/// each 16 are held as their difference from those before, and taking 16 off the index at each step
/// ends the sum of differences at the right one. The two halves of the table share those indices.
inline void look_up(const ByteTable& table, const u8* in, u8* out, int count, const Ahead& ahead) {
  constexpr int kHalf = 128;
  Vec<u8> differences[16];
  for (int first = 0; first < 256; first += 16) {
    const auto entries = [&](int from) HWY_ATTR { return hn::LoadDup128(Tag<u8>(), &table[from]); };
    differences[first / 16] =
        first % kHalf == 0 ? entries(first) : hn::Xor(entries(first), entries(first - 16));
  }
  // Registers cannot hold the table, so each load of it serves four vectors.
  constexpr int kVectors = 4;
  sweep<kVectors * kLanes<u8>>(count, ahead, [&](int x) HWY_ATTR {
    const auto samples = [&](int i) HWY_ATTR { return load(in + x + i * kLanes<u8>); };
    Vec<u8> index[kVectors];
    Vec<u8> lower[kVectors];
    Vec<u8> upper[kVectors];
    for (int i = 0; i < kVectors; ++i) {
      index[i] = hn::And(samples(i), all<u8>(kHalf - 1));
      lower[i] = hn::TableLookupBytesOr0(differences[0], index[i]);
      upper[i] = hn::TableLookupBytesOr0(differences[8], index[i]);
    }
    // Unpinned, all the shuffles would come first, and wait for their sums on the stack.
#pragma GCC unroll 7
    for (int step = 1; step < 8; ++step) {
      for (int i = 0; i < kVectors; ++i) {
        index[i] = pinned(index[i] - all<u8>(16));
        lower[i] = pinned(hn::Xor(lower[i], hn::TableLookupBytesOr0(differences[step], index[i])));
        upper[i] =
            pinned(hn::Xor(upper[i], hn::TableLookupBytesOr0(differences[8 + step], index[i])));
      }
    }
    for (int i = 0; i < kVectors; ++i) {
      const auto is_upper =
          hn::RebindMask(Tag<u8>(), hn::Lt(bits_as<std::int8_t>(samples(i)), all<std::int8_t>(0)));
      store(hn::IfThenElse(is_upper, upper[i], lower[i]), out + x + i * kLanes<u8>);
    }
  });
}

#else

/// A shuffle looks up 16 entries by the low four bits, and each higher bit picks between halves.
template <int kEntries>
HWY_INLINE Vec<u8> look_up_among(const u8* table, [[maybe_unused]] Vec<u8> samples,
                                 Vec<u8> low_bits) {
  if constexpr (kEntries == 16) {
    return hn::TableLookupBytes(hn::LoadDup128(Tag<u8>(), table), low_bits);
  } else {
    constexpr int kHalf = kEntries / 2;
    return hn::IfThenElse(hn::TestBit(samples, all<u8>(kHalf)),
                          look_up_among<kHalf>(table + kHalf, samples, low_bits),
                          look_up_among<kHalf>(table, samples, low_bits));
  }
}

inline void look_up(const ByteTable& table, const u8* in, u8* out, int count, const Ahead& ahead) {
  alignas(16) const ByteTable entries = table;
  sweep<kLanes<u8>>(count, ahead, [&](int x) HWY_ATTR {
    const Vec<u8> samples = load(in + x);
    store(look_up_among<256>(entries.data(), samples, hn::And(samples, all<u8>(15))), out + x);
  });
}

#endif
