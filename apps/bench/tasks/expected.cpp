#include "tasks/expected.hpp"

#include "common/access.hpp"
#include "operators/operator.hpp"
#include "operators/script.hpp"
#include "tasks/further_ports.hpp"

#include <algorithm>
#include <functional>

namespace rowflow::bench {
namespace {

Expected compute_rows(const Chain& chain, const ConstImageView& frame, int rows) {
  const Device cpu = Device::open(Backend::reference);
  const ConstImageView input = region(frame, {0, 0, frame.info.width, rows});
  Filter filter(cpu, chain, input.info);
  FurtherPorts ports(cpu, filter);
  Expected expected;
  Statistics statistics;
  if (chain.effect() == Effect::none) {
    filter.submit(input, ports.added_to({})).wait(statistics);
  }
  // `copy` has no effect either, but the image is all that it gives.
  if (statistics.empty()) {
    expected.image.emplace(cpu, filter.output_info(), Memory::host);
    filter.submit(input, *expected.image, ports.added_to({})).wait(statistics);
  }
  expected.numbers = ports.numbers_with(statistics);
  return expected;
}

/// How many rows at the top and at the bottom feel the border. Even, as rows of chroma need.
int margin(const Chain& chain, const ImageInfo& input) {
  int rows = 0;
  for (const PassInfo& pass : explain(chain, input)) {
    rows += pass.radius;
  }
  return rows + rows % 2;
}

/// As when gains follow from the means of the whole frame, or from a row's place. Nor does a
/// second image repeat.
bool needs_every_row(const Chain& chain, const ImageInfo& input) {
  const std::vector<PassInfo> passes = explain(chain, input);
  const detail::Graph graph = detail::lower(detail::Access::script(chain), input);
  const auto depends_on_place = [](const detail::Node& node) {
    return node.has(detail::kNeedsPosition) || node.access.needs_all();
  };
  return !graph.paintings().empty() || graph.inputs().size() > 1 ||
         std::any_of(graph.nodes.begin(), graph.nodes.end(), depends_on_place) ||
         std::any_of(passes.begin(), passes.end(), std::mem_fn(&PassInfo::reorders_rows));
}

} // namespace

Numbers numbers_of(const Statistics& statistics) {
  Numbers numbers;
  for (const Statistic& statistic : statistics) {
    const std::vector<std::string>& fields = statistic.fields();
    for (int channel = 0; channel < statistic.channels(); ++channel) {
      const std::vector<double>& values = statistic.values(channel);
      for (std::size_t i = 0; i < values.size(); ++i) {
        numbers[statistic.name() + (fields.empty() ? "" : "." + fields[i])].push_back(values[i]);
      }
    }
  }
  return numbers;
}

Expected compute_expected(const Chain& chain, const ConstImageView& input,
                          std::optional<int> period) {
  const int height = input.info.height;
  if (period && chain.effect() <= Effect::samples && !needs_every_row(chain, input.info)) {
    const int edge = margin(chain, input.info);
    const Fold fold{edge + *period, *period, (height - 2 * edge - *period) / *period * *period};
    if (fold.omitted > 0) {
      Expected expected = compute_rows(chain, input, height - fold.omitted);
      expected.fold = fold;
      // Statistics count every row.
      if (expected.numbers.empty()) {
        return expected;
      }
    }
  }
  return compute_rows(chain, input, height);
}

} // namespace rowflow::bench
