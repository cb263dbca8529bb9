#pragma once

#include "common/handles.hpp"

#include <rowflow/chain.hpp>
#include <rowflow/device.hpp>

#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

namespace rowflow::gst {

struct Stats {
  std::optional<Backend> backend;
  std::string chain{};
  std::uint64_t frames = 0;
  std::uint64_t dropped = 0;
  std::uint64_t unposted = 0;
  std::uint64_t copies = 0;
  std::uint64_t registrations = 0;
  std::uint64_t compiles = 0;
  std::chrono::nanoseconds time{0};
};

/// The `stats` property. Any thread may call.
class Counters {
public:
  void restart(Backend backend);
  void set_backend(Backend backend);
  void set_chain(const Chain& chain);
  void add_frame(int copies, std::chrono::nanoseconds time);
  /// Returns the new total.
  std::uint64_t add(std::uint64_t Stats::*total, int more = 1);

  [[nodiscard]] Owned<GstStructure> to_structure() const;

private:
  mutable std::mutex mutex_;
  Stats totals_;
};

} // namespace rowflow::gst
