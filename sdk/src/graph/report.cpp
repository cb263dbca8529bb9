#include "graph/report.hpp"

#include "common/access.hpp"

namespace rowflow::detail {

void read_reports(const std::vector<Report>& reports, const std::uint64_t* totals,
                  Statistics& statistics, int rows) {
  Access::resize(statistics, reports.size());
  for (std::size_t i = 0; i < reports.size(); ++i) {
    Measurement& measurement = Access::measurement(statistics, i);
    static_cast<StatisticHeading&>(measurement) = reports[i].heading;
    measurement.channels.resize(reports[i].channels);
    for (int channel = 0; channel < reports[i].channels; ++channel) {
      measurement.channels[channel].integers.clear();
      reports[i].read(totals, rows, channel, measurement.channels[channel]);
    }
  }
}

} // namespace rowflow::detail
