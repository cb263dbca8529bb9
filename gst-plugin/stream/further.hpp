#pragma once

// What a plan knows of the inputs that a chain names with `input`.

#include "caps/frame_layout.hpp"
#include "memory/imports.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace rowflow::gst {

struct FurtherFormat {
  std::string name;
  ImageInfo image;
  MemoryKind kind;

  bool operator==(const FurtherFormat& other) const {
    const auto parts = [](const FurtherFormat& format) {
      const ImageInfo& of = format.image;
      return std::tie(format.name, format.kind, of.format, of.width, of.height, of.matrix, of.range,
                      of.mosaic, of.bits, of.siting.x, of.siting.y, of.aspect.width,
                      of.aspect.height, of.fields);
    };
    return parts(*this) == parts(other);
  }
};

using FurtherFormats = std::vector<FurtherFormat>;

/// The frame that is current on one such input. It borrows all that it has.
struct FurtherFrame {
  std::string_view name;
  const FrameFormat* format;
  Imports* imports;
  GstBuffer* buffer; ///< Null once upstream has had it back. The pixels are then in `copy`.
  std::optional<ConstImageView> copy;
  const std::vector<Rect>* regions; ///< Null unless they are known to arrive.
};

using FurtherFrames = std::vector<FurtherFrame>;

/// There must be one.
inline const FurtherFrame& frame_named(const FurtherFrames& frames, std::string_view name) {
  return *std::find_if(frames.begin(), frames.end(),
                       [name](const FurtherFrame& frame) { return frame.name == name; });
}

} // namespace rowflow::gst
