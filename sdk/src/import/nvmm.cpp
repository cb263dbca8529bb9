// Reaches the pixels of an NvBufSurface, by the route that its storage has.

#include "common/text.hpp"
#include "import/imported.hpp"
#include "import/nvmm_library.hpp"

#include <algorithm>

namespace rowflow::detail {
namespace {

using nvmm::Library;
using nvmm::Storage;

constexpr int kAllPlanes = -1;
constexpr int kReadAndWrite = 2;

template <class... Parts> [[noreturn]] void refuse(const Parts&... parts) {
  fail(ErrorCode::invalid_argument, "the NvBufSurface ", parts...);
}

/// A muxer fills one struct with more frames or fewer each time, so every use must look.
void require_one_frame(const nvmm::Batch* batch) {
  if (!nvmm::holds_a_frame(batch)) {
    refuse("holds no frame");
  }
  if (batch->filled > 1) {
    refuse("holds a batch of ", batch->filled, " frames; filter each stream before it is batched");
  }
}

ImageInfo checked_info(const nvmm::Batch* batch) {
  require_one_frame(batch);
  const nvmm::Frame& frame = *batch->frames;
  const std::optional<ImageInfo> info = nvmm::info_of(frame);
  if (!info) {
    refuse("has colour format ", frame.color_format, " in ", frame.planes,
           " planes, which Rowflow lacks; convert it with nvvidconv");
  }
  validate(*info);
  return *info;
}

void reach_by_pointer(const nvmm::Frame& frame, Memory memory, ImageView& view) {
  if (frame.data == nullptr || frame.tiling != nvmm::Tiling::pitch_linear) {
    refuse("is in CUDA or system memory, and has no pointer to pitch-linear pixels");
  }
  view.memory = memory;
  for (std::uint32_t plane = 0; plane < frame.planes; ++plane) {
    view.planes.at(plane) = {frame.data + frame.offsets[plane], frame.pitches[plane]};
  }
}

// A surface has one slot for its EGLImage and one for its mapping, which other elements fill and
// empty too. So both routes undo only what they did themselves, and only if it is still there.

void reach_by_egl(const Importer& gpu, nvmm::Batch* batch, Imported& imported) {
  const Library& library = nvmm::library();
  const nvmm::Frame& frame = *batch->frames;
  if (frame.egl_image == nullptr) {
    Library::check(library.map_egl_image(batch, 0), "NvBufSurfaceMapEglImage",
                   ". No display is needed, but DISPLAY must not name a remote one: unset it.");
    imported.holds.add(on_release([&library, batch, ours = frame.egl_image] {
      if (batch->frames->egl_image == ours) {
        library.unmap_egl_image(batch, 0);
      }
    }));
  }
  Pitches pitches{};
  std::copy_n(frame.pitches, frame.planes, pitches.begin());
  imported.view = gpu.take_egl_image(frame.egl_image, imported.view.info, pitches, imported.holds);
  imported.is_registered = true;
}

void reach_by_mapping(nvmm::Batch* batch, Imported& imported) {
  if (batch->frames->tiling != nvmm::Tiling::pitch_linear) {
    refuse("is block-linear, which only the cuda back end reads; for the CPU, put "
           "'nvvidconv bl-output=false' first");
  }
  const Library& library = nvmm::library();
  const auto ours = std::make_shared<std::uint8_t*>();
  imported.holds.add(on_release([&library, batch, ours] {
    if (*ours != nullptr && batch->frames->mapped[0] == *ours) {
      library.unmap(batch, 0, kAllPlanes);
    }
  }));
  const auto map = [&library, batch, ours](ImageView& view) {
    const nvmm::Frame& frame = *batch->frames;
    if (std::count(frame.mapped, frame.mapped + frame.planes, nullptr) > 0) {
      Library::check(library.map(batch, 0, kAllPlanes, kReadAndWrite), "NvBufSurfaceMap");
      *ours = frame.mapped[0];
    }
    for (std::uint32_t plane = 0; plane < frame.planes; ++plane) {
      view.planes.at(plane) = {frame.mapped[plane], frame.pitches[plane]};
    }
  };
  map(imported.view);
  // Some releases are reported to refuse a sync of all planes at once.
  const auto planes = static_cast<int>(batch->frames->planes);
  imported.begin_use = [&library, batch, map, planes](bool /*writes*/, ImageView& view) {
    map(view);
    for (int plane = 0; plane < planes; ++plane) {
      Library::check(library.sync_for_cpu(batch, 0, plane), "NvBufSurfaceSyncForCpu");
    }
  };
  imported.end_use = [&library, batch, planes](bool writes) {
    for (int plane = 0; writes && plane < planes; ++plane) {
      library.sync_for_device(batch, 0, plane);
    }
  };
}

} // namespace

Imported import_nvmm(const Importer* gpu, void* nvbufsurface) {
  auto* batch = static_cast<nvmm::Batch*>(nvbufsurface);
  Imported imported{{checked_info(batch)}};
  const nvmm::Frame& frame = *batch->frames;
  switch (nvmm::storage_of(*batch, gpu != nullptr && !gpu->is_tegra())) {
  case Storage::surface_array:
  case Storage::handle:
    if (gpu != nullptr) {
      reach_by_egl(*gpu, batch, imported);
    } else {
      reach_by_mapping(batch, imported);
    }
    break;
  case Storage::cuda_device:
    if (gpu == nullptr) {
      refuse("is in CUDA device memory, which only the cuda back end reaches");
    }
    reach_by_pointer(frame, Memory::device, imported.view);
    break;
  case Storage::cuda_unified:
    // Not `managed`: attaching it to our stream would take it from its owner's.
    reach_by_pointer(frame, gpu != nullptr ? Memory::device : Memory::host, imported.view);
    break;
  case Storage::cuda_pinned:
    reach_by_pointer(frame, Memory::mapped, imported.view);
    break;
  case Storage::system:
    reach_by_pointer(frame, Memory::host, imported.view);
    break;
  default:
    refuse("has memory type ", static_cast<int>(batch->storage), ", which Rowflow lacks");
  }

  // A neighbour that unmaps the EGLImage destroys it for us too.
  imported.is_stale = [batch, descriptor = frame.descriptor, data = frame.data,
                       image = imported.is_registered ? frame.egl_image : nullptr] {
    const nvmm::Frame& now = *batch->frames;
    return now.descriptor != descriptor || now.data != data ||
           (image != nullptr && now.egl_image != image);
  };
  imported.begin_use = [batch, begin = std::move(imported.begin_use)](bool writes,
                                                                      ImageView& view) {
    require_one_frame(batch);
    if (begin) {
      begin(writes, view);
    }
  };
  return imported;
}

} // namespace rowflow::detail
