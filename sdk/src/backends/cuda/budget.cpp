#include "backends/cuda/budget.hpp"

#include "backends/cuda/wiring.hpp"
#include "common/arithmetic.hpp"
#include "shared/arguments.cuh"

#include <algorithm>

namespace rowflow::detail::cuda {
namespace {

/// The most for a `small` window, and for the rows of any window that stay in registers.
constexpr int kMaxSmallRadius = 2;
constexpr int kMaxTileRadius = 15;
constexpr int kMaxTiles = 2;
/// Of one warp, which leaves room in a block for its scratch and for counters.
constexpr int kMaxTileBytes = 52 << 10;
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

int channels_in(const Input& input) {
  return input.part == Input::alpha ? 1 : layout_of(input.value->info.format).active_channels();
}

int tiles_in(const Node& node) {
  if (node.as<Expression>() == nullptr) {
    return needs_tile(node) ? 1 : 0;
  }
  int tiles = 0;
  for (const Input& input : node.inputs()) {
    tiles += reads_from_tile(input) ? 1 : 0;
  }
  return tiles;
}

/// At most. A lane has 4 cells of each colour, or up to 8 of gray.
int tile_bytes_of(const Node& node) {
  const auto bytes = [](int radius_y, int channels) {
    return kernels::tile_bytes(radius_y, std::max(4 * channels, 8));
  };
  if (node.as<Expression>() == nullptr) {
    const int radius = node.access.radius_y + node.chroma_access.radius_y;
    return needs_tile(node) ? bytes(radius, channels_of(node)) + bytes_after_tile(node) : 0;
  }
  int total = 0;
  for (const Input& input : node.inputs()) {
    total += reads_from_tile(input) ? bytes(input.access.radius_y, channels_in(input)) : 0;
  }
  return total;
}

int rows_held_by(const Node& node) {
  if (node.as<Expression>() != nullptr) {
    int rows = 0;
    for (const Input& input : node.inputs()) {
      rows += reads_from_tile(input) ? 0 : 2 * input.access.radius_y * channels_in(input);
    }
    return rows;
  }
  const int radius = node.access.radius_y + node.chroma_access.radius_y;
  return needs_tile(node) || is_wide(node) ? 0
                                           : (is_heavy(node) ? 4 : 2) * radius * channels_of(node);
}

int window_rows(const Pass& pass) {
  int rows = 0;
  const Layout& output = layout_of(pass.result().info.format);
  for (const Node& node : pass.nodes) {
    // A row of packed chroma takes as many registers as one of its luma.
    rows += !is_on_chroma(node)     ? rows_held_by(node)
            : output.packs_chroma() ? rows_held_by(node) / 2
                                    : 0;
  }
  // Alpha and packed chroma wait for the windows' centre to reach them, or luma waits for chroma's.
  const int waiting = std::abs(pass.luma_reach().y - pass.chroma_reach().y);
  return rows + (output.packs_chroma() || output.channels() == 4 ? waiting : 0);
}

int most_register_rows(const Pass& pass) {
  return mixes_depths(pass) ? kMaxMixedRegisterRows : kMaxRegisterRows;
}

/// How many stages' worth of kernel arguments it takes.
std::size_t stages_in(const Pass& pass, const Wiring& wiring) {
  std::size_t stages = pass.chroma_reach().x + pass.chroma_reach().y > 0 ? 1 : 0; // For a lag.
  for (const Node& node : pass.nodes) {
    if (const auto* expression = node.as<Expression>()) {
      // Each input may have a window, a table or chroma to join.
      stages += 1 + node.others.size() +
                divide_up<std::size_t>(expression->parameters.size(), kernels::kMaxParameters);
    }
    const auto* call = node.arithmetic<UserCall>();
    const std::size_t values = call != nullptr ? call->values.size() : 0;
    stages += std::max<std::size_t>(divide_up<std::size_t>(values, kernels::kMaxParameters),
                                    node.as<SuppressNonMaxima>() != nullptr ? 2 : 1);
  }
  return stages + wiring.planes.size() *
                      divide_up(sizeof(kernels::PlaneArguments), sizeof(kernels::StageArguments));
}

bool has_room(const Pass& pass) {
  // Luma and chroma each have all the room: in warps of their own, or in narrow lanes if packed.
  std::array<int, 2> tiles_of{};
  std::array<int, 2> tile_bytes{};
  int chroma_rows = 0;
  for (const Node& node : pass.nodes) {
    tiles_of.at(is_on_chroma(node) ? 1 : 0) += tiles_in(node);
    tile_bytes.at(is_on_chroma(node) ? 1 : 0) += tile_bytes_of(node);
    chroma_rows += is_on_chroma(node) ? rows_held_by(node) : 0;
  }
  const int tiles = std::max(tiles_of[0], tiles_of[1]);
  const auto has_wide_tile = [](const Node& node) {
    return needs_tile(node) && node.any_input([](const Input& input) {
      return input.value->has_rows() && sample_type(input.value->info) != SampleType::u8;
    });
  };
  return std::max(pass.reach().x, pass.reach().y) <= kMaxReach && tiles <= kMaxTiles &&
         std::max(tile_bytes[0], tile_bytes[1]) <= kMaxTileBytes &&
         chroma_rows <= kMaxRegisterRows && register_rows(pass) <= most_register_rows(pass) &&
         pass.reductions() <= (tiles > 0 ? kMaxReductionsBesideTiles : kMaxReductions) &&
         !(mixes_depths(pass) && pass.any(has_wide_tile));
}

bool discards_pixels(const Node& node) {
  const ImageInfo& input = node.input->info;
  const ImageInfo& output = node.output->info;
  return std::int64_t{output.width} * output.height < std::int64_t{input.width} * input.height;
}

/// Whether one kernel can run `later` at some point after `earlier`.
bool can_follow(const Node& earlier, const Node& later, bool are_on_trunk) {
  if (earlier.moves_by<Transpose>() != nullptr || earlier.output->kind == ValueType::bitmap ||
      is_wide(earlier) || is_wide(later)) {
    return false;
  }
  // A conversion averages the chroma that it makes as that is stored.
  if (earlier.converts() && is_yuv(earlier.output->info) &&
      (later.as<Copy>() == nullptr || !are_on_trunk)) {
    return false;
  }
  // The trunk has one conversion, and chroma joins it straight from memory.
  if (are_on_trunk && later.converts() &&
      (earlier.converts() || earlier.chroma_access.kind == AccessPattern::window)) {
    return false;
  }
  if (later.moves_by<Crop>() != nullptr) {
    // These work in the coordinates of the output, and so does the repeating of chroma.
    const bool is_anchored =
        earlier.access.needs_all() || earlier.has(kNeedsPosition) || earlier.has(kNeedsParity) ||
        earlier.any_input([](const Input& input) { return input.part == Input::with_chroma; });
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
    const std::vector<Node>& nodes = pass.nodes;
    std::vector<bool> is_on_trunk;
    for (const Node& later : nodes) {
      const bool is_later_on = pass.is_on_trunk(later);
      for (std::size_t i = 0; i < is_on_trunk.size(); ++i) {
        if (!can_follow(nodes[i], later, is_later_on && is_on_trunk[i])) {
          return false;
        }
      }
      if (!is_later_on && is_on_chroma(later)) {
        return false;
      }
      is_on_trunk.push_back(is_later_on);
    }
    const Wiring wiring(pass);
    return wiring.is_possible && wiring.planes.size() <= kernels::kMostLoadedPlanes &&
           stages_in(pass, wiring) <= most_stages_ && has_room(pass);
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
  if (function.radius_y > kMaxTileRadius) {
    return WindowForm::wide;
  }
  if ((mask != nullptr && mask->weights.is_separable()) ||
      (rank != nullptr && *rank != Rank::middle)) {
    return WindowForm::separable;
  }
  if (std::holds_alternative<Bilateral>(function.arithmetic)) {
    return WindowForm::whole_tile;
  }
  if (std::max(function.radius_x, function.radius_y) <= kMaxSmallRadius) {
    return WindowForm::small;
  }
  return mask != nullptr || std::holds_alternative<UserCall>(function.arithmetic)
             ? WindowForm::large
             : WindowForm::whole_tile;
}

bool has_form(const Node& node, WindowForm form) {
  return node.function() != nullptr && form_of(node) == form;
}

bool reads_from_tile(const Input& input) {
  const AccessPattern& access = input.access;
  return access.radius_y > 1 || (access.radius_y > 0 && access.radius_x > kMaxSmallRadius);
}

bool needs_tile(const Node& node) {
  if (node.as<Expression>() != nullptr) {
    return node.any_input(reads_from_tile);
  }
  const SampleFunction* function = node.function();
  return function != nullptr && !is_wide(node) &&
         (function->radius_y > kMaxSmallRadius || takes_whole_tile(node) ||
          form_of(node) == WindowForm::large || (is_heavy(node) && channels_of(node) > 1));
}

int coupled_channels(const Node& node) {
  return is_on_chroma(node) ? 1 : node.input_layout().active_channels();
}

int bytes_after_tile(const Node& node) {
  const SampleFunction* function = node.function();
  const auto* filter =
      function != nullptr ? std::get_if<Bilateral>(&function->arithmetic) : nullptr;
  return filter != nullptr && node.input_layout().type == SampleType::u8
             ? kernels::shared_weight_bytes(filter->radius, coupled_channels(node))
             : 0;
}

int register_rows(const Pass& pass) {
  // The rows of a further plane that are in flight take about as many as one that is unpacked.
  const Wiring wiring(pass);
  int rows = window_rows(pass) + wiring.delayed_rows;
  for (const Wiring::Plane& plane : wiring.planes) {
    rows += plane.channel == 0 ? layout_of(plane.value->info.format).active_channels() : 1;
  }
  return rows;
}

int spare_rows(const Pass& pass) { return most_register_rows(pass) - window_rows(pass); }

bool mixes_depths(const Pass& pass) {
  const bool is_paired = sample_type(pass.source().info) == SampleType::u8;
  const auto differs = [is_paired](const Value* value) {
    return value->has_rows() && (sample_type(value->info) == SampleType::u8) != is_paired;
  };
  return pass.any([&](const Node& node) {
    return differs(node.output) ||
           node.any_input([&](const Input& input) { return differs(input.value); });
  });
}

} // namespace rowflow::detail::cuda
