#include "backends/cpu/stages/accumulators.hpp"

#include <cstring>

namespace rowflow::detail::cpu {
namespace {

struct Channel {
  Context& context;
  SampleType type;
  int width;
  std::size_t first_word;

  template <class Update> void update_totals(const Update& update) const {
    const std::lock_guard lock(context.totals_mutex);
    update(context.work.totals + first_word);
  }
};

/// Counts each value, and finds its bin only when flushing.
class ByteHistogram final : public Accumulator {
public:
  ByteHistogram(const Channel& channel, const Bins& bins) : channel_(channel) {
    for (std::size_t value = 0; value < bins_.size(); ++value) {
      bins_[value] = bins.of(static_cast<double>(value));
    }
  }

  void add(const u8* const* rows, int /*line*/) override {
    channel_.context.kernels.count_bytes(rows[0], counts_, channel_.width,
                                         channel_.context.ahead());
  }

  void flush() override {
    channel_.update_totals([&](std::uint64_t* totals) {
      for (std::size_t value = 0; value < bins_.size(); ++value) {
        std::uint64_t count = 0;
        for (auto& copy : counts_) {
          count += std::exchange(copy[value], 0);
        }
        if (bins_[value]) {
          totals[*bins_[value]] += count;
        }
      }
    });
  }

private:
  Channel channel_;
  std::array<std::optional<int>, 256> bins_;
  ByteCounts counts_{};
};

class WideHistogram final : public Accumulator {
public:
  WideHistogram(const Channel& channel, const Bins& bins)
      : channel_(channel), bins_(bins), found_(std::max(channel.width, kBlock)),
        counts_(bins.count + 1) {}

  void add(const u8* const* rows, int /*line*/) override {
    Context& context = channel_.context;
    context.kernels.find_bins(channel_.type, bins_, rows[0], found_.data(), channel_.width,
                              context.ahead());
    std::for_each_n(found_.begin(), channel_.width, [&](std::int32_t bin) { ++counts_[bin]; });
  }

  void flush() override {
    channel_.update_totals([&](std::uint64_t* totals) {
      for (int bin = 0; bin < bins_.count; ++bin) {
        totals[bin] += std::exchange(counts_[bin], 0);
      }
    });
  }

private:
  Channel channel_;
  Bins bins_;
  std::vector<std::int32_t> found_;
  std::vector<std::uint32_t> counts_; ///< The last is for samples with no bin, and is never read.
};

/// Keeps each row's result apart, so that how the rows are shared out cannot change a rounding.
template <class Measure, class Record> class RowByRow final : public Accumulator {
public:
  RowByRow(const Channel& channel, Measure measure, Record record)
      : channel_(channel), measure_(std::move(measure)), record_(std::move(record)) {}

  void add(const u8* const* rows, int line) override {
    results_[waiting_++] = {line, measure_(rows)};
    if (waiting_ == results_.size()) {
      flush();
    }
  }

  void flush() override {
    channel_.update_totals([&](std::uint64_t* totals) {
      for (std::size_t i = 0; i < waiting_; ++i) {
        record_(results_[i].first, results_[i].second, totals);
      }
    });
    waiting_ = 0;
  }

private:
  static constexpr std::size_t kRowsToALock = 64;

  Channel channel_;
  Measure measure_;
  Record record_;
  std::array<std::pair<int, std::invoke_result_t<Measure, const u8* const*>>, kRowsToALock>
      results_{};
  std::size_t waiting_ = 0;
};

template <class Measure, class Record>
std::unique_ptr<Accumulator> row_by_row(const Channel& channel, Measure measure, Record record) {
  return std::make_unique<RowByRow<Measure, Record>>(channel, measure, record);
}

class ColumnSums final : public Accumulator {
public:
  ColumnSums(const Channel& channel, LineSums lines)
      : channel_(channel), lines_(std::move(lines)), sums_(channel.width * int{sizeof(double)}) {}

  void add(const u8* const* rows, int /*line*/) override {
    Context& context = channel_.context;
    context.kernels.add_to_columns(channel_.type, rows[0], 1, sums_.row(), channel_.width,
                                   context.ahead());
  }

  /// Which strips a thread gets is chance, and must not change how floats round.
  void end_strip() override {
    if (channel_.type == SampleType::f32) {
      flush();
    }
  }

  void flush() override {
    channel_.type == SampleType::f32 ? flush_as<double>() : flush_as<std::uint32_t>();
  }

private:
  template <class Total> void flush_as() {
    auto* sums = reinterpret_cast<Total*>(sums_.row());
    channel_.update_totals([&](std::uint64_t* totals) {
      for (int x = 0; x < channel_.width; ++x) {
        lines_.add(x, std::exchange(sums[x], 0), totals);
      }
    });
  }

  Channel channel_;
  LineSums lines_;
  RowBuffer sums_;
};

RowSummary summary_of(const Channel& channel, const u8* row) {
  return channel.context.kernels.summarise(channel.type, row, channel.width,
                                           channel.context.ahead());
}

std::unique_ptr<Accumulator> accumulator_of(const Channel& channel, const Bins& bins) {
  if (channel.type == SampleType::u8) {
    return std::make_unique<ByteHistogram>(channel, bins);
  }
  return std::make_unique<WideHistogram>(channel, bins);
}

std::unique_ptr<Accumulator> accumulator_of(const Channel& channel, const Summaries& summaries) {
  return row_by_row(
      channel, [channel](const u8* const* rows) { return summary_of(channel, rows[0]); },
      [summaries](int /*line*/, const RowSummary& row, std::uint64_t* totals) {
        summaries.add(row, totals);
      });
}

std::unique_ptr<Accumulator> accumulator_of(const Channel& channel, const LineSums& lines) {
  if (lines.of == LineSums::columns) {
    return std::make_unique<ColumnSums>(channel, lines);
  }
  const auto sum = [channel, of = lines.of](const u8* const* rows) {
    return of != LineSums::squared_gradients_of_rows
               ? channel.context.kernels.sum(channel.type, rows[0], channel.width,
                                             channel.context.ahead())
               : channel.context.kernels.sum_squared_gradients(channel.type, rows, channel.width,
                                                               channel.context.ahead());
  };
  return row_by_row(channel, sum, lines.add);
}

} // namespace

std::unique_ptr<Accumulator> make_accumulator(Context& context, const Reduction& reduction,
                                              SampleType type, std::size_t first_word) {
  const Channel channel{context, type, reduction.region.width, first_word};
  return std::visit([&](const auto& arithmetic) { return accumulator_of(channel, arithmetic); },
                    reduction.arithmetic);
}

} // namespace rowflow::detail::cpu
