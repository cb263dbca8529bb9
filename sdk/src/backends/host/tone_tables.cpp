#include "backends/host/engine.hpp"

namespace rowflow::detail {
namespace {

/// One member, which has every level.
template <int kLevelCount> struct LoneTeam {
  static constexpr int kLevels = kLevelCount;

  template <class Visit> void each(const Visit& visit) const {
    for (kernels::u32 level = 0; level < kLevels; ++level) {
      visit(level);
    }
  }

  template <class CountOf, class Visit>
  void scan(const CountOf& count_of, const Visit& visit) const {
    kernels::Running running{};
    each([&](kernels::u32 level) {
      const kernels::u32 count = count_of(level);
      running = {running.count + count, running.moment + kernels::u64{count} * level};
      visit(level, count, running);
    });
  }

  [[nodiscard]] bool leads() const { return true; }
  [[nodiscard]] kernels::u64 sum(kernels::u64 value) const { return value; }
  template <class Value> [[nodiscard]] Value greatest(Value value) const { return value; }
};

template <int kLevels, class Entry>
void make_each_table(const kernels::TableLaunch& launch, int tiles) {
  const LoneTeam<kLevels> team;
  for (int tile = 0; tile < tiles * tiles; ++tile) {
    kernels::make_table<Entry>(team, launch, tile);
  }
}

} // namespace

void make_tone_tables(const Node& node, const Buffers& buffers) {
  const auto& tables = std::get<ToneTables>(node.kind);
  const auto make = node.input_layout().type == SampleType::u8 ? make_each_table<256, std::uint8_t>
                    : tables.entry_type == SampleType::u8 ? make_each_table<65536, std::uint8_t>
                                                          : make_each_table<65536, std::uint16_t>;
  make({buffers.address(*node.input), buffers.address(*node.output), buffers.address(*node.state),
        tables.rule},
       tables.tiles);
}

} // namespace rowflow::detail
