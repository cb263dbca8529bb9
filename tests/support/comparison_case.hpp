#pragma once

#include "sdk/checks.hpp"
#include "support/comparison.hpp"

/// Two cases with one body, which sees `devices`: the GPU, and each form of the `cpu` back end.
#define COMPARISON_CASE(name) TAGGED_COMPARISON_CASE(name, "")
/// The GPU's case has these tags too.
#define TAGGED_COMPARISON_CASE(name, tags)                                                         \
  ROWFLOW_COMPARISON_CASE(name, tags, ROWFLOW_PASTE(comparison_, __COUNTER__))

#define ROWFLOW_COMPARISON_CASE(name, tags, body)                                                  \
  static void body(const Devices& devices);                                                        \
  TEST_CASE("cpu equals reference: " name, "[cpu]") { body(every_cpu()); }                         \
  TEST_CASE("cuda equals reference: " name, "[gpu]" tags) {                                        \
    if (const std::optional<Device> gpu = open_gpu()) {                                            \
      body({*gpu});                                                                                \
    }                                                                                              \
  }                                                                                                \
  static void body(const Devices& devices)

namespace rowflow::test {

inline Devices every_cpu() { return {cpu_devices().begin(), cpu_devices().end()}; }

using Chains = std::vector<std::pair<Format, std::string>>;

inline Chains on_formats(const std::string& chain, std::initializer_list<Format> formats) {
  Chains chains;
  for (const Format format : formats) {
    chains.emplace_back(format, chain);
  }
  return chains;
}

/// A wrong chain is reported, and the next still runs.
inline void compare(const Devices& devices, const Chains& chains, const Sweep& sweep) {
  Random random(1);
  for (const auto& [format, pattern] : chains) {
    const std::string faults = faults_of(devices, pattern, format, sweep, random);
    INFO(faults);
    CHECK(faults.empty());
  }
}

} // namespace rowflow::test
