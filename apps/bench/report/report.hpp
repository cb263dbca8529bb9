#pragma once

#include "report/row.hpp"

// The forms in which rows are shown: a terminal's table, Markdown, a chart and a page with both.

namespace rowflow::bench {

/// What stands above the rows in a terminal.
std::string table_head(const Row& first);
/// One line, with any remark at its end.
std::string table_line(const Row& row);

/// The targets, and a table for each section that has rows. It shows the chart if `chart_link` is
/// not empty. There must be at least one row.
std::string to_markdown(const std::vector<Row>& rows, const std::string& chart_link = "");

/// An SVG bar chart: each chain, operator and statistic that has a peer, on its largest frame, as a
/// multiple of its limit. Empty if no row is such.
std::string to_chart(const std::vector<Row>& rows);

inline constexpr const char* kBeginMarker = "<!-- rowflow-bench: begin -->";
inline constexpr const char* kEndMarker = "<!-- rowflow-bench: end -->";

/// Beside the page, with the extension `.svg`.
std::string chart_path_for(const std::string& page);

/// Rewrites what lies between the two markers of a Markdown file, and writes its chart. Throws, and
/// changes nothing, if the markers are not there or, without `force`, if a file that the marked
/// part does not show has the chart's name.
void update_page(const std::string& path, const std::vector<Row>& rows, bool force = false);

} // namespace rowflow::bench
