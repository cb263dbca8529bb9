// Moving samples and pixels without changing them.

inline void copy(const u8* in, u8* out, int bytes, const Ahead& ahead) {
  sweep<kLanes<u8>>(bytes, ahead, [&](int x) HWY_ATTR { store(load(in + x), out + x); });
}

template <int kStep, class Sample>
HWY_INLINE void load_pixels(const Sample* from, Vec<Sample> (&v)[kStep]) {
  if constexpr (kStep == 1) {
    v[0] = load(from);
  } else if constexpr (kStep == 2) {
    hn::LoadInterleaved2(Tag<Sample>(), from, v[0], v[1]);
  } else if constexpr (kStep == 3) {
    hn::LoadInterleaved3(Tag<Sample>(), from, v[0], v[1], v[2]);
  } else {
    hn::LoadInterleaved4(Tag<Sample>(), from, v[0], v[1], v[2], v[3]);
  }
}

template <int kStep, class Sample>
HWY_INLINE void store_pixels(const Vec<Sample> (&v)[kStep], Sample* to) {
  if constexpr (kStep == 1) {
    store(v[0], to);
  } else if constexpr (kStep == 2) {
    hn::StoreInterleaved2(v[0], v[1], Tag<Sample>(), to);
  } else if constexpr (kStep == 3) {
    hn::StoreInterleaved3(v[0], v[1], v[2], Tag<Sample>(), to);
  } else {
    hn::StoreInterleaved4(v[0], v[1], v[2], v[3], Tag<Sample>(), to);
  }
}

/// Calls `visit` with a sample and a step from 2 to 4, both as types.
template <class Visitor>
HWY_INLINE void with_pixel_type(SampleType type, int step, const Visitor& visit) {
  with_integer_type(type, [&](auto sample) HWY_ATTR {
    step == 2   ? visit(sample, std::integral_constant<int, 2>())
    : step == 3 ? visit(sample, std::integral_constant<int, 3>())
                : visit(sample, std::integral_constant<int, 4>());
  });
}

inline void split(SampleType type, int step, const u8* in, u8* const* channels, int pixels,
                  const Ahead& ahead) {
  with_pixel_type(type, step, [&](auto sample, auto constant) HWY_ATTR {
    using Sample = decltype(sample);
    constexpr int kStep = decltype(constant)::value;
    const auto to = rows_of<kStep, Sample>(channels);
    sweep<kLanes<Sample>>(pixels, ahead, [&](int x) HWY_ATTR {
      Vec<Sample> vectors[kStep];
      load_pixels<kStep>(as<Sample>(in) + x * kStep, vectors);
      for (int i = 0; i < kStep; ++i) {
        store(vectors[i], to[i] + x);
      }
    });
  });
}

inline void join(SampleType type, int step, const u8* const* channels, u8* out, int pixels,
                 const Ahead& ahead) {
  const auto join_as = [&](auto sample, auto constant) HWY_ATTR {
    using Sample = decltype(sample);
    constexpr int kStep = decltype(constant)::value;
    const auto from = rows_of<kStep, Sample>(channels);
    sweep<kLanes<Sample>>(pixels, ahead, [&](int x) HWY_ATTR {
      Vec<Sample> vectors[kStep];
      for (int i = 0; i < kStep; ++i) {
        vectors[i] = load(from[i] + x);
      }
      store_pixels<kStep>(vectors, as<Sample>(out) + x * kStep);
    });
  };
  // Only a tensor has floats side by side.
  type == SampleType::f32 ? join_as(u32{}, std::integral_constant<int, 3>())
                          : with_pixel_type(type, step, join_as);
}

inline void restore_alpha(SampleType type, const u8* in, u8* out, int count) {
  const bool is_narrow = type == SampleType::u8;
  const Vec<u8> alpha = bits_as<u8>(all<u64>(is_narrow ? 0xff000000ff000000 : 0xffff000000000000));
  sweep<kLanes<u8>>(is_narrow ? count : 2 * count, {}, [&](int x) HWY_ATTR {
    store(hn::IfVecThenElse(alpha, load(in + x), load(out + x)), out + x);
  });
}

/// Calls `visit` with an unsigned type and how many of it make a pixel, as a type too.
template <class Visitor> HWY_INLINE void with_pixel_bytes(int bytes, const Visitor& visit) {
  constexpr std::integral_constant<int, 1> kOne;
  constexpr std::integral_constant<int, 3> kThree;
  switch (bytes) {
  case 1:
    return visit(u8{}, kOne);
  case 2:
    return visit(u16{}, kOne);
  case 3:
    return visit(u8{}, kThree);
  case 4:
    return visit(u32{}, kOne);
  case 6:
    return visit(u16{}, kThree);
  default:
    return visit(u64{}, kOne);
  }
}

template <class T> HWY_INLINE Vec<T> reversed(Vec<T> vector) {
  if constexpr (sizeof(T) == 1) {
    const Vec<u16> pairs = hn::Reverse(Tag<u16>(), bits_as<u16>(vector));
    return bits_as<u8>(hn::Or(hn::ShiftLeft<8>(pairs), hn::ShiftRight<8>(pairs)));
  } else {
    return hn::Reverse(Tag<T>(), vector);
  }
}

inline void mirror(int pixel_bytes, const u8* in, u8* out, int pixels, const Ahead& ahead) {
  with_pixel_bytes(pixel_bytes, [&](auto part, auto constant) HWY_ATTR {
    using Part = decltype(part);
    constexpr int kParts = decltype(constant)::value;
    constexpr int kStep = kLanes<Part>;
    // A short row's vectors start before it, where only our own rows have room.
    const int last = pixels - kStep;
    sweep<kStep>(pixels, ahead, [&](int x) HWY_ATTR {
      if constexpr (kParts == 1) { // As bytes, since a pixel is aligned only as its samples are.
        store(bits_as<u8>(reversed<Part>(bits_as<Part>(load(in + (last - x) * int{sizeof part})))),
              out + x * sizeof part);
      } else {
        Vec<Part> vectors[kParts];
        load_pixels<kParts>(as<Part>(in) + (last - x) * kParts, vectors);
        for (Vec<Part>& vector : vectors) {
          vector = reversed<Part>(vector);
        }
        store_pixels<kParts>(vectors, as<Part>(out) + x * kParts);
      }
    });
  });
}

/// Of a square whose rows are 16 bytes. Each round of riffles moves one bit of the row's number
/// into the column's.
template <class Pixel> HWY_INLINE void transpose_square(Tile<const u8> in, Tile<u8> out) {
  constexpr int kSide = 16 / sizeof(Pixel);
  const hn::Full128<u8> bytes;
  const hn::Full128<Pixel> pixels;
  hn::Vec<decltype(pixels)> rows[kSide];
  hn::Vec<decltype(pixels)> riffled[kSide];
  for (int y = 0; y < kSide; ++y) {
    rows[y] = hn::BitCast(pixels, hn::LoadU(bytes, in.first + y * in.pitch));
  }
#pragma GCC unroll 4
  for (int round = 1; round < kSide; round *= 2) {
    for (int y = 0; y < kSide / 2; ++y) {
      riffled[2 * y] = hn::InterleaveLower(pixels, rows[y], rows[y + kSide / 2]);
      riffled[2 * y + 1] = hn::InterleaveUpper(pixels, rows[y], rows[y + kSide / 2]);
    }
    for (int y = 0; y < kSide; ++y) {
      rows[y] = riffled[y];
    }
  }
  for (int y = 0; y < kSide; ++y) {
    hn::StoreU(hn::BitCast(bytes, rows[y]), bytes, out.first + y * out.pitch);
  }
}

inline void transpose(int pixel_bytes, Tile<const u8> in, Tile<u8> out, int width, int height) {
  with_pixel_bytes(pixel_bytes, [&](auto part, auto constant) HWY_ATTR {
    constexpr int kBytes = sizeof part * decltype(constant)::value;
    constexpr int kSide = 16 / sizeof part;
    constexpr int kRowsAhead = 32; // A walk down columns is one that no prefetcher foresees.
    const auto from = [&](int x, int y) { return in.first + y * in.pitch + x * kBytes; };
    const auto to = [&](int x, int y) { return out.first + x * out.pitch + y * kBytes; };
    for (int top = 0; top < height; top += kSide) {
      const int bottom = std::min(top + kSide, height);
      for (int y = top + kRowsAhead; y < std::min(bottom + kRowsAhead, height); ++y) {
        for (int byte = 0; byte < width * kBytes + kCacheLine - 1; byte += kCacheLine) {
          __builtin_prefetch(from(0, y) + std::min(byte, width * kBytes - 1));
        }
      }
      int x = 0;
      for (; kBytes == sizeof part && bottom == top + kSide && x + kSide <= width; x += kSide) {
        transpose_square<decltype(part)>({from(x, top), in.pitch}, {to(x, top), out.pitch});
      }
      for (; x < width; ++x) {
        for (int y = top; y < bottom; ++y) {
          std::memcpy(to(x, y), from(x, y), kBytes);
        }
      }
    }
  });
}
