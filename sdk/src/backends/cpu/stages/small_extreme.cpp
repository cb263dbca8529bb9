#include "backends/cpu/stages/stages.hpp"

namespace rowflow::detail::cpu {
namespace {

/// Keeps each row's extremes across, and not the row, so the input is read once where it lies.
class SmallExtreme {
public:
  SmallExtreme(Context& context, const Plane& input, int shift_y, Rank rank)
      : context_(context), input_(input), shift_y_(shift_y), rank_(rank), buffer_(input.bytes(), 2),
        ring_(context.image, input.bytes(), input.at_most_all(3)) {}

  u8* operator()(Row y, u8* room) {
    const Row last = std::min(input_.height, context_.work.end_in(shift_y_)) - 1;
    const int way = y == y_ - 1 ? -1 : 1;
    y_ = y;
    const auto across = [this](Row row) {
      return ring_.at(row, [this](Row at, u8* slot) {
        const u8* const any[] = {slot, slot};
        add_row(at, any, slot, buffer_.row(1));
      });
    };
    const u8* rows[] = {across(std::clamp<Row>(y - way, 0, last)), across(y), nullptr};
    bool is_written = false;
    rows[2] = ring_.at(std::clamp<Row>(y + way, 0, last), [&](Row at, u8* slot) {
      add_row(at, rows, slot, room);
      is_written = true;
    });
    if (!is_written) {
      context_.kernels.extreme(input_.type, rank_, rows, 3, room, input_.samples(), {});
    }
    return room;
  }

private:
  void add_row(Row y, const u8* const* earlier, u8* across, u8* out) {
    const u8* row = input_.get(y, buffer_.row(0));
    context_.kernels.small_extreme(input_.type, rank_, input_.step, row, earlier, across, out,
                                   input_.samples(), context_.ahead());
  }

  Context& context_;
  Plane input_;
  int shift_y_;
  Rank rank_;
  RowBuffer buffer_; ///< For the input, and for a result that is not wanted.
  RowCache ring_;
  Row y_ = 0;
};

} // namespace

std::optional<Plane> ranked_in_one_step(Context& context, const Plane& input,
                                        const WindowShape& shape, Rank rank) {
  if (rank == Rank::middle || shape.radius_x != 1 || shape.radius_y != 1 ||
      input.type == SampleType::f32 || input.width < 2 * kBlock) {
    return std::nullopt;
  }
  return input.made_by(SmallExtreme(context, input, shape.shift_y, rank));
}

} // namespace rowflow::detail::cpu
