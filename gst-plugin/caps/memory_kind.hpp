#pragma once

// The kinds of memory that caps can name.

#include "common/handles.hpp"

#include <rowflow/device.hpp>
#include <rowflow/format.hpp>

#include <vector>

namespace rowflow::gst {

/// A dma-buf that the CPU can map comes as `system`.
enum class MemoryKind { cuda, system, nvmm };
using MemoryKinds = std::vector<MemoryKind>;

/// `sizeof(NvBufSurface)` in the oldest release.
inline constexpr gsize kShortestSurfaceStruct = 64;

/// Those that this build knows.
MemoryKinds all_kinds();
/// Those that this back end can use on this machine, the best for its input first. `automatic` may
/// yet turn out to be `cuda`.
MemoryKinds usable_kinds(Backend backend);

/// The caller owns them.
GstCapsFeatures* features_of(MemoryKind kind);
/// Adds a structure in that kind of memory, unless the caps allow it already.
void merge(Owned<GstCaps>& caps, Owned<GstStructure> structure, MemoryKind kind);
/// Removes the fields about one surface, whose absence NVIDIA's elements take for the usual.
void forget_surface(GstStructure* structure);
MemoryKind kind_of(const GstCaps* caps, guint index = 0);
/// Whether any of the caps' structures names it.
bool has_kind(const GstCaps* caps, MemoryKind kind);

/// What such memory holds under caps that name `format`. NVIDIA's elements have no planar 10-bit
/// surfaces, and give P010 under `I420_10LE` too.
Format held_as(MemoryKind kind, Format format);

/// On some machine. A pad template must not ask this one, since the registry keeps it.
bool may_hold(MemoryKind kind, Format format);
/// On this machine.
bool can_hold(MemoryKind kind, Format format);
/// The names in caps of those formats that it can hold.
std::vector<const char*> names_in(MemoryKind kind, const std::vector<Format>& formats);
/// Whether its readers would be told the frame's true colours. NVIDIA's ask the surface.
bool can_label(MemoryKind kind, const ImageInfo& frame);

} // namespace rowflow::gst
