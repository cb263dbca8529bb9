#pragma once

#include "report/row.hpp"

namespace rowflow::bench {

inline constexpr const char* kBeginMarker = "<!-- rowflow-bench: begin -->";
inline constexpr const char* kEndMarker = "<!-- rowflow-bench: end -->";

/// Beside the page, with the extension `.svg`.
std::string chart_path_for(const std::string& page);

/// Rewrites what lies between the two markers of a Markdown file, and writes its chart. Throws, and
/// changes nothing, if the markers are not there or, without `force`, if a file that the marked
/// part does not show has the chart's name.
void update_page(const std::string& path, const std::vector<Row>& rows, bool force = false);

} // namespace rowflow::bench
