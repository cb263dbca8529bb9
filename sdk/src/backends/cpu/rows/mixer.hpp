#pragma once

#include "backends/cpu/rows/channel_rows.hpp"
#include "graph/kinds.hpp"

namespace rowflow::detail::cpu {

inline Mix::Result as_mix_result(const Blend& blend) {
  Mix::Result result{{}, blend.offset};
  std::copy(blend.weights.begin(), blend.weights.end(), result.weights.begin());
  return result;
}

/// Makes up to three channels of the output at once.
class Mixer {
public:
  using Rooms = std::array<u8*, 3>;

  /// The blends' weights are for the input's channels from `first` on.
  Mixer(const std::vector<Blend>& blends, int first, SampleType from, SampleType to)
      : first_(first) {
    mix_.from = from;
    mix_.to = to;
    for (const Blend& blend : blends) {
      mix_.inputs = static_cast<int>(blend.weights.size());
      kept_.push_back(from == to ? kept_by(blend, to) : std::nullopt);
      if (!kept_.back()) {
        mix_.results[mix_.outputs++] = as_mix_result(blend);
      }
    }
  }

  /// Whether each result is the input's channel of its own number.
  [[nodiscard]] bool changes_nothing() const {
    int channel = 0;
    return std::all_of(kept_.begin(), kept_.end(),
                       [&](std::optional<int> kept) { return kept == channel++; });
  }

  /// Each result is written to its room, unless it is one of the channels as it is.
  Channels mixed(Context& context, const Channels& channels, const Rooms& rooms, int count) {
    Channels results{};
    Mix::Result* next = mix_.results.data();
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      results[i] = kept_[i] ? channels[first_ + *kept_[i]] : (next++->out = rooms[i]);
    }
    for (int i = 0; i < mix_.inputs; ++i) {
      mix_.rows[i] = channels[first_ + i];
    }
    if (mix_.outputs > 0) {
      context.kernels.mix(mix_, count, context.ahead());
    }
    return results;
  }

  void write(Context& context, const Channels& channels, const Rooms& rooms, int count) {
    const Channels results = mixed(context, channels, rooms, count);
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      if (kept_[i]) {
        std::memcpy(rooms[i], results[i], count * sample_size(mix_.to));
      }
    }
  }

private:
  /// The input that a blend gives as it is, if there is one.
  static std::optional<int> kept_by(const Blend& blend, SampleType type) {
    const std::vector<float>& weights = blend.weights;
    const auto one = std::find(weights.begin(), weights.end(), 1);
    const bool is_alone =
        std::count(weights.begin(), weights.end(), 0) + 1 == weights.end() - weights.begin();
    return one != weights.end() && is_alone && blend.offset == (type == SampleType::f32 ? 0 : 0.5F)
               ? std::optional<int>(one - weights.begin())
               : std::nullopt;
  }

  int first_;
  std::vector<std::optional<int>> kept_;
  Mix mix_;
};

} // namespace rowflow::detail::cpu
