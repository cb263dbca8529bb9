// The loops that every kernel runs in, and loads that widen samples.

namespace hn = hwy::HWY_NAMESPACE;

using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

template <class T> using Tag = hn::ScalableTag<T>;
template <class T> using Vec = hn::Vec<Tag<T>>;
template <class T> constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag<T>()));
template <class T> constexpr bool kIsFloat = std::is_floating_point_v<T>;

template <class T> HWY_INLINE const T* as(const u8* row) { return reinterpret_cast<const T*>(row); }
template <class T> HWY_INLINE T* as(u8* row) { return reinterpret_cast<T*>(row); }

template <class T, class Value> HWY_INLINE Vec<T> all(Value value) {
  return hn::Set(Tag<T>(), static_cast<T>(value));
}
template <class T, class V> HWY_INLINE Vec<T> bits_as(V vector) {
  return hn::BitCast(Tag<T>(), vector);
}
template <class T> HWY_INLINE Vec<T> load(const T* from) { return hn::LoadU(Tag<T>(), from); }
template <class T> HWY_INLINE void store(Vec<T> vector, T* to) { hn::StoreU(vector, Tag<T>(), to); }

/// The same vector, which GCC must now have in a register, and cannot work out in another way.
template <class V> HWY_INLINE V pinned(V vector) {
#if HWY_ARCH_X86 && HWY_COMPILER_GCC_ACTUAL
  asm("" : "+v"(vector.raw));
#endif
  return vector;
}

/// GCC would load the vector again for each use, and most such loads straddle two cache lines.
template <class T> HWY_INLINE Vec<T> load_once(const T* from) { return pinned(load(from)); }

/// As many samples as there are lanes of `T`.
template <class T, class Sample> HWY_INLINE Vec<T> load_as(const Sample* from) {
  [[maybe_unused]] const auto samples = hn::LoadU(hn::Rebind<Sample, Tag<T>>(), from);
  if constexpr (std::is_same_v<T, Sample>) {
    return samples;
  } else if constexpr (kIsFloat<T> == kIsFloat<Sample>) {
    return hn::PromoteTo(Tag<T>(), samples);
  } else if constexpr (std::is_same_v<T, float>) {
    return hn::ConvertTo(Tag<T>(), load_as<i32>(from));
  } else {
    return hn::PromoteTo(Tag<T>(), hn::PromoteTo(hn::Rebind<i32, Tag<T>>(), samples));
  }
}

template <class V> HWY_INLINE auto total_of(V vector) {
  return hn::GetLane(hn::SumOfLanes(hn::DFromV<V>(), vector));
}

/// The bytes at even and at odd places, as 16-bit lanes, with no shuffle.
HWY_INLINE Vec<u16> even_bytes(Vec<u8> bytes) {
  return hn::And(bits_as<u16>(bytes), all<u16>(0xff));
}
HWY_INLINE Vec<u16> odd_bytes(Vec<u8> bytes) { return hn::ShiftRight<8>(bits_as<u16>(bytes)); }

/// (a + b + c + d + 2) / 4 with no wider lanes. A mean of two means is one too high just when it is
/// rounded up and one of them was too.
template <class T> HWY_INLINE Vec<T> mean_of_four(Vec<T> a, Vec<T> b, Vec<T> c, Vec<T> d) {
  const Vec<T> first = hn::AverageRound(a, b);
  const Vec<T> second = hn::AverageRound(c, d);
  const Vec<T> excess = hn::And(hn::Or(hn::Xor(a, b), hn::Xor(c, d)), hn::Xor(first, second));
  return hn::AverageRound(first, second) - hn::And(excess, all<T>(1));
}

/// Sums of products of 16-bit lanes, each two neighbours into one of 32 bits.
class PairedProducts {
public:
  HWY_INLINE void add(Vec<i16> a, Vec<i16> b) {
    first_ = hn::ReorderWidenMulAccumulate(Tag<i32>(), a, b, first_, second_);
  }
  [[nodiscard]] HWY_INLINE Vec<i32> sums() const {
    return hn::RearrangeToOddPlusEven(first_, second_);
  }

  // An implicit constructor would be compiled for the baseline instruction set.
  HWY_INLINE PairedProducts() : first_(all<i32>(0)), second_(all<i32>(0)) {}

private:
  Vec<i32> first_;
  Vec<i32> second_;
};

/// Spreads the fetching of two spans over a loop's turns. Asked for all at once, their lines would
/// fill the core's few miss buffers and stall it.
class Warmer {
public:
  HWY_INLINE Warmer(const Ahead& ahead, unsigned turns)
      : input_(ahead.input.bytes > 0 ? ahead.input.first : ahead.output.first),
        output_(ahead.output.bytes > 0 ? ahead.output.first : input_),
        input_step_((ahead.input.bytes + turns - 1) / turns),
        output_step_((ahead.output.bytes + turns - 1) / turns),
        reach_(std::max(input_step_, output_step_)) {}

  HWY_INLINE void turn() {
#pragma GCC unroll 1
    for (std::size_t byte = 0; byte < reach_; byte += kCacheLine) {
      __builtin_prefetch(input_ + byte);
      __builtin_prefetch(output_ + byte);
    }
    input_ += input_step_;
    output_ += output_step_;
  }

private:
  const u8* input_;
  const u8* output_;
  std::size_t input_step_;
  std::size_t output_step_;
  std::size_t reach_; ///< The shorter span is fetched early, which does no harm.
};

/// Calls `body(x)` for `kStep` items from each x, until they cover `count`.
template <int kStep, class Body>
HWY_INLINE void sweep(int count, const Ahead& ahead, const Body& body) {
  static_assert(kBlock % kStep == 0);
  const int last = std::max(count - kBlock, 0);
  Warmer warmer(ahead, (last + 2 * kBlock - 1) / kBlock);
  for (int first = 0;; first = std::min(first + kBlock, last)) {
    warmer.turn();
#pragma GCC unroll 2
    for (int x = 0; x < kBlock; x += kStep) {
      body(first + x);
    }
    if (first == last) {
      return;
    }
  }
}

/// Visits each item once: `kStep` at a time by `body(x)`, and the last few by `single(x)`.
template <int kStep, class Body, class Single>
HWY_INLINE void sweep_once(int count, const Ahead& ahead, const Body& body, const Single& single) {
  const int whole = count - count % kBlock;
  if (whole > 0) {
    sweep<kStep>(whole, ahead, body);
  }
  for (int x = whole; x < count; ++x) {
    single(x);
  }
}

/// A copy that no store can alias, so that the pointers stay in registers.
template <int kSize, class Sample, class Byte> HWY_INLINE auto rows_of(Byte* const* rows) {
  std::array<decltype(as<Sample>(*rows)), kSize> typed{};
  for (int i = 0; i < kSize; ++i) {
    typed[i] = as<Sample>(rows[i]);
  }
  return typed;
}

template <class Visitor> HWY_INLINE void with_integer_type(SampleType type, const Visitor& visit) {
  type == SampleType::u8 ? visit(u8{}) : visit(u16{});
}
