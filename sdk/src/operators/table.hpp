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

} // namespace rowflow::detail
