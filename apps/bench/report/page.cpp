#include "common/text.hpp"
#include "io/output_file.hpp"
#include "report/report.hpp"

#include <cstring>
#include <filesystem>
#include <fstream>

namespace rowflow::bench {
namespace {

namespace fs = std::filesystem;

/// The page has hand-written parts, so a full disk must leave the old one.
void write_whole(const fs::path& path, const std::string& text, IfExists if_exists) {
  try {
    detail::io::OutputFile file(path, if_exists);
    file.write(text.data(), text.size());
    file.commit();
  } catch (const Error& error) {
    detail::fail(error.code(), "cannot write ", path.native(), ": ", error.what());
  }
}

} // namespace

std::string chart_path_for(const std::string& page) {
  return fs::path(page).replace_extension(".svg");
}

void update_page(const std::string& path, const std::vector<Row>& rows, bool force) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    detail::fail(ErrorCode::file, "cannot read ", path);
  }
  std::string page = detail::concat(file.rdbuf());
  const std::size_t begin = page.find(kBeginMarker);
  const std::size_t end = page.find(kEndMarker, begin);
  if (end == std::string::npos) {
    detail::fail(ErrorCode::file, path, " needs the lines '", kBeginMarker, "' and '", kEndMarker,
                 "', in that order, where the figures are to go");
  }

  std::string chart_link;
  if (const std::string chart = to_chart(rows); !chart.empty()) {
    const fs::path chart_path = chart_path_for(path);
    chart_link = chart_path.filename();
    // Nobody named the chart, so a file of its name is ours only if the last report shows it.
    const bool may_replace = force || page.find("(<" + chart_link + ">)", begin) < end;
    if (!may_replace && fs::exists(fs::symlink_status(chart_path))) {
      detail::fail(ErrorCode::file, "will not overwrite ", chart_path.native(),
                   ", which is not this page's chart. Move it, or add --force");
    }
    write_whole(chart_path, chart, may_replace ? IfExists::replace : IfExists::fail);
  }
  const std::size_t inside = begin + std::strlen(kBeginMarker);
  page.replace(inside, end - inside, "\n" + to_markdown(rows, chart_link) + "\n");
  write_whole(path, page, IfExists::replace);
}

} // namespace rowflow::bench
