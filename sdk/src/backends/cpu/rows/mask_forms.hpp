#pragma once

#include "backends/cpu/rows/sum.hpp"

// Which lanes each of a mask's sums takes.

namespace rowflow::detail::cpu {

/// A sum that is kept as it is. It may wrap, if what is made of it does not.
Sum plain_form(Lanes lanes);

Sum dense_form(const WeightedSum& mask, SampleType type);

struct SeparableForms {
  Sum column;
  Sum row;
};

SeparableForms separable_forms(const WeightedSum& mask, SampleType type);

bool is_all_ones(const std::vector<double>& weights);

} // namespace rowflow::detail::cpu
