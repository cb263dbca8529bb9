#pragma once

#include "common/library.hpp"

#include <filesystem>

// Finding and loading NVRTC's files.

namespace rowflow::detail::cuda {

/// The releases of CUDA whose NVRTC is looked for, unless a driver runs a newer one.
inline constexpr int kOldestCudaMajor = 11;
inline constexpr int kNewestCudaMajor = 13;

/// The names to try for a driver of CUDA `driver_major`, best first. `toolkits` is the folder that
/// holds cuda-12.6 and its like.
std::vector<std::string> nvrtc_candidates(int driver_major, const std::filesystem::path& toolkits);

/// The library that ROWFLOW_NVRTC names, or else the first candidate that loads. With neither,
/// `why_not` has the cause and the cure.
std::optional<SharedLibrary> try_load_nvrtc(int driver_major, std::string& why_not);

/// NVRTC loads this second library by its bare name, and not every release looks beside itself.
/// Once it is loaded, the name finds it. `version` is such as 12060.
void preload_builtins(const SharedLibrary& nvrtc, int version);

} // namespace rowflow::detail::cuda
