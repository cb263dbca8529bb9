// The totals' arithmetic, at sizes for which a real frame would be too slow.

#include "graph/report.hpp"
#include "operators/statistics/sums.hpp"
#include "support/catch.hpp"
#include "support/images.hpp"
#include "support/passes.hpp"

#include <algorithm>
#include <array>

namespace rowflow::test {
namespace {

using Wide = kernels::WideSum<1>;
using Words = std::array<std::uint64_t, Wide::kWords>;

Words sum_of(const std::vector<double>& terms) {
  Words words{};
  for (const double term : terms) {
    detail::add_exactly<Wide>(words.data(), term);
  }
  return words;
}

} // namespace

TEST_CASE("a wide sum loses nothing, in any order") {
  Random random(5);
  const auto any_float = [&] {
    return static_cast<float>(std::ldexp(random.fraction() - 0.5, random.between(-148, 128)));
  };
  for (int trial = 0; trial < 200; ++trial) {
    const double survivor = any_float();
    std::vector<double> terms{survivor};
    for (int i = 0; i < 20; ++i) {
      const double term = any_float();
      for (const double part : {3 * term, -term, -2 * term}) {
        terms.insert(terms.begin() + random.between(0, static_cast<int>(terms.size())), part);
      }
    }
    const Words words = sum_of(terms);
    CHECK(detail::read_sum<Wide>(words.data()) == survivor);
    std::sort(terms.begin(), terms.end());
    CHECK(sum_of(terms) == words);
  }
}

TEST_CASE("one darker pixel shows in the deviation of the largest white frame") {
  constexpr std::uint64_t kPixels = 1 << 30;
  constexpr std::uint64_t kWhite = 65535;
  const detail::Graph graph = graph_of(Chain::parse("measure"), {Format::gray16, 1 << 15, 1 << 15});
  const std::uint64_t totals[] = {~std::uint32_t{kWhite - 1}, kWhite, kPixels * kWhite - 1,
                                  (kPixels - 1) * kWhite * kWhite + (kWhite - 1) * (kWhite - 1),
                                  kPixels};
  REQUIRE(graph.total_words() == std::size(totals));
  Statistics statistics;
  detail::read_reports(graph.reports(), totals, statistics);
  const Statistic& measure = statistics.at("measure");
  CHECK(measure.value("min") == kWhite - 1);
  CHECK(static_cast<std::uint64_t>(measure.value("sum")) == kPixels * kWhite - 1);
  CHECK(measure.value("stddev") == std::sqrt(kPixels - 1) / kPixels);
}

TEST_CASE("The sum behind focus holds the largest frame of the sharpest stripes") {
  constexpr int kWidth = 4096;
  constexpr int kRows = 1 << 18; // With that width, as many pixels as a frame can have.
  std::vector<float> row(kWidth + 2);
  for (std::size_t x = 0; x < row.size(); ++x) {
    row[x] = x % 4 < 2 ? 0 : 65535;
  }
  const detail::Pass pass = passes_of("focus", {Format::gray16, kWidth, 1}).at(0);
  const auto& reduction = *pass.front().as<detail::Reduction>();
  std::vector<std::uint64_t> totals(reduction.totals_per_channel);
  reduction.define({row.data(), kWidth + 2, 1, {1, 0, kWidth, 1}}, totals.data());
  for (std::uint64_t& total : totals) {
    total *= kRows;
  }
  detail::ChannelResult result;
  pass.graph->reports().at(0).read(totals.data(), 1, 0, result);
  CHECK(result.values.at(0) == 16.0 * 65535 * 65535 * kRows);
}

TEST_CASE("the comparison of statistics forgives floats their rounding, and nothing else") {
  const auto between = [](Format format, const Samples& a, const Samples& b) {
    Statistics first;
    Statistics second;
    run_reference("measure", make_image({format, 1000, 1}, a), first);
    run_reference("measure", make_image({format, 1000, 1}, b), second);
    return differences(first, second);
  };
  Samples darker(1000, 65535);
  darker.back() = 65534;
  CHECK_THAT(between(Format::gray16, darker, {65535}), mentions("[sum] 65534999 not 65535000"));
  CHECK(between(Format::grayf32, {0.5}, {0.500001}).empty());
  CHECK_THAT(between(Format::grayf32, {0.5}, {0.5001}), mentions("[min]"));
  CHECK_THAT(between(Format::grayf32, {0}, {1e-20}), mentions("[nonzero]"));
}

} // namespace rowflow::test
