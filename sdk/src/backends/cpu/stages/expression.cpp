#include "backends/cpu/stages/expression.hpp"

#include "backends/cpu/expression/interleaving.hpp"
#include "backends/cpu/expression/machine.hpp"
#include "backends/cpu/rows/channel_rows.hpp"
#include "backends/cpu/stages/stages.hpp"
#include "shared/running_average.cuh"

#include <cmath>
#include <map>
#include <numeric>

namespace rowflow::detail::cpu {
namespace {

constexpr int kAlphaChannel = 3;

/// The rows of one plane that the terms of a row read.
class Neighbourhood {
public:
  Neighbourhood(Context& context, Plane plane, const WindowShape& shape)
      : plane_(std::move(plane)), radius_(shape.radius_y), pixel_bytes_(plane_.pixel_bytes()),
        room_(plane_.bytes()) {
    if (shape.radius_x > 0 || shape.radius_y > 0) {
      window_.emplace(context, plane_, shape, Cells{sample_size(plane_.type), shape.radius_x > 0});
    }
  }

  void move_to(Row y) {
    row_ = window_ ? nullptr : plane_.get(y, room_.row());
    rows_ = window_ ? window_->around(y) : &row_;
  }
  [[nodiscard]] const u8* at(int dx, int dy) const {
    return rows_[radius_ + dy] + dx * pixel_bytes_;
  }

private:
  Plane plane_;
  int radius_;
  int pixel_bytes_;
  RowBuffer room_;
  std::optional<WindowRows> window_;
  const u8* row_ = nullptr;
  const u8* const* rows_ = nullptr;
};

/// A gray plane with each sample `step` times.
Plane repeated_across(Context& context, const Plane& gray, int step) {
  const Plane shape{gray.type, step, gray.width, gray.height};
  return shape.made_of(gray, [&context, shape](const u8* row, u8* out) {
    const u8* const channels[] = {row, row, row, row};
    context.kernels.join(shape.type, shape.step, channels, out, shape.width, context.ahead());
  });
}

std::vector<const float*> fields_of(const std::vector<ExpressionInput>& inputs) {
  std::vector<const float*> fields;
  fields.reserve(inputs.size());
  for (const ExpressionInput& input : inputs) {
    fields.push_back(input.fields);
  }
  return fields;
}

/// Makes a row of each result. With a `step` above 1 there is one, with all channels in it.
class ExpressionRows {
public:
  using Rooms = std::array<u8*, 3>;

  ExpressionRows(Context& context, const Node& node, const std::vector<ExpressionInput>& inputs,
                 u8* state, int step)
      : context_(context), step_(step), height_(node.output->info.height),
        count_(inputs[0].planes.main.width * step),
        results_(step > 1 ? 1 : static_cast<int>(node.as<Expression>()->results.size())),
        machine_(context.kernels, program::compile(*node.as<Expression>(), results_),
                 fields_of(inputs)),
        state_(state) {
    std::map<int, std::shared_ptr<ChannelRows>> apart;
    const auto read = [&](int input, int channel) {
      return neighbourhood(*node.as<Expression>(), inputs[input].planes, node.inputs()[input],
                           input, channel, apart[input]);
    };
    if (state != nullptr) {
      kept_.emplace(count_ * int{sizeof(float)}, 2 * results_);
    }
    const program::Program& code = machine_.program();
    for (int i = 0; i < static_cast<int>(code.slots.size()); ++i) {
      const program::Slot& slot = code.slots[i];
      if (slot.kind == program::Slot::result || slot.kind == program::Slot::state) {
        (slot.kind == program::Slot::result ? result_slots_ : state_slots_).at(slot.number) = i;
      } else if (slot.kind == program::Slot::input) {
        const detail::Term& term = code.forms[slot.number].term;
        if (term.op == detail::Term::sample) {
          samples_.push_back({i, read(term.input, term.index), term.dx, term.dy});
        } else {
          machine_.bind(i,
                        term.op == detail::Term::last ? kept_.value().row(term.index) : columns());
        }
      }
    }
    if (layout_of(node.output->info.format).channels() > kAlphaChannel) {
      alpha_ = read(0, step > 1 ? 0 : kAlphaChannel);
    }
  }

  void write(Row y, const Rooms& rooms) {
    for (auto& [key, rows] : neighbourhoods_) {
      rows.move_to(y);
    }
    for (const SampleRow& sample : samples_) {
      machine_.bind(sample.slot, sample.rows->at(sample.dx, sample.dy));
    }
    for (int i = 0; i < results_; ++i) {
      machine_.bind(result_slots_[i], rooms[i]);
    }
    state_ != nullptr ? run_with_state(y) : run(y);
  }

  /// The latest row of the node's own input that holds alpha, if the output has that.
  [[nodiscard]] const u8* alpha() const { return alpha_ != nullptr ? alpha_->at(0, 0) : nullptr; }

private:
  struct SampleRow {
    int slot;
    const Neighbourhood* rows;
    int dx;
    int dy;
  };

  /// `apart` is shared by the channels of one input.
  const Neighbourhood* neighbourhood(const Expression& expression, const Planes& planes,
                                     const Input& input, int number, int channel,
                                     std::shared_ptr<ChannelRows>& apart) {
    const std::pair key(number, channel);
    if (const auto known = neighbourhoods_.find(key); known != neighbourhoods_.end()) {
      return &known->second;
    }
    const auto [radius_x, radius_y] = expression.radii(number);
    Plane plane = planes.main;
    if (step_ > plane.step) {
      plane = repeated_across(context_, plane, step_);
    } else if (step_ < plane.step || input.part == Input::with_chroma) {
      if (!apart) {
        apart = std::make_shared<ChannelRows>(context_, planes, layout_of(input.value->info.format),
                                              2 * radius_y + 1);
      }
      plane.step = 1;
      plane =
          plane.made_by([apart, channel](Row y, u8* /*room*/) { return apart->at(y)[channel]; });
    }
    return &neighbourhoods_
                .try_emplace(key, context_, plane,
                             WindowShape{radius_x, radius_y, expression.border})
                .first->second;
  }

  const u8* columns() {
    auto* first = reinterpret_cast<std::uint16_t*>(columns_.emplace(2 * count_).row());
    std::iota(first, first + count_, std::uint16_t{0});
    return columns_->row();
  }

  /// A stream's rows count on from frame to frame.
  void run(Row y) {
    Row row = y - context_.work.frame_top;
    row = row >= 0 && row < height_ ? row : (row % height_ + height_) % height_;
    machine_.run(static_cast<int>(row), count_, context_.ahead());
  }

  /// The old results are read from a copy, since blocks overlap. A NaN stands for none.
  void run_with_state(Row y) {
    const bool is_learned = reinterpret_cast<const kernels::AverageState*>(state_)->is_learned != 0;
    const std::size_t bytes = count_ * sizeof(float);
    u8* const first = state_ + kernels::AverageLayout::kPlanes + y * results_ * bytes;
    const RowBuffer& kept = kept_.value();
    for (int i = 0; i < results_; ++i) {
      if (is_learned) {
        std::memcpy(kept.row(i), first + i * bytes, bytes);
      } else {
        std::fill_n(reinterpret_cast<float*>(kept.row(i)), count_, NAN);
      }
      machine_.bind(state_slots_[i], count_ < kBlock ? kept.row(results_ + i) : first + i * bytes);
    }
    run(y);
    for (int i = 0; i < results_ && count_ < kBlock; ++i) {
      std::memcpy(first + i * bytes, kept.row(results_ + i), bytes);
    }
  }

  Context& context_;
  int step_;
  int height_; ///< Of a frame.
  int count_;
  int results_;
  program::Machine machine_;
  u8* state_;
  std::map<std::pair<int, int>, Neighbourhood> neighbourhoods_; ///< By input and channel.
  std::vector<SampleRow> samples_;
  const Neighbourhood* alpha_ = nullptr;
  std::array<int, 3> result_slots_{};
  std::array<int, 3> state_slots_{};
  std::optional<RowBuffer> columns_;
  std::optional<RowBuffer> kept_; ///< The old results, and then room for new ones of a short row.
};

using SharedRows = std::shared_ptr<ExpressionRows>;

Plane from_one_result(Context& context, const Plane& shape, const SharedRows& rows) {
  return shape.made_by([&context, shape, rows](Row y, u8* room) {
    rows->write(y, {room});
    if (const u8* alpha = rows->alpha()) {
      context.kernels.restore_alpha(shape.type, alpha, room, shape.samples());
    }
    return room;
  });
}

Plane from_rgb_results(Context& context, const Plane& shape, const Layout& layout,
                       const SharedRows& rows) {
  return made_apart(
      context, shape,
      [rows, &rgb = layout.components,
       bytes = shape.width * sample_size(shape.type)](Row y, u8* const* rooms) {
        rows->write(y, {rooms[rgb[0].offset], rooms[rgb[1].offset], rooms[rgb[2].offset]});
        if (const u8* alpha = rows->alpha()) {
          std::memcpy(rooms[kAlphaChannel], alpha, bytes);
        }
      });
}

/// U and V are made along with Y, and wait in a ring until they are asked for.
Planes from_yuv_results(Context& context, const Plane& luma, const Layout& layout,
                        const SharedRows& rows, int lead) {
  const int stride = round_up(luma.width + 1, kBlock) * sample_size(luma.type);
  const auto ring =
      std::make_shared<RowCache>(context.image, 2 * stride, luma.at_most_all(lead + 2));
  const auto make_luma = [rows, ring, stride](Row y, u8* room) {
    u8* u = ring->at(y, [](Row /*y*/, u8* /*slot*/) {});
    rows->write(y, {room, u, u + stride});
    return room;
  };
  const auto unwanted = std::make_shared<RowBuffer>(luma.bytes());
  const auto full_chroma = [rows, ring, stride, unwanted](Row y) {
    u8* u = ring->at(y, [&](Row /*y*/, u8* slot) {
      rows->write(y, {unwanted->row(), slot, slot + stride});
    });
    return std::array{u, u + stride};
  };
  return {luma.made_by(make_luma), averaged_chroma(context, luma, layout, full_chroma)};
}

} // namespace

Planes evaluated(Context& context, const Node& node, const std::vector<ExpressionInput>& inputs,
                 u8* state, int lead) {
  const Expression& expression = *node.as<Expression>();
  const Layout& layout = layout_of(expression.output.format);
  const Planes& own = inputs[0].planes;
  const Plane shape{layout.type, layout.family == Family::rgb ? layout.channels() : 1,
                    own.main.width, own.main.height};
  const bool is_interleaved = program::runs_interleaved(node);
  const auto rows = std::make_shared<ExpressionRows>(context, node, inputs, state,
                                                     is_interleaved ? shape.step : 1);
  if (is_interleaved || expression.results.size() == 1) {
    return {from_one_result(context, shape, rows),
            layout.family == Family::yuv ? own.chroma : std::nullopt};
  }
  if (layout.family == Family::rgb) {
    return {from_rgb_results(context, shape, layout, rows), std::nullopt};
  }
  return from_yuv_results(context, shape, layout, rows, lead);
}

} // namespace rowflow::detail::cpu
