#include "backends/cpu/stages/tile_histogram.hpp"

#include "graph/border.hpp"

namespace rowflow::detail::cpu {
namespace {

constexpr std::size_t kWordLevels = 65536;

} // namespace

TileCounter::TileCounter(Context& context, Plane input, kernels::TileGrid grid, u8* counts)
    : context_(context), input_(std::move(input)), grid_(grid),
      counts_(reinterpret_cast<std::uint32_t*>(counts)),
      byte_counts_(input_.type == SampleType::u8 ? grid_.tiles : 0),
      word_counts_(input_.type == SampleType::u8 ? 0 : grid_.tiles * kWordLevels) {}

const u8* TileCounter::get(Row y, u8* room) {
  const u8* row = input_.get(y, room);
  const auto height = static_cast<int>(input_.height);
  const int padded = grid_.tiles * grid_.height;
  for (int turn = 0; turn < kernels::reflections(height, padded); ++turn) {
    if (const int place = kernels::reflection(static_cast<int>(y), turn, height, padded);
        place >= 0) {
      count(row, place / grid_.height);
    }
  }
  return row;
}

template <class Sample>
void TileCounter::count_singly(const Sample* row, int tile, int first, int end) {
  std::uint32_t* counts =
      sizeof(Sample) == 1 ? byte_counts_[tile][0].data() : &word_counts_[tile * kWordLevels];
  const int inner_end = std::clamp(input_.width, first, end);
  std::for_each(row + std::min(first, input_.width), row + std::min(inner_end, input_.width),
                [counts](Sample level) { ++counts[level]; });
  for (int x = inner_end; x < end; ++x) {
    ++counts[row[inside(x, input_.width, Border::reflect)]];
  }
}

void TileCounter::count(const u8* row, int tile_row) {
  if (tile_row_ != tile_row) {
    flush();
    tile_row_ = tile_row;
  }
  for (int tile = 0; tile < grid_.tiles; ++tile) {
    const int first = tile * grid_.width;
    if (input_.type != SampleType::u8) {
      count_singly(reinterpret_cast<const std::uint16_t*>(row), tile, first, first + grid_.width);
      continue;
    }
    const int inner = std::clamp(input_.width - first, 0, grid_.width);
    if (inner > 0) {
      context_.kernels.count_bytes(row + first, byte_counts_[tile], inner, context_.ahead());
    }
    count_singly(row, tile, first + inner, first + grid_.width);
  }
}

void TileCounter::flush() {
  const std::optional<int> tile_row = std::exchange(tile_row_, std::nullopt);
  if (!tile_row) {
    return;
  }
  const std::size_t levels = sample_max(input_.type) + 1;
  auto* totals = counts_ + levels * grid_.tiles * *tile_row;
  const auto hand_in = [](std::uint32_t* counts, std::size_t count, std::uint32_t* to) {
    std::transform(counts, counts + count, to, to, std::plus<>());
    std::fill_n(counts, count, 0);
  };
  const std::lock_guard lock(context_.totals_mutex);
  hand_in(word_counts_.data(), word_counts_.size(), totals);
  for (std::size_t tile = 0; tile < byte_counts_.size(); ++tile) {
    for (auto& copy : byte_counts_[tile]) {
      hand_in(copy.data(), levels, totals + tile * levels);
    }
  }
}

} // namespace rowflow::detail::cpu
