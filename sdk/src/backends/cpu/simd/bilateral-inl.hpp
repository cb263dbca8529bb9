// The bilateral filter, in the steps of graph/bilateral.hpp.

/// `ByteWeights::weight`.
class WeightLanes {
public:
  HWY_INLINE explicit WeightLanes(const ByteWeights& weights)
      : limit_(all<i16>(weights.limit)), gain_(all<u16>(weights.gain)),
        trim_(all<u16>(weights.trim)) {}

  [[nodiscard]] HWY_INLINE Vec<i16> of(Vec<i16> difference, Vec<u16> exponent_of_place) const {
    constexpr int kBits = ByteWeights::kExponentBits;
    const Vec<u16> root = bits_as<u16>(hn::Min(difference, limit_)) * gain_;
    const Vec<u16> exponent =
        hn::Min(hn::SaturatedAdd(hn::MulHigh(hn::MulHigh(root, root), trim_), exponent_of_place),
                all<u16>(ByteWeights::kLastExponent));
    const Vec<i16> fraction = bits_as<i16>(hn::ShiftRight<1>(hn::ShiftLeft<16 - kBits>(exponent)));
    const auto term = [](int degree) HWY_ATTR { return all<i16>(ByteWeights::kParabola[degree]); };
    const Vec<i16> mantissa =
        term(0) + hn::MulFixedPoint15(fraction, term(1) + hn::MulFixedPoint15(fraction, term(2)));
    return hn::MulFixedPoint15(mantissa, hn::Neg(top_bit_after(hn::ShiftRight<kBits>(exponent))));
  }

private:
  /// 0x8000 >> shift. AVX2 has no such shift of 16-bit lanes, so each byte is looked up.
  static HWY_INLINE Vec<i16> top_bit_after(Vec<u16> shift) {
    alignas(16) static constexpr u8 kHighBytes[16] = {128, 64, 32, 16, 8, 4, 2, 1};
    const Vec<u16> places = hn::Xor(shift * all<u16>(0x101), all<u16>(8));
    return bits_as<i16>(
        hn::TableLookupBytes(hn::LoadDup128(Tag<u8>(), kHighBytes), bits_as<u8>(places)));
  }

  Vec<i16> limit_;
  Vec<u16> gain_;
  Vec<u16> trim_;
};

/// Sums of products for each 16-bit lane, two terms at a time.
class LaneSums {
public:
  HWY_INLINE LaneSums() : halves_{} {}

  HWY_INLINE void add(const Vec<i16> (&weights)[2], Vec<i16> first, Vec<i16> second) {
    const Tag<i16> tag;
    halves_[0].add(hn::InterleaveLower(tag, weights[0], weights[1]),
                   hn::InterleaveLower(tag, first, second));
    halves_[1].add(hn::InterleaveUpper(tag, weights[0], weights[1]),
                   hn::InterleaveUpper(tag, first, second));
  }

  [[nodiscard]] HWY_INLINE Vec<i16> rounded_over(const LaneSums& divisors) const {
    const auto half = [&](int i) HWY_ATTR {
      return truncated(hn::ConvertTo(Tag<float>(), halves_[i].sums()) /
                           hn::ConvertTo(Tag<float>(), divisors.halves_[i].sums()) +
                       all<float>(0.5));
    };
    return packed<i16>(half(0), half(1));
  }

private:
  PairedProducts halves_[2];
};

/// From x on, in rows that are widened to 16 bits.
template <int kChannels>
HWY_INLINE void bilateral_means(const BilateralRow& row, const WeightLanes& lanes, int x,
                                Vec<i16> (&means)[kChannels]) {
  Vec<i16> centre[kChannels];
  LaneSums sums[kChannels];
  LaneSums total;
  const Vec<i16> of_centre[2] = {all<i16>(kernels::kCentreWeight), all<i16>(0)};
  total.add(of_centre, all<i16>(1), all<i16>(1));
#pragma GCC unroll 3
  for (int channel = 0; channel < kChannels; ++channel) {
    centre[channel] = load(as<i16>(row.centre[channel]) + x);
    sums[channel].add(of_centre, centre[channel], centre[channel]);
  }
  for (int i = 0; i < row.count / 2; ++i) {
    const BilateralRow::Neighbour* opposites[] = {&row.neighbours[i],
                                                  &row.neighbours[row.count - 1 - i]};
    const Vec<u16> of_place = bits_as<u16>(all<u32>(opposites[0]->exponent_bits));
    Vec<i16> samples[2][kChannels];
    Vec<i16> weights[2];
#pragma GCC unroll 2
    for (int side = 0; side < 2; ++side) {
      Vec<i16> difference = all<i16>(0);
#pragma GCC unroll 3
      for (int channel = 0; channel < kChannels; ++channel) {
        samples[side][channel] = load_once(as<i16>(opposites[side]->rows[channel]) + x);
        difference = difference + hn::Abs(samples[side][channel] - centre[channel]);
      }
      weights[side] = lanes.of(difference, of_place);
    }
    total.add(weights, all<i16>(1), all<i16>(1));
#pragma GCC unroll 3
    for (int channel = 0; channel < kChannels; ++channel) {
      sums[channel].add(weights, samples[0][channel], samples[1][channel]);
    }
  }
#pragma GCC unroll 3
  for (int channel = 0; channel < kChannels; ++channel) {
    means[channel] = sums[channel].rounded_over(total);
  }
}

template <int kChannels, class Sample>
HWY_INLINE void bilateral_means(const BilateralRow& row, int x, Vec<float> (&means)[kChannels]) {
  Vec<float> centre[kChannels];
  Vec<float> sums[kChannels];
  Vec<float> total = all<float>(1);
  for (int channel = 0; channel < kChannels; ++channel) {
    centre[channel] = load_as<float>(as<Sample>(row.centre[channel]) + x);
    sums[channel] = all<float>(0);
  }
  for (int i = 0; i < row.count; ++i) {
    const BilateralRow::Neighbour& neighbour = row.neighbours[i];
    Vec<float> steps[kChannels];
    Vec<float> difference = all<float>(0);
#pragma GCC unroll 3
    for (int channel = 0; channel < kChannels; ++channel) {
      steps[channel] = load_as<float>(as<Sample>(neighbour.rows[channel]) + x) - centre[channel];
      difference = channel == 0 ? hn::Abs(steps[0]) : difference + hn::Abs(steps[channel]);
    }
    const Vec<float> scaled = difference * all<float>(row.by_difference);
    const Vec<float> exponent = scaled * scaled + bits_as<float>(all<u32>(neighbour.exponent_bits));
    const auto counts = hn::Lt(exponent, all<float>(kernels::kFaintestExponent));
    const Vec<float> lifted = exponent + all<float>(kernels::kRoundingLift);
    const Vec<float> fraction = lifted - all<float>(kernels::kRoundingLift) - exponent;
    Vec<float> power = all<float>(kernels::power_coefficient(kernels::kPowerDegree));
#pragma GCC unroll 5
    for (int degree = kernels::kPowerDegree - 1; degree >= 0; --degree) {
      power = power * fraction + all<float>(kernels::power_coefficient(degree));
    }
    const Vec<float> weight = hn::IfThenElseZero(
        counts, bits_as<float>(bits_as<u32>(power) - hn::ShiftLeft<23>(bits_as<u32>(lifted))));
    total = total + weight;
#pragma GCC unroll 3
    for (int channel = 0; channel < kChannels; ++channel) {
      sums[channel] = sums[channel] + hn::IfThenElseZero(counts, weight * steps[channel]);
    }
  }
  for (int channel = 0; channel < kChannels; ++channel) {
    const Vec<float> mean = centre[channel] + sums[channel] / total;
    means[channel] = kIsFloat<Sample> ? mean : mean + all<float>(0.5);
  }
}

template <int kChannels, class Sample>
void bilateral_of(const BilateralRow& row, u8* const* out, int count, const Ahead& ahead) {
  using Lane = std::conditional_t<std::is_same_v<Sample, u8>, i16, float>;
  constexpr int kParts = kLanes<Sample> / kLanes<Lane>;
  const WeightLanes lanes(row.byte_weights);
  sweep<kLanes<Sample>>(count, ahead, [&](int x) HWY_ATTR {
    Vec<Lane> means[kParts][kChannels];
#pragma GCC unroll 1
    for (int part = 0; part < kParts; ++part) {
      if constexpr (kIsFloat<Lane>) {
        bilateral_means<kChannels, Sample>(row, x + part * kLanes<Lane>, means[part]);
      } else {
        bilateral_means(row, lanes, x + part * kLanes<Lane>, means[part]);
      }
    }
    for (int channel = 0; channel < kChannels; ++channel) {
      store_narrowed(as<Sample>(out[channel]) + x,
                     [&](int first) HWY_ATTR { return means[first / kLanes<Lane>][channel]; });
    }
  });
}

inline void bilateral(SampleType type, const BilateralRow& row, u8* const* out, int count,
                      const Ahead& ahead) {
  if (type == SampleType::f32) {
    return bilateral_of<1, float>(row, out, count, ahead);
  }
  with_integer_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    (row.channels == 3 ? bilateral_of<3, Sample> : bilateral_of<1, Sample>)(row, out, count, ahead);
  });
}
