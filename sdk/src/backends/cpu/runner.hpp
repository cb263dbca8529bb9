#pragma once

#include "backends/buffers.hpp"
#include "backends/cpu/rows/context.hpp"
#include "backends/cpu/workers.hpp"
#include "schedule/pass.hpp"

#include <atomic>

namespace rowflow::detail::cpu {

struct Settings {
  const Kernels* kernels = nullptr;
  int threads = 1;
  std::optional<int> least_strip_rows{}; ///< Even. By default it suits the pass.
};

/// Runs one pass in strips of rows. Each thread has stages of its own, and takes the next strip
/// when it is free.
class Runner {
public:
  /// For whole frames, or with a `stream_depth` for batches of up to that many rows. A stream
  /// has no `buffers`.
  Runner(const Settings& settings, const Pass& pass, const Buffers* buffers,
         std::optional<int> stream_depth = {});
  ~Runner();

  void run(const Work& work);
  /// Completes the totals of all work since the last call, which must have had the same ones.
  void flush();

private:
  class Lane;

  [[nodiscard]] int lanes_for(Row rows) const;
  void take_strips(Lane& lane, const Work& work, Row end, int lanes);

  /// Of a frame, in the output's coordinates: all that is written or measured.
  std::optional<Rect> extent_;
  int threads_;
  int least_rows_;
  std::mutex totals_mutex_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::optional<Workers> workers_;
  std::atomic<Row> next_row_{0};
};

} // namespace rowflow::detail::cpu
