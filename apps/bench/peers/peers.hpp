#pragma once

#include "streams/row_filter.hpp"
#include "tasks/contender.hpp"

namespace rowflow::bench {

class Gpu;

/// A plain loop on one core.
std::vector<Peer> scalar_peers(const Case& spec);
/// The same for a row at a time.
std::unique_ptr<RowFilter> make_row_loop(const Case& spec);

/// On one thread. Only in a build that has OpenCV.
std::vector<Peer> opencv_peers(const Case& spec);

// These run on the GPU's stream, and throw if the library is not there.

PeerLibrary load_npp(const Device& device, const Gpu& gpu);
PeerLibrary load_cub(const Device& device, const Gpu& gpu);

} // namespace rowflow::bench
