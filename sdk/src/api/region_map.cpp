#include "common/access.hpp"
#include "common/edge.hpp"
#include "graph/regions.hpp"

#include <rowflow/region_map.hpp>

namespace rowflow {

struct RegionMap::Impl {
  ImageInfo input;
  detail::Steps moves; ///< The other steps are dropped, since their tables can be large.
};

RegionMap::RegionMap(const Chain& chain, const ImageInfo& input) try
    : impl_(std::make_unique<Impl>(Impl{input, {}})) {
  for (detail::Step& step : detail::bind_steps(detail::Access::stages(chain), input)) {
    if (step.moves_pixels()) {
      impl_->moves.push_back(std::move(step));
    }
  }
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

RegionMap::RegionMap(RegionMap&& other) noexcept = default;
RegionMap& RegionMap::operator=(RegionMap&& other) noexcept = default;
RegionMap::~RegionMap() = default;

std::optional<Rect> RegionMap::to_output(const Rect& region) const try {
  const detail::Box box =
      detail::moved({region, impl_->input}, impl_->moves.begin(), impl_->moves.end());
  return box.is_empty() ? std::nullopt : std::optional(box.rect());
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
