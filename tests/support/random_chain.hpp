#pragma once

#include "support/random.hpp"

#include <rowflow/chain.hpp>

#include <string>
#include <string_view>
#include <vector>

// A pattern is chain text with `?` for each rectangle, as in `crop(?) | histogram(region=[?])`.
// `'?flat.pgm'` stands for that `field_file`, of the size of the frame that reaches it.
// Rectangles are kernel arguments, so one pattern serves every size with one compile.

namespace rowflow::test {

struct MaskRecipe {
  int width = 3;
  int height = 3;
  bool is_separable = false;
  bool has_fractions = false;
  bool is_signed = false;
};

/// Arguments for `convolve`: a mask, and a divisor that keeps the picture about as bright.
std::string random_mask(const MaskRecipe& recipe, Random& random);

/// `custom` needs a compiler, and tests/graphs has the operators that need a name or a formula. On
/// floats, those that decide by what they have rounded themselves are left out too.
bool is_left_out(std::string_view op, Format format = Format::gray8);

struct ChainRecipe {
  int stages = 1;
  /// Drawn from the whole operator table if empty, but for those that are left out.
  std::vector<std::string> operators{};
  /// The reference takes time by a window's area.
  int largest_window = 31;
};

/// A pattern that `format` accepts, with no stage that wipes out the picture. On floats it holds
/// nothing that would blow up an earlier stage's rounding, such as a threshold after a blur.
std::string random_pattern(const ChainRecipe& recipe, Format format, Random& random);

/// Chain text, with rectangles drawn to fit `input`.
std::string fit_pattern(std::string pattern, const ImageInfo& input, Random& random);

/// Each stage of a chain, as chain text.
std::vector<std::string> stages_of(std::string_view chain);

} // namespace rowflow::test
