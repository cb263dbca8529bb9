#pragma once

// Other programs' idea of what a frame looks like, from its bytes and its caps alone.

#include "frames.hpp"

namespace rowflow::test {

struct TaggedFrame {
  Ref<GstBuffer> buffer;
  Ref<GstCaps> caps;
};

/// Each gives the frames in RGB.
std::vector<Picture> shown_by_videoconvert(const std::vector<TaggedFrame>& frames);
std::vector<Picture> shown_by_ffmpeg(const std::vector<TaggedFrame>& frames);

bool has_ffmpeg();

} // namespace rowflow::test
