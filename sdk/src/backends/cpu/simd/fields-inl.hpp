// Functions of a sample and of floats that go with its place.

/// What `store_narrowed` then makes the nearest sample of.
template <class Sample> HWY_INLINE Vec<float> to_round(Vec<float> value) {
  return kIsFloat<Sample> ? value : hn::Min(value + all<float>(0.5F), all<float>(0xffff));
}

inline void flatten(SampleType type, const u8* in, const float* gains, const float* darks, u8* out,
                    int count, const Ahead& ahead) {
  with_sample_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    sweep<kLanes<Sample>>(count, ahead, [&](int x) HWY_ATTR {
      store_narrowed(as<Sample>(out) + x, [&](int part) HWY_ATTR {
        const Vec<float> samples = load_as<float>(as<Sample>(in) + x + part);
        const Vec<float> lit = darks != nullptr ? samples - load(darks + x + part) : samples;
        return to_round<Sample>(lit * load(gains + x + part));
      });
    });
  });
}

inline void blend_entries(const u8* const* pairs, const float* across, float down, u8* out,
                          int count, const Ahead& ahead) {
  const auto sides = rows_of<2, u32>(pairs);
  const auto blended = [](Vec<float> first, Vec<float> second, Vec<float> share)
                           HWY_ATTR { return first + (second - first) * share; };
  const auto column = [&](Vec<u32> pair) HWY_ATTR {
    return blended(hn::ConvertTo(Tag<float>(), bits_as<i32>(hn::And(pair, all<u32>(0xffff)))),
                   hn::ConvertTo(Tag<float>(), bits_as<i32>(hn::ShiftRight<16>(pair))),
                   all<float>(down));
  };
  sweep<kLanes<u16>>(count, ahead, [&](int x) HWY_ATTR {
    store_narrowed(as<u16>(out) + x, [&](int part) HWY_ATTR {
      return to_round<u16>(blended(column(load(sides[0] + x + part)),
                                   column(load(sides[1] + x + part)), load(across + x + part)));
    });
  });
}

inline void follow(SampleType type, std::optional<float> rate, const u8* in, float* averages,
                   u8* out, int count, const Ahead& ahead) {
  with_sample_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    constexpr float kLift = kIsFloat<Sample> ? 0 : kernels::kAverageLift;
    const Sample* from = as<Sample>(in);
    Sample* to = as<Sample>(out);
    for (int x = 0; !rate && x < count; ++x) {
      averages[x] = from[x] + kLift;
    }
    const float share = rate.value_or(0);
    const auto follow_vector = [&](int x) HWY_ATTR {
      store_narrowed(to + x, [&](int part) HWY_ATTR {
        const Vec<float> lifted = load_as<float>(from + x + part) + all<float>(kLift);
        Vec<float> average = load(averages + x + part);
        if constexpr (kIsFloat<Sample>) {
          average = hn::IfThenElse(hn::IsFinite(average), average, lifted);
        }
        const Vec<float> difference = lifted - average;
        store(average + all<float>(share) * difference, averages + x + part);
        return to_round<Sample>(hn::Abs(difference));
      });
    };
    sweep_once<kLanes<Sample>>(count, ahead, follow_vector, [&](int x) {
      const float distance = kernels::follow<kIsFloat<Sample>>(from[x] + kLift, share, averages[x]);
      to[x] = static_cast<Sample>(kIsFloat<Sample> ? distance : distance + 0.5F);
    });
  });
}

inline void to_floats(SampleType type, const u8* in, float* out, int count, const Ahead& ahead) {
  with_sample_type(type, [&](auto sample) HWY_ATTR {
    const auto* from = as<decltype(sample)>(in);
    sweep<kLanes<float>>(count, ahead,
                         [&](int x) HWY_ATTR { store(load_as<float>(from + x), out + x); });
  });
}

inline void round_floats(SampleType type, const float* in, u8* out, int count, const Ahead& ahead) {
  with_integer_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    // With 0.5, the sum would take the float just below a half up to 1.
    const Vec<float> half = all<float>(0.49999997F);
    sweep<kLanes<Sample>>(count, ahead, [&](int x) HWY_ATTR {
      store_narrowed(as<Sample>(out) + x, [&](int part) HWY_ATTR {
        const Vec<float> value = load(in + x + part);
        return hn::IfThenElseZero(hn::Gt(value, all<float>(0)),
                                  hn::Min(value + half, all<float>(0xffff)));
      });
    });
  });
}
