#include "caps/memory_kind.hpp"

#include "caps/formats.hpp"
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

void merge(Owned<GstCaps>& caps, Owned<GstStructure> structure, MemoryKind kind) {
  caps.reset(gst_caps_merge_structure_full(caps.release(), structure.release(), features_of(kind)));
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

Format held_as(MemoryKind kind, Format format) {
  return kind == MemoryKind::nvmm && format == Format::i420_10le ? Format::p010 : format;
}

bool may_hold(MemoryKind kind, Format format) {
  if (kind == MemoryKind::cuda) {
    // GStreamer's CUDA allocator aborts the process on these.
    return !is_gray(format) && format != Format::rgba64 && format != Format::nv16 &&
           format != Format::nv24;
  }
  return kind == MemoryKind::system || format != Format::rgba64;
}

bool can_hold(MemoryKind kind, Format format) {
  return may_hold(kind, format) &&
         (kind != MemoryKind::nvmm || NvmmBuffer::can_hold(held_as(kind, format)));
}

std::vector<const char*> names_in(MemoryKind kind, const std::vector<Format>& formats) {
  std::vector<const char*> names;
  for (const Format format : formats) {
    if (can_hold(kind, format)) {
      names.push_back(caps_name(format));
    }
  }
  return names;
}

bool can_label(MemoryKind kind, const ImageInfo& frame) {
  return kind != MemoryKind::nvmm || NvmmBuffer::can_label(frame);
}

} // namespace rowflow::gst
