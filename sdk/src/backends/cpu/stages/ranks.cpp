#include "backends/cpu/stages/stages.hpp"

#include <array>
#include <optional>
#include <utility>
#include <vector>

namespace rowflow::detail::cpu {
namespace {

Plane median(Context& context, const Plane& input, const WindowShape& shape) {
  const int bytes = sample_size(input.type);
  return input.made_by(
      [&context, input, size = shape.width(), window = WindowRows(context, input, shape, {bytes}),
       sides = SideBorders(input, shape, bytes),
       buffer = RowBuffer(input.bytes(), shape.height())](Row y, u8* room) mutable {
        std::array<u8*, kMaxSortedSide> sorted{};
        for (int i = 0; i < size; ++i) {
          sorted[i] = buffer.row(i);
        }
        const u8* const* rows = window.around(y);
        context.kernels.sort_columns(input.type, rows, size, sorted.data(), input.samples(),
                                     context.ahead());
        for (int i = 0; i < size; ++i) {
          sides.fill(sorted[i]);
        }
        context.kernels.median(input.type, sorted.data(), size, input.step, room, input.samples(),
                               context.ahead());
        return room;
      });
}

Plane large_median(Context& context, const Plane& input, const WindowShape& shape) {
  // x86 compares only signed bytes.
  const Plane flipped =
      input.made_of(input, [&context, count = input.samples()](const u8* row, u8* out) {
        context.kernels.ramp({0x80, 0, 0, 0xff}, row, out, count, {});
      });
  return input.made_by(
      [&context, input, shape, window = WindowRows(context, flipped, shape, {1, true}),
       samples = std::vector<const u8*>(shape.width() * shape.height())](Row y, u8* room) mutable {
        const u8* const* rows = window.around(y);
        auto sample = samples.begin();
        for (int row = 0; row < shape.height(); ++row) {
          for (int dx = -shape.radius_x; dx <= shape.radius_x; ++dx) {
            *sample++ = rows[row] + dx * input.step;
          }
        }
        context.kernels.median_of_many(samples.data(), static_cast<int>(samples.size()), room,
                                       input.samples(), context.ahead());
        return room;
      });
}

/// The extreme of each column of a tall window in three steps a row, by the method of van Herk. The
/// rows of one window are picked among from its far end, once. The next windows are each the end of
/// that one and the rows that have come since.
class TallColumns {
public:
  TallColumns(Context& context, const Plane& input, int size, Rank rank)
      : context_(context), input_(input), rank_(rank), size_(size), ends_(input.bytes(), size),
        since_(input.bytes(), 2) {}

  void pick(Row y, const u8* const* rows, u8* out) {
    const bool goes_on = image_ == context_.image && y == y_ + way_ && moves_ + 1 < size_;
    way_ = y == y_ - 1 ? -1 : 1;
    image_ = context_.image;
    y_ = y;
    const auto row = [&](int i) { return rows[way_ > 0 ? i : size_ - 1 - i]; };
    const u8* newest = row(size_ - 1);
    if (goes_on) {
      u8* since = since_.row(++moves_ % 2);
      pick_of(newest, moves_ > 1 ? since_.row(1 - moves_ % 2) : newest, since);
      return pick_of(ends_.row(moves_), since, out);
    }
    moves_ = 0;
    for (int i = size_ - 1; i >= 0; --i) {
      pick_of(row(i), i + 1 < size_ ? ends_.row(i + 1) : newest, i > 0 ? ends_.row(i) : out);
    }
  }

private:
  void pick_of(const u8* first, const u8* second, u8* out) {
    const u8* const both[] = {first, second};
    context_.kernels.extreme(input_.type, rank_, both, 2, out, input_.samples(), {});
  }

  Context& context_;
  Plane input_;
  Rank rank_;
  int size_;
  RowBuffer ends_;
  RowBuffer since_;

  // Of the latest row.
  std::uint64_t image_ = 0;
  Row y_ = 0;
  int way_ = 1;
  int moves_ = 0;
};

/// Down each column, then along short runs of those, and then among runs that cover the window.
class Extreme {
public:
  Extreme(Context& context, const Plane& input, const WindowShape& shape, Rank rank)
      : context_(context), input_(input), rank_(rank), size_(shape.width()),
        window_(context, input, shape, {sample_size(input.type)}),
        sides_(input, shape, sample_size(input.type)), buffer_(input.bytes(), 2) {
    const int length = run_length(size_);
    if (length > 1 && input.height >= size_) {
      tall_.emplace(context, input, size_, rank);
    }
    const auto at = [&](int row, int x) {
      return buffer_.row(row) + (x - shape.radius_x) * input.pixel_bytes();
    };
    for (int x = 0; length > 1 && x < length; ++x) {
      in_run_.push_back(at(0, x));
    }
    runs_ = at(length > 1 ? 1 : 0, 0);
    for (int x = 0; x < size_; x += length) {
      in_window_.push_back(runs_ + std::min(x, size_ - length) * input.pixel_bytes());
    }
  }

  u8* operator()(Row y, u8* room) {
    const u8* const* rows = window_.around(y);
    tall_ ? tall_->pick(y, rows, buffer_.row(0)) : pick(rows, size_, buffer_.row(0), input_.width);
    sides_.fill(buffer_.row(0));
    if (const int length = static_cast<int>(in_run_.size()); length > 0) {
      pick(in_run_.data(), length, runs_, input_.width + size_ - length);
    }
    pick(in_window_.data(), static_cast<int>(in_window_.size()), room, input_.width);
    return room;
  }

private:
  void pick(const u8* const* rows, int size, u8* out, int pixels) {
    context_.kernels.extreme(input_.type, rank_, rows, size, out, pixels * input_.step,
                             context_.ahead());
  }

  Context& context_;
  Plane input_;
  Rank rank_;
  int size_;
  WindowRows window_;
  std::optional<TallColumns> tall_;
  SideBorders sides_;
  RowBuffer buffer_;
  u8* runs_;
  std::vector<const u8*> in_run_;
  std::vector<const u8*> in_window_;
};

/// Down columns of each height that the shape has, each from the next shorter, and then across.
class ExtremeOfShape {
public:
  ExtremeOfShape(Context& context, const Plane& input, const WindowShape& shape,
                 const ShapedExtreme& extreme)
      : context_(context), input_(input), extreme_(extreme),
        window_(context, input, shape, {sample_size(input.type)}),
        sides_(input, shape, sample_size(input.type)), columns_(input.bytes(), shape.radius_y + 1) {
    for (int dx = -shape.radius_x; dx <= shape.radius_x; ++dx) {
      in_window_.push_back(columns_.row(extreme.heights[std::abs(dx)]) + dx * input.pixel_bytes());
    }
    picked_.reserve(shape.height());
  }

  u8* operator()(Row y, u8* room) {
    const u8* const* middle = window_.around(y) + extreme_.heights.front();
    picked_.assign(1, *middle);
    int dy = 0;
    int done = -1;
    for (auto height = extreme_.heights.rbegin(); height != extreme_.heights.rend(); ++height) {
      if (std::exchange(done, *height) == *height) {
        continue;
      }
      while (dy < *height) {
        ++dy;
        picked_.insert(picked_.end(), {middle[-dy], middle[dy]});
      }
      pick(picked_, columns_.row(dy));
      sides_.fill(columns_.row(dy));
      picked_.assign(1, columns_.row(dy));
    }
    pick(in_window_, room);
    return room;
  }

private:
  void pick(const std::vector<const u8*>& rows, u8* out) {
    context_.kernels.extreme(input_.type, extreme_.rank, rows.data(), static_cast<int>(rows.size()),
                             out, input_.samples(), context_.ahead());
  }

  Context& context_;
  Plane input_;
  ShapedExtreme extreme_;
  WindowRows window_;
  SideBorders sides_;
  RowBuffer columns_; ///< By their height.
  std::vector<const u8*> picked_;
  std::vector<const u8*> in_window_;
};

} // namespace

Plane ranked(Context& context, const Plane& input, const WindowShape& shape, Rank rank) {
  return rank != Rank::middle              ? input.made_by(Extreme(context, input, shape, rank))
         : shape.height() > kMaxSortedSide ? large_median(context, input, shape)
                                           : median(context, input, shape);
}

Plane ranked(Context& context, const Plane& input, const WindowShape& shape,
             const ShapedExtreme& extreme) {
  return input.made_by(ExtremeOfShape(context, input, shape, extreme));
}

} // namespace rowflow::detail::cpu
