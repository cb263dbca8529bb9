#pragma once

#include "common/handles.hpp"

#include <rowflow/device.hpp>

#include <memory>

namespace rowflow::gst {

/// A device, with the CUDA context that it borrows. Whatever is made from it holds this too.
struct OpenDevice {
  Owned<GstObject> cuda_context; ///< GStreamer's, or null for the GPU's primary context.
  int gpu_index;
  Device device;

  [[nodiscard]] bool is_gpu() const { return device.backend() == Backend::cuda; }

  /// Whether each can use what the other has imported.
  [[nodiscard]] bool shares_addresses_with(const OpenDevice& other) const {
    return is_gpu() == other.is_gpu() &&
           (!is_gpu() || (gpu_index == other.gpu_index && cuda_context == other.cuda_context));
  }
};

using SharedDevice = std::shared_ptr<const OpenDevice>;

inline SharedDevice open_shared(const DeviceOptions& options, Owned<GstObject> cuda_context = {}) {
  Device device = Device::open(options);
  return std::make_shared<const OpenDevice>(
      OpenDevice{std::move(cuda_context), options.index, std::move(device)});
}

} // namespace rowflow::gst
