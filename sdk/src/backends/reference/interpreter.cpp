#include "backends/reference/interpreter.hpp"

#include "backends/host/engine.hpp"
#include "backends/user/user_code.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <variant>

namespace rowflow::detail::reference {
namespace {

void add_border(const Plane& plane, const SampleFunction& function, Plane& padded) {
  padded.resize(plane.width() + 2 * function.radius_x, plane.height() + 2 * function.radius_y);
  for (int y = 0; y < padded.height(); ++y) {
    const float* row = plane.row(inside(y - function.radius_y, plane.height(), function.border));
    for (int x = 0; x < padded.width(); ++x) {
      padded.row(y)[x] = row[inside(x - function.radius_x, plane.width(), function.border)];
    }
  }
}

void blank_edges(Plane& plane, int radius_x, int radius_y, float blank) {
  for (int y = 0; y < plane.height(); ++y) {
    for (int x = 0; x < plane.width(); ++x) {
      if (x < radius_x || x >= plane.width() - radius_x || y < radius_y ||
          y >= plane.height() - radius_y) {
        plane.row(y)[x] = blank;
      }
    }
  }
}

void apply_to(Plane& plane, const SampleFunction& function, Plane& padded) {
  add_border(plane, function, padded);
  for (int y = 0; y < plane.height(); ++y) {
    const Window first(padded.row(y + function.radius_y) + function.radius_x, padded.width());
    function.define(first, plane.row(y), plane.width());
  }
  if (function.border == Border::blank) {
    blank_edges(plane, function.radius_x, function.radius_y, function.blank);
  }
}

/// Halves go upward, and NaN gives 0.
float rounded_exactly(double value, SampleType type) {
  return static_cast<float>(value > 0 ? std::min<double>(std::floor(value + 0.5), sample_max(type))
                                      : 0);
}

void call_user(Interpreter& state, const Node& node, const SampleFunction& function) {
  const UserStage stage(node);
  const int channels = node.input_layout().active_channels();
  const SampleType type = node.input_layout().type;
  for (int channel = 0; channel < channels; ++channel) {
    add_border(state.frame.at(channel), function, state.converted.at(channel));
  }
  for (int channel = 0; channel < channels; ++channel) {
    Plane& plane = state.frame.at(channel);
    for (int y = 0; y < plane.height(); ++y) {
      UserWindows windows{};
      for (int other = 0; other < channels; ++other) {
        for (int row = 0; row <= 2 * function.radius_y; ++row) {
          windows.rows[other][row] = state.converted.at(other).row(y + row) + function.radius_x;
        }
      }
      stage.run(windows, state.band.origin + y, channel, plane.row(y));
    }
    if (type != SampleType::f32) {
      plane.each(
          [&](int /*x*/, int /*y*/, float& sample) { sample = rounded_exactly(sample, type); });
    }
    if (function.border == Border::blank) {
      blank_edges(plane, function.radius_x, function.radius_y, function.blank);
    }
  }
}

void apply_to_rgb(Interpreter& state, const SampleFunction& function) {
  for (int channel = 0; channel < 3; ++channel) {
    add_border(state.frame.at(channel), function, state.converted.at(channel));
  }
  for (int y = 0; y < state.frame[0].height(); ++y) {
    const auto first = [&](int channel) {
      const Plane& padded = state.converted.at(channel);
      return Window(padded.row(y + function.radius_y) + function.radius_x, padded.width());
    };
    function.define_rgb({first(0), first(1), first(2)},
                        {state.frame[0].row(y), state.frame[1].row(y), state.frame[2].row(y)},
                        state.frame[0].width());
  }
  for (int channel = 0; function.border == Border::blank && channel < 3; ++channel) {
    blank_edges(state.frame.at(channel), function.radius_x, function.radius_y, function.blank);
  }
}

void apply(Interpreter& state, const Node& node, const SampleFunction& function) {
  if (node.arithmetic<UserCall>() != nullptr) {
    return call_user(state, node, function);
  }
  if (function.define_rgb && node.input_layout().family == Family::rgb) {
    return apply_to_rgb(state, function);
  }
  for (int channel = 0; channel < node.input_layout().active_channels(); ++channel) {
    apply_to(state.frame.at(channel), function, state.scratch);
  }
}

void apply(Interpreter& state, const Node& /*node*/, const ChromaFunction& chroma) {
  apply_to(state.frame[1], chroma.function, state.scratch);
  apply_to(state.frame[2], chroma.function, state.scratch);
}

void apply(Interpreter& state, const Node& /*node*/, const RefuseBits& refusal) {
  state.frame[0].each([&](int /*x*/, int /*y*/, float sample) {
    *state.alarm |= (static_cast<std::uint32_t>(sample) & refusal.mask) != 0 ? 1 : 0;
  });
}

void apply(Interpreter& state, const Node& node, const ToGray& gray) {
  const Layout& layout = node.input_layout();
  if (layout.family != Family::rgb) {
    return;
  }
  for (int y = 0; y < state.frame[0].height(); ++y) {
    for (int x = 0; x < state.frame[0].width(); ++x) {
      double sum = 0;
      for (int channel = 0; channel < 3; ++channel) {
        sum += 1.0 * gray.weights.at(channel) * state.frame.at(channel).row(y)[x];
      }
      state.frame[0].row(y)[x] =
          static_cast<float>(std::floor(sum / (1 << ToGray::kWeightBits) + 0.5));
    }
  }
}

void apply(Interpreter& state, const Node& node, const Crop& crop) {
  const Layout& layout = node.input_layout();
  Rect kept = crop.source;
  kept.height -= node.input->info.height - state.frame[0].height(); // A band has fewer rows.
  for (int channel = 0; channel < layout.channels(); ++channel) {
    const Rect source = subsampled(kept, layout.components[channel]);
    state.scratch.resize(source.width, source.height);
    for (int y = 0; y < source.height; ++y) {
      const int from_y = source.y + (crop.orientation.flip_y ? source.height - 1 - y : y);
      for (int x = 0; x < source.width; ++x) {
        const int from_x = source.x + (crop.orientation.flip_x ? source.width - 1 - x : x);
        state.scratch.row(y)[x] = state.frame.at(channel).row(from_y)[from_x];
      }
    }
    std::swap(state.frame.at(channel), state.scratch);
  }
}

void apply(Interpreter& state, const Node& node, const Transpose& turn) {
  const Layout& layout = node.input_layout();
  for (int channel = 0; channel < layout.channels(); ++channel) {
    const Plane& source = state.frame.at(channel);
    state.scratch.resize(source.height(), source.width());
    for (int y = 0; y < state.scratch.height(); ++y) {
      const int from_x = turn.flip_after ? source.width() - 1 - y : y;
      for (int x = 0; x < state.scratch.width(); ++x) {
        state.scratch.row(y)[x] =
            source.row(turn.flip_before ? source.height() - 1 - x : x)[from_x];
      }
    }
    std::swap(state.frame.at(channel), state.scratch);
  }
}

/// A channel as the reduction sees it.
const Plane& seen_by(const Reduction& reduction, int channel, Interpreter& state) {
  if (std::holds_alternative<std::monostate>(reduction.view)) {
    return state.frame.at(channel);
  }
  state.scratch = state.frame.at(channel);
  state.scratch.each([&](int x, int y, float& sample) {
    if (const auto* holes = std::get_if<WithoutHoles>(&reduction.view)) {
      sample = holes->seen(sample);
    } else if (std::max({state.frame[0].row(y)[x], state.frame[1].row(y)[x],
                         state.frame[2].row(y)[x]}) >=
               static_cast<float>(std::get<WithoutClipped>(reduction.view).level)) {
      sample = 0;
    }
  });
  return state.scratch;
}

void apply(Interpreter& state, const Node& node, const Reduction& reduction) {
  const Layout& layout = node.input_layout();
  const Rect& region = reduction.region;
  const int top = std::max(region.y, state.band.top);
  const int bottom = std::min(region.y + region.height, state.band.bottom);
  const Rect part{region.x, top - state.band.origin, region.width, std::max(bottom - top, 0)};
  for (int channel = 0; channel < layout.active_channels(); ++channel) {
    const Plane& plane = seen_by(reduction, channel, state);
    reduction.define({plane.row(0), plane.width(), plane.height(), part, top - region.y},
                     state.totals + node.output->first_word +
                         channel * reduction.totals_per_channel);
  }
}

void apply(Interpreter& state, const Node& node, const ToneTables& /*tables*/) {
  make_tone_tables(node, *state.buffers);
}

void apply(Interpreter& /*state*/, const Node& /*node*/, const Copy& /*copy*/) {}
/// Reading the frame has done it.
void apply(Interpreter& /*state*/, const Node& /*node*/, const Unpack& /*unpack*/) {}

void apply(Interpreter& state, const Node& node, const ReadFields& /*read*/) {
  read_fields(node, state.totals, *state.buffers);
}

void run_node(Interpreter& state, const Node& node) {
  std::visit([&](const auto& kind) { apply(state, node, kind); }, node.kind);
  if (node.chroma == Chroma::neutral && is_yuv(node.output->info)) {
    for (Plane* chroma : {&state.frame[1], &state.frame[2]}) {
      std::fill(chroma->row(0), chroma->row(chroma->height()),
                neutral_chroma(node.output->info.format));
    }
  }
}

bool has_pixels(const Value& value) { return value.has_rows() || value.kind == ValueType::bitmap; }

} // namespace

void Interpreter::run(const std::vector<Node>& nodes, const Value& result, const Load& load,
                      const Made& made) {
  const auto is_made = [&](const Value* value) {
    return std::any_of(nodes.begin(), nodes.end(),
                       [&](const Node& node) { return node.output == value; });
  };
  const Value* held = nullptr;
  const auto hold = [&](const Value* value) {
    if (value != held) {
      is_made(value) ? void(frame = set_aside.at(value->id)) : load(*value, frame);
      held = value;
    }
  };
  for (auto node = nodes.begin(); node != nodes.end(); ++node) {
    for (const Input& other : node->others) {
      if (other.value->has_rows() && !is_made(other.value)) {
        load(*other.value, set_aside[other.value->id]);
      }
    }
    if (has_pixels(*node->input)) {
      hold(node->input);
    }
    run_node(*this, *node);
    if (!has_pixels(*node->output)) {
      continue;
    }
    held = node->output;
    if (made) {
      made(*held, frame);
    }
    // It can stay where it is only for the very next node, and only as that one's own input.
    const bool is_read_later = std::any_of(node + 1, nodes.end(), [&](const Node& later) {
      return (&later != &node[1] && later.input == held) ||
             std::any_of(later.others.begin(), later.others.end(),
                         [&](const Input& other) { return other.value == held; });
    });
    if (is_read_later || (held == &result && node + 1 != nodes.end())) {
      set_aside[held->id] = frame;
    }
  }
  hold(&result);
}

} // namespace rowflow::detail::reference
