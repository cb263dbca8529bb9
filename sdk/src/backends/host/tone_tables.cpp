#include "backends/host/tone_tables.hpp"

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
void make_each_table(const CensusOperation& census, std::uint8_t* part) {
  const LoneTeam<kLevels> team;
  for (int tile = 0; tile < census.grid.tiles * census.grid.tiles; ++tile) {
    kernels::make_table<Entry>(team, census.rule, part, census.grid.tiles, tile);
  }
}

} // namespace

void make_tone_tables(const Step& step, std::uint8_t* workspace) {
  const CensusOperation& census = *step.as<CensusOperation>();
  const auto make = layout_of(step.input.format).type == SampleType::u8
                        ? make_each_table<256, std::uint8_t>
                    : census.entry_type == SampleType::u8 ? make_each_table<65536, std::uint8_t>
                                                          : make_each_table<65536, std::uint16_t>;
  make(census, workspace + step.workspace);
}

} // namespace rowflow::detail
