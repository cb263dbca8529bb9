// From a Bayer mosaic to RGB, as mosaic.cuh defines it.

/// The rows of `Site`'s three colours.
template <class Sample> HWY_INLINE std::array<Sample*, 3> site_rows(MosaicRow row, u8* const* rgb) {
  return {as<Sample>(rgb[row.has_red ? 0 : 2]), as<Sample>(rgb[1]),
          as<Sample>(rgb[row.has_red ? 2 : 0])};
}

template <class Sample>
void demosaic_bilinear(MosaicRow row, const u8* const* window, u8* const* rgb, int count,
                       const Ahead& ahead) {
  const auto rows = rows_of<3, Sample>(window);
  const auto to = site_rows<Sample>(row, rgb);
  static constexpr auto kAtEven = [] {
    std::array<Sample, kLanes<Sample> + 1> masks{};
    for (std::size_t i = 0; i < masks.size(); i += 2) {
      masks[i] = std::numeric_limits<Sample>::max();
    }
    return masks;
  }();
  sweep<kLanes<Sample>>(count, ahead, [&](int x) HWY_ATTR {
    const auto is_green = hn::MaskFromVec(load(&kAtEven[(x ^ row.first_green) & 1]));
    const auto at = [&](int dx, int dy) HWY_ATTR { return load_once(rows[1 + dy] + x + dx); };
    const Vec<Sample> centre = at(0, 0);
    const Vec<Sample> left = at(-1, 0);
    const Vec<Sample> right = at(1, 0);
    const Vec<Sample> up = at(0, -1);
    const Vec<Sample> down = at(0, 1);
    const Vec<Sample> cross = mean_of_four<Sample>(left, right, up, down);
    const Vec<Sample> corners = mean_of_four<Sample>(at(-1, -1), at(1, -1), at(-1, 1), at(1, 1));
    store(hn::IfThenElse(is_green, hn::AverageRound(left, right), centre), to[0] + x);
    store(hn::IfThenElse(is_green, centre, cross), to[1] + x);
    store(hn::IfThenElse(is_green, hn::AverageRound(up, down), corners), to[2] + x);
  });
}

template <class Sample>
void demosaic_malvar(MosaicRow row, const u8* const* window, u8* const* rgb, int count,
                     const Ahead& ahead) {
  using Lane = std::conditional_t<sizeof(Sample) == 1, i16, i32>;
  const auto rows = rows_of<5, Lane>(window);
  const auto to = site_rows<Sample>(row, rgb);
  const Vec<Lane> parities = hn::And(hn::Iota(Tag<Lane>(), 0), all<Lane>(1));
  const auto times = [](int factor, Vec<Lane> v) HWY_ATTR { return all<Lane>(factor) * v; };
  const auto sixteenth = [](Vec<Lane> sum)
                             HWY_ATTR { return hn::ShiftRight<4>(sum + all<Lane>(8)); };
  sweep<kLanes<Sample>>(count, ahead, [&](int start) HWY_ATTR {
    const auto is_green = hn::Eq(parities, all<Lane>((start ^ row.first_green) & 1));
    Vec<Lane> own[2];
    Vec<Lane> green[2];
    Vec<Lane> other[2];
    for (int half = 0; half < 2; ++half) {
      const auto at = [&, x = start + half * kLanes<Lane>](int dx, int dy)
                          HWY_ATTR { return load(rows[2 + dy] + x + dx); };
      const Vec<Lane> centre = at(0, 0);
      const Vec<Lane> beside = at(-1, 0) + at(1, 0);
      const Vec<Lane> above = at(0, -1) + at(0, 1);
      const Vec<Lane> corners = at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1);
      const Vec<Lane> far_beside = at(-2, 0) + at(2, 0);
      const Vec<Lane> far_above = at(0, -2) + at(0, 2);
      const Vec<Lane> far = far_beside + far_above;
      const Vec<Lane> at_green = times(10, centre) - times(2, corners) + far;
      own[half] = hn::IfThenElse(
          is_green, sixteenth(at_green + times(8, beside) - times(3, far_beside)), centre);
      green[half] = hn::IfThenElse(
          is_green, centre, sixteenth(times(8, centre) + times(4, beside + above) - times(2, far)));
      other[half] =
          sixteenth(hn::IfThenElse(is_green, at_green + times(8, above) - times(3, far_above),
                                   times(12, centre) + times(4, corners) - times(3, far)));
    }
    store_narrowed(to[0] + start, [&](int part) HWY_ATTR { return own[part / kLanes<Lane>]; });
    store_narrowed(to[1] + start, [&](int part) HWY_ATTR { return green[part / kLanes<Lane>]; });
    store_narrowed(to[2] + start, [&](int part) HWY_ATTR { return other[part / kLanes<Lane>]; });
  });
}

inline void demosaic(SampleType type, MosaicRow row, const u8* const* window, u8* const* rgb,
                     int count, const Ahead& ahead) {
  with_integer_type(type, [&](auto sample) HWY_ATTR {
    using Sample = decltype(sample);
    (row.is_malvar ? demosaic_malvar<Sample> : demosaic_bilinear<Sample>)(row, window, rgb, count,
                                                                          ahead);
  });
}
