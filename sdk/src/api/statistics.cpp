#include "common/access.hpp"
#include "common/edge.hpp"
#include "common/text.hpp"
#include "graph/report.hpp"

#include <algorithm>
#include <cmath>

namespace rowflow {

struct Statistic::Impl : detail::Measurement {
  [[nodiscard]] const detail::ChannelResult& channel(int index) const {
    if (index < 0 || index >= static_cast<int>(channels.size())) {
      detail::fail(ErrorCode::invalid_argument, "the statistic '", name, "' has no channel ", index,
                   "; it has ", channels.size());
    }
    return channels[index];
  }
};

void detail::Access::resize(Statistics& statistics, std::size_t size) {
  if (statistics.size() != size) {
    statistics.entries_.assign(size, Statistic(std::make_unique<Statistic::Impl>()));
  }
}

detail::Measurement& detail::Access::measurement(Statistics& statistics, std::size_t index) {
  return *statistics.entries_[index].impl_;
}

Statistic::Statistic(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

Statistic::Statistic(const Statistic& other) try : impl_(std::make_unique<Impl>(*other.impl_)) {
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Statistic::Statistic(Statistic&& other) noexcept = default;

Statistic& Statistic::operator=(const Statistic& other) try {
  return *this = Statistic(other);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Statistic& Statistic::operator=(Statistic&& other) noexcept = default;
Statistic::~Statistic() = default;

const std::string& Statistic::name() const { return impl_->name; }
const std::string& Statistic::operator_name() const { return impl_->operator_name; }
int Statistic::channels() const { return static_cast<int>(impl_->channels.size()); }
const std::vector<std::string>& Statistic::fields() const { return impl_->fields; }
bool Statistic::is_exact() const { return impl_->is_exact; }

const std::vector<double>& Statistic::values(int channel) const try {
  return impl_->channel(channel).values;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

double Statistic::value(std::string_view field, int channel) const try {
  const auto found = std::find(fields().begin(), fields().end(), field);
  if (found == fields().end()) {
    detail::fail(ErrorCode::invalid_argument, "the statistic '", name(), "' has no field '", field,
                 "'; it ",
                 fields().empty() ? "is a list, which values() gives"
                                  : "has " + detail::join(fields(), ", "));
  }
  return values(channel)[found - fields().begin()];
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

const std::vector<std::uint64_t>& Statistic::integers(int channel) const try {
  const std::vector<std::uint64_t>& integers = impl_->channel(channel).integers;
  if (integers.empty()) {
    detail::fail(ErrorCode::invalid_argument, "the statistic '", name(),
                 "' is not a histogram; read it with values()");
  }
  return integers;
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

bool Statistic::operator==(const Statistic& other) const {
  const auto same_value = [](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
  };
  const auto same_channel = [&](const detail::ChannelResult& a, const detail::ChannelResult& b) {
    return std::equal(a.values.begin(), a.values.end(), b.values.begin(), b.values.end(),
                      same_value);
  };
  const std::vector<detail::ChannelResult>& ours = impl_->channels;
  const std::vector<detail::ChannelResult>& theirs = other.impl_->channels;
  return name() == other.name() && operator_name() == other.operator_name() &&
         std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(), same_channel);
}

// NOLINTNEXTLINE(modernize-use-equals-default): that would let std::bad_alloc out.
Statistics::Statistics(const Statistics& other) try : entries_(other.entries_) {
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

Statistics& Statistics::operator=(const Statistics& other) try {
  return *this = Statistics(other);
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

const Statistic& Statistics::at(std::string_view name) const try {
  for (const Statistic& entry : entries_) {
    if (entry.name() == name) {
      return entry;
    }
  }
  std::vector<std::string_view> names;
  for (const Statistic& entry : entries_) {
    names.emplace_back(entry.name());
  }
  detail::fail(ErrorCode::invalid_argument, "there is no statistic named '", name, "'; there ",
               names.empty() ? "are none" : "is " + detail::join(names, ", "));
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
