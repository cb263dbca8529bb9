#include "backends/cpu/rows/mask_forms.hpp"
#include "backends/cpu/stages/stages.hpp"
#include "common/arithmetic.hpp"

namespace rowflow::detail::cpu {
namespace {

/// A vector that is not aligned straddles two cache lines, and loads at a quarter of the rate. So a
/// large mask is first summed down each of its columns, or each pair of them, where every load is
/// aligned. Only those few sums are then read askew.
class ByColumns {
public:
  ByColumns(Context& context, const Plane& input, const WindowShape& shape,
            const std::vector<double>& weights, const Sum& form, Cells cells)
      : context_(context), count_(input.samples()), margin_bytes_(kMargin * cells.bytes),
        window_(context, input, shape, cells), rows_(shape.height()),
        buffer_((count_ + 2 * kMargin) * cells.bytes, shape.width()) {
    const int span = cells.is_paired ? 2 : 1;
    std::vector<Weight> across;
    for (int left = 0; left < shape.width(); left += span) {
      std::vector<Weight> down;
      for (int y = 0; y < shape.height(); ++y) {
        for (int x = left; x < std::min(left + span, shape.width()); ++x) {
          down.push_back({y, x - left, weights[y * shape.width() + x]});
        }
      }
      across.push_back({left / span, left - shape.radius_x, 1});
      column_rows_.push_back(buffer_.row(left / span) + margin_bytes_);
      columns_.emplace_back(plain_form(form.lanes), down, input.step);
    }
    sums_.resize(columns_.size());
    Sum last = form;
    last.lanes = cells.is_paired ? Lanes::i32 : form.lanes;
    across_.emplace(last, across, input.step);
  }

  u8* operator()(Row y, u8* room) {
    const u8* const* rows = window_.around(y);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      rows_[i] = rows[i] - margin_bytes_;
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      sums_[i] = columns_[i].over(rows_.data(), buffer_.row(static_cast<int>(i)));
    }
    context_.kernels.add_up(sums_.data(), static_cast<int>(sums_.size()),
                            round_up(count_ + 2 * kMargin, kCacheLine), context_.ahead());
    context_.kernels.add_up(&across_->over(column_rows_.data(), room), 1, count_, {});
    return room;
  }

private:
  /// Samples on each side: the widest border, rounded up to keep the alignment.
  static constexpr int kMargin = 64;

  Context& context_;
  int count_;
  int margin_bytes_;
  WindowRows window_;
  std::vector<const u8*> rows_;
  RowBuffer buffer_;
  std::vector<RowSum> columns_;
  std::vector<Sum> sums_;
  std::vector<const u8*> column_rows_;
  std::optional<RowSum> across_;
};

} // namespace

Plane convolved_densely(Context& context, const Plane& input, const WindowShape& shape,
                        const WeightedSum& mask) {
  constexpr int kLeastHeightByColumns = 9;
  const Sum form = dense_form(mask, input.type);
  const Cells cells{term_bytes(form.lanes), true, form.lanes == Lanes::pairs};
  if (shape.height() >= kLeastHeightByColumns && form.lanes != Lanes::i64) {
    return input.made_by(ByColumns(context, input, shape, mask.weights.all, form, cells));
  }
  return input.made_by([&context, count = input.samples(),
                        window = WindowRows(context, input, shape, cells),
                        sum = RowSum(form, laid_out(mask.weights.all, shape.width()), input.step)](
                           Row y, u8* room) mutable {
    const u8* const* rows = window.around(y);
    sum.run(context, rows, room, count);
    return room;
  });
}

} // namespace rowflow::detail::cpu
