#pragma once

#include "graph/kinds.hpp"
#include "resources/pixel_map.hpp"
#include "resources/resource.hpp"

#include <memory>

namespace rowflow::detail {

/// The node that takes each pixel from where a map says. `resource` keeps what is made of the map.
NodeKind remapping(const std::shared_ptr<Resource>& resource, const ImageInfo& input,
                   const PixelMap& pixels, bool keeps_size);

} // namespace rowflow::detail
