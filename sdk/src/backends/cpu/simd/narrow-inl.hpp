// From wide lanes down to samples. Highway 1.0.3 narrows one vector at a time, which on x86 takes
// five times the instructions, and loses bit 15 on the way from 32 bits to 8.

#if HWY_ARCH_X86

#undef ROWFLOW_INTRINSIC
#if HWY_MAX_BYTES == 64
#define ROWFLOW_INTRINSIC(name) _mm512_##name
#elif HWY_MAX_BYTES == 32
#define ROWFLOW_INTRINSIC(name) _mm256_##name
#else
#define ROWFLOW_INTRINSIC(name) _mm_##name
#endif

// Each 16 bytes of a result hold the same 16 of `a` and then of `b`, saturated. That undoes
// InterleaveLower and InterleaveUpper.

template <class Narrow> HWY_INLINE Vec<Narrow> packed(Vec<i32> a, Vec<i32> b) {
  if constexpr (std::is_signed_v<Narrow>) {
    return {ROWFLOW_INTRINSIC(packs_epi32)(a.raw, b.raw)};
  } else {
    return {ROWFLOW_INTRINSIC(packus_epi32)(a.raw, b.raw)};
  }
}

template <class Narrow> HWY_INLINE Vec<Narrow> packed(Vec<i16> a, Vec<i16> b) {
  return {ROWFLOW_INTRINSIC(packus_epi16)(a.raw, b.raw)};
}

/// For floats below 2^31.
HWY_INLINE Vec<i32> truncated(Vec<float> v) { return {ROWFLOW_INTRINSIC(cvttps_epi32)(v.raw)}; }

HWY_INLINE Vec<u16> pair_sums(Vec<u8> bytes) {
  return {ROWFLOW_INTRINSIC(maddubs_epi16)(bytes.raw, all<u8>(1).raw)};
}

#else

template <class Narrow, class V> HWY_INLINE Vec<Narrow> packed(V a, V b) {
  const hn::Half<Tag<Narrow>> half;
  return hn::Combine(Tag<Narrow>(), hn::DemoteTo(half, b), hn::DemoteTo(half, a));
}

HWY_INLINE Vec<i32> truncated(Vec<float> v) { return hn::ConvertTo(Tag<i32>(), v); }

HWY_INLINE Vec<u16> pair_sums(Vec<u8> bytes) { return even_bytes(bytes) + odd_bytes(bytes); }

#endif

/// Puts back in order what `packed` took in turn from `kSources` vectors.
template <int kSources, class V> HWY_INLINE V in_order(V vector) {
  constexpr int kBlocks = kLanes<u8> / 16;
  if constexpr (kBlocks == 1) {
    return vector;
  } else {
    static constexpr std::array<i32, kLanes<i32>> kPlaces = [] {
      constexpr int kRun = 4 / kSources;
      std::array<i32, kLanes<i32>> places{};
      for (int i = 0; i < kLanes<i32>; ++i) {
        places[i] = i / kRun % kBlocks * 4 + i / kRun / kBlocks * kRun + i % kRun;
      }
      return places;
    }();
    return hn::BitCast(hn::DFromV<V>(),
                       hn::TableLookupLanes(bits_as<i32>(vector),
                                            hn::SetTableIndices(Tag<i32>(), kPlaces.data())));
  }
}

/// One whole vector of samples, of which `part(x)` gives those from x on, in wider lanes.
/// Integer lanes are signed and saturate. Floats are floored, and must be numbers below 2^31.
template <class Sample, class Part> HWY_INLINE Vec<Sample> narrowed(const Part& part) {
  using Lane = hn::TFromV<decltype(part(0))>;
  constexpr int kStep = kLanes<Lane>;
  if constexpr (kIsFloat<Sample>) {
    return part(0);
  } else if constexpr (kIsFloat<Lane>) {
    return narrowed<Sample>([&](int x) HWY_ATTR { return truncated(part(x)); });
  } else if constexpr (sizeof(Lane) == 2 * sizeof(Sample)) {
    return in_order<2>(packed<Sample>(part(0), part(kStep)));
  } else {
    return in_order<4>(packed<Sample>(packed<i16>(part(0), part(kStep)),
                                      packed<i16>(part(2 * kStep), part(3 * kStep))));
  }
}

template <class Sample, class Part> HWY_INLINE void store_narrowed(Sample* to, const Part& part) {
  store(narrowed<Sample>(part), to);
}
