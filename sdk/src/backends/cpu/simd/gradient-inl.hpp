// Sobel's gradient.

template <class Value> struct Slope {
  Value x;
  Value y;
};

/// `at(row, dx)` gives vectors or numbers. The two directions share the diagonals' differences.
template <class At> HWY_INLINE auto slope_of(const At& at) {
  const auto falling = at(2, 1) - at(0, -1);
  const auto rising = at(0, 1) - at(2, -1);
  const auto across = at(1, 1) - at(1, -1);
  const auto down = at(2, 0) - at(0, 0);
  return Slope<std::decay_t<decltype(down)>>{falling + rising + across + across,
                                             falling - rising + down + down};
}

template <class Lane, class Cell>
HWY_INLINE Slope<Vec<Lane>> slope_at(const std::array<const Cell*, 3>& rows, int x, int step) {
  return slope_of([&](int row, int dx)
                      HWY_ATTR { return load_as<Lane>(rows[row] + x + dx * step); });
}

/// gx^2 + gy^2, exactly up to 255^2 and no less than that past it.
HWY_INLINE Vec<u16> saturated_square(Slope<Vec<i16>> slope) {
  const Vec<u16> x = bits_as<u16>(hn::Min(hn::Abs(slope.x), all<i16>(255)));
  const Vec<u16> y = bits_as<u16>(hn::Min(hn::Abs(slope.y), all<i16>(255)));
  return hn::SaturatedAdd(hn::Mul(x, x), hn::Mul(y, y));
}

/// Within 1 of the root of a positive number below 2^16, in the low 16 bits.
HWY_INLINE Vec<u32> near_root(Vec<u32> square) {
  const Vec<float> number = hn::ConvertTo(Tag<float>(), bits_as<i32>(square));
  const Vec<float> whole = all<float>(1 << 23); // Adding it rounds, and leaves the integer's bits.
#if HWY_ARCH_X86
  return bits_as<u32>(hn::MulAdd(number, hn::ApproximateReciprocalSqrt(number), whole));
#else
  return bits_as<u32>(hn::Add(hn::Sqrt(number), whole)); // NEON's estimate is too coarse.
#endif
}

// For integers: a root that is near enough rounds to the floor or to one more, and its square
// tells which.

HWY_INLINE Vec<i16> length_of(Slope<Vec<i16>> slope) {
  const Vec<u16> square = hn::Min(saturated_square(slope), all<u16>(255 * 255));
  const Vec<u32> positive = bits_as<u32>(hn::Or(square, all<u16>(1)));
  const Vec<u32> even = near_root(hn::And(positive, all<u32>(0xffff)));
  const Vec<u32> odd = near_root(hn::ShiftRight<16>(positive));
  const Vec<u16> root = hn::OddEven(bits_as<u16>(hn::ShiftLeft<16>(odd)), bits_as<u16>(even));
  const Vec<u16> excess = hn::Min(hn::SaturatedSub(hn::Mul(root, root), square), all<u16>(1));
  return bits_as<i16>(hn::Sub(root, excess));
}

HWY_INLINE Vec<i32> length_of(Slope<Vec<i32>> slope) {
  const Vec<float> x = hn::ConvertTo(Tag<float>(), slope.x);
  const Vec<float> y = hn::ConvertTo(Tag<float>(), slope.y);
  const Vec<i32> root = hn::NearestInt(hn::Sqrt(hn::MulAdd(x, x, hn::Mul(y, y))));
  // The squares wrap, but their difference is small.
  const auto square = [](Vec<i32> v) HWY_ATTR { return hn::Mul(bits_as<u32>(v), bits_as<u32>(v)); };
  const Vec<u32> rest = hn::Sub(hn::Add(square(slope.x), square(slope.y)), square(root));
  return hn::Add(root, hn::BroadcastSignBit(bits_as<i32>(rest)));
}

/// Scaled where the squares would overflow or vanish.
HWY_INLINE Vec<float> length_of(Slope<Vec<float>> slope) {
  const Vec<float> size = hn::Max(hn::Abs(slope.x), hn::Abs(slope.y));
  const auto by_size = [&](float if_huge, float if_tiny) HWY_ATTR {
    return hn::IfThenElse(
        hn::Gt(size, all<float>(0x1p60)), all<float>(if_huge),
        hn::IfThenElse(hn::Lt(size, all<float>(0x1p-60)), all<float>(if_tiny), all<float>(1)));
  };
  const Vec<float> x = hn::Mul(slope.x, by_size(0x1p-90F, 0x1p90F));
  const Vec<float> y = hn::Mul(slope.y, by_size(0x1p-90F, 0x1p90F));
  return hn::Mul(hn::Sqrt(hn::MulAdd(x, x, hn::Mul(y, y))), by_size(0x1p90F, 0x1p-90F));
}

template <class Sample, class Lane>
void gradient_of(bool is_l1, const u8* const* rows, int step, Sample* out, int count,
                 const Ahead& ahead) {
  const auto window = rows_of<3, Lane>(rows);
  sweep<kLanes<Sample>>(count, ahead, [&](int x) HWY_ATTR {
    store_narrowed(out + x, [&](int part) HWY_ATTR {
      const Slope<Vec<Lane>> slope = slope_at<Lane>(window, x + part, step);
      return is_l1 ? hn::Add(hn::Abs(slope.x), hn::Abs(slope.y)) : length_of(slope);
    });
  });
}

inline void gradient(SampleType type, bool is_l1, const u8* const* rows, int step, u8* out,
                     int count, const Ahead& ahead) {
  switch (type) {
  case SampleType::u8:
    return gradient_of<u8, i16>(is_l1, rows, step, out, count, ahead);
  case SampleType::u16:
    return gradient_of<u16, i32>(is_l1, rows, step, as<u16>(out), count, ahead);
  case SampleType::f32:
    return gradient_of<float, float>(is_l1, rows, step, as<float>(out), count, ahead);
  }
}

/// For a level from 0 to 254. A floored root exceeds it when its square reaches (level + 1)^2.
inline void choose_by_gradient(Choice choice, const u8* const* rows, int step, u8* out, int count,
                               const Ahead& ahead) {
  const auto window = rows_of<3, i16>(rows);
  const Vec<u16> limit = all<u16>((choice.level + 1) * (choice.level + 1) - 1);
  const Vec<u16> above = all<u16>(choice.above);
  const Vec<u16> below = all<u16>(choice.below);
  sweep<kLanes<u8>>(count, ahead, [&](int x) HWY_ATTR {
    store_narrowed(out + x, [&](int part) HWY_ATTR {
      const Vec<u16> square = saturated_square(slope_at<i16>(window, x + part, step));
      return bits_as<i16>(hn::IfThenElse(hn::Gt(square, limit), above, below));
    });
  });
}

/// Doubles hold the sum of a whole row of integer samples exactly.
inline double sum_squared_gradients(SampleType type, const u8* const* rows, int count,
                                    const Ahead& ahead) {
  return with_sample_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    using Lane = std::conditional_t<sizeof(Sample) == 1, i16, double>;
    const auto window = rows_of<3, Sample>(rows);
    Vec<u64> whole_sums = all<u64>(0);
    Vec<double> real_sums = all<double>(0);
    double rest = 0;
    const auto add_vector = [&](int x) HWY_ATTR {
      const Slope<Vec<Lane>> slope = slope_at<Lane>(window, x, 1);
      if constexpr (kIsFloat<Lane>) {
        real_sums = hn::Add(real_sums, hn::MulAdd(slope.x, slope.x, hn::Mul(slope.y, slope.y)));
      } else {
        PairedProducts squares;
        squares.add(slope.x, slope.x);
        squares.add(slope.y, slope.y);
        const Vec<u64> pairs = bits_as<u64>(squares.sums());
        whole_sums = hn::Add(whole_sums, hn::ShiftRight<32>(pairs));
        whole_sums = hn::Add(whole_sums, hn::And(pairs, all<u64>(0xffffffff)));
      }
    };
    sweep_once<kLanes<Lane>>(count, ahead, add_vector, [&](int x) HWY_ATTR {
      const Slope<double> slope =
          slope_of([&](int row, int dx) { return static_cast<double>(window[row][x + dx]); });
      rest += slope.x * slope.x + slope.y * slope.y;
    });
    return static_cast<double>(total_of(whole_sums)) + total_of(real_sums) + rest;
  });
}
