// Masks of a few small weights on bytes, which x86 multiplies and adds in pairs with no widening.

#if HWY_ARCH_X86

template <int kPairs, bool kIsPlain>
void small_mask_of(const SmallMask& mask, u8* out, int count, const Ahead& ahead) {
  const auto rows = rows_of<2 * kPairs, u8>(mask.rows.data());
  Vec<i16> weights[kPairs];
  for (int i = 0; i < kPairs; ++i) {
    weights[i] = all<i16>(mask.weights[2 * i + 1] * 256 + static_cast<u8>(mask.weights[2 * i]));
  }
  const Vec<i16> reciprocal = all<i16>(mask.reciprocal);
  const Vec<i16> sign = all<i16>(mask.drops_sign ? -1 : 1);
  const Vec<i16> offset = all<i16>(mask.offset);
  const auto finish = [&](Vec<i16> sum) HWY_ATTR {
    const Vec<i16> quotient = hn::MulFixedPoint15(sum, reciprocal);
    return kIsPlain ? quotient : hn::SaturatedAdd(hn::Max(quotient, quotient * sign), offset);
  };
  const auto products = [](Vec<u8> pairs, Vec<i16> by) HWY_ATTR {
    return Vec<i16>{ROWFLOW_INTRINSIC(maddubs_epi16)(pairs.raw, by.raw)};
  };
  sweep<kLanes<u8>>(count, ahead, [&](int x) HWY_ATTR {
    Vec<i16> lower = all<i16>(0);
    Vec<i16> upper = all<i16>(0);
#pragma GCC unroll 8
    for (int i = 0; i < kPairs; ++i) {
      const Vec<u8> first = load_once(rows[2 * i] + x);
      const Vec<u8> second = load_once(rows[2 * i + 1] + x);
      lower = lower + products(hn::InterleaveLower(Tag<u8>(), first, second), weights[i]);
      upper = upper + products(hn::InterleaveUpper(Tag<u8>(), first, second), weights[i]);
    }
    store(packed<u8>(finish(lower), finish(upper)), out + x);
  });
}

template <int kPairs = SmallMask::kMostPairs>
void small_mask_of_any(const SmallMask& mask, u8* out, int count, const Ahead& ahead) {
  if constexpr (kPairs > 1) {
    if (mask.pairs < kPairs) {
      return small_mask_of_any<kPairs - 1>(mask, out, count, ahead);
    }
  }
  const bool is_plain = !mask.drops_sign && mask.offset == 0;
  (is_plain ? small_mask_of<kPairs, true> : small_mask_of<kPairs, false>)(mask, out, count, ahead);
}

inline constexpr auto small_mask = small_mask_of_any<>;

#else

inline constexpr std::nullptr_t small_mask = nullptr;

#endif
