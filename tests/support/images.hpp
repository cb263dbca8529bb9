#pragma once

#include "support/random.hpp"

#include <rowflow/filter.hpp>
#include <rowflow/image.hpp>

#include <string>
#include <string_view>
#include <vector>

// Test images in host memory: making them, reading them and comparing them.

namespace rowflow::test {

const Device& reference_device();

enum class Content {
  noise,
  flat,
  extremes, ///< Black, white and their neighbours; for floats, values past both too.
  smooth,   ///< Gentle slopes with a little noise, on which edge filters do not saturate.
  mixed,    ///< Patches of all the others.
};

Image make_image(const ImageInfo& info, Content content, Random& random);

/// Samples in the order of storage: plane after plane, with no padding.
using Samples = std::vector<double>;

/// Repeats `samples` until the image is full.
Image make_image(const ImageInfo& info, const Samples& samples);
Samples samples_of(const ConstImageView& image);

/// What a new filter on `device` makes of `input`.
Samples filtered(const Device& device, const Chain& chain, const ConstImageView& input);
Samples filtered(const Device& device, std::string_view chain, const ImageInfo& info,
                 const Samples& samples);

/// What the reference back end makes of `input`.
Image run_reference(std::string_view chain, const ConstImageView& input);
Image run_reference(std::string_view chain, const ConstImageView& input, Statistics& statistics);

/// How many samples differ by more than `tolerance`, where, and the first few. Empty if none does.
std::string differences(const ConstImageView& actual, const ConstImageView& expected,
                        double tolerance = 0);
/// Counts and all of integer samples must be equal. The rest may differ by 1e-5 of it, or of white.
std::string differences(const Statistics& actual, const Statistics& expected);

} // namespace rowflow::test
