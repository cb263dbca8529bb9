#pragma once

#include "backends/cuda/codegen/tuning.hpp"
#include "schedule/pass.hpp"

#include <string>
#include <vector>

// The parts of a kernel's text that follow from formats: its source, its sink and its conversion.
// Each pass here is a trunk.

namespace rowflow::detail::cuda {

std::string source_of(const Pass& pass, Feed feed, bool aligned, bool skewed);
/// `chroma_stages` have a comma before each, and the arguments from `first` on.
std::string sink_of(const Pass& pass, const std::string& chroma_stages, std::size_t first);
int sink_pixel_bytes(const Pass& pass);
/// The traversal that makes the floats for a tensor's sink.
std::string tensor_stage_of(const ToTensor& tensor);
/// The function of R, G and B that gives gray.
std::string luma_of(const ToGray& gray);

/// Pixels in a lane of a plane of chroma that has a walk of its own. 0 if there is no such plane.
int moved_chroma_lane_pixels(const Pass& pass);
/// The same, or for packed chroma half of luma's.
int chroma_lane_pixels(const Pass& pass, int lane_pixels);
/// That walk. Each of its `stages` has a comma before it, and it loads `depth` rows ahead.
std::string moved_chroma_of(const Pass& pass, Feed feed, const std::string& stages, int depth);

/// The traversal that adds chroma to a row, for the pass's conversion.
std::string join_of(const Pass& pass, Feed feed);
/// The source of a further plane, of which it gives the channels from `channel` on.
std::string load_of(const Value& value, int channel, Orientation way, Feed feed);
/// The traversal that adds the chroma of the further planes from number `first` on.
std::string join_of(const Value& value, std::size_t first, Orientation way, Feed feed);
/// The one that then blends the channels.
std::string conversion_of(const Node& node);

} // namespace rowflow::detail::cuda
