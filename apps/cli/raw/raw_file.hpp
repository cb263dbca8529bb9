#pragma once

#include "raw/raw_layout.hpp"

#include <rowflow/image.hpp>

#include <string>

namespace rowflow::cli {

/// Reads a file or a pipe that holds exactly one frame, and no header.
Image load_raw(const Device& device, const std::string& path, const RawLayout& layout);

/// Throws if a sample of a gray frame lies beyond its `bits`, so that it does not pass for white.
void require_samples_in_range(const ConstImageView& frame, const std::string& path);

} // namespace rowflow::cli
