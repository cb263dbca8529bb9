#pragma once

#include "camera/pictures.hpp"

/// Cases with one body, which sees `picture` in gray8 or gray16: made up, flat ones too, and real
/// where those are at hand.
#define ON_GRAY_PICTURES(name)                                                                     \
  ROWFLOW_ON_GRAY_PICTURES(name, ROWFLOW_PASTE(gray_body_, __COUNTER__))
#define ROWFLOW_ON_GRAY_PICTURES(name, body)                                                       \
  static void body(const Image& picture);                                                          \
  TEST_CASE(name ", on made-up pictures") { on_made_up_grays(body); }                              \
  TEST_CASE(name ", on real pictures") { on_real_grays(body); }                                    \
  static void body(const Image& picture)

namespace rowflow::test {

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

} // namespace rowflow::test
