#pragma once

// Pipelines with the stand-ins for NVIDIA's elements, and what comes out of them.

#include "nvmm.hpp"

#include <array>

namespace rowflow::test {

/// A pipeline that may name the elements of tests/stand_ins/elements.
Pipeline board_pipeline(const std::string& description);

/// Requires there to be no error.
void play_to_end(Pipeline& pipeline);

/// `standincamera` or `standindecoder`, and its caps, ready for the next element. Its surfaces are
/// block-linear where the back end can read that.
std::string board_source(const std::string& element, Backend backend, const ImageInfo& info,
                         int frames);

/// Shows `watch` each frame that the `standinencoder` named `encoder` takes, while it lives.
class EncoderWatch {
public:
  using Watch = std::function<void(int color_format, const Picture&)>;

  EncoderWatch(const Pipeline& pipeline, Watch watch);
  EncoderWatch(const EncoderWatch&) = delete;
  EncoderWatch& operator=(const EncoderWatch&) = delete;
  ~EncoderWatch() { g_signal_handler_disconnect(encoder_.get(), id_); }

private:
  Watch watch_;
  Ref<GstElement> encoder_;
  gulong id_;
};

/// Y, U and V, or R, G and B.
using Color = std::array<int, 3>;

/// By the formula of BT.601, in limited range.
inline constexpr Color kGreen601{145, 54, 34};
inline constexpr Color kRed601{81, 90, 240};

/// Of NV12 or RGBA.
Picture painted(const ImageInfo& info, const Color& color);

} // namespace rowflow::test
