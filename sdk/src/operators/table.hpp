#pragma once

#include "operators/operator.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace rowflow::detail {

/// Every operator, in the order in which the help lists them.
const std::vector<Operator>& operator_table();

/// Takes any letter case, and `-` for `_`. Null if there is none.
const Operator* find_operator(std::string_view name);

/// The error sentence for a name that `find_operator` does not know.
std::string unknown_operator(std::string_view name);

// The table's parts, each in the file of its name. `undistort` is in remap.cpp.
std::vector<Operator> format_operators();
std::vector<Operator> point_operators();
std::vector<Operator> mask_operators();
std::vector<Operator> rank_operators();
std::vector<Operator> gradient_operators();
std::vector<Operator> geometry_operators();
std::vector<Operator> statistic_operators();
std::vector<Operator> curve_operators();
std::vector<Operator> sensor_operators();
std::vector<Operator> tone_operators();
Operator canny_operator();
Operator motion_operator();
Operator flatfield_operator();
Operator palette_operator();
Operator pixelate_operator();
Operator custom_operator();
Operator resize_operator();
Operator undistort_operator();
Operator remap_operator();
Operator tensor_operator();

} // namespace rowflow::detail
