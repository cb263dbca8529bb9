#include "graph/bilateral.hpp"

#include "backends/cpu/sources/source.hpp"
#include "backends/cpu/stages/stages.hpp"
#include "common/arithmetic.hpp"

#include <array>
#include <memory>
#include <vector>

namespace rowflow::detail::cpu {
namespace {

constexpr int kMostSamples = 4;

std::array<u8*, kMostSamples> each_row(const RowBuffer& buffer) {
  return {buffer.row(0), buffer.row(1), buffer.row(2), buffer.row(3)};
}

/// R, G and B in the order of storage. Whoever asks one for a row soon asks the others.
std::vector<Plane> colours_of(Context& context, const Plane& input, int window_height) {
  const Plane shared = remembered(context, input, window_height + 1);
  const Plane shape{input.type, 1, input.width, input.height};
  std::vector<Plane> planes;
  planes.reserve(3);
  for (int channel = 0; channel < 3; ++channel) {
    planes.push_back(
        shape.made_by([&context, shared, channel,
                       apart = RowBuffer(shape.bytes(), kMostSamples)](Row y, u8* room) {
          std::array<u8*, kMostSamples> rooms = each_row(apart);
          rooms.at(channel) = room;
          context.kernels.split(shared.type, shared.step, shared.get(y, nullptr), rooms.data(),
                                shared.width, {});
          return room;
        }));
  }
  return planes;
}

/// R, G and B share their weights, so they are taken apart. U and V do not, and stay in pairs.
class BilateralRows {
public:
  BilateralRows(Context& context, const Plane& input, const WindowShape& shape,
                const Bilateral& filter)
      : context_(context), input_(input), radius_y_(shape.radius_y),
        offsets_(filter.neighbours()), row_{ByteWeights(filter), filter.by_difference,
                                            input.step >= 3 ? 3 : 1},
        results_(input.width * sample_size(input.type), kMostSamples) {
    const int cell_bytes = std::max(sample_size(input.type), 2);
    pixel_bytes_ = cell_bytes * (is_coupled() ? 1 : input.step);
    for (const Plane& plane :
         is_coupled() ? colours_of(context, input, shape.height()) : std::vector{input}) {
      windows_.push_back(
          std::make_unique<WindowRows>(context, plane, shape, Cells{cell_bytes, true}));
    }
    for (const Bilateral::Neighbour& offset : offsets_) {
      const int distance = offset.squared_distance;
      neighbours_.emplace_back().exponent_bits =
          input.type == SampleType::u8 ? row_.byte_weights.exponent_at(distance) * 0x10001U
                                       : bits_of(static_cast<float>(distance) * filter.by_distance);
    }
  }

  u8* operator()(Row y, u8* room) {
    for (int channel = 0; channel < row_.channels; ++channel) {
      const u8* const* rows = windows_[channel]->around(y) + radius_y_;
      row_.centre[channel] = rows[0];
      for (std::size_t i = 0; i < offsets_.size(); ++i) {
        neighbours_[i].rows[channel] = rows[offsets_[i].dy] + offsets_[i].dx * pixel_bytes_;
      }
    }
    row_.neighbours = neighbours_.data();
    row_.count = static_cast<int>(neighbours_.size());
    const Kernels& kernels = context_.kernels;
    if (is_coupled()) {
      const std::array<u8*, kMostSamples> results = each_row(results_);
      kernels.bilateral(input_.type, row_, results.data(), input_.width, context_.ahead());
      kernels.join(input_.type, input_.step, results.data(), room, input_.width, {});
    } else {
      kernels.bilateral(input_.type, row_, &room, input_.samples(), context_.ahead());
    }
    return room;
  }

private:
  [[nodiscard]] bool is_coupled() const { return row_.channels > 1; }

  Context& context_;
  Plane input_;
  int radius_y_;
  int pixel_bytes_; ///< In a window's rows.
  std::vector<Bilateral::Neighbour> offsets_;
  std::vector<BilateralRow::Neighbour> neighbours_;
  BilateralRow row_;
  std::vector<std::unique_ptr<WindowRows>> windows_;
  RowBuffer results_;
};

} // namespace

Plane smoothed_between_edges(Context& context, const Plane& input, const WindowShape& shape,
                             const Bilateral& filter) {
  return input.made_by(BilateralRows(context, input, shape, filter));
}

} // namespace rowflow::detail::cpu
