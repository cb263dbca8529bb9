#pragma once

#include "backends/cuda/codegen/tuning.hpp"
#include "schedule/pass.hpp"

#include <string>
#include <vector>

// The parts of a kernel's text that follow from formats: its source, its sink and its conversion.

namespace rowflow::detail::cuda {

std::string source_of(const Pass& pass, Feed feed, bool aligned, bool skewed);
std::string sink_of(const Pass& pass);
int sink_pixel_bytes(const Pass& pass);
/// The traversal that makes the floats for a tensor's sink.
std::string tensor_stage_of(const ToTensor& tensor);
/// The function of R, G and B that gives gray.
std::string luma_of(const ToGray& gray);

/// Pixels in a lane of a plane of chroma that only moves. 0 if there is no such plane.
int moved_chroma_lane_pixels(const Pass& pass);
std::string moved_chroma_of(const Pass& pass, Feed feed);

/// The traversals that make up the pass's conversion.
std::vector<std::string> conversion_of(const Pass& pass, Feed feed);

} // namespace rowflow::detail::cuda
