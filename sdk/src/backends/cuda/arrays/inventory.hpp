#pragma once

#include <set>
#include <string>
#include <string_view>

namespace rowflow::detail::cuda {

// The classes in kernels/arrays that the array functions run. They take each from these lists, so
// that none is missing from the kernels made ahead of time.

/// For 32-bit integers, floats and doubles.
inline constexpr std::string_view kSumKernels[] = {"Sum<int, 1>", "Sum<float, 1>",
                                                   "Sum<double, 1>"};
/// For floats and doubles.
inline constexpr std::string_view kDotKernels[] = {"Sum<float, 2>", "Sum<double, 2>"};
/// By half the bytes of a sample.
inline constexpr std::string_view kCompareKernels[] = {"Compare<u8>", "Compare<u16>",
                                                       "Compare<float>"};
/// By half the bytes of an element, then by the kind of counters.
inline constexpr std::string_view kCountKernels[][3] = {
    {"CountBins<u8, WideCounters>", "CountBins<u8, NarrowCounters>",
     "CountBins<u8, CachedCounters>"},
    {"CountBins<u16, WideCounters>", "CountBins<u16, NarrowCounters>",
     "CountBins<u16, CachedCounters>"},
    {"CountBins<u32, WideCounters>", "CountBins<u32, NarrowCounters>",
     "CountBins<u32, CachedCounters>"}};
inline constexpr std::string_view kClearKernel = "ClearBins";
/// For counts of 8 bits and of 32.
inline constexpr std::string_view kDeliverKernels[] = {"DeliverBins<u8>", "DeliverBins<u32>"};

/// The text of each kernel that the array functions can ask for, on any GPU.
std::set<std::string> kernels_of_array_functions();

} // namespace rowflow::detail::cuda
