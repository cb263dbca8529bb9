#pragma once

#include "common/access.hpp"
#include "schedule/partition.hpp"

namespace rowflow::test {

inline std::vector<detail::Pass> passes_of(std::string_view chain, const ImageInfo& input) {
  return detail::split_into_passes(
      detail::bind_steps(detail::Access::stages(Chain::parse(chain)), input));
}

} // namespace rowflow::test
