#pragma once

#include "import/imported.hpp"

namespace rowflow::detail {

/// Whether the library is installed.
bool has_egl();

/// One plane of a dma-buf as an EGLImage of bytes, on the GPU's own display, which needs no screen.
/// Throws if there is no EGL, or if it refuses the buffer.
void* make_egl_image(const DmabufPlane& plane, std::size_t row_bytes, int rows, Holds& holds);

} // namespace rowflow::detail
