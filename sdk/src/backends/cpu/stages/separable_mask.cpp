#include "backends/cpu/rows/mask_forms.hpp"
#include "backends/cpu/stages/stages.hpp"

namespace rowflow::detail::cpu {
namespace {

using Numbers = std::vector<double>;

/// The samples of a row of sums. A wide window's runs reach past a buffer's own margin.
int with_room(const Plane& input, const WindowShape& shape) {
  return input.samples() + 2 * shape.radius_x * input.step;
}

/// The sums down a separable mask's columns.
class MaskColumns {
public:
  MaskColumns(Context& context, const Plane& input, const WindowShape& shape,
              const Numbers& weights, const Sum& form)
      : context_(context), count_(input.samples()), height_(shape.height()),
        window_(context, input, shape, {term_bytes(form.lanes)}),
        whole_(form, laid_out(weights, 1), input.step),
        sums_(with_room(input, shape) * term_bytes(form.lanes), 2) {
    // A float sum would drift, and never lose a NaN.
    constexpr int kLeastSlidingHeight = 5;
    if (form.lanes != Lanes::f32 && form.rounding.divisor == 1 && is_all_ones(weights) &&
        height_ >= kLeastSlidingHeight) {
      sliding_.emplace(form, std::vector<Weight>{{0, 0, 1}, {1, 0, 1}, {2, 0, -1}}, input.step);
    }
  }

  u8* at(Row y) {
    const u8* const* rows = window_.around(y);
    const u8* before = sums_.row(turn_);
    turn_ = sliding_ ? 1 - turn_ : 0;
    if (sliding_ && image_ == context_.image && std::abs(y - y_) == 1) {
      const u8* const changes[] = {before, y > y_ ? rows[height_ - 1] : rows[0],
                                   y > y_ ? top_ : bottom_};
      sliding_->run(context_, changes, sums_.row(turn_), count_);
    } else {
      whole_.run(context_, rows, sums_.row(turn_), count_);
    }
    image_ = context_.image;
    y_ = y;
    top_ = rows[0];
    bottom_ = rows[height_ - 1];
    return sums_.row(turn_);
  }

private:
  Context& context_;
  int count_;
  int height_;
  WindowRows window_;
  RowSum whole_;
  std::optional<RowSum> sliding_; ///< From the row before: one more row, and one less.
  RowBuffer sums_;

  // Of the latest row.
  int turn_ = 0;
  std::uint64_t image_ = 0;
  Row y_ = 0;
  const u8* top_ = nullptr;
  const u8* bottom_ = nullptr;
};

/// The sum along a row of those. Many equal weights are first summed in short runs.
class Across {
public:
  /// The columns' sums take `column_bytes` each.
  Across(const Plane& input, const WindowShape& shape, const Numbers& weights, const Sum& form,
         int column_bytes)
      : count_(input.samples()), step_(input.step), radius_(shape.radius_x),
        length_(is_all_ones(weights) && form.lanes != Lanes::i64 ? run_length(shape.width()) : 1),
        lanes_(form.lanes), column_bytes_(column_bytes), sides_(input, shape, column_bytes),
        buffer_(with_room(input, shape) * term_bytes(lanes_), 2),
        run_(plain_form(lanes_), in_run(), step_),
        window_(form, length_ > 1 ? in_window() : laid_out(weights, shape.width()), step_) {}

  void run(Context& context, u8* columns, u8* out) {
    const int side = radius_ * step_;
    const int cell_bytes = term_bytes(lanes_);
    sides_.fill(columns);
    const u8* const rows[] = {column_bytes_ < cell_bytes ? buffer_.row(0) : columns,
                              buffer_.row(1)};
    // From some half blocks before, which keeps the vectors aligned.
    const int before = round_up(side, kBlock / 2);
    const u8* narrow = columns - before * column_bytes_;
    u8* wide = buffer_.row(0) - before * cell_bytes;
    if (lanes_ == Lanes::pairs) {
      context.kernels.pair_up(step_, narrow, wide, before + count_ + side);
    } else if (column_bytes_ < cell_bytes) {
      context.kernels.widen(column_bytes_, cell_bytes, narrow, wide, before + count_ + side);
    }
    if (length_ > 1) {
      run_.run(context, rows, buffer_.row(1), count_ + 2 * side);
    }
    window_.run(context, rows, out, count_);
  }

private:
  /// The runs start where the first window does.
  [[nodiscard]] std::vector<Weight> in_run() const {
    std::vector<Weight> weights(length_);
    for (int x = 0; x < length_; ++x) {
      weights[x] = {0, x - radius_, 1};
    }
    return weights;
  }

  [[nodiscard]] std::vector<Weight> in_window() const {
    std::vector<Weight> weights;
    for (int x = 0; x <= 2 * radius_;) {
      const bool has_run = x + length_ <= 2 * radius_ + 1;
      weights.push_back(has_run ? Weight{1, x, 1} : Weight{0, x - radius_, 1});
      x += has_run ? length_ : 1;
    }
    return weights;
  }

  int count_;
  int step_;
  int radius_;
  int length_;
  Lanes lanes_;
  int column_bytes_;
  SideBorders sides_;
  RowBuffer buffer_; ///< The columns in the lanes of this sum, and the runs.
  RowSum run_;
  RowSum window_;
};

} // namespace

Plane convolved_separably(Context& context, const Plane& input, const WindowShape& shape,
                          const WeightedSum& mask) {
  const SeparableForms forms = separable_forms(mask, input.type);
  const int column_bytes =
      forms.column.result ? sample_size(*forms.column.result) : term_bytes(forms.column.lanes);
  return input.made_by(
      [&context, columns = MaskColumns(context, input, shape, mask.weights.column, forms.column),
       across = Across(input, shape, mask.weights.row, forms.row, column_bytes)](Row y,
                                                                                 u8* room) mutable {
        across.run(context, columns.at(y), room);
        return room;
      });
}

} // namespace rowflow::detail::cpu
