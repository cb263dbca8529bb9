#pragma once

#include "operators/stage.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow::detail {

/// The path of text such as `@edges.chain`. Nothing for any other text.
std::optional<std::string> chain_file_in(std::string_view text);

/// Reads chain text, or the file that `@path` names, and checks it against the operator table.
/// There is always at least one stage.
std::vector<Stage> parse_stages(std::string_view text, const Resolver& resolver = nullptr);

} // namespace rowflow::detail
