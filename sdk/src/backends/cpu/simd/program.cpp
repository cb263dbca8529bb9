// Highway includes this file again for each instruction set.

#include "backends/cpu/simd/program.hpp"

#include "backends/cpu/simd/targets.hpp"
#include "shared/expression.cuh"

#include <algorithm>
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
template <class T> constexpr int kVectors = std::min(8, kBlock / kLanes<T>);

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

/// Carries out instructions on the items from `x` on.
template <class T> class Accumulator {
public:
  // An implicit constructor would be compiled for the baseline instruction set.
  HWY_INLINE Accumulator() {
    unrolled<kVectors<T>>([&](int i) HWY_ATTR { vectors_[i] = all<T>(0); });
  }

  HWY_INLINE void execute(const Instruction& instruction, std::size_t x) {
    const Step step{instruction, x};
    switch (instruction.code) {
    case Code::load:
      return combine<T>(step, kSecond);
    case Code::load_u8:
      return combine<u8>(step, kSecond);
    case Code::load_i16:
      return combine<i16>(step, kSecond);
    case Code::load_u16:
      return combine<u16>(step, kSecond);
    case Code::store:
      return store_each(step, [](V v) HWY_ATTR { return v; });
    case Code::store_u8:
      return store_samples<u8>(step);
    case Code::store_u16:
      return store_samples<u16>(step);
    case Code::store_condition:
      return store_narrower<u8>(step, [](auto v) HWY_ATTR {
        return bits_as<Signed>(hn::ShiftRight<8 * sizeof(T) - 8>(bits_as<hwy::MakeUnsigned<T>>(v)));
      });
    case Code::add:
      return add<T>(step);
    case Code::add_u8:
      return add<u8>(step);
    case Code::subtract:
      return subtract<T>(step);
    case Code::subtract_u8:
      return subtract<u8>(step);
    case Code::subtract_from:
      return subtract_from<T>(step);
    case Code::subtract_from_u8:
      return subtract_from<u8>(step);
    case Code::multiply:
      return multiply<T>(step);
    case Code::multiply_u8:
      return multiply<u8>(step);
    case Code::least:
      return combine<T>(step, [](V a, V b) HWY_ATTR { return hn::Min(a, b); });
    case Code::greatest:
      return combine<T>(step, [](V a, V b) HWY_ATTR { return hn::Max(a, b); });
    case Code::less:
      return combine<T>(step, [](V a, V b) HWY_ATTR { return holds<T>(hn::Lt(a, b)); });
    case Code::greater:
      return combine<T>(step, [](V a, V b) HWY_ATTR { return holds<T>(hn::Lt(b, a)); });
    case Code::at_most:
      return combine<T>(step, [](V a, V b) HWY_ATTR { return no_greater<T>(a, b); });
    case Code::at_least:
      return combine<T>(step, [](V a, V b) HWY_ATTR { return no_greater<T>(b, a); });
    case Code::equal:
      return combine<T>(step, [](V a, V b) HWY_ATTR { return holds<T>(hn::Eq(a, b)); });
    case Code::opposite:
      return change([](V v) HWY_ATTR { return hn::Not(v); });
    case Code::replace_where:
      return replace<true>(step);
    case Code::replace_unless:
      return replace<false>(step);
    case Code::both:
      return combine_if<kIsByte>(step, [](auto a, auto b) HWY_ATTR { return hn::And(a, b); });
    case Code::either:
      return combine_if<kIsByte>(step, [](auto a, auto b) HWY_ATTR { return hn::Or(a, b); });
    case Code::select:
      return select(step);
    case Code::distance:
      return combine_if<std::is_unsigned_v<T>>(step, [](auto a, auto b) HWY_ATTR {
        return hn::Or(hn::SaturatedSub(a, b), hn::SaturatedSub(b, a));
      });
    case Code::magnitude:
      return change<std::is_signed_v<T>>([](auto v) HWY_ATTR { return hn::Abs(v); });
    case Code::shift_right:
      return combine_if<sizeof(T) == 2>(step, [bits = instruction.amount](auto a, auto b) HWY_ATTR {
        return hn::ShiftRightSame(hn::Add(a, b), bits);
      });
    case Code::ratio:
      return combine_if<std::is_same_v<T, i16>>(step,
                                                [scale = instruction.amount](auto a, auto b)
                                                    HWY_ATTR { return ratio_of(a, b, scale); });
    case Code::divide:
      return combine_if<kIsFloat<T>>(step, [](auto a, auto b) HWY_ATTR { return hn::Div(a, b); });
    case Code::divide_into:
      return combine_if<kIsFloat<T>>(step, [](auto a, auto b) HWY_ATTR { return hn::Div(b, a); });
    case Code::least_number:
      return combine_if<kIsFloat<T>>(step, [](auto a, auto b) HWY_ATTR {
        return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::Lt(b, a)), b, a);
      });
    case Code::greatest_number:
      return combine_if<kIsFloat<T>>(step, [](auto a, auto b) HWY_ATTR {
        return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::Lt(a, b)), b, a);
      });
    case Code::floor:
      return change<kIsFloat<T>>([](auto v) HWY_ATTR { return hn::Floor(v); });
    case Code::round:
      return change<kIsFloat<T>>([](auto v) HWY_ATTR {
        const auto below = hn::Floor(v);
        return below + hn::IfThenElseZero(hn::Ge(v - below, all<float>(0.5F)), all<float>(1));
      });
    case Code::root:
      return change<kIsFloat<T>>([](auto v) HWY_ATTR { return hn::Sqrt(v); });
    case Code::recall:
      return combine_if<kIsFloat<T>>(
          step, [](auto a, auto b) HWY_ATTR { return hn::IfThenElse(hn::IsFinite(b), b, a); });
    case Code::store_state:
      return store_each<kIsFloat<T>>(step, [](auto v) HWY_ATTR {
        return hn::IfThenZeroElse(hn::Lt(hn::Abs(v), all<float>(kernels::kLeastKept)), v);
      });
    }
    __builtin_unreachable();
  }

private:
  using V = Vec<T>;
  using Signed = hwy::MakeSigned<T>;
  static constexpr bool kIsByte = sizeof(T) == 1;

  struct Step {
    const Instruction& instruction;
    std::size_t x;

    template <class Item> [[nodiscard]] HWY_INLINE Item* operand(int number = 0) const {
      const program::Operand& operand = instruction.operands[number];
      return as<Item>(operand.first) + (x & operand.index_mask);
    }
  };

  struct Second {
    HWY_INLINE V operator()(V /*a*/, V b) const { return b; }
  };
  static constexpr Second kSecond{};

  // Each of these is empty in lanes that have no such instruction.

  template <bool kExists = true, class Function> HWY_INLINE void change(const Function& function) {
    if constexpr (kExists) {
      unrolled<kVectors<T>>([&](int i) HWY_ATTR { vectors_[i] = function(vectors_[i]); });
    }
  }

  template <bool kExists, class Item = T, class Function>
  HWY_INLINE void combine_if(Step step, const Function& function) {
    if constexpr (kExists) {
      const Item* from = step.template operand<Item>();
      unrolled<kVectors<T>>([&](int i) HWY_ATTR {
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

  HWY_INLINE void select([[maybe_unused]] Step step) {
    if constexpr (kIsByte) {
      const T* yes = step.template operand<T>(0);
      const T* no = step.template operand<T>(1);
      unrolled<kVectors<T>>([&](int i) HWY_ATTR {
        vectors_[i] =
            hn::IfVecThenElse(vectors_[i], load(yes + i * kLanes<T>), load(no + i * kLanes<T>));
      });
    }
  }

  template <bool kWhere> HWY_INLINE void replace(Step step) {
    const T* others = step.template operand<T>(0);
    const auto* conditions = step.template operand<std::int8_t>(1);
    unrolled<kVectors<T>>([&](int i) HWY_ATTR {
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
      unrolled<kVectors<T>>([&](int i)
                                HWY_ATTR { store(function(vectors_[i]), to + i * kLanes<T>); });
    }
  }

  template <class Sample, class Function>
  HWY_INLINE void store_narrower(Step step, const Function& function) {
    if constexpr (sizeof(Sample) < sizeof(T)) {
      constexpr int kParts = kLanes<Sample> / kLanes<T>;
      auto* to = step.template operand<Sample>();
      unrolled<kVectors<T> / kParts>([&](int i) HWY_ATTR {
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

  V vectors_[kVectors<T>];
};

template <class T> HWY_FLATTEN void execute_in(program::Run run, int count, const Ahead& ahead) {
  constexpr int kStep = kVectors<T> * kLanes<T>;
  Warmer warmer(ahead, count / kStep);
  Accumulator<T> accumulator;
  for (int x = 0; x < count; x += kStep) {
    warmer.turn();
    for (const Instruction* next = run.first; next != run.end; ++next) {
      accumulator.execute(*next, x);
    }
  }
}

} // namespace

void execute(const program::Run& run, int count, const Ahead& ahead) {
  switch (run.lane) {
  case program::Lane::u8:
    return execute_in<u8>(run, count, ahead);
  case program::Lane::i16:
    return execute_in<i16>(run, count, ahead);
  case program::Lane::u16:
    return execute_in<u16>(run, count, ahead);
  case program::Lane::f32:
    return execute_in<float>(run, count, ahead);
  }
}

#endif

} // namespace rowflow::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
