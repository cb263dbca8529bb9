#include "cases/catalogue.hpp"
#include "image/layout.hpp"
#include "io/files.hpp"
#include "report/report.hpp"
#include "report/targets.hpp"
#include "support/catch.hpp"

#include <nlohmann/json.hpp>

namespace rowflow::bench {
namespace {

Result timed(const Case& spec, double us) {
  Result result{spec};
  result.timing = {us, us + 1};
  result.copy_us = 2;
  result.bytes_moved = 10000;
  result.launches = 1;
  return result;
}

std::vector<Row> rows_of(const std::vector<Result>& results, Backend backend = Backend::reference) {
  const Device cpu = Device::open(backend);
  RowMaker maker(cpu);
  std::vector<Row> rows;
  for (const Result& result : results) {
    for (const Row& row : maker.rows(result)) {
      rows.push_back(row);
    }
  }
  return rows;
}

/// A case with three peers, one that costs 1.5 times as much per byte, and one that failed.
std::vector<Row> sample_rows() {
  const Case spec{"chains", "blur | sobel", "blur | sobel", {Format::gray8, 100, 50}};
  Result base = timed(spec, 4);
  base.peers = {
      {"npp", "Filter", 22.0}, {"cub", "Sum", std::nullopt, "no room"}, {"a<b", "loop", 8.0}};

  Result variant = timed(spec, 6);
  variant.spec.input.format = Format::rgb;
  variant.spec.relative_to = label(spec);
  variant.spec.mask = dense_mask(3);

  return rows_of({base, variant, {{"operators", "emboss", "emboss", spec.input}, "wrong\nbytes"}});
}

/// Every case of a GPU, at the limit and ten times as fast as its peers.
std::vector<Row> flawless_run() {
  std::vector<Result> results;
  for (const Case& spec : all_cases(Backend::cuda, {{}, true})) {
    results.push_back(timed(spec, 2));
    results.back().bytes_moved = detail::frame_bytes(spec.input);
    results.back().peers = {{"npp", "Remap", 20.0, "", false, 3}, {"cub", "", 20.0}};
    results.back().rows_per_s = 500'000;
    results.back().grown_bytes = 0;
    results.back().launches = 1;
  }
  return rows_of(results);
}

/// Returns the file's path.
std::string written(const test::Scratch& folder, const char* name, const std::string& text) {
  folder.write(name, text);
  return folder.path(name);
}

} // namespace

TEST_CASE("JSON has a line for each peer, and no time for a failure") {
  std::vector<nlohmann::json> lines;
  for (const Row& row : sample_rows()) {
    CHECK(to_json(parse_row(to_json(row))) == to_json(row));
    lines.push_back(nlohmann::json::parse(to_json(row)));
  }
  REQUIRE(lines.size() == 5);
  CHECK(lines[0] == nlohmann::json::parse(R"({
    "case": "blur | sobel", "title": "blur | sobel", "section": "chains", "size": "100x50",
    "format": "gray8", "backend": "reference", "device": "CPU", "memory": "device",
    "scene": "patches", "pace": "queued", "us": 4, "p99_us": 5, "copy_us": 2, "limit": "copy",
    "bytes_moved": 10000, "gb_per_s": 2.5, "launches": 1,
    "peer": "npp", "peer_way": "Filter", "peer_us": 22})"));
  CHECK(lines[1].at("peer_problem") == "no room");
  CHECK(lines[1].at("peer_us").is_null());
  CHECK(lines[3].at("peer").is_null());
  CHECK(lines[3].at("relative_cost_per_byte").get<float>() == 1.5F);
  CHECK(lines[3].at("gflop_per_s") == 100 * 50 * 3 * 18 / 6e3);
  CHECK(lines[4].at("error") == "wrong\nbytes");
  CHECK(lines[4].count("us") == 0);
}

TEST_CASE("the table gives the ratios and what went wrong, on one line a row") {
  const std::vector<Row> rows = sample_rows();
  CHECK_THAT(table_line(rows[0]),
             test::mentions("4.00   5.00  2.50   2.00  2.00    npp   22.0  5.50"));
  CHECK_THAT(table_line(rows[1]), test::mentions("cub: no room"));
  CHECK_THAT(table_line(rows[3]), test::mentions("45.0 GFLOP/s  1.50x aligned"));
  CHECK_THAT(table_line(rows[4]), test::mentions("FAILED: wrong bytes"));
}

TEST_CASE("Markdown and the chart show the fastest peer, and keep text as text") {
  const std::string markdown = to_markdown(sample_rows());
  CHECK_THAT(markdown, test::mentions("| blur \\| sobel | 100x50 | gray8 | 4.00 | 2.50 |  | 2.00 | "
                                      "2.00x | a<b | 8.00 | 2.00x |\n"));
  CHECK_THAT(markdown, test::mentions("| Failed: wrong bytes |"));
  CHECK_THAT(to_chart(sample_rows()), test::mentions(">4.00 a&#60;b<"));
}

TEST_CASE("a full run has a row for every target, and a table for every case") {
  const std::vector<Row> rows = flawless_run();
  for (const Verdict& verdict : judge(rows)) {
    INFO(verdict.cases);
    CHECK(verdict.outcome == "met");
  }
  for (const Row& row : rows) {
    if (row.peer == "cub") {
      INFO(row.title);
      CHECK_THAT(to_markdown({row}), test::mentions("| " + row.size + " | " + row.format + " |"));
    }
  }
}

TEST_CASE("a target is not met by a slow row, nor by one that failed") {
  std::vector<Row> rows = flawless_run();
  for (Row& row : rows) {
    if (row.title == "erode") {
      row.us = 2.5;
    } else if (row.title == "transpose") {
      row.us.reset();
    } else if (row.title == "median(3)") {
      row.peer_us = 7;
    }
  }
  const std::vector<Verdict> verdicts = judge(rows);
  CHECK(verdicts.at(0).measured == "1.25x (erode)");
  CHECK(verdicts.at(0).outcome == "missed");
  CHECK(verdicts.at(1).outcome == "not measured: transpose");
  CHECK(verdicts.at(5).measured == "3.50x (median(3))");
  CHECK(verdicts.at(5).outcome == "missed");
  CHECK(judge(sample_rows()).at(0).outcome == "not run");
}

TEST_CASE("a graph must be one launch, and near its own limit") {
  std::vector<Row> rows = flawless_run();
  for (Row& row : rows) {
    row.launches = row.title == "top-hat" ? 2 : 1;
    row.us = 2.5;
  }
  std::string outcomes;
  for (const Verdict& verdict : judge_graphs(rows)) {
    outcomes += verdict.outcome + "; ";
  }
  CHECK(outcomes == "met; missed: 2 launches; met; missed; met; met; ");
}

TEST_CASE("a run on the CPU is held to the CPU's targets, case by case") {
  std::vector<Result> results;
  for (const Case& spec : all_cases(Backend::cpu)) {
    results.push_back(timed(spec, 2));
    results.back().peers = {spec.threads ? PeerResult{"single", "", 3.4}
                                         : PeerResult{"opencv", "", 16.0, "", false, 3}};
  }
  std::vector<Row> rows = rows_of(results, Backend::cpu);
  const auto outcomes = [&] {
    std::string all;
    for (const Verdict& verdict : judge(rows)) {
      all += verdict.outcome + ' ';
    }
    return all;
  };
  CHECK(outcomes() == "met met met met met met met met met met ");
  CHECK_THAT(to_markdown(rows),
             test::mentions("### Threads and frame size") && !test::mentions("H200"));

  for (Row& row : rows) {
    row.us = row.title == "sobel_top" ? 6.5
             : row.title == "invert"  ? 16.1
             : row.peer == "single"   ? 2.1
                                      : 2;
  }
  CHECK(outcomes() == "met met missed missed missed met met met met met ");

  for (Row& row : rows) {
    row.us = row.title == kRawJob ? 8.1 : 2;
  }
  CHECK(outcomes() == "met met met met met met missed met met met ");

  for (Row& row : rows) {
    row.us = row.title == kPackedRaw ? 2.01 : 2;
  }
  CHECK(outcomes() == "met met met met met met met met missed met ");

  for (Row& row : rows) {
    row.us = row.title == "top-hat" ? 8.1 : 2;
  }
  CHECK(outcomes() == "met met met met met met met met met missed ");
}

TEST_CASE("a camera's job must gain more if it takes its peer three calls, and no row may lose") {
  const auto outcomes = [](const std::string& title, const auto& change) {
    std::vector<Row> rows = flawless_run();
    for (Row& row : rows) {
      if (row.title == title) {
        change(row);
      }
    }
    const std::vector<Verdict> verdicts = judge_camera(rows);
    return verdicts.at(0).outcome + ", " + verdicts.at(1).outcome;
  };
  const auto peer_takes = [](double us, std::uint64_t calls) {
    return [=](Row& row) {
      row.peer_us = us;
      row.peer_calls = calls;
    };
  };
  CHECK(outcomes(kNetworkJob, peer_takes(6, 3)) == "met, met");
  CHECK(outcomes(kNetworkJob, peer_takes(5.9, 3)) == "missed, met");
  CHECK(outcomes(kUndistort, peer_takes(5.9, 5)) == "missed, met");
  CHECK(outcomes(kUndistort, peer_takes(2, 2)) == "met, met");
  CHECK(outcomes(kRawJob, peer_takes(1.99, 2)) == "met, missed");
  CHECK(outcomes("tensor(mean, std)", peer_takes(2, 4)) == "met, met");
  CHECK(outcomes("tensor(mean, std)", peer_takes(1.99, 4)) == "met, missed");
  CHECK_THAT(outcomes(kRawJob,
                      [](Row& row) {
                        row.error = "wrong";
                        row.us.reset();
                        row.peer.clear();
                      }),
             test::mentions("not measured: raw camera to nv12, not measured: raw camera"));
}

TEST_CASE("a peer's calls and its ways that were passed over are kept and shown") {
  Result result = timed({"camera", "job", "copy", {Format::gray8, 100, 50}}, 4);
  result.peers = {{"npp", "Sum, Scale twice", 22.0, "", false, 3, {"Resize: off"}}};
  const Row row = parse_row(to_json(rows_of({result}).at(0)));
  CHECK_THAT(table_line(row), test::mentions("3 calls  passed over Resize: off"));
  CHECK_THAT(to_markdown({row}),
             test::mentions("### Camera") && test::mentions("| 5.50x | 3: Sum, Scale twice |"));
}

TEST_CASE("a stream's targets count from the echo, and from what it sustains") {
  std::vector<Row> rows = flawless_run();
  for (Row& row : rows) {
    row.copy_us = 4;
    row.us = 5.5;
    row.p99_us = 12.5;
    row.peer_us = 54;
    row.rows_per_s = 499'999;
    row.grown_bytes = 1 << 20;
  }
  const std::vector<Verdict> verdicts = judge_streams(rows);
  CHECK(verdicts.at(0).measured == "1.50 µs above the echo");
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    CHECK(verdicts[i].outcome == (i == 1 ? "met" : "missed"));
  }
}

TEST_CASE("only the marked part of a page is rewritten, and the chart goes beside it") {
  const test::Scratch folder;
  const std::string before = std::string("Before\n") + kBeginMarker;
  const std::string after = std::string(kEndMarker) + "\nAfter\n";
  const std::string page = written(folder, "figures.md", before + "\nstale\n" + after);
  const std::string wanted =
      before + "\n" + to_markdown(sample_rows(), "figures.svg") + "\n" + after;
  for (int run = 0; run < 2; ++run) {
    update_page(page, sample_rows());
    CHECK(folder.read("figures.md") == wanted);
  }
  CHECK(folder.read("figures.svg") == to_chart(sample_rows()));

  CHECK_THROWS_WITH(update_page(written(folder, "unmarked.md", after + before), sample_rows()),
                    test::mentions("in that order"));
  CHECK(folder.read("unmarked.md") == after + before);
}

TEST_CASE("a report replaces no file beside its page but the page's own chart") {
  const test::Scratch folder;
  const std::string empty = std::string(kBeginMarker) + kEndMarker + "![Mine](<figures.svg>)";
  const std::string page = written(folder, "figures.md", empty);
  folder.write("figures.svg", "a drawing");
  folder.write("figures.md.draft", "a draft");
  CHECK_THROWS_WITH(update_page(page, sample_rows()), test::mentions("--force"));
  CHECK(folder.read("figures.svg") == "a drawing");
  CHECK(folder.read("figures.md") == empty);

  update_page(page, sample_rows(), true);
  CHECK(folder.read("figures.svg") == to_chart(sample_rows()));
  CHECK(folder.read("figures.md.draft") == "a draft");
}

TEST_CASE("a file that is not one run is refused, with its line") {
  const test::Scratch folder;
  Row row = sample_rows().front();
  const std::string first = to_json(row) + "\n";
  row.device = "another";
  CHECK(read_rows(written(folder, "run", first + "\n" + first)).size() == 2);
  CHECK_THROWS_WITH(read_rows(written(folder, "run", first + "{\"case\": 1}")),
                    test::mentions("line 2"));
  CHECK_THROWS_WITH(read_rows(written(folder, "run", first + to_json(row))),
                    test::mentions("one device"));
  CHECK_THROWS_WITH(read_rows(written(folder, "run", "")), test::mentions("no rows"));
}

} // namespace rowflow::bench
