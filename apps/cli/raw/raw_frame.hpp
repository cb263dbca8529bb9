#pragma once

// What the options of any command say of frames that have no header.

#include "common/commands.hpp"
#include "raw/raw_layout.hpp"

#include <rowflow/format.hpp>

#include <string>

namespace rowflow::cli {

/// A frame of no size. `--format` also takes Bayer names such as `rggb10`, which are gray with
/// tags.
ImageInfo format_from(const std::string& name);

/// With the tags that GStreamer assumes, unless the options give others.
ImageInfo frame_from(const RawArguments& raw);
/// The same for a size from elsewhere. A height of 0 is an endless image, and is left so.
ImageInfo frame_from(const RawArguments& raw, int width, int height);

/// Raw video has no tags, so YUV that a chain makes from gray or RGB must have those that its
/// reader will assume. This gives them to `input`, from which the chain takes them.
ImageInfo tagged_for_output(const RawArguments& raw, ImageInfo input, Format output, int height);

RawLayout::Padding padding_from(const RawArguments& raw);

} // namespace rowflow::cli
