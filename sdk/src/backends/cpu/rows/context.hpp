#pragma once

#include "backends/cpu/rows/buffers.hpp"
#include "schedule/pass.hpp"

#include <rowflow/image.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <mutex>
#include <utility>

namespace rowflow::detail::cpu {

/// More rows than any image has, and safe to add to.
inline constexpr Row kEndless = std::numeric_limits<Row>::max() / 4;

/// Some rows of a pass's output, and where to find what they need.
struct Work {
  /// Frames, or the rings of a stream.
  ConstImageView input;
  std::array<ConstImageView, kMaxLoads> loads{}; ///< In the order of `Pass::loads`.
  std::optional<ImageView> output;
  std::uint64_t* totals = nullptr;
  Row top = 0;
  Row bottom = 0;
  /// Differs from the last whenever rows that were computed for that are no longer good.
  std::uint64_t image = 0;
  bool is_in_place = false;

  // For a stream.
  Row origin = 0;     ///< A row in the rings' first slot, less than a ring away from every other.
  Row frame_top = 0;  ///< Where the frame that `totals` are for begins.
  Row end = kEndless; ///< The rows from here on are not in, or the image has none.

  /// The same in a plane that is subsampled downward.
  [[nodiscard]] Row end_in(int shift) const { return (end + shift) >> shift; }
};

/// Shares the fetching of the next input and output rows among the kernels that make this one.
class Prefetcher {
public:
  void begin_row() { expected_ = std::exchange(calls_before_, std::exchange(calls_, 0)); }
  void expect_input(Span row) { due_.input = row; }
  void expect_output(Span row) { due_.output = kFetchesOutput ? row : Span{}; }

  /// For a further plane, whose row would otherwise displace what is still due. The next kernel
  /// fetches all of it, in place of a share.
  void expect_more_input(Span row) { more_ = row; }

  /// For a kernel that takes long enough to hide some waiting.
  const Ahead& share() {
    if (more_.bytes > 0) {
      cut(more_, 1, share_.input);
      share_.output.bytes = 0;
      return share_;
    }
    const int sharers = expected_ - calls_++;
    cut(due_.input, sharers, share_.input);
    cut(due_.output, sharers, share_.output);
    return share_;
  }

private:
  // Field by field: a wide load of narrow stores waits for every store before them, the frame's
  // too.
  static void cut(Span& span, int sharers, Span& part) {
    part.first = span.first;
    part.bytes = sharers > 1 ? span.bytes / sharers : span.bytes;
    span.first += part.bytes;
    span.bytes -= part.bytes;
  }

  Ahead due_;
  Span more_;
  Ahead share_;
  int calls_ = 0;
  int calls_before_ = 0;
  int expected_ = 0; ///< As many as two rows ago, since only every other row may have chroma.
};

/// What the stages of one thread share.
struct Context {
  const Kernels& kernels;
  std::mutex& totals_mutex;
  Work work{};
  /// What rings go by. It changes at least when the work's does.
  std::uint64_t image = 0;
  Prefetcher prefetcher{};

  const Ahead& ahead() { return prefetcher.share(); }
};

} // namespace rowflow::detail::cpu
