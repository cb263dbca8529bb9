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

/// The `stats` property. Any thread may call.
class Counters {
public:
  void restart(Backend backend);
  void set_backend(Backend backend);
  void set_chain(const Chain& chain);
  void add_frame(int copies, std::chrono::nanoseconds time);
  void add_dropped_frame();
  /// Returns whether it is the first since the start.
  bool add_unposted_message();
  void add_copies(int copies);
  void add_registrations(int registrations);
  void add_compiles(int compiles);

  [[nodiscard]] Owned<GstStructure> to_structure() const;

private:
  struct Totals {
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

  mutable std::mutex mutex_;
  Totals totals_;
};

} // namespace rowflow::gst
