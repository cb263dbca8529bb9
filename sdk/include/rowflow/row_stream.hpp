#pragma once

#include <rowflow/chain.hpp>
#include <rowflow/device.hpp>
#include <rowflow/image.hpp>
#include <rowflow/statistics.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <string_view>

namespace rowflow {

/// How the GPU learns of new rows. A CPU back end computes them in `commit`, whatever the mode.
enum class StreamMode : std::int32_t {
  strips = 0,   ///< A launch for each batch, which shares the GPU with other work.
  resident = 1, ///< A kernel stays and polls, for the lowest latency.
};

ROWFLOW_API std::string_view to_string(StreamMode mode);
ROWFLOW_API StreamMode parse_stream_mode(std::string_view name);

struct RowStreamOptions {
  StreamMode mode = StreamMode::strips;
  /// Rows in each ring. 0 chooses 256, or more if the chain reaches far.
  std::int32_t depth = 0;
  /// Frames join into one image with no border between them, as from a line-scan camera. Their
  /// height then only says how many rows each set of statistics covers.
  bool endless = false;
};

/// Output rows, where they lie in the ring. They never span two frames.
struct FinishedRows {
  ConstImageView view; ///< Its height is the number of rows, which may be 0.
  std::int64_t y = 0;  ///< The first row's number in its frame, or in the endless image.
  /// A frame ends here, whole or cut short by `flush`, and `statistics` now has its results.
  bool ends_frame = false;
  /// The producer called `flush` here. This comes with no rows if all were taken already.
  bool flushed = false;

  /// False after a time-out or `cancel`.
  explicit operator bool() const { return view.info.height > 0 || flushed; }
};

/// Filters rows as they arrive, with the bytes that a `Filter` gives for the whole frame.
///
/// One thread at a time is the producer and one the consumer. They may be the same thread. Rows of
/// a 4:2:0 format come in pairs, but for the last of a frame whose height is odd. After a GPU fault
/// both sides get its error.
class ROWFLOW_API RowStream {
public:
  static constexpr std::chrono::nanoseconds kForever = std::chrono::nanoseconds::max();
  static constexpr std::chrono::nanoseconds kNoWait{0};

  /// Validates, compiles and allocates. Throws, naming it, if a stage needs the whole frame.
  RowStream(const Device& device, const Chain& chain, const ImageInfo& input,
            const RowStreamOptions& options = {});
  RowStream(RowStream&& other) noexcept;
  RowStream& operator=(RowStream&& other) noexcept;
  /// Drops the rows in flight. No other thread may still be in a call: `cancel` gets it out.
  ~RowStream();

  [[nodiscard]] const ImageInfo& input_info() const;
  [[nodiscard]] const ImageInfo& output_info() const;
  [[nodiscard]] int depth() const;
  /// Output row y is computed once input row y + radius is in, or the image's last.
  [[nodiscard]] int radius() const;
  /// The input rows that an image's first `rows` wait for, unless it ends sooner: `rows + radius`,
  /// and more where 4:2:0 rows go in pairs. For 1 to `kMaxSide` rows.
  [[nodiscard]] int rows_needed(int rows) const;
  /// Kernels, or `custom` files on the CPU, that were compiled because the cache did not have them.
  [[nodiscard]] int compiles() const;

  // The producer.

  /// The slots for the next input rows, to be filled in place: `most`, or fewer at the end of the
  /// ring or of a frame, or if the consumer lags. Waits for the first. The view's height is 0 after
  /// a time-out or `cancel`. Slots that are not committed come again, as they were left.
  [[nodiscard]] ImageView acquire(int most = 1, std::chrono::nanoseconds timeout = kForever);
  /// Hands over the next `rows` of the acquired slots.
  void commit(int rows);
  /// Ends the image at the last row committed, and waits until its last rows are computed, but not
  /// for the consumer. The next row is the top of a new image.
  void flush();

  // The consumer.

  /// The next output rows that are finished, up to `most`. Waits for the first.
  [[nodiscard]] FinishedRows take(int most = kMaxSide, std::chrono::nanoseconds timeout = kForever);
  /// Gives back all rows taken so far, which makes room for the producer.
  void release();
  /// Of the latest frame whose end was taken.
  [[nodiscard]] const Statistics& statistics() const;

  // Any thread.

  /// Makes `acquire` and `take` return nothing, now and until `reset`. Commits are dropped.
  void cancel();
  [[nodiscard]] bool cancelled() const;

  /// Drops the rows in flight and undoes `cancel`. No other thread may be in a call.
  void reset();

private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

} // namespace rowflow
