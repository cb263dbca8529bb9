#include "backends/reference/interpreter.hpp"

#include <cmath>

namespace rowflow::detail::reference {
namespace {

float stored(float result, SampleType type) {
  if (type == SampleType::f32) {
    return result + 0.0F;
  }
  return result > 0 ? std::min<float>(evaluate(Term::round, result, 0, 0), sample_max(type)) : 0;
}

/// The terms of one pixel after another.
class Evaluation {
public:
  Evaluation(Interpreter& state, const Node& node, const Expression& expression)
      : state_(state), node_(node), expression_(expression), width_(state.frame[0].width()),
        height_(state.frame[0].height()),
        kept_(node.state != nullptr ? state.buffers->address(*node.state) : nullptr) {
    state.terms.resize(expression.terms.size());
  }

  void run() {
    const auto channels = static_cast<int>(expression_.results.size());
    for (int channel = 0; channel < channels; ++channel) {
      state_.converted.at(channel).resize(width_, height_);
    }
    for (y_ = 0; y_ < height_; ++y_) {
      for (x_ = 0; x_ < width_; ++x_) {
        for (std::size_t i = 0; i < expression_.terms.size(); ++i) {
          state_.terms[i] = value_of(expression_.terms[i]);
        }
        for (int channel = 0; channel < channels; ++channel) {
          const float result = state_.terms[expression_.results[channel]];
          state_.converted.at(channel).row(y_)[x_] =
              stored(result, sample_type(expression_.output));
          if (kept_ != nullptr) {
            kept(channel) = std::abs(result) < kernels::kLeastKept ? 0 : result;
          }
        }
      }
    }
    if (kept_ != nullptr) {
      header().is_learned = 1;
    }
    take_converted(state_, layout_of(expression_.output.format), channels);
  }

private:
  [[nodiscard]] float value_of(const Term& term) const {
    const auto operand = [&](int i) {
      return term.operands.at(i) >= 0 ? state_.terms[term.operands.at(i)] : 0;
    };
    switch (term.op) {
    case Term::constant:
      return term.value;
    case Term::parameter:
      return expression_.parameters[term.index];
    case Term::field:
      return reinterpret_cast<const float*>(state_.buffers->address(input(term)))[term.index];
    case Term::sample:
      return sample(term);
    case Term::column:
      return static_cast<float>(x_);
    case Term::row: {
      // A band of an endless image may reach into the frames before and after.
      const int rows = expression_.output.height;
      return static_cast<float>(((state_.band.origin + y_) % rows + rows) % rows);
    }
    case Term::last:
      return header().is_learned != 0 && std::isfinite(kept(term.index)) ? kept(term.index)
                                                                         : operand(0);
    default:
      return evaluate(term.op, operand(0), operand(1), operand(2));
    }
  }

  [[nodiscard]] const Value& input(const Term& term) const {
    return *(term.input == 0 ? node_.input : node_.others[term.input - 1].value);
  }

  [[nodiscard]] float sample(const Term& term) const {
    const Value& image = input(term);
    const Planes& planes = term.input == 0 ? state_.frame : state_.set_aside.at(image.id);
    const Component& component = layout_of(image.info.format).components[term.index];
    const int x = inside(x_ + term.dx, width_, expression_.border);
    const int y = inside(y_ + term.dy, height_, expression_.border);
    return planes.at(term.index).row(y >> component.shift_y)[x >> component.shift_x];
  }

  [[nodiscard]] kernels::AverageState& header() const {
    return *reinterpret_cast<kernels::AverageState*>(kept_);
  }
  [[nodiscard]] float& kept(int channel) const {
    return reinterpret_cast<float*>(
        kept_ +
        kernels::AverageLayout::kPlanes)[(std::ptrdiff_t{channel} * height_ + y_) * width_ + x_];
  }

  Interpreter& state_;
  const Node& node_;
  const Expression& expression_;
  int width_;
  int height_;
  std::uint8_t* kept_;
  int x_ = 0;
  int y_ = 0;
};

} // namespace

void apply(Interpreter& state, const Node& node, const Expression& expression) {
  Evaluation(state, node, expression).run();
}

} // namespace rowflow::detail::reference
