#include "backends/cpu/stages/points.hpp"

#include <numeric>

namespace rowflow::detail::cpu {
namespace {

Plane chosen(Context& context, const Plane& input, Choice choice) {
  return input.made_of(input, [&context, choice, type = input.type,
                               count = input.samples()](const u8* row, u8* out) {
    context.kernels.choose(type, choice, row, out, count, context.ahead());
  });
}

Plane looked_up(Context& context, const Plane& input, const ByteTable& table) {
  Plane plane =
      input.made_of(input, [&context, table, count = input.samples()](const u8* row, u8* out) {
        context.kernels.look_up(table, row, out, count, context.ahead());
      });
  if (input.apart) {
    plane.apart = std::make_shared<RowsApart>([&context, input, table](Row y, u8* const* rooms) {
      (*input.apart)(y, rooms);
      for (int i = 0; i < input.step; ++i) {
        context.kernels.look_up(table, rooms[i], rooms[i], input.whole_blocks(), context.ahead());
      }
    });
  }
  return plane;
}

} // namespace

FoldedPoints::FoldedPoints() { std::iota(table_.begin(), table_.end(), 0); }

void FoldedPoints::add(const SampleFunction& function) {
  const std::vector<float> before(table_.begin(), table_.end());
  std::vector<float> after(before.size());
  function.define(Window(before.data(), 0), after.data(), static_cast<int>(after.size()));
  std::transform(after.begin(), after.end(), table_.begin(),
                 [](float sample) { return static_cast<u8>(sample); });
  const auto* line = std::get_if<Linear>(&function.arithmetic);
  line_ = stages_++ == 0 && line != nullptr ? std::optional(*line) : std::nullopt;
}

void FoldedPoints::add(const Threshold& threshold) {
  for (u8& entry : table_) {
    entry = (entry > threshold.level) != threshold.invert ? sample_max(SampleType::u8) : 0;
  }
  ++stages_;
  line_.reset();
}

std::optional<Choice> FoldedPoints::as_choice() const {
  const auto last_below = std::adjacent_find(table_.begin(), table_.end(), std::not_equal_to());
  if (last_below == table_.end() ||
      std::adjacent_find(last_below + 1, table_.end(), std::not_equal_to()) != table_.end()) {
    return std::nullopt;
  }
  return Choice{static_cast<float>(last_below - table_.begin()), static_cast<float>(table_.back()),
                static_cast<float>(table_.front())};
}

std::optional<Ramp> FoldedPoints::as_ramp() const {
  Ramp ramp{static_cast<u8>(table_.front() > table_.back() ? 0xff : 0), 0,
            std::min(table_.front(), table_.back()), std::max(table_.front(), table_.back())};
  for (int sample = 0; sample < 256; ++sample) {
    if (table_[sample] > ramp.least && table_[sample] < ramp.greatest) {
      ramp.offset = table_[sample] - (sample ^ ramp.flip);
    }
  }
  for (int sample = 0; sample < 256; ++sample) {
    if (table_[sample] !=
        std::clamp<int>((sample ^ ramp.flip) + ramp.offset, ramp.least, ramp.greatest)) {
      return std::nullopt;
    }
  }
  return ramp;
}

Plane FoldedPoints::applied(Context& context, const Plane& input) const {
  if (table_ == FoldedPoints().table_) {
    return input;
  }
  if (const std::optional<Choice> choice = as_choice()) {
    return chosen(context, input, *choice);
  }
  const int count = input.samples();
  if (const std::optional<Ramp> ramp = as_ramp()) {
    return input.made_of(input, [&context, ramp = *ramp, count](const u8* row, u8* out) {
      context.kernels.ramp(ramp, row, out, count, context.ahead());
    });
  }
  if (line_) {
    return linear(context, input, *line_);
  }
  return looked_up(context, input, table_);
}

Plane linear(Context& context, const Plane& input, Linear line) {
  return input.made_of(
      input, [&context, line, type = input.type, count = input.samples()](const u8* row, u8* out) {
        context.kernels.linear(type, line, row, out, count, context.ahead());
      });
}

Plane curved(const Plane& input, const SampleFunction::Definition& define) {
  const int count = input.samples();
  if (input.type == SampleType::f32) {
    return input.made_of(input, [define, count](const u8* row, u8* out) {
      define(Window(reinterpret_cast<const float*>(row), 0), reinterpret_cast<float*>(out), count);
    });
  }
  return input.made_of(
      input, [table = tabulate(define, input.type), count](const u8* row, u8* out) {
        const auto* samples = reinterpret_cast<const std::uint16_t*>(row);
        std::transform(samples, samples + count, reinterpret_cast<std::uint16_t*>(out),
                       [entries = reinterpret_cast<const std::uint16_t*>(table->data())](
                           std::uint16_t sample) { return entries[sample]; });
      });
}

Plane limited(Context& context, const Plane& input, int greatest) {
  return input.made_of(input,
                       [&context, greatest, count = input.samples()](const u8* row, u8* out) {
                         context.kernels.at_most(greatest, row, out, count, context.ahead());
                       });
}

Plane thresholded(Context& context, const Plane& input, Threshold threshold) {
  const auto white = static_cast<float>(sample_max(input.type));
  const float level = input.type == SampleType::f32
                          ? threshold.float_level()
                          : static_cast<float>(threshold.integer_level(input.type));
  return chosen(context, input,
                {level, threshold.invert ? 0 : white, threshold.invert ? white : 0});
}

} // namespace rowflow::detail::cpu
