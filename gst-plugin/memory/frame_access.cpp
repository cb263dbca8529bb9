#include "memory/frame_access.hpp"

#include "memory/allocator.hpp"
#include "memory/nvmm_pool.hpp"

#include <rowflow/error.hpp>

#include <gst/allocators/gstdmabuf.h>
#include <sys/stat.h>

#include <algorithm>
#include <string>
#include <utility>

namespace rowflow::gst {
namespace {

/// The buffer, or the one that it is an alias of, if that belongs to a pool. Else null.
GstBuffer* pooled_buffer(GstBuffer* buffer) {
  const GstParentBufferMeta* parent = gst_buffer_get_parent_buffer_meta(buffer);
  return buffer->pool != nullptr                                ? buffer
         : parent != nullptr && parent->buffer->pool != nullptr ? parent->buffer
                                                                : nullptr;
}

} // namespace

FrameAccess::Mapping::Mapping(Owned<GstMemory> memory, int flags) : memory_(std::move(memory)) {
  if (!memory_ || !gst_memory_map(memory_.get(), &map_, static_cast<GstMapFlags>(flags))) {
    throw Error(ErrorCode::invalid_argument, "a buffer's memory cannot be mapped");
  }
}

FrameAccess::Mapping::~Mapping() { gst_memory_unmap(memory_.get(), &map_); }

FrameAccess::FrameAccess(GstBuffer* buffer, const FrameFormat& format, GstMapFlags access,
                         const SharedDevice& device, Imports& imports, const FrameAccess* twin)
    : buffer_(buffer), access_(access), device_(device), imports_(imports),
      leased_(twin != nullptr ? twin->leased_ : std::nullopt) {
  if (format.kind == MemoryKind::nvmm) {
    reach_nvmm(format);
    return;
  }
  const FrameLayout layout(buffer, format);
  if (layout.is_bottom_up()) {
    reach_by_copying(layout);
  } else if (!reach_dmabuf(layout)) {
    reach_by_mapping(layout, format.kind);
  }
  view_ = picture_in(view_, buffer, format);
}

bool FrameAccess::lease(GstMemory* memory, Imports::Tenure tenure,
                        const Imports::Identity& identity, const std::function<Surface()>& import) {
  if (leased_) {
    view_ = leased_->whole;
    return leased_->identity == identity;
  }
  const bool is_input = access_ == GST_MAP_READ;
  Surface& surface = use_.emplace(imports_.use(memory, is_input ? tenure : Imports::Tenure::ours,
                                               device_, identity, import))
                         .surface();
  const ConstImageView view =
      is_input ? lease_.emplace(surface.read()) : lease_.emplace(surface.write());
  view_ = {view.info, view.memory};
  for (int index = 0; index < kMaxPlanes; ++index) {
    const auto& plane = view.planes.at(index);
    view_.planes.at(index) = {const_cast<std::uint8_t*>(plane.data), plane.pitch};
  }
  leased_ = {identity, view_};
  return true;
}

void FrameAccess::reach_nvmm(const FrameFormat& format) {
  if (gst_buffer_n_memory(buffer_) == 0 ||
      gst_buffer_peek_memory(buffer_, 0)->size < kShortestSurfaceStruct) {
    format.refuse("it is too small for an NvBufSurface");
  }
  // Its bytes are the struct, which even a writer of pixels only reads.
  const Mapping& mapping =
      mappings_[0].emplace(Owned<GstMemory>(gst_buffer_get_memory(buffer_, 0)), GST_MAP_READ);
  GstBuffer* pooled = pooled_buffer(buffer_);
  if (pooled != nullptr && !is_nvmm_pool(pooled->pool)) {
    Imports::end_with(pooled, mapping.memory());
  }
  if (!lease(mapping.memory(),
             pooled != nullptr ? Imports::Tenure::pooled : Imports::Tenure::unpooled,
             {reinterpret_cast<std::uintptr_t>(mapping.data())},
             [&] { return Surface::from_nvmm(device_->device, mapping.data()); })) {
    format.refuse("another input has a different NvBufSurface in the same memory");
  }

  // A decoder's surface may include borders to the right of the picture and below it.
  const ImageInfo& held = view_.info;
  if (held.format != format.image.format || held.width < format.image.width ||
      held.height < format.image.height) {
    format.refuse("its NvBufSurface is " + std::to_string(held.width) + "x" +
                  std::to_string(held.height) + " " + std::string(to_string(held.format)));
  }
  view_ = picture_in(view_, buffer_, format);
}

bool FrameAccess::reach_dmabuf(const FrameLayout& layout) {
  const ImageInfo& info = layout.whole;
  std::array<DmabufPlane, kMaxPlanes> planes{};
  Imports::Identity identity{
      static_cast<std::uint64_t>(info.packing) << 32 | static_cast<std::uint64_t>(info.format),
      static_cast<std::uint64_t>(info.width), static_cast<std::uint64_t>(info.height)};
  for (int index = 0; index < plane_count(info.format); ++index) {
    const FrameLayout::Plane& plane = layout.planes.at(index);
    GstMemory* memory = gst_buffer_peek_memory(buffer_, plane.first_block);
    struct stat file {};
    if (plane.blocks != 1 || !gst_is_dmabuf_memory(memory) ||
        fstat(gst_dmabuf_memory_get_fd(memory), &file) != 0) {
      return false;
    }
    planes.at(index) = {gst_dmabuf_memory_get_fd(memory), memory->offset + plane.skip, plane.pitch};
    identity.at(3 + 3 * index) = file.st_ino;
    identity.at(4 + 3 * index) = planes.at(index).offset;
    identity.at(5 + 3 * index) = plane.pitch;
  }
  return lease(gst_buffer_peek_memory(buffer_, layout.planes[0].first_block),
               Imports::Tenure::pooled, identity,
               [&] { return Surface::from_dmabuf(device_->device, info, planes); });
}

void FrameAccess::reach_by_mapping(const FrameLayout& layout, MemoryKind kind) {
  view_ = {layout.whole};
  view_.memory = map_plane(layout, 0, kind);
  for (int index = 1; index < plane_count(layout.whole.format); ++index) {
    const Memory memory = map_plane(layout, index, kind);
    if ((memory == Memory::device) != (view_.memory == Memory::device)) {
      throw Error(ErrorCode::invalid_argument, "only some of a buffer's planes are on the GPU");
    }
    view_.memory = memory == view_.memory ? memory : Memory::host;
  }
}

void FrameAccess::reach_by_copying(const FrameLayout& layout) {
  if (access_ != GST_MAP_READ) {
    throw Error(ErrorCode::invalid_argument, "an output buffer has a negative stride");
  }
  view_ = imports_.spare_frame(device_, layout.whole);
  for (int index = 0; index < plane_count(layout.whole.format); ++index) {
    const FrameLayout::Plane& plane = layout.planes.at(index);
    const Mapping mapping(
        Owned<GstMemory>(gst_buffer_get_memory_range(buffer_, plane.first_block, plane.blocks)),
        GST_MAP_READ);
    const BasicPlane<const std::uint8_t> stored{mapping.data() + plane.skip, plane.pitch};
    const int rows = plane_height(layout.whole, index);
    const std::size_t bytes = row_bytes(layout.whole, index);
    for (int y = 0; y < rows; ++y) {
      std::copy_n(stored.row(plane.is_bottom_up ? rows - 1 - y : y), bytes,
                  view_.planes.at(index).row(y));
    }
  }
  was_copied_ = true;
}

Memory FrameAccess::map_plane(const FrameLayout& layout, int index, MemoryKind kind) {
  const FrameLayout::Plane& plane = layout.planes.at(index);
  if (index > 0 && plane.blocks == 1 && layout.planes.at(index - 1).blocks == 1 &&
      plane.first_block == layout.planes.at(index - 1).first_block) {
    // Pinning must see each memory once a frame.
    std::uint8_t* start = view_.planes.at(index - 1).data - layout.planes.at(index - 1).skip;
    view_.planes.at(index) = {start + plane.skip, plane.pitch};
    return view_.memory;
  }

  Owned<GstMemory> block(gst_buffer_get_memory_range(buffer_, plane.first_block, plane.blocks));
  const int on_device =
      block ? cuda_memory::prepare_device_map(block.get(), device_->cuda_context.get()) : 0;
  const Mapping& mapping = mappings_.at(index).emplace(std::move(block), access_ | on_device);
  view_.planes.at(index) = {mapping.data() + plane.skip, plane.pitch};
  if (on_device != 0) {
    return Memory::device;
  }
  const bool was_merged = plane.blocks > 1 && mapping.memory()->parent == nullptr;
  was_copied_ = was_copied_ || was_merged || kind == MemoryKind::cuda;
  if (is_pinned(mapping.memory())) {
    return Memory::mapped;
  }
  const Imports::Pinning pinning = imports_.pin(mapping.memory(), mapping.data(), device_);
  awaits_pinning_ = awaits_pinning_ || pinning.is_pending;
  return pinning.memory;
}

} // namespace rowflow::gst
