// The rows of `canny`.

// A slope's bits.
inline constexpr i16 kSteepness = 0x07ff;
inline constexpr i16 kIsSlanted = 0x1000; ///< Or upright.
inline constexpr i16 kIsUpright = 0x2000;

inline void slopes(const u8* const* rows, u8* out, int count, const Ahead& ahead) {
  const auto window = rows_of<3, i16>(rows);
  sweep<kLanes<i16>>(count, ahead, [&](int x) HWY_ATTR {
    const Slope<Vec<i16>> slope = slope_at<i16>(window, x, 1);
    const Vec<i16> run = hn::Abs(slope.x);
    const Vec<i16> rise = hn::Abs(slope.y);
    // The exact product is never whole, so its floor decides alike.
    const Vec<i16> level = hn::MulHigh(run + run, all<i16>(kernels::kTangent));
    const Vec<i16> direction =
        hn::Or(hn::IfThenElseZero(hn::Gt(rise, level), all<i16>(kIsSlanted)),
               hn::IfThenElseZero(hn::Gt(rise, level + run + run), all<i16>(kIsUpright)));
    // The sign says whether those of gx and gy differ.
    const Vec<i16> sign = hn::And(hn::Xor(slope.x, slope.y), hn::SignBit(Tag<i16>()));
    store(hn::Or(hn::Or(run + rise, direction), sign), as<i16>(out) + x);
  });
}

template <class Mask> HWY_INLINE u64 bits_of_mask(Mask mask) {
  std::array<u8, sizeof(u64)> bytes{};
  hn::StoreMaskBits(Tag<i16>(), mask, bytes.data());
  std::conditional_t<kLanes<i16> == 8, u8, std::conditional_t<kLanes<i16> == 16, u16, u32>> bits =
      0;
  std::memcpy(&bits, bytes.data(), sizeof bits);
  return bits;
}

inline void suppress_non_maxima(const u8* const* rows, int low, int high, kernels::EdgeWord* out,
                                int words) {
  const auto window = rows_of<3, i16>(rows);
  for (int word = 0; word < words; ++word) {
    kernels::EdgeWord found{};
    for (int bit = 0; bit < kernels::kEdgeWordPixels; bit += kLanes<i16>) {
      const int x = word * kernels::kEdgeWordPixels + bit;
      const Vec<i16> slope = load(window[1] + x);
      const Vec<i16> own = hn::And(slope, all<i16>(kSteepness));
      const auto is_steep = hn::Gt(own, all<i16>(low));
      if (hn::AllFalse(Tag<i16>(), is_steep)) {
        continue;
      }
      const auto is_slanted = hn::TestBit(slope, all<i16>(kIsSlanted));
      const auto is_upright = hn::TestBit(slope, all<i16>(kIsUpright));
      const auto is_rising = hn::Lt(slope, all<i16>(0));
      const auto neighbour = [&](int side) HWY_ATTR {
        const i16* near = window[1 + side] + x;
        const Vec<i16> slanted = hn::IfThenElse(is_rising, load(near - side), load(near + side));
        return hn::And(hn::IfThenElse(is_slanted, hn::IfThenElse(is_upright, load(near), slanted),
                                      load(window[1] + x + side)),
                       all<i16>(kSteepness));
      };
      // Of two equals side by side or one above the other, the first is the peak.
      const Vec<i16> allowance = hn::IfThenZeroElse(hn::Xor(is_slanted, is_upright), all<i16>(1));
      const auto is_candidate = hn::And(
          is_steep, hn::And(hn::Gt(own, neighbour(-1)), hn::Gt(own + allowance, neighbour(1))));
      found.candidates |= bits_of_mask(is_candidate) << bit;
      found.edges |= bits_of_mask(hn::And(is_candidate, hn::Gt(own, all<i16>(high)))) << bit;
    }
    out[word] = found;
  }
}

inline void draw_edges(const kernels::EdgeWord* in, u8* out, int words) {
  for (int word = 0; word < words; ++word) {
    for (int bit = 0; bit < kernels::kEdgeWordPixels; bit += kLanes<u8>) {
      const u64 bits = in[word].edges >> bit;
      const auto is_edge = hn::LoadMaskBits(Tag<u8>(), reinterpret_cast<const u8*>(&bits));
      store(hn::VecFromMask(Tag<u8>(), is_edge), out + word * kernels::kEdgeWordPixels + bit);
    }
  }
}
