#include "backends/cpu/stages/reducer.hpp"

namespace rowflow::detail::cpu {

Reducer::Reducer(Context& context, Plane input, int left, const Node& node,
                 const Placement& placement)
    : context_(context), input_(std::move(input)), layout_(node.input_layout()),
      region_(node.as<Reduction>()->region), radius_(node.access.radius_y), placement_(placement),
      room_(input_.bytes()), short_parts_(kBlock * input_.pixel_bytes(), 2 * radius_ + 1),
      apart_((input_.width + 2 * radius_) * sample_size(input_.type),
             (2 * radius_ + 1) * input_.step),
      view_(node.as<Reduction>()->view), seen_(region_.width * sample_size(input_.type), 3) {
  region_.x -= left;
  if (radius_ > 0) {
    window_.emplace(context, input_, WindowShape{radius_, radius_},
                    Cells{sample_size(input_.type), true});
  }
  const Reduction& reduction = *node.as<Reduction>();
  for (int channel = 0; channel < layout_.active_channels(); ++channel) {
    accumulators_.push_back(
        make_accumulator(context, reduction, input_.type,
                         node.output->first_word + channel * reduction.totals_per_channel));
  }
}

void Reducer::begin(Row top, Row bottom) {
  const Rect& frame = placement_.frame;
  const bool is_flipped = placement_.orientation.flip_y;
  const Row region_top = context_.work.frame_top + region_.y;
  top_ = std::max(is_flipped ? frame.y + frame.height - bottom : top - frame.y, region_top);
  bottom_ = std::min(is_flipped ? frame.y + frame.height - top : bottom - frame.y,
                     region_top + region_.height);
  counted_top_ = counted_bottom_ = top_;
}

const u8* Reducer::get(Row y, u8* room) {
  const u8* row = window_ ? nullptr : input_.get(y, room);
  const u8* const* rows = window_ ? window_->around(y) : &row;
  if (claim(y)) {
    count(parts_of(rows), y);
  }
  return rows[radius_];
}

void Reducer::get_apart(Row y, u8* const* rooms) {
  (*input_.apart)(y, rooms);
  if (claim(y)) {
    Parts parts{};
    for (int sample = 0; sample < input_.step; ++sample) {
      parts[sample][0] = rooms[sample] + region_.x * sample_size(input_.type);
    }
    count(parts, y);
  }
}

void Reducer::finish() {
  if (top_ >= bottom_) {
    return;
  }
  std::array<u8*, 4> rooms{};
  for (int sample = 0; sample < input_.step; ++sample) {
    rooms[sample] = apart_.row(sample);
  }
  while (counted_bottom_ < bottom_ || counted_top_ > top_) {
    context_.prefetcher.begin_row();
    const Row y = counted_bottom_ < bottom_ ? counted_bottom_ : counted_top_ - 1;
    if (works_apart()) {
      get_apart(y, rooms.data());
    } else {
      get(y, room_.row());
    }
  }
  std::for_each(accumulators_.begin(), accumulators_.end(), std::mem_fn(&Accumulator::end_strip));
  owes_totals_ = true;
}

void Reducer::flush() {
  if (std::exchange(owes_totals_, false)) {
    std::for_each(accumulators_.begin(), accumulators_.end(), std::mem_fn(&Accumulator::flush));
  }
}

bool Reducer::claim(Row y) {
  if (y < top_ || y >= bottom_) {
    return false;
  }
  if (counted_top_ == counted_bottom_) {
    counted_top_ = counted_bottom_ = y;
  }
  if (y != counted_bottom_ && y != counted_top_ - 1) {
    return false;
  }
  y == counted_bottom_ ? ++counted_bottom_ : --counted_top_;
  return true;
}

Reducer::Parts Reducer::parts_of(const u8* const* rows) {
  const int sample_bytes = sample_size(input_.type);
  const Plane part{input_.type, input_.step, region_.width + 2 * radius_};
  Parts parts{};
  for (int i = 0; i <= 2 * radius_; ++i) {
    const u8* first =
        readable(rows[i] + (region_.x - radius_) * input_.pixel_bytes(), part, short_parts_.row(i));
    if (input_.step == 1) {
      parts[0][i] = first + radius_ * sample_bytes;
      continue;
    }
    std::array<u8*, 4> apart{};
    for (int sample = 0; sample < input_.step; ++sample) {
      apart[sample] = apart_.row(i * input_.step + sample);
      parts[sample][i] = apart[sample] + radius_ * sample_bytes;
    }
    context_.kernels.split(input_.type, input_.step, first, apart.data(), part.width,
                           context_.ahead());
  }
  return parts;
}

void Reducer::apply_view(Parts& parts) const {
  if (const auto* holes = std::get_if<WithoutHoles>(&view_)) {
    with_sample_type(input_.type, [&](auto sample) {
      using Sample = decltype(sample);
      const auto* samples =
          reinterpret_cast<const Sample*>(std::exchange(parts[0][0], seen_.row()));
      std::transform(samples, samples + region_.width, reinterpret_cast<Sample*>(seen_.row()),
                     [view = *holes](Sample one) { return view.seen(one); });
    });
  } else if (const auto* clipped = std::get_if<WithoutClipped>(&view_)) {
    u8* const seen[] = {seen_.row(0), seen_.row(1), seen_.row(2)};
    const u8* const rgb[] = {std::exchange(parts[0][0], seen[0]),
                             std::exchange(parts[1][0], seen[1]),
                             std::exchange(parts[2][0], seen[2])};
    context_.kernels.drop_clipped(input_.type, clipped->level, rgb, seen, region_.width);
  }
}

void Reducer::count(Parts parts, Row y) {
  apply_view(parts);
  const auto line = static_cast<int>(y - context_.work.frame_top - region_.y);
  for (std::size_t channel = 0; channel < accumulators_.size(); ++channel) {
    const int stored = input_.step == 1 ? 0 : layout_.components[channel].offset;
    accumulators_[channel]->add(parts[stored].data(), line);
  }
}

} // namespace rowflow::detail::cpu
