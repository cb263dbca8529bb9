#pragma once

#include <rowflow/export.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow {

namespace detail {
struct Access;
}

/// One measured quantity, with an entry for each channel: gray, Y, or R, G and B.
class ROWFLOW_API Statistic {
public:
  Statistic(const Statistic& other);
  Statistic(Statistic&& other) noexcept;
  Statistic& operator=(const Statistic& other);
  Statistic& operator=(Statistic&& other) noexcept;
  ~Statistic();

  /// The stage's `name=` argument, or else its operator's name.
  [[nodiscard]] const std::string& name() const;
  /// The operator that measured it, such as "histogram".
  [[nodiscard]] const std::string& operator_name() const;
  [[nodiscard]] int channels() const;
  /// The names of a channel's values, such as "min" and "max". None for a histogram or a profile,
  /// whose values are a list.
  [[nodiscard]] const std::vector<std::string>& fields() const;
  /// A channel's values. Doubles hold every count, and every sum of integer samples, exactly.
  [[nodiscard]] const std::vector<double>& values(int channel = 0) const;
  /// One of them. Throws if there is no such field.
  [[nodiscard]] double value(std::string_view field, int channel = 0) const;
  /// A histogram's values as integers. Throws for any other statistic.
  [[nodiscard]] const std::vector<std::uint64_t>& integers(int channel = 0) const;
  /// Whether every back end gives these very values, as it does unless the samples were floats
  /// here or earlier in the chain.
  [[nodiscard]] bool is_exact() const;

  /// NaN equals NaN.
  [[nodiscard]] bool operator==(const Statistic& other) const;
  [[nodiscard]] bool operator!=(const Statistic& other) const { return !(*this == other); }

private:
  friend detail::Access;
  struct Impl;
  ROWFLOW_LOCAL explicit Statistic(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

/// A frame's statistics, in chain order. Reuse one object and no run after the first allocates.
class ROWFLOW_API Statistics {
public:
  Statistics() = default;
  Statistics(const Statistics& other);
  Statistics(Statistics&& other) noexcept = default;
  Statistics& operator=(const Statistics& other);
  Statistics& operator=(Statistics&& other) noexcept = default;
  ~Statistics() = default;

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }

  /// Throws if the chain has no statistic of that name.
  [[nodiscard]] const Statistic& at(std::string_view name) const;

  [[nodiscard]] bool operator==(const Statistics& other) const {
    return entries_ == other.entries_;
  }
  [[nodiscard]] bool operator!=(const Statistics& other) const { return !(*this == other); }

private:
  friend detail::Access;
  std::vector<Statistic> entries_;
};

} // namespace rowflow
