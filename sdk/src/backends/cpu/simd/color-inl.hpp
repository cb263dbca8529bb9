// Mixing channels, and changing the size of chroma.

inline void luma(SampleType type, const std::array<int, 3>& weights, const u8* const* rgb, u8* out,
                 int count, const Ahead& ahead) {
  constexpr int kBits = ToGray::kWeightBits;
  with_integer_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    const auto from = rows_of<3, Sample>(rgb);
    const Vec<i32> shares[] = {all<i32>(weights[0]), all<i32>(weights[1]), all<i32>(weights[2])};
    sweep<kLanes<Sample>>(count, ahead, [&](int x) HWY_ATTR {
      store_narrowed(as<Sample>(out) + x, [&](int part) HWY_ATTR {
        Vec<i32> sum = all<i32>(1 << (kBits - 1));
        for (int i = 0; i < 3; ++i) {
          sum = sum + load_as<i32>(from[i] + x + part) * shares[i];
        }
        return hn::ShiftRight<kBits>(sum);
      });
    });
  });
}

#if !HWY_NATIVE_FMA
/// a * b + c for floats held as doubles, rounded to the odd neighbour where it is inexact. Rounding
/// that to a float then gives what rounding once would.
HWY_INLINE Vec<double> fused_to_odd(Vec<double> a, Vec<double> b, Vec<double> c) {
  const Vec<double> product = a * b;
  const Vec<double> sum = product + c;
  const Vec<double> taken = sum - product;
  const Vec<double> lost = (product - (sum - taken)) + (c - taken);
  const auto is_inexact = hn::Gt(hn::Abs(lost), all<double>(0));
  const Vec<u64> went_up = hn::ShiftRight<63>(bits_as<u64>(hn::Xor(lost, sum)));
  const Vec<u64> odd = hn::Or(hn::Sub(bits_as<u64>(sum), went_up), all<u64>(1));
  return hn::IfThenElse(is_inexact, bits_as<double>(odd), sum);
}
#endif

/// a * b + c, rounded once on every instruction set.
inline Vec<float> fused(Vec<float> a, Vec<float> b, Vec<float> c) {
#if HWY_NATIVE_FMA
  return hn::MulAdd(a, b, c);
#else
  const hn::Half<Tag<float>> half;
  const auto on = [&](auto pick) HWY_ATTR {
    const auto wide = [&](Vec<float> v) HWY_ATTR { return hn::PromoteTo(Tag<double>(), pick(v)); };
    return hn::DemoteTo(half, fused_to_odd(wide(a), wide(b), wide(c)));
  };
  return hn::Combine(Tag<float>(),
                     on([&](Vec<float> v) HWY_ATTR { return hn::UpperHalf(half, v); }),
                     on([&](Vec<float> v) HWY_ATTR { return hn::LowerHalf(half, v); }));
#endif
}

template <int kInputs, bool kMayBeNan, class Input, class MultiplyAdd>
HWY_INLINE Vec<float> blend(const Mix::Result& result, const Input& input,
                            const MultiplyAdd& multiply_add) {
  Vec<float> sum = all<float>(result.offset);
  for (int i = kInputs - 1; i >= 0; --i) {
    if (!kMayBeNan || result.weights[i] != 0) {
      sum = multiply_add(all<float>(result.weights[i]), input(i), sum);
    }
  }
  return sum;
}

/// More than rounding each product can move a blend of samples up to `white`.
HWY_INLINE float doubt_of(const Mix::Result& result, float white) {
  const std::array<float, 3>& weights = result.weights;
  return 0x1p-20F * (std::abs(result.offset) +
                     white * (std::abs(weights[0]) + std::abs(weights[1]) + std::abs(weights[2])));
}

template <int kInputs, class From, class To>
void mix_of(const Mix& given, int count, const Ahead& ahead) {
  const Mix mix = given; // No store can alias a copy.
  constexpr int kParts = kLanes<To> / kLanes<float>;
  const auto rows = rows_of<kInputs, From>(mix.rows.data());
  [[maybe_unused]] std::array<float, 3> doubts{};
  for (int output = 0; !HWY_NATIVE_FMA && output < mix.outputs; ++output) {
    doubts[output] = doubt_of(mix.results[output], sample_max(mix.from));
  }
  sweep<kLanes<To>>(count, ahead, [&](int x) HWY_ATTR {
    Vec<float> samples[kInputs][kParts];
    for (int i = 0; i < kInputs; ++i) {
      for (int part = 0; part < kParts; ++part) {
        samples[i][part] = load_as<float>(rows[i] + x + part * kLanes<float>);
      }
    }
    for (int output = 0; output < mix.outputs; ++output) {
      const Mix::Result& result = mix.results[output];
      store_narrowed(as<To>(result.out) + x, [&](int at) HWY_ATTR {
        const auto input = [&](int i) HWY_ATTR { return samples[i][at / kLanes<float>]; };
        if constexpr (!HWY_NATIVE_FMA && !kIsFloat<From> && !kIsFloat<To>) {
          // Only the floor matters, and rounding twice changes that only next to a whole number.
          const Vec<float> near = blend<kInputs, false>(
              result, input, [](auto a, auto b, auto c) HWY_ATTR { return a * b + c; });
          if (hn::AllTrue(Tag<float>(),
                          hn::Gt(hn::AbsDiff(near, hn::Round(near)), all<float>(doubts[output])))) {
            return near;
          }
        }
        Vec<float> sum = blend<kInputs, kIsFloat<From>>(
            result, input, [](auto a, auto b, auto c) HWY_ATTR { return fused(a, b, c); });
        if constexpr (kIsFloat<From> && !kIsFloat<To>) {
          sum = hn::IfThenZeroElse(hn::IsNaN(sum), hn::Min(sum, all<float>(0xffff)));
        }
        return sum;
      });
    }
  });
}

#if HWY_NATIVE_FMA
/// Bytes are spread and packed within each 16, which takes a third fewer instructions than in
/// order.
template <int kInputs, int kOutputs> void mix_bytes(const Mix& mix, int count, const Ahead& ahead) {
  const auto rows = rows_of<kInputs, u8>(mix.rows.data());
  Vec<float> weights[kOutputs][kInputs + 1];
  std::array<u8*, kOutputs> to{};
  for (int output = 0; output < kOutputs; ++output) {
    for (int i = 0; i < kInputs; ++i) {
      weights[output][i] = all<float>(mix.results[output].weights[i]);
    }
    weights[output][kInputs] = all<float>(mix.results[output].offset);
    to[output] = mix.results[output].out;
  }
  sweep<kLanes<u8>>(count, ahead, [&](int x) HWY_ATTR {
    // All sums advance together, so that none waits for its own last step.
    Vec<float> sums[kOutputs][4];
    for (int i = kInputs - 1; i >= 0; --i) {
      for (int part = 0; part < 4; ++part) {
        const Vec<i32> places =
            hn::Or(hn::And(hn::Iota(Tag<i32>(), 0), all<i32>(3)), all<i32>(0x80808000 + 4 * part));
        const Vec<float> samples = hn::ConvertTo(
            Tag<float>(),
            bits_as<i32>(hn::TableLookupBytesOr0(load(rows[i] + x), bits_as<u8>(places))));
        for (int output = 0; output < kOutputs; ++output) {
          Vec<float>& sum = sums[output][part];
          sum = hn::MulAdd(weights[output][i], samples,
                           i == kInputs - 1 ? weights[output][kInputs] : sum);
        }
      }
    }
    for (int output = 0; output < kOutputs; ++output) {
      const auto half = [&](int first) HWY_ATTR {
        return packed<i16>(truncated(sums[output][first]), truncated(sums[output][first + 1]));
      };
      store(packed<u8>(half(0), half(2)), to[output] + x);
    }
  });
}

/// From runs of 12 bytes, which begin at word `kFirst`, to the start of each 16. Or else back.
template <bool kSpreads, int kFirst = 0> HWY_INLINE Vec<u8> with_triples_moved(Vec<u8> bytes) {
  if constexpr (kLanes<u8> == 16 && kFirst == 0) {
    return bytes;
  } else {
    static constexpr std::array<i32, kLanes<i32>> kPlaces = [] {
      std::array<i32, kLanes<i32>> places{};
      for (int i = 0; i < kLanes<i32>; ++i) {
        places[i] = (kSpreads ? kFirst + i - i / 4 : i + i / 3) % kLanes<i32>;
      }
      return places;
    }();
    return bits_as<u8>(
        hn::TableLookupLanes(bits_as<i32>(bytes), hn::SetTableIndices(Tag<i32>(), kPlaces.data())));
  }
}

/// Each 16 bytes take four pixels, so the shuffles that widen samples also part the channels.
inline void mix_triples(const Matrix3& matrix, bool is_bgr, const u8* in, u8* out, int pixels,
                        const Ahead& ahead) {
  constexpr int kPart = 3 * kLanes<float>; // In bytes.
  constexpr int kSpare = kLanes<u8> - kPart;
  Vec<float> weights[3][3];
  Vec<u8> places[3];
  alignas(16) std::array<u8, 16> joined{};
  for (int channel = 0; channel < 3; ++channel) {
    for (int i = 0; i < 3; ++i) {
      weights[channel][i] = all<float>(matrix[channel][i]);
    }
    const int offset = is_bgr ? 2 - channel : channel;
    alignas(16) std::array<u32, 4> apart{};
    for (int pixel = 0; pixel < 4; ++pixel) {
      apart[pixel] = 0x80808000 + 3 * pixel + offset;
      joined[3 * pixel + offset] = 4 * channel + pixel;
    }
    places[channel] = bits_as<u8>(hn::LoadDup128(Tag<u32>(), apart.data()));
  }
  const Vec<u8> order = hn::LoadDup128(Tag<u8>(), joined.data());
  const auto mixed = [&](Vec<u8> spread) HWY_ATTR {
    Vec<float> sums[] = {all<float>(0.5F), all<float>(0.5F), all<float>(0.5F)};
    for (int i = 2; i >= 0; --i) {
      const Vec<float> samples =
          hn::ConvertTo(Tag<float>(), bits_as<i32>(hn::TableLookupBytesOr0(spread, places[i])));
      for (int channel = 0; channel < 3; ++channel) {
        sums[channel] = hn::MulAdd(weights[channel][i], samples, sums[channel]);
      }
    }
    const Vec<i32> blue = truncated(sums[2]);
    const Vec<u8> bytes =
        packed<u8>(packed<i16>(truncated(sums[0]), truncated(sums[1])), packed<i16>(blue, blue));
    return with_triples_moved<false>(hn::TableLookupBytes(bytes, order));
  };
  sweep<kLanes<u8>>(pixels, ahead, [&](int x) HWY_ATTR {
    // Each part overruns into the next, so the last is loaded from further back and stored in two.
    // All loads come before any store, which might otherwise seem to be to their address.
    Vec<u8> parts[4];
    for (int part = 0; part < 3; ++part) {
      parts[part] = with_triples_moved<true>(load(in + 3 * x + part * kPart));
    }
    const int byte = 3 * x + 3 * kPart;
    parts[3] = with_triples_moved<true, kSpare / 4>(load(in + byte - kSpare));
    for (int part = 0; part < 3; ++part) {
      store(mixed(parts[part]), out + 3 * x + part * kPart);
    }
    const Vec<u8> last = mixed(parts[3]);
    const hn::Half<Tag<u8>> half;
    const hn::Half<decltype(half)> quarter;
    hn::StoreU(hn::LowerHalf(half, last), half, out + byte);
    hn::StoreU(hn::LowerHalf(quarter, hn::UpperHalf(half, last)), quarter, out + byte + 2 * kSpare);
  });
}
#else
inline constexpr std::nullptr_t mix_triples = nullptr;
#endif

inline void mix(const Mix& mix, int count, const Ahead& ahead) {
#if HWY_NATIVE_FMA
  if (mix.from == SampleType::u8 && mix.to == SampleType::u8 &&
      (mix.inputs == 3 || mix.outputs == 1)) {
    return (mix.inputs == 1    ? mix_bytes<1, 1>
            : mix.outputs == 1 ? mix_bytes<3, 1>
            : mix.outputs == 2 ? mix_bytes<3, 2>
                               : mix_bytes<3, 3>)(mix, count, ahead);
  }
#endif
  with_sample_type(mix.from, [&](auto from) HWY_ATTR {
    with_sample_type(mix.to, [&](auto to) HWY_ATTR {
      using From = decltype(from);
      using To = decltype(to);
      (mix.inputs == 1 ? mix_of<1, From, To> : mix_of<3, From, To>)(mix, count, ahead);
    });
  });
}

inline void repeat_wide_chroma(const u8* in, u8* const* channels, int pairs) {
  const auto to = rows_of<2, u32>(channels);
  const auto twice = [](Vec<u32> v) HWY_ATTR { return hn::Or(v, hn::ShiftLeft<16>(v)); };
  sweep<kLanes<u32>>(pairs, {}, [&](int x) HWY_ATTR {
    const Vec<u32> both = load(as<u32>(in) + x);
    store(twice(hn::And(both, all<u32>(0xffff))), to[0] + x);
    store(twice(hn::ShiftRight<16>(both)), to[1] + x);
  });
}

inline void average_wide_chroma(const u8* const* rows, u8* out, int pairs) {
  const auto from = rows_of<4, u32>(rows);
  const auto sum = [](Vec<u32> two) HWY_ATTR {
    return hn::And(two, all<u32>(0xffff)) + hn::ShiftRight<16>(two);
  };
  sweep<kLanes<u32>>(pairs, {}, [&](int x) HWY_ATTR {
    const auto mean = [&](int first_row) HWY_ATTR {
      return hn::ShiftRight<2>(sum(load(from[first_row] + x)) + sum(load(from[first_row + 1] + x)) +
                               all<u32>(2));
    };
    store(hn::Or(mean(0), hn::ShiftLeft<16>(mean(2))), as<u32>(out) + x);
  });
}

inline void repeat_chroma(SampleType type, const u8* in, u8* const* channels, int pairs) {
  if (type == SampleType::u16) {
    return repeat_wide_chroma(in, channels, pairs);
  }
  const auto to = rows_of<2, u8>(channels);
  const auto twice = [](Vec<u16> v)
                         HWY_ATTR { return bits_as<u8>(hn::Or(v, hn::ShiftLeft<8>(v))); };
  sweep<kLanes<u16>>(pairs, {}, [&](int x) HWY_ATTR {
    const Vec<u8> both = load(in + 2 * x);
    store(twice(even_bytes(both)), to[0] + 2 * x);
    store(twice(odd_bytes(both)), to[1] + 2 * x);
  });
}

inline void average_chroma(SampleType type, const u8* const* rows, u8* out, int pairs) {
  if (type == SampleType::u16) {
    return average_wide_chroma(rows, out, pairs);
  }
  const auto from = rows_of<4, u8>(rows);
  sweep<kLanes<u16>>(pairs, {}, [&](int x) HWY_ATTR {
    const auto mean = [&](int first_row) HWY_ATTR {
      return hn::ShiftRight<2>(pair_sums(load(from[first_row] + 2 * x)) +
                               pair_sums(load(from[first_row + 1] + 2 * x)) + all<u16>(2));
    };
    store(bits_as<u8>(hn::Or(mean(0), hn::ShiftLeft<8>(mean(2)))), out + 2 * x);
  });
}
