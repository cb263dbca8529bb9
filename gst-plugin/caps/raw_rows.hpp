#pragma once

// The rows of a raw sensor's frame, as Bayer or as packed samples. Sources such as v4l2src and
// aravissrc tell nothing of them but the size of the buffer.

#include <rowflow/format.hpp>

#include <cstddef>
#include <string>

namespace rowflow::gst::raw_rows {

/// Bayer rows have a multiple of 4 samples, as from videotestsrc, and packed rows a multiple of 4
/// bytes, as from aravissrc.
std::size_t usual_stride(const ImageInfo& image);

/// The likeliest stride of a buffer of `size` bytes, among those that drivers use.
std::size_t stride_in(std::size_t size, const ImageInfo& image);

/// Whether a buffer for a packed image plainly holds another packing, or none.
bool is_packed_otherwise(std::size_t size, const ImageInfo& image);

/// Sentences on which `unpack` suits a buffer that does not hold the image. Empty if none does.
std::string advice_on_packing(std::size_t size, const ImageInfo& image);

} // namespace rowflow::gst::raw_rows
