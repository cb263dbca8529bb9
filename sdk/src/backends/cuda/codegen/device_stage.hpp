#pragma once

#include "common/arithmetic.hpp"
#include "common/text.hpp"
#include "graph/node.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// A kernel's text only names templates of kernels/. It is made of numbers and of our own names, and
// never of a user's text.

namespace rowflow::detail::cuda {

/// A template with its constants, and the values that it takes as kernel arguments.
struct DeviceStage {
  std::string_view header; ///< In kernels/stages, with no extension.
  std::string type;
  std::vector<std::uint32_t> parameters{};
  SharedTable table{}; ///< If it has one, its first two parameters are the address.
};

/// Such as `Name<1, true>`.
template <class... Constants>
std::string instantiate(std::string_view name, const Constants&... constants) {
  return concat(name, '<', join(std::vector<std::string>{concat(constants)...}, ", "), '>');
}

inline std::string_view border_name(Border border) {
  return border == Border::replicate ? "Border::replicate"
         : border == Border::reflect ? "Border::reflect"
                                     : "Border::blank";
}

/// The kernels' name for a sample type.
inline std::string_view device_name(SampleType type) {
  return type == SampleType::u8 ? "u8" : type == SampleType::u16 ? "u16" : "float";
}

/// A sample's value as a parameter.
inline std::uint32_t sample_bits(float sample, SampleType type) {
  return type == SampleType::f32 ? bits_of(sample) : static_cast<int>(sample);
}

/// The same for each pixel of a cell.
inline std::uint32_t cell_bits(float sample, SampleType type) {
  return sample_bits(sample, type) * (type == SampleType::u8 ? 0x10001 : 1);
}

/// For a node's `function` that is not a user's. `way` is how its frame lies in the pass's output.
DeviceStage sample_stage(const Node& node, Orientation way);

/// For one that is a `WeightedSum`, in the narrowest lanes that hold every partial sum exactly.
DeviceStage mask_stage(const Node& node, Orientation way);

/// An `Expression`, as a function of two pixels that calls those of kernels/walk/terms.cuh.
struct FormulaText {
  /// `way` is how its frame lies in the pass's output.
  FormulaText(const Node& node, Orientation way, std::string_view name);

  std::string definition; ///< Of the class `name`.
  std::string stage;      ///< Its arguments are followed by its parameters, and then by its tables.
  /// By the number of the node's input: the stage that gives its neighbours, if it needs one.
  std::vector<std::string> windows;
};

struct ReductionStage : DeviceStage {
  int shared_bytes = 0; ///< For a block's counters, which start as zero.
};

ReductionStage reduction_stage(const Node& node, Orientation way, int most_shared_bytes);

/// The file and the `Call` of kernels/custom/stage.cuh, in a namespace named `space`. It must come
/// before every header of ours.
std::string user_code(const Node& node, std::string_view space, int lane_pixels);

/// For an error that came of compiling the kernels of `nodes`. If a user's file is at fault, it
/// throws what the compiler said of that file alone, and else `error`.
[[noreturn]] void blame_user_code(const Error& error, const std::vector<Node>& nodes);

} // namespace rowflow::detail::cuda
