#pragma once

#include "operators/authoring.hpp"

// What the definitions of statistics have in common.

namespace rowflow::detail {

/// A tap with the stage's name and region.
TapOperation tap_of(const Stage& stage, const ImageInfo& input);

// Each in the file of its name, and without the parameters that every statistic has.
Operator histogram_operator();
Operator measure_operator();
Operator profile_operator();
Operator focus_operator();

} // namespace rowflow::detail
