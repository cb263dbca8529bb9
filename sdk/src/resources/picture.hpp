#pragma once

#include "common/open_file.hpp"

#include <rowflow/format.hpp>

#include <cstdint>
#include <vector>

// Pictures that a chain names. The codecs are rowflow::io's, which is loaded at the first such
// picture, so that a program with none needs no codec.

namespace rowflow::detail {

/// Gray or RGB, as `load` gives it, with no padding. Floats have become `gray16`. If `info.bits` is
/// set, the samples are as the file stores them, and white is 2^bits - 1.
struct Picture {
  ImageInfo info;
  std::vector<std::uint8_t> bytes;
};

/// Throws `ErrorCode::file`, with no name in the message.
Picture read_picture(OpenFile file);

/// rowflow::io's side of that. It is private to one release of the two libraries.
extern "C" ROWFLOW_API void rowflow_io_decode(OpenFile* file, Picture* picture);

} // namespace rowflow::detail
