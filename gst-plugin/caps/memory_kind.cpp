#include "caps/memory_kind.hpp"

#include "common/cuda_memory.hpp"

#include <rowflow/surface.hpp>

namespace rowflow::gst {
namespace {

const char* feature_name(MemoryKind kind) {
  return kind == MemoryKind::cuda   ? "memory:CUDAMemory"
         : kind == MemoryKind::nvmm ? "memory:NVMM"
                                    : GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY;
}

} // namespace

MemoryKinds all_kinds() {
  MemoryKinds kinds{MemoryKind::system, MemoryKind::nvmm};
  if (cuda_memory::is_built()) {
    kinds.push_back(MemoryKind::cuda);
  }
  return kinds;
}

MemoryKinds usable_kinds(Backend backend) {
  const bool on_gpu = backend == Backend::cuda || backend == Backend::automatic;
  MemoryKinds kinds;
  if (on_gpu && cuda_memory::is_built()) {
    kinds.push_back(MemoryKind::cuda);
  }
  if (NvmmBuffer::is_available()) {
    kinds.push_back(MemoryKind::nvmm);
  }
  // NVMM is often block-linear, which the CPU cannot read.
  kinds.insert(on_gpu ? kinds.end() : kinds.begin(), MemoryKind::system);
  return kinds;
}

GstCapsFeatures* features_of(MemoryKind kind) {
  return gst_caps_features_new(feature_name(kind), nullptr);
}

void forget_surface(GstStructure* structure) {
  gst_structure_remove_fields(structure, "block-linear", "nvbuf-memory-type", nullptr);
}

MemoryKind kind_of(const GstCaps* caps, guint index) {
  const GstCapsFeatures* features = gst_caps_get_features(caps, index);
  for (const MemoryKind kind : {MemoryKind::cuda, MemoryKind::nvmm}) {
    if (gst_caps_features_contains(features, feature_name(kind))) {
      return kind;
    }
  }
  return MemoryKind::system;
}

bool has_kind(const GstCaps* caps, MemoryKind kind) {
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    if (!gst_caps_features_is_any(gst_caps_get_features(caps, i)) && kind_of(caps, i) == kind) {
      return true;
    }
  }
  return false;
}

bool may_hold(MemoryKind kind, Format format) {
  // GStreamer's CUDA allocator aborts the process on any other format.
  const bool is_8_bit_color = sample_size(format) == 1 && format != Format::gray8;
  return kind == MemoryKind::cuda ? is_8_bit_color
                                  : kind == MemoryKind::system || format != Format::rgba64;
}

bool can_hold(MemoryKind kind, Format format) {
  return may_hold(kind, format) && (kind != MemoryKind::nvmm || NvmmBuffer::can_hold(format));
}

bool can_label(MemoryKind kind, const ImageInfo& frame) {
  return kind != MemoryKind::nvmm || NvmmBuffer::can_label(frame);
}

} // namespace rowflow::gst
