// Highway includes this file again for each instruction set.

#include "backends/cpu/simd/program.hpp"

#include "backends/cpu/simd/targets.hpp"
#include "shared/expression.cuh"

#include <algorithm>
#include <iterator>
#include <type_traits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/simd/program.cpp"
#include <hwy/foreach_target.h> // Must come before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rowflow::detail::cpu::HWY_NAMESPACE {

#if ROWFLOW_TARGET_HAS_KERNELS

#include "backends/cpu/simd/sweep-inl.hpp"
// Builds on that.
#include "backends/cpu/simd/narrow-inl.hpp"

namespace {

using program::Code;
using program::Instruction;

/// Half of AVX2's registers, which leaves the rest for operands.
template <class T> constexpr int vectors_for(int items) { return std::min(8, items / kLanes<T>); }

/// Unrolled from the start, so that an array which it indexes can lie in registers.
template <int kCount, class Body> HWY_INLINE void unrolled(const Body& body) {
  if constexpr (kCount > 0) {
    unrolled<kCount - 1>(body);
    body(kCount - 1);
  }
}

template <class T> HWY_INLINE Vec<T> holds(hn::Mask<Tag<T>> mask) {
  return hn::VecFromMask(Tag<T>(), mask);
}

template <class T> HWY_INLINE Vec<T> no_greater(Vec<T> a, Vec<T> b) {
  if constexpr (kIsFloat<T>) {
    return holds<T>(hn::Le(a, b));
  } else {
    return holds<T>(hn::Eq(hn::Min(a, b), a));
  }
}

template <class T> HWY_INLINE Vec<T> sum_of(Vec<T> a, Vec<T> b) {
  if constexpr (std::is_unsigned_v<T>) {
    return hn::SaturatedAdd(a, b);
  } else {
    return hn::Add(a, b);
  }
}

template <class T> HWY_INLINE Vec<T> difference_of(Vec<T> a, Vec<T> b) {
  if constexpr (std::is_unsigned_v<T>) {
    return hn::SaturatedSub(a, b);
  } else {
    return hn::Sub(a, b);
  }
}

/// The quotient of floats is never near enough to a half to be rounded the wrong way.
HWY_INLINE Vec<i16> ratio_of(Vec<i16> parts, Vec<i16> wholes, int scale) {
  constexpr int kBits = 12;
  const auto share = [scale](Vec<i32> part, Vec<i32> whole) HWY_ATTR {
    const Vec<float> each = hn::Div(all<float>(scale << kBits), hn::ConvertTo(Tag<float>(), whole));
    return hn::Mul(part, truncated(each + all<float>(0.5F))) + all<i32>(1 << (kBits - 1));
  };
  const Vec<i32> a = bits_as<i32>(parts);
  const Vec<i32> b = bits_as<i32>(wholes);
  const Vec<i32> even =
      share(hn::ShiftRight<16>(hn::ShiftLeft<16>(a)), hn::And(b, all<i32>(0xffff)));
  const Vec<i32> odd = share(hn::ShiftRight<16>(a), hn::ShiftRight<16>(b));
  return hn::OddEven(bits_as<i16>(hn::ShiftLeft<16 - kBits>(odd)),
                     bits_as<i16>(hn::ShiftRight<kBits>(even)));
}

template <class Item> HWY_INLINE Item* items_of(const program::Operand& operand, std::size_t x) {
  return as<Item>(operand.first) + (x & operand.index_mask);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic" // For the addresses of labels.

/// Carries out instructions on the items from `x` on.
template <class T, int kVectors> class Accumulator {
public:
  static constexpr int kStep = kVectors * kLanes<T>;

  // An implicit constructor would be compiled for the baseline instruction set.
  HWY_INLINE Accumulator() {
    unrolled<kVectors>([&](int i) HWY_ATTR { vectors_[i] = all<T>(0); });
  }

  /// Goes on from `x` for as long as whole steps are left, and returns where it stopped.
  ///
  /// Each instruction has its own jump to the next, which a processor predicts far better than the
  /// one jump of a switch.
  HWY_FLATTEN static std::size_t advance(const Instruction* first, std::size_t x, std::size_t count,
                                         const Ahead& ahead) {
    // In the order of `Code`.
    static const void* const kLabels[] = {
        &&load,        &&load_u8,     &&load_i16,        &&load_u16,       &&store,
        &&store_u8,    &&store_u16,   &&store_condition, &&store_state,    &&add,
        &&add_u8,      &&subtract,    &&subtract_u8,     &&subtract_from,  &&subtract_from_u8,
        &&multiply,    &&multiply_u8, &&add_product,     &&add_product_u8, &&divide,
        &&divide_into, &&least,       &&greatest,        &&least_number,   &&greatest_number,
        &&distance,    &&magnitude,   &&floor,           &&round,          &&root,
        &&ratio,       &&ratio_u8,    &&shift_right,     &&recall,         &&less,
        &&greater,     &&at_most,     &&at_least,        &&equal,          &&both,
        &&either,      &&opposite,    &&select,          &&replace_where,  &&replace_unless,
        &&end};
    static_assert(std::size(kLabels) == static_cast<std::size_t>(Code::end) + 1);
    Warmer warmer(ahead, std::max<std::size_t>((count - x) / kStep, 1));
    Accumulator it;
    Step step{first, x - kStep};
  end:
    step = {first, step.x + kStep};
    if (step.x + kStep > count) {
      return step.x;
    }
    warmer.turn();
    goto* kLabels[static_cast<int>(first->code)];
#define ROWFLOW_NEXT goto* kLabels[static_cast<int>((++step.instruction)->code)]
  load:
    it.template combine<T>(step, kSecond);
    ROWFLOW_NEXT;
  load_u8:
    it.template combine<u8>(step, kSecond);
    ROWFLOW_NEXT;
  load_i16:
    it.template combine<i16>(step, kSecond);
    ROWFLOW_NEXT;
  load_u16:
    it.template combine<u16>(step, kSecond);
    ROWFLOW_NEXT;
  store:
    it.store_each(step, [](V v) HWY_ATTR { return v; });
    ROWFLOW_NEXT;
  store_u8:
    it.template store_samples<u8>(step);
    ROWFLOW_NEXT;
  store_u16:
    it.template store_samples<u16>(step);
    ROWFLOW_NEXT;
  store_condition:
    it.template store_narrower<u8>(step, [](auto v) HWY_ATTR {
      return bits_as<Signed>(hn::ShiftRight<8 * sizeof(T) - 8>(bits_as<hwy::MakeUnsigned<T>>(v)));
    });
    ROWFLOW_NEXT;
  store_state:
    it.template store_each<kIsFloat<T>>(step, [](auto v) HWY_ATTR {
      return hn::IfThenZeroElse(hn::Lt(hn::Abs(v), all<float>(kernels::kLeastKept)), v);
    });
    ROWFLOW_NEXT;
  add:
    it.template add<T>(step);
    ROWFLOW_NEXT;
  add_u8:
    it.template add<u8>(step);
    ROWFLOW_NEXT;
  subtract:
    it.template subtract<T>(step);
    ROWFLOW_NEXT;
  subtract_u8:
    it.template subtract<u8>(step);
    ROWFLOW_NEXT;
  subtract_from:
    it.template subtract_from<T>(step);
    ROWFLOW_NEXT;
  subtract_from_u8:
    it.template subtract_from<u8>(step);
    ROWFLOW_NEXT;
  multiply:
    it.template multiply<T>(step);
    ROWFLOW_NEXT;
  multiply_u8:
    it.template multiply<u8>(step);
    ROWFLOW_NEXT;
  add_product:
    it.template add_product<T>(step);
    ROWFLOW_NEXT;
  add_product_u8:
    it.template add_product<u8>(step);
    ROWFLOW_NEXT;
  divide:
    it.template combine_if<kIsFloat<T>>(step,
                                        [](auto a, auto b) HWY_ATTR { return hn::Div(a, b); });
    ROWFLOW_NEXT;
  divide_into:
    it.template combine_if<kIsFloat<T>>(step,
                                        [](auto a, auto b) HWY_ATTR { return hn::Div(b, a); });
    ROWFLOW_NEXT;
  least:
    it.template combine<T>(step, [](V a, V b) HWY_ATTR { return hn::Min(a, b); });
    ROWFLOW_NEXT;
  greatest:
    it.template combine<T>(step, [](V a, V b) HWY_ATTR { return hn::Max(a, b); });
    ROWFLOW_NEXT;
  least_number:
    it.template combine_if<kIsFloat<T>>(step, [](auto a, auto b) HWY_ATTR {
      return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::Lt(b, a)), b, a);
    });
    ROWFLOW_NEXT;
  greatest_number:
    it.template combine_if<kIsFloat<T>>(step, [](auto a, auto b) HWY_ATTR {
      return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::Lt(a, b)), b, a);
    });
    ROWFLOW_NEXT;
  distance:
    it.template combine_if<std::is_unsigned_v<T>>(step, [](auto a, auto b) HWY_ATTR {
      return hn::Or(hn::SaturatedSub(a, b), hn::SaturatedSub(b, a));
    });
    ROWFLOW_NEXT;
  magnitude:
    it.template change<std::is_signed_v<T>>([](auto v) HWY_ATTR { return hn::Abs(v); });
    ROWFLOW_NEXT;
  floor:
    it.template change<kIsFloat<T>>([](auto v) HWY_ATTR { return hn::Floor(v); });
    ROWFLOW_NEXT;
  round:
    it.template change<kIsFloat<T>>([](auto v) HWY_ATTR {
      const auto below = hn::Floor(v);
      return below + hn::IfThenElseZero(hn::Ge(v - below, all<float>(0.5F)), all<float>(1));
    });
    ROWFLOW_NEXT;
  root:
    it.template change<kIsFloat<T>>([](auto v) HWY_ATTR { return hn::Sqrt(v); });
    ROWFLOW_NEXT;
  ratio:
    it.template ratio<T>(step);
    ROWFLOW_NEXT;
  ratio_u8:
    it.template ratio<u8>(step);
    ROWFLOW_NEXT;
  shift_right:
    it.template combine_if<sizeof(T) == 2>(
        step, [bits = step.instruction->amount](auto a, auto b)
                  HWY_ATTR { return hn::ShiftRightSame(hn::Add(a, b), bits); });
    ROWFLOW_NEXT;
  recall:
    it.template combine_if<kIsFloat<T>>(
        step, [](auto a, auto b) HWY_ATTR { return hn::IfThenElse(hn::IsFinite(b), b, a); });
    ROWFLOW_NEXT;
  less:
    it.template combine<T>(step, [](V a, V b) HWY_ATTR { return holds<T>(hn::Lt(a, b)); });
    ROWFLOW_NEXT;
  greater:
    it.template combine<T>(step, [](V a, V b) HWY_ATTR { return holds<T>(hn::Lt(b, a)); });
    ROWFLOW_NEXT;
  at_most:
    it.template combine<T>(step, [](V a, V b) HWY_ATTR { return no_greater<T>(a, b); });
    ROWFLOW_NEXT;
  at_least:
    it.template combine<T>(step, [](V a, V b) HWY_ATTR { return no_greater<T>(b, a); });
    ROWFLOW_NEXT;
  equal:
    it.template combine<T>(step, [](V a, V b) HWY_ATTR { return holds<T>(hn::Eq(a, b)); });
    ROWFLOW_NEXT;
  both:
    it.template combine_if<kIsByte>(step, [](auto a, auto b) HWY_ATTR { return hn::And(a, b); });
    ROWFLOW_NEXT;
  either:
    it.template combine_if<kIsByte>(step, [](auto a, auto b) HWY_ATTR { return hn::Or(a, b); });
    ROWFLOW_NEXT;
  opposite:
    it.change([](V v) HWY_ATTR { return hn::Not(v); });
    ROWFLOW_NEXT;
  select:
    it.select(step);
    ROWFLOW_NEXT;
  replace_where:
    it.template replace<true>(step);
    ROWFLOW_NEXT;
  replace_unless:
    it.template replace<false>(step);
    ROWFLOW_NEXT;
#undef ROWFLOW_NEXT
  }

private:
  using V = Vec<T>;
  using Signed = hwy::MakeSigned<T>;
  static constexpr bool kIsByte = sizeof(T) == 1;

  struct Step {
    const Instruction* instruction;
    std::size_t x;

    template <class Item> [[nodiscard]] HWY_INLINE Item* operand(int number = 0) const {
      return items_of<Item>(instruction->operands[number], x);
    }
  };

  struct Second {
    HWY_INLINE V operator()(V /*a*/, V b) const { return b; }
  };
  static constexpr Second kSecond{};

  // Each of these is empty in lanes that have no such instruction.

  template <bool kExists = true, class Function> HWY_INLINE void change(const Function& function) {
    if constexpr (kExists) {
      unrolled<kVectors>([&](int i) HWY_ATTR { vectors_[i] = function(vectors_[i]); });
    }
  }

  template <bool kExists, class Item = T, class Function>
  HWY_INLINE void combine_if(Step step, const Function& function) {
    if constexpr (kExists) {
      const Item* from = step.template operand<Item>();
      unrolled<kVectors>([&](int i) HWY_ATTR {
        vectors_[i] = function(vectors_[i], load_as<T>(from + i * kLanes<T>));
      });
    }
  }

  template <class Item, class Function>
  HWY_INLINE void combine(Step step, const Function& function) {
    combine_if<std::is_same_v<Item, T> || (sizeof(Item) < sizeof(T)), Item>(step, function);
  }

  template <class Item> HWY_INLINE void add(Step step) {
    combine<Item>(step, [](V a, V b) HWY_ATTR { return sum_of<T>(a, b); });
  }
  template <class Item> HWY_INLINE void subtract(Step step) {
    combine<Item>(step, [](V a, V b) HWY_ATTR { return difference_of<T>(a, b); });
  }
  template <class Item> HWY_INLINE void subtract_from(Step step) {
    combine<Item>(step, [](V a, V b) HWY_ATTR { return difference_of<T>(b, a); });
  }
  template <class Item> HWY_INLINE void multiply(Step step) {
    combine_if<!kIsByte, Item>(step, [](auto a, auto b) HWY_ATTR { return hn::Mul(a, b); });
  }

  template <class Item> HWY_INLINE void add_product(Step step) {
    const V factor = load(step.template operand<T>(1));
    combine_if<std::is_signed_v<T>, Item>(step, [&](auto a, auto b)
                                                    HWY_ATTR { return a + hn::Mul(b, factor); });
  }

  template <class Item> HWY_INLINE void ratio(Step step) {
    combine_if<std::is_same_v<T, i16>, Item>(step,
                                             [scale = step.instruction->amount](auto a, auto b)
                                                 HWY_ATTR { return ratio_of(a, b, scale); });
  }

  HWY_INLINE void select([[maybe_unused]] Step step) {
    if constexpr (kIsByte) {
      const T* yes = step.template operand<T>(0);
      const T* no = step.template operand<T>(1);
      unrolled<kVectors>([&](int i) HWY_ATTR {
        vectors_[i] =
            hn::IfVecThenElse(vectors_[i], load(yes + i * kLanes<T>), load(no + i * kLanes<T>));
      });
    }
  }

  template <bool kWhere> HWY_INLINE void replace(Step step) {
    const T* others = step.template operand<T>(0);
    const auto* conditions = step.template operand<std::int8_t>(1);
    unrolled<kVectors>([&](int i) HWY_ATTR {
      const auto is_set = hn::MaskFromVec(bits_as<T>(load_as<Signed>(conditions + i * kLanes<T>)));
      const V other = load(others + i * kLanes<T>);
      vectors_[i] = kWhere ? hn::IfThenElse(is_set, other, vectors_[i])
                           : hn::IfThenElse(is_set, vectors_[i], other);
    });
  }

  template <bool kExists = true, class Function>
  HWY_INLINE void store_each(Step step, const Function& function) {
    if constexpr (kExists) {
      T* to = step.template operand<T>();
      unrolled<kVectors>([&](int i) HWY_ATTR { store(function(vectors_[i]), to + i * kLanes<T>); });
    }
  }

  template <class Sample, class Function>
  HWY_INLINE void store_narrower(Step step, const Function& function) {
    if constexpr (sizeof(Sample) < sizeof(T)) {
      constexpr int kParts = kLanes<Sample> / kLanes<T>;
      auto* to = step.template operand<Sample>();
      unrolled<kVectors / kParts>([&](int i) HWY_ATTR {
        store_narrowed(to + i * kLanes<Sample>, [&](int at) HWY_ATTR {
          return function(vectors_[i * kParts + at / kLanes<T>]);
        });
      });
    }
  }

  template <class Sample> HWY_INLINE void store_samples(Step step) {
    store_narrower<Sample>(step, [](auto v) HWY_ATTR {
      if constexpr (kIsFloat<T>) {
        return v + all<float>(kernels::kJustUnderHalf);
      } else {
        return bits_as<Signed>(v);
      }
    });
  }

  V vectors_[kVectors];
};

#pragma GCC diagnostic pop

template <class T> void execute_in(const Instruction* first, int count, const Ahead& ahead) {
  using Long = Accumulator<T, vectors_for<T>(program::kLongestStep)>;
  using Short = Accumulator<T, vectors_for<T>(kBlock)>;
  const std::size_t done = count < Long::kStep ? 0 : Long::advance(first, 0, count, ahead);
  if (static_cast<int>(done) < count) {
    Short::advance(first, done, count, done > 0 ? program::kNothingAhead : ahead);
  }
}

} // namespace

void execute(const program::Run& run, int count, const Ahead& ahead) {
  switch (run.lane) {
  case program::Lane::u8:
    return execute_in<u8>(run.first, count, ahead);
  case program::Lane::i16:
    return execute_in<i16>(run.first, count, ahead);
  case program::Lane::u16:
    return execute_in<u16>(run.first, count, ahead);
  case program::Lane::f32:
    return execute_in<float>(run.first, count, ahead);
  }
}

#endif

} // namespace rowflow::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
