#include "backends/cpu/runner.hpp"

#include "backends/cpu/lowering.hpp"
#include "backends/cpu/sink.hpp"
#include "backends/cpu/tensor_sink.hpp"
#include "common/arithmetic.hpp"

namespace rowflow::detail::cpu {
namespace {

/// A crop's output lacks rows that a statistic before it measures, and those are shared out too.
Rect extent_of(const Pass& pass) {
  const std::vector<Placement> placements = place_nodes(pass);
  int width = pass.extent().width;
  int top = 0;
  int bottom = pass.extent().height;
  for (std::size_t i = 0; i < pass.nodes.size(); ++i) {
    if (const std::optional<Rect>& counted = pass.nodes[i].access.region) {
      const Rect region = placements[i].locate(*counted);
      width = std::max(width, region.width);
      top = std::min(top, region.y & -2);
      bottom = std::max(bottom, region.y + region.height);
    }
  }
  return {0, top, width, bottom - top};
}

/// A strip computes the rows within reach of it again, and a transposition a whole block. Strips
/// start on even rows, which have chroma of their own.
int least_strip_rows(const Pass& pass) {
  constexpr int kRowsToEachRepeated = 4;
  constexpr int kLeastPixels = 1 << 15; // Fewer take less time than waking a thread does.
  const bool turns = pass.front().as<Transpose>() != nullptr;
  const int repeated = std::max(pass.reach().y, turns ? kCacheLine / 2 : 0);
  return round_up(
      std::max(divide_up(kLeastPixels, extent_of(pass).width), kRowsToEachRepeated * repeated), 2);
}

using AnySink = std::variant<Sink, TensorSink>;

AnySink make_sink(Context& context, const Stages& stages, const Pass& pass) {
  if (pass.back().as<ToTensor>() != nullptr) {
    return TensorSink(context, stages, pass);
  }
  return Sink(context, stages.output, pass.result().info.format);
}

} // namespace

class Runner::Lane {
public:
  Lane(const Kernels& kernels, std::mutex& totals_mutex, const Pass& pass, const Buffers* buffers)
      : context_{kernels, totals_mutex}, is_stream_(buffers == nullptr),
        stages_(lower_pass(context_, pass, buffers)), sink_(make_sink(context_, stages_, pass)) {
    if (!pass.back().output->has_rows() && pass.back().output->kind != ValueType::totals) {
      unwritten_.emplace(stages_.output.main.bytes());
    }
  }

  void run(const Work& work, Row top, Row bottom) {
    // A reducer would have to fetch again the rows that a frame's last strip drew through it.
    context_.image += !is_stream_ || work.image != context_.work.image ? 1 : 0;
    context_.work = work;
    for (const std::shared_ptr<Reducer>& reducer : stages_.reducers) {
      reducer->begin(top, bottom);
    }
    for (Row y = std::max(top, work.top);
         (work.output || unwritten_) && y < std::min(bottom, work.bottom); ++y) {
      context_.prefetcher.begin_row();
      if (work.output) {
        std::visit([y](auto& sink) { sink.write(y); }, sink_);
      } else {
        stages_.output.main.get(y, unwritten_->row());
      }
    }
    // The last first, since what it fetches passes the others.
    std::for_each(stages_.reducers.rbegin(), stages_.reducers.rend(),
                  std::mem_fn(&Reducer::finish));
  }

  void flush() {
    std::for_each(stages_.reducers.begin(), stages_.reducers.end(), std::mem_fn(&Reducer::flush));
    if (stages_.finish) {
      stages_.finish();
    }
  }

private:
  Context context_;
  bool is_stream_;
  Stages stages_;
  AnySink sink_;
  /// Set if the last stage must see every row, even with no output.
  std::optional<RowBuffer> unwritten_;
};

Runner::Runner(const Settings& settings, const Pass& pass, const Buffers* buffers,
               std::optional<int> stream_depth)
    : extent_(stream_depth ? std::nullopt : std::optional(extent_of(pass))),
      threads_(settings.threads),
      least_rows_(settings.least_strip_rows.value_or(least_strip_rows(pass))) {
  const int lanes = lanes_for(extent_ ? extent_->height : *stream_depth);
  for (int lane = 0; lane < lanes; ++lane) {
    lanes_.push_back(std::make_unique<Lane>(*settings.kernels, totals_mutex_, pass, buffers));
  }
  if (lanes > 1) {
    workers_.emplace(lanes);
  }
}

Runner::~Runner() = default;

int Runner::lanes_for(Row rows) const {
  return static_cast<int>(std::clamp<Row>(rows / (2 * least_rows_), 1, threads_));
}

void Runner::run(const Work& work) {
  const Row top = extent_ ? extent_->y : work.top;
  const Row end = extent_ ? top + extent_->height : work.bottom;
  const int lanes = lanes_for(end - top);
  if (lanes == 1) {
    return lanes_.front()->run(work, top, end);
  }
  const auto task = [&](int lane) { take_strips(*lanes_[lane], work, end, lanes); };
  next_row_.store(top, std::memory_order_relaxed);
  workers_->run(lanes, std::cref(task));
}

void Runner::flush() { std::for_each(lanes_.begin(), lanes_.end(), std::mem_fn(&Lane::flush)); }

/// Strips shrink as the work runs out, so that there are few and yet all threads end together.
void Runner::take_strips(Lane& lane, const Work& work, Row end, int lanes) {
  Row top = next_row_.load(std::memory_order_relaxed);
  while (top < end) {
    const Row rows = std::max<Row>((end - top) / (2 * lanes) / 2 * 2, least_rows_);
    const Row bottom = std::min(top + rows, end);
    if (next_row_.compare_exchange_weak(top, bottom, std::memory_order_relaxed)) {
      lane.run(work, top, bottom);
      top = bottom;
    }
  }
}

} // namespace rowflow::detail::cpu
