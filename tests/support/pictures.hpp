#pragma once

#include "sdk/checks.hpp"
#include "support/real_files.hpp"

#include <rowflow/io.hpp>

#include <functional>

/// Two cases with one body, which sees `picture`: noise, and real photographs where they are at
/// hand.
#define ON_PICTURES(name)                                                                          \
  ROWFLOW_ON_PICTURES(name, "noise", on_noise, on_real_pictures, ROWFLOW_PASTE(body_, __COUNTER__))
/// The same in gray8 and gray16 only, with flat and tiny pictures too.
#define ON_GRAY_PICTURES(name)                                                                     \
  ROWFLOW_ON_PICTURES(name, "made-up pictures", on_made_up_grays, on_real_grays,                   \
                      ROWFLOW_PASTE(body_, __COUNTER__))

#define ROWFLOW_ON_PICTURES(name, made_up, on_made_up, on_real, body)                              \
  static void body(const Image& picture);                                                          \
  TEST_CASE(name ", on " made_up) { on_made_up(body); }                                            \
  TEST_CASE(name ", on real pictures") { on_real(body); }                                          \
  static void body(const Image& picture)

namespace rowflow::test {

inline void on_noise(void (*check)(const Image&)) {
  Random random(1);
  for (const Format format : {Format::gray8, Format::gray16, Format::rgb, Format::rgb48}) {
    CAPTURE(to_string(format));
    check(make_image({format, 131, 74}, Content::noise, random));
  }
}

inline void on_real_files(std::initializer_list<const char*> names,
                          const std::function<void(const Image&)>& check) {
  const auto folder = real_files_with("bayer_small.png");
  if (!folder) {
    return;
  }
  for (const char* name : names) {
    CAPTURE(name);
    check(load(reference_device(), *folder / name));
  }
}

inline void on_real_pictures(void (*check)(const Image&)) {
  on_real_files({"bayer_small.png", "coffee.png", "coins.png", "monkey16.pgm", "testorig.ppm"},
                check);
}

inline void on_made_up_grays(void (*check)(const Image&)) {
  Random random(1);
  for (const Format format : {Format::gray8, Format::gray16}) {
    for (const auto& [width, height] : {std::pair{131, 74}, {128, 75}, {64, 48}, {3, 5}, {1, 1}}) {
      for (const Content content : {Content::mixed, Content::flat}) {
        CAPTURE(to_string(format), width, height, content == Content::flat);
        check(make_image({format, width, height}, content, random));
      }
    }
  }
}

inline void on_real_grays(void (*check)(const Image&)) {
  on_real_files({"depth_objects.png", "coins.png", "text.png", "brick.png", "monkey16.pgm",
                 "coffee.png", "mjpeg_huffman.jpg"},
                [&](const Image& picture) { check(run_reference("gray", picture)); });
}

inline double white_of(const Image& picture) {
  return picture.info().format == Format::gray8 ? 255 : 65535;
}

inline int channels_of(const Image& picture) {
  return static_cast<int>(row_bytes({picture.info().format, 1, 1})) /
         sample_size(picture.info().format);
}

} // namespace rowflow::test
