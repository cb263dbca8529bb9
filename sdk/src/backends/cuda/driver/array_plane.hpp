#pragma once

#include <rowflow/image.hpp>

#include <cuda.h>

namespace rowflow::detail::cuda {

/// What a plane's `data` points to in a view of `Memory::array`.
struct ArrayPlane {
  CUarray array = nullptr;  ///< For copies.
  CUsurfObject surface = 0; ///< For kernels.
};

inline const ArrayPlane& array_plane(const ConstImageView& view, int plane) {
  return *reinterpret_cast<const ArrayPlane*>(view.planes.at(plane).data);
}

} // namespace rowflow::detail::cuda
