#include "backends/cpu/engine.hpp"

#include <algorithm>

namespace rowflow::detail::cpu {
namespace {

bool is_bilinear_demosaic(const Node& node) {
  const auto* demosaic = node.as<Demosaic>();
  return demosaic != nullptr && !demosaic->is_malvar;
}

class CpuBudget final : public Budget {
public:
  /// Two threads may both compute a row that a later node asks for. Only totals allow for that.
  [[nodiscard]] bool fits(const Pass& pass) const override {
    const Node& last = pass.back();
    // Tiles are counted as the result's rows are drawn through.
    if (last.output->kind == ValueType::counts && last.input != &pass.result()) {
      return false;
    }
    return std::all_of(pass.nodes.begin(), pass.nodes.end() - 1, [](const Node& before) {
      return before.state == nullptr &&
             (before.output->has_rows() || before.output->kind == ValueType::totals);
    });
  }

  /// A resize asks only for the rows that it needs.
  [[nodiscard]] bool folds_into(const Node& before, const Node& gather) const override {
    return before.as<ToGray>() != nullptr && gather.moves_by<Resize>() != nullptr;
  }

  /// A mosaic has a third of the bytes of its RGB, and bilinear interpolation takes less time than
  /// joining, storing, loading and splitting those.
  [[nodiscard]] bool prefers_recomputing(const Pass& pass) const override {
    return pass.any(is_bilinear_demosaic) && !pass.any([](const Node& node) {
      const bool scales_mosaic =
          (node.arithmetic<Linear>() != nullptr || node.as<Unpack>() != nullptr ||
           node.as<RefuseBits>() != nullptr) &&
          node.input_layout().channels() == 1;
      return !node.reduces() && !is_bilinear_demosaic(node) && !scales_mosaic &&
             node.moves_by<Crop>() == nullptr;
    });
  }
};

} // namespace

const Budget& budget() {
  static const CpuBudget cpu;
  return cpu;
}

} // namespace rowflow::detail::cpu
