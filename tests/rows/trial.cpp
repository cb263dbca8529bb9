#include "rows/trial.hpp"

#include "common/arithmetic.hpp"
#include "common/text.hpp"
#include "image/views.hpp"
#include "schedule/row_plan.hpp"
#include "support/passes.hpp"

#include <algorithm>
#include <future>
#include <stdexcept>
#include <thread>

namespace rowflow::test {
namespace {

using namespace std::chrono_literals;
using detail::concat;

int random_count(Random& random) { return random.between(1, random.pick({1, 1, 3, 9, 300})); }

/// The long one outlasts a resident kernel's patience.
void maybe_stall(Random& random) {
  if (random.one_in(12)) {
    std::this_thread::sleep_for(random.one_in(8) ? 3ms : 30us);
  }
}

class Feeder {
public:
  Feeder(RowStream& stream, const Script& script, std::uint32_t seed)
      : stream_(stream), scene_(script.begin()), end_(script.end()), random_(seed) {}

  [[nodiscard]] bool is_done() const { return scene_ == end_; }

  /// Returns whether there was room.
  bool step(std::chrono::nanoseconds timeout) {
    maybe_stall(random_);
    const ImageView slots = stream_.acquire(random_count(random_), timeout);
    const int height = scene_->input.info().height;
    const int rows = std::min(slots.info.height, height - y_);
    if (rows == 0) {
      return false;
    }
    copy_rows(scene_->input, y_, slots, 0, rows);
    const int pairing = detail::row_step(slots.info.format);
    const int first = random_.between(0, rows - 1) / pairing * pairing;
    stream_.commit(first);
    const bool keeps_rest = first > 0 && random_.one_in(4);
    stream_.commit(keeps_rest ? 0 : rows - first);
    y_ += keeps_rest ? first : rows;
    if (y_ == height) {
      if (scene_->is_flushed) {
        maybe_stall(random_);
        stream_.flush();
      }
      y_ = 0;
      ++scene_;
    }
    return true;
  }

private:
  RowStream& stream_;
  Script::const_iterator scene_;
  Script::const_iterator end_;
  Random random_;
  int y_ = 0;
};

/// Throws at the first fault.
class Checker {
public:
  Checker(RowStream& stream, const Script& script, bool endless, std::uint32_t seed)
      : stream_(stream), script_(script), endless_(endless), random_(seed) {}

  [[nodiscard]] bool is_done() const { return scene_ == script_.size(); }

  /// Returns whether anything came.
  bool step(std::chrono::nanoseconds timeout) {
    maybe_stall(random_);
    const int most = random_count(random_);
    FinishedRows rows = stream_.take(most, RowStream::kNoWait);
    if (!rows) {
      release();
      rows = stream_.take(most, timeout);
    }
    if (rows) {
      require(rows.view.info.height <= most + 1, "more rows came than were asked for");
      accept(rows);
    }
    return static_cast<bool>(rows);
  }

private:
  void require(bool holds, const std::string& fault) const {
    if (!holds) {
      throw std::runtime_error(concat("scene ", scene_, " of ", script_[scene_].input.info().height,
                                      " rows, at row ", y_, ": ", fault));
    }
  }

  void accept(const FinishedRows& rows) {
    const Scene& scene = script_[scene_];
    const int height = scene.input.info().height;
    const int frame_height = stream_.input_info().height;
    const bool follows_whole_frame = !endless_ && y_ == frame_height;
    require(rows.y == (follows_whole_frame ? 0 : y_), concat("y is ", rows.y));
    if (rows.view.info.height > 0) {
      held_.push_back(rows);
      y_ += rows.view.info.height;
    }
    require(y_ <= height, "too many rows came");
    require(!rows.flushed || (y_ == height && scene.is_flushed), "a flush came out of place");

    const int ended = rows.flushed ? detail::divide_up(y_, frame_height) : y_ / frame_height;
    require(ended == frames_ + (rows.ends_frame ? 1 : 0), "a frame's end is misplaced");
    if (rows.ends_frame) {
      if (const std::optional<Statistics>& right = scene.statistics[frames_++]) {
        const std::string faults = differences(stream_.statistics(), *right);
        require(faults.empty(), faults);
      }
    }
    if (scene.is_flushed ? rows.flushed : y_ == height) {
      release();
      ++scene_;
      y_ = frames_ = 0;
    } else if (!random_.one_in(3)) {
      release();
    }
  }

  /// Rows are looked at as late as they may be, so that one written too early shows.
  void release() {
    for (const FinishedRows& rows : held_) {
      const Scene& scene = script_[scene_];
      const Rect place{0, static_cast<int>(rows.y), rows.view.info.width, rows.view.info.height};
      const std::string faults =
          differences(rows.view, region(scene.output.view(), place), scene.tolerance);
      require(faults.empty(), concat("in ", place.height, " rows from ", rows.y, ", ", faults));
    }
    held_.clear();
    stream_.release();
  }

  RowStream& stream_;
  const Script& script_;
  bool endless_;
  Random random_;
  std::size_t scene_ = 0;
  int y_ = 0;
  int frames_ = 0;
  std::vector<FinishedRows> held_;
};

void require_progress(bool moved, const char* side) {
  if (!moved) {
    throw std::runtime_error(concat("the ", side, " has stalled"));
  }
}

void take_turns(Feeder& feeder, Checker& checker, Random& random) {
  while (!checker.is_done()) {
    if (!feeder.is_done() && !random.one_in(3) && feeder.step(RowStream::kNoWait)) {
      continue;
    }
    // Giving rows back may be all that the producer waits for.
    if (!checker.step(RowStream::kNoWait) &&
        (feeder.is_done() || !feeder.step(RowStream::kNoWait))) {
      require_progress(checker.step(kPatience), "only thread");
    }
  }
}

void run_side_by_side(RowStream& stream, Feeder& feeder, Checker& checker) {
  auto producer = std::async(std::launch::async, [&] {
    while (!feeder.is_done()) {
      require_progress(feeder.step(kPatience), "producer");
    }
  });
  try {
    while (!checker.is_done()) {
      require_progress(checker.step(kPatience), "consumer");
    }
  } catch (...) {
    stream.cancel();
    throw;
  }
  producer.get();
}

/// Draws a frame's height and its region, for a chain that `width` fits.
StreamedChain draw_frame(const std::string& pattern, Format format, int width, bool endless,
                         Random& random) {
  const int height =
      detail::round_up(random.between(1, random.pick({3, 12, 40, 40})), endless ? 2 : 1);
  const int top = random.one_in(2) ? 0 : random.between(0, height - 1);
  const int rows = random.one_in(2) ? height - top : random.between(1, height - top);
  return {pattern, {format, width, height}, top, rows};
}

int least_depth(const StreamedChain& chain) {
  const Chain parsed = Chain::parse(chain.text());
  return detail::RowPlan(graph_of(parsed, chain.frame), detail::cuda::stream_budget(), {})
      .least_depth;
}

} // namespace

void copy_rows(const ConstImageView& from, int from_y, const ImageView& to, int to_y, int rows) {
  detail::copy_on_cpu(region(from, {0, from_y, from.info.width, rows}),
                      region(to, {0, to_y, to.info.width, rows}));
}

std::string play(RowStream& stream, const Script& script, bool endless, Threads threads,
                 Random& random) {
  Feeder feeder(stream, script, random.between(0, 1 << 30));
  Checker checker(stream, script, endless, random.between(0, 1 << 30));
  try {
    if (threads == Threads::one) {
      take_turns(feeder, checker, random);
    } else {
      run_side_by_side(stream, feeder, checker);
    }
  } catch (const std::exception& error) {
    return error.what();
  }
  return stream.take(1, RowStream::kNoWait) ? "rows came after the last" : "";
}

std::string stream_faults(const Device& device, StreamMode mode, const std::string& pattern,
                          Format format, int width, Random& random) {
  constexpr int kTrials = 6;
  constexpr int kRows = 100;
  for (int trial = 0; trial < kTrials; ++trial) {
    RowStreamOptions options;
    options.mode = mode;
    options.endless = trial % 2 != 0;
    const StreamedChain chain = draw_frame(pattern, format, width, options.endless, random);
    options.depth = least_depth(chain) + (trial < 2 ? 0 : random.between(1, trial < 4 ? 8 : 90));
    const Threads threads = random.pick({Threads::one, Threads::two});
    const Script script = write_script(chain, options.endless, kRows, random);
    RowStream stream(device, Chain::parse(chain.text()), chain.frame, options);
    if (const std::string faults = play(stream, script, options.endless, threads, random);
        !faults.empty()) {
      return concat(chain.text(), "\non ", options.endless ? "endless " : "",
                    detail::describe(chain.frame), ", ", to_string(mode), ", depth ", options.depth,
                    threads == Threads::one ? ", one thread\n" : ", two threads\n", faults);
    }
  }
  return "";
}

} // namespace rowflow::test
