#include "common/access.hpp"
#include "common/edge.hpp"
#include "operators/operator.hpp"
#include "operators/script.hpp"

#include <rowflow/region_map.hpp>

namespace rowflow {

struct RegionMap::Impl {
  detail::Transform transform;
};

RegionMap::RegionMap(const Chain& chain, const ImageInfo& input) try
    : impl_(std::make_unique<Impl>(
          Impl{detail::lower(detail::Access::script(chain), input).output().transform})) {
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

RegionMap::RegionMap(RegionMap&& other) noexcept = default;
RegionMap& RegionMap::operator=(RegionMap&& other) noexcept = default;
RegionMap::~RegionMap() = default;

std::optional<Rect> RegionMap::to_output(const Rect& region) const try {
  const detail::Box box = impl_->transform.apply(region);
  return box.is_empty() ? std::nullopt : std::optional(box.rect());
} catch (const std::exception&) {
  detail::rethrow_at_edge();
}

} // namespace rowflow
