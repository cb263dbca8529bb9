#include "common/text.hpp"
#include "report/report.hpp"
#include "report/targets.hpp"
#include "session.hpp"

#include <CLI/CLI.hpp>

#include <cstdlib>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace rowflow::bench {
namespace {

constexpr int kWrongCall = 2;

struct Output {
  bool json = false;
  bool targets = false;
  std::string save;
};

Size parse_size(const std::string& text) {
  std::istringstream words(text);
  Size size;
  char cross = 0;
  words >> size.width >> cross >> size.height;
  // A transposed array of 8-byte elements is a frame that is 8 times as wide as this is high.
  constexpr Size kLargestSize{kMaxSide, kMaxSide / 8};
  if (!words || !words.eof() || cross != 'x' || size.width < kSmallestSize.width ||
      size.height < kSmallestSize.height || size.width > kLargestSize.width ||
      size.height > kLargestSize.height) {
    throw CLI::ValidationError("--size",
                               detail::concat("give WIDTHxHEIGHT, from ", kSmallestSize.width, 'x',
                                              kSmallestSize.height, " to ", kLargestSize.width, 'x',
                                              kLargestSize.height));
  }
  return size;
}

void require_distinct(const std::string& output, const std::string& input, const char* role) {
  if (std::error_code error; std::filesystem::equivalent(output, input, error)) {
    detail::fail(ErrorCode::file, "will not overwrite ", output, ": it is ", role);
  }
}

int list(const Request& request) {
  for (const Case& spec : cases_for(request, Device::open(request.backend).backend())) {
    std::cout << label(spec) << '\n';
  }
  return EXIT_SUCCESS;
}

void print_targets(std::ostream& out, const std::vector<Row>& rows) {
  out << '\n' << targets_heading(rows) << ", and the worst figure for each:\n";
  for (const Verdict& verdict : judge(rows)) {
    out << verdict.cases << ", " << verdict.target << ": " << verdict.measured
        << (verdict.measured.empty() ? "" : " ") << verdict.outcome << '\n';
  }
}

void save_row(std::ofstream& file, const std::string& path, const Row& row) {
  // Opened late, so that a wrong call leaves an earlier run's file alone.
  if (!file.is_open()) {
    file.open(path);
  }
  if (!(file << to_json(row) << std::endl)) {
    detail::fail(ErrorCode::file, "cannot write ", path);
  }
}

int benchmark(const Request& request, const Output& output) {
  require_distinct(output.save, request.photo, "the photograph");
  std::vector<Row> rows;
  std::ofstream saved;
  run_session(request, [&](const Row& row) {
    if (rows.empty() && !output.json) {
      std::cout << table_head(row) << '\n';
    }
    std::cout << (output.json ? to_json(row) : table_line(row)) << std::endl;
    if (!output.save.empty()) {
      save_row(saved, output.save, row);
    }
    rows.push_back(row);
  });
  if (rows.empty()) {
    std::cerr << "rowflow-bench: --filter matches none of the cases; --list shows them\n";
    return kWrongCall;
  }
  if (output.targets) {
    print_targets(output.json ? std::cerr : std::cout, rows);
  }
  const auto failures =
      std::count_if(rows.begin(), rows.end(), [](const Row& row) { return !row.error.empty(); });
  if (failures > 0) {
    std::cerr << "rowflow-bench: " << failures << " of " << rows.size() << " rows failed\n";
  }
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int report(const std::string& run, const std::string& page, bool force) {
  const std::vector<Row> rows = read_rows(run);
  if (page.empty()) {
    std::cout << to_markdown(rows);
  } else {
    require_distinct(page, run, "the saved run");
    require_distinct(chart_path_for(page), run, "the saved run");
    require_distinct(chart_path_for(page), page, "the page");
    update_page(page, rows, force);
  }
  return EXIT_SUCCESS;
}

int run(int argc, char** argv) {
  CLI::App app("Checks each result against the reference, then times it beside a copy of the same "
               "bytes and its peers.",
               "rowflow-bench");
  Request request;
  Output output;
  bool only_list = false;
  app.add_option("--filter", request.filters,
                 "Only the cases whose line in --list holds every word of TEXT. The word 'or', or "
                 "another --filter, adds cases");
  app.add_option_function<std::string>(
         "--backend", [&](const std::string& name) { request.backend = parse_backend(name); },
         "auto (the default), cuda, or cpu, which is measured on one thread beside OpenCV")
      ->check(CLI::IsMember({"auto", "cuda", "cpu"}).description(""));
  app.add_flag("--list", only_list, "List the cases, and measure nothing");
  app.add_option_function<std::string>(
      "--size", [&](const std::string& text) { request.size = parse_size(text); },
      "Run every case at this size, such as 1280x720");
  app.add_option("--photo", request.photo, "Add histograms of this picture, tiled to size")
      ->check(CLI::ExistingFile);
  app.add_flag("--managed", request.managed, "Add the cases in managed memory, for boards");
  app.add_flag("--json", output.json, "Print a JSON line for each row, not a table");
  app.add_option("--save", output.save, "Also write the JSON lines to this file");
  app.add_flag("--targets", output.targets, "End with how the run stands against each target");

  CLI::App* reporting = app.add_subcommand("report", "Turn a saved run into Markdown and a chart");
  std::string saved_run;
  std::string page;
  bool force = false;
  reporting->add_option("run", saved_run, "The file of --save or --json")->required();
  reporting->add_option("--page", page,
                        "Rewrite the marked part of this Markdown file, and put the chart beside "
                        "it. Without it the Markdown is printed");
  reporting->add_flag("--force", force,
                      "Replace a file that has the chart's name and is not the page's chart");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : kWrongCall;
  }
  if (reporting->parsed()) {
    return report(saved_run, page, force);
  }
  return only_list ? list(request) : benchmark(request, output);
}

} // namespace
} // namespace rowflow::bench

int main(int argc, char** argv) {
  try {
    return rowflow::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "rowflow-bench: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
