#include "backends/cuda/budget.hpp"

#include "common/arithmetic.hpp"
#include "shared/arguments.cuh"

#include <algorithm>

namespace rowflow::detail::cuda {
namespace {

/// The most for a `small` window, and for the rows of any window that stay in registers.
constexpr int kMaxSmallRadius = 2;
constexpr int kMaxTiles = 2;
/// Past this, recomputing halos costs more than writing the frame and reading it again.
constexpr int kMaxReach = 16;
/// At four registers a row, which is what the narrowest lanes take.
constexpr int kMaxRegisterRows = 16;
/// Where depths meet, a row of wide samples takes twice the usual registers.
constexpr int kMaxMixedRegisterRows = 8;
/// Each takes a share of a block's shared memory.
constexpr int kMaxReductions = 4;
constexpr int kMaxReductionsBesideTiles = 2;
/// Their arguments must fit in the 4 KiB that a launch takes.
constexpr std::size_t kMaxStages = 55;
constexpr std::size_t kMaxStreamedStages = 51;

/// It keeps its neighbours' pixels too, and works on many at once.
bool is_heavy(const Node& node) {
  const SampleFunction* function = node.function();
  return function != nullptr && form_of(node) == WindowForm::small &&
         std::max(function->radius_x, function->radius_y) > 1;
}

bool is_on_chroma(const Node& node) { return node.chroma == Chroma::filtered; }

/// A lane has as many registers of chroma as two channels of a picture take.
int channels_of(const Node& node) {
  return is_on_chroma(node) ? 2 : node.input_layout().active_channels();
}

int rows_held_by(const Node& node) {
  const int radius = node.access.radius_y + node.chroma_access.radius_y;
  return needs_tile(node) ? 0 : (is_heavy(node) ? 4 : 2) * radius * channels_of(node);
}

/// How many stages' worth of kernel arguments it takes.
std::size_t stages_in(const Pass& pass) {
  std::size_t stages = 0;
  for (const Node& node : pass.nodes) {
    const auto* call = node.arithmetic<UserCall>();
    const std::size_t values = call != nullptr ? call->values.size() : 0;
    stages += std::max<std::size_t>(divide_up<std::size_t>(values, kernels::kMaxParameters),
                                    node.as<SuppressNonMaxima>() != nullptr ? 2 : 1);
  }
  return stages;
}

bool has_room(const Pass& pass) {
  // Luma and chroma are walked by different warps, so each has all the room.
  std::array<int, 2> tiles_of{};
  int chroma_rows = 0;
  for (const Node& node : pass.nodes) {
    tiles_of.at(is_on_chroma(node) ? 1 : 0) += needs_tile(node) ? 1 : 0;
    chroma_rows += is_on_chroma(node) ? rows_held_by(node) : 0;
  }
  const int tiles = std::max(tiles_of[0], tiles_of[1]);
  const auto has_wide_tile = [](const Node& node) {
    return needs_tile(node) && node.input_layout().type != SampleType::u8;
  };
  const bool is_mixed = mixes_depths(pass);
  return std::max(pass.reach().x, pass.reach().y) <= kMaxReach && tiles <= kMaxTiles &&
         chroma_rows <= kMaxRegisterRows &&
         register_rows(pass) <= (is_mixed ? kMaxMixedRegisterRows : kMaxRegisterRows) &&
         pass.reductions() <= (tiles > 0 ? kMaxReductionsBesideTiles : kMaxReductions) &&
         !(is_mixed && pass.any(has_wide_tile));
}

bool discards_pixels(const Node& node) {
  const ImageInfo& input = node.input->info;
  const ImageInfo& output = node.output->info;
  return std::int64_t{output.width} * output.height < std::int64_t{input.width} * input.height;
}

/// Whether one kernel can run `later` at some point after `earlier`.
bool can_follow(const Node& earlier, const Node& later) {
  if (earlier.moves_by<Transpose>() != nullptr || earlier.output->kind == ValueType::bitmap) {
    return false;
  }
  // There is one conversion, and it averages the chroma that it makes as that is stored.
  if (earlier.converts() &&
      (later.converts() || (is_yuv(earlier.output->info) && later.as<Copy>() == nullptr))) {
    return false;
  }
  // Chroma joins a row straight from memory.
  if (earlier.chroma_access.kind == AccessPattern::window && later.converts()) {
    return false;
  }
  if (later.moves_by<Crop>() != nullptr) {
    // These work in the coordinates of the output, and so does the repeating of chroma.
    const bool is_anchored = earlier.access.needs_all() || earlier.has(kNeedsPosition) ||
                             earlier.has(kNeedsParity) ||
                             (earlier.chroma == Chroma::mixed && is_yuv(earlier.input->info));
    // A pass visits only the pixels that it stores, and a statistic must see those that a crop
    // drops.
    return !is_anchored && !(earlier.reduces() && discards_pixels(later));
  }
  // A kernel publishes its totals in one place: for the host, or for one later node.
  return earlier.output->kind != ValueType::totals || later.output->kind != ValueType::totals ||
         (earlier.output->is_reported && later.output->is_reported);
}

class GpuBudget final : public Budget {
public:
  explicit GpuBudget(std::size_t most_stages) : most_stages_(most_stages) {}

  [[nodiscard]] bool fits(const Pass& pass) const override {
    return std::all_of(pass.nodes.begin(), pass.nodes.end() - 1,
                       [&](const Node& earlier) { return can_follow(earlier, pass.back()); }) &&
           stages_in(pass) <= most_stages_ && has_room(pass);
  }

  [[nodiscard]] bool folds_into(const Node& before, const Node& gather) const override {
    return before.as<ToGray>() != nullptr && gather.as<Resample>() != nullptr;
  }

private:
  std::size_t most_stages_;
};

} // namespace

const Budget& frame_budget() {
  static const GpuBudget budget(kMaxStages);
  return budget;
}

const Budget& stream_budget() {
  static const GpuBudget budget(kMaxStreamedStages);
  return budget;
}

WindowForm form_of(const Node& node) {
  const SampleFunction& function = *node.function();
  const auto* mask = std::get_if<WeightedSum>(&function.arithmetic);
  const auto* rank = std::get_if<Rank>(&function.arithmetic);
  if ((mask != nullptr && mask->weights.is_separable()) ||
      (rank != nullptr && *rank != Rank::middle)) {
    return WindowForm::separable;
  }
  return std::max(function.radius_x, function.radius_y) > kMaxSmallRadius ? WindowForm::large
                                                                          : WindowForm::small;
}

bool needs_tile(const Node& node) {
  const SampleFunction* function = node.function();
  return function != nullptr &&
         (function->radius_y > kMaxSmallRadius || form_of(node) == WindowForm::large ||
          (is_heavy(node) && channels_of(node) > 1));
}

int register_rows(const Pass& pass) {
  int rows = 0;
  for (const Node& node : pass.nodes) {
    rows += is_on_chroma(node) ? 0 : rows_held_by(node);
  }
  // Alpha and packed chroma wait for the windows' centre to reach them.
  const Layout& output = layout_of(pass.result().info.format);
  return rows + (output.packs_chroma() || output.channels() == 4 ? pass.reach().y : 0);
}

bool mixes_depths(const Pass& pass) {
  return pass.any([](const Node& node) {
    return (sample_type(node.input->info) == SampleType::u8) !=
           (sample_type(node.output->info) == SampleType::u8);
  });
}

} // namespace rowflow::detail::cuda
