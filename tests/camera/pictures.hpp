#pragma once

#include "sdk/checks.hpp"

#include <rowflow/io.hpp>

#include <cstdlib>
#include <filesystem>

/// Two cases with one body, which sees `picture`: noise, and real photographs where they are at
/// hand.
#define ON_PICTURES(name) ROWFLOW_ON_PICTURES(name, ROWFLOW_PASTE(picture_body_, __COUNTER__))
#define ROWFLOW_ON_PICTURES(name, body)                                                            \
  static void body(const Image& picture);                                                          \
  TEST_CASE(name ", on noise") { on_noise(body); }                                                 \
  TEST_CASE(name ", on real pictures") { on_real_pictures(body); }                                 \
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
  const char* folder = std::getenv("ROWFLOW_TEST_IMAGES");
  if (folder == nullptr ||
      !std::filesystem::exists(std::filesystem::path(folder) / "bayer_small.png")) {
    skip("ROWFLOW_TEST_IMAGES does not name a folder with bayer_small.png and the others");
    return;
  }
  for (const char* name : names) {
    CAPTURE(name);
    check(load(reference_device(), std::filesystem::path(folder) / name));
  }
}

inline void on_real_pictures(void (*check)(const Image&)) {
  on_real_files({"bayer_small.png", "coffee.png", "coins.png", "monkey16.pgm", "testorig.ppm"},
                check);
}

inline int channels_of(const Image& picture) {
  return static_cast<int>(row_bytes({picture.info().format, 1, 1})) /
         sample_size(picture.info().format);
}

} // namespace rowflow::test
