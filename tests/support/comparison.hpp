#pragma once

#include "support/images.hpp"
#include "support/padded_frame.hpp"

#include <functional>
#include <string>
#include <vector>

// Runs chains on devices and compares the results with the reference back end's.

namespace rowflow::test {

using Devices = std::vector<std::reference_wrapper<const Device>>;

/// 0 for a result of integers, and for floats 1e-5 of the largest float at any stage.
double tolerance_of(const std::string& chain, const ConstImageView& input);

/// One run of one chain.
struct Trial {
  enum class Output { separate, in_place, none };

  std::string chain;
  ImageInfo info;
  Content content = Content::mixed;
  Storage input_storage{};
  Output output = Output::separate;
  Storage output_storage{};
};

/// What the first device to err got wrong in pixels, padding and statistics. Empty if nothing. The
/// right answer is the reference's to `right_chain`, after the same earlier frames.
std::string faults_of(const Devices& devices, const Trial& trial, const std::string& right_chain,
                      Random& random);

struct Size {
  int width;
  int height;
};

/// The frames on which a pattern is tried.
struct Sweep {
  std::vector<Size> sizes;
  /// Input and output each draw their own.
  std::vector<Memory> memories{Memory::host, Memory::mapped, Memory::device, Memory::device};
  /// Buffers of exactly the frame's size, in place of poisoned padding.
  bool is_exact = false;
  ImageInfo tags{}; ///< All but its format and size.
};

/// Turns a chain that the reference cannot run into one that gives the same.
using Rewrite = std::function<std::string(const std::string& chain)>;

/// Tries a pattern (see random_chain.hpp) at each size, and also in place or with no output where
/// the chain allows. Empty if all went well; else the first faults in full, and a list of the rest.
std::string faults_of(const Devices& devices, const std::string& pattern, Format format,
                      const Sweep& sweep, Random& random, const Rewrite& for_reference = nullptr);

} // namespace rowflow::test
