#include "memory/allocator.hpp"

#include "common/log.hpp"

#include <rowflow/error.hpp>
#include <rowflow/memory.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace rowflow::gst {
namespace {

constexpr gsize kBufferAlignment = 256;

/// Pins memory, and keeps a little of it. A pool discards a buffer whose memory is still shared, as
/// with videorate's copies, and pinning its replacement takes longer than many frames.
class Store {
public:
  explicit Store(SharedDevice device) : device_(std::move(device)) {}

  Buffer take(gsize size) {
    {
      const std::lock_guard lock(mutex_);
      if (!spares_.empty() && spares_.back().size() == size) {
        Buffer spare = std::move(spares_.back());
        spares_.pop_back();
        return spare;
      }
      spares_.clear();
    }
    try {
      return {device_->device, size, Memory::mapped};
    } catch (const Error& error) {
      if (error.code() != ErrorCode::device_failure) {
        throw;
      }
      // A failed GPU pins nothing. The filter then reports the fault, or goes on on the CPU.
      return {device_->device, size, Memory::host};
    }
  }

  void give_back(Buffer storage) {
    const std::lock_guard lock(mutex_);
    if (spares_.size() < kMostSpares) {
      spares_.push_back(std::move(storage));
    }
  }

private:
  static constexpr std::size_t kMostSpares = 4;

  SharedDevice device_;
  std::mutex mutex_;
  std::vector<Buffer> spares_;
};

struct Allocator {
  GstAllocator base;
  Store* store;
};

Store& store_of(GstAllocator* allocator) { return *reinterpret_cast<Allocator*>(allocator)->store; }

struct Block : GstMemory {
  std::uint8_t* data = nullptr;
  Memory kind = Memory::host;
  std::optional<Buffer> storage; ///< Empty in a share, which keeps its parent alive instead.
};

std::unique_ptr<Block> make_block(GstAllocator* allocator, gsize size,
                                  const GstAllocationParams& params) {
  const gsize align = params.align | gst_memory_alignment;
  const gsize slack = align < kBufferAlignment ? 0 : align;
  gsize max_size = 0;
  gsize capacity = 0;
  if (!g_size_checked_add(&max_size, size, params.prefix) ||
      !g_size_checked_add(&max_size, max_size, params.padding) ||
      !g_size_checked_add(&capacity, max_size, slack)) {
    throw Error(ErrorCode::out_of_memory, "the size, prefix and padding overflow");
  }

  auto block = std::make_unique<Block>();
  Buffer& storage = block->storage.emplace(store_of(allocator).take(std::max<gsize>(capacity, 1)));
  block->data = storage.data() + (-reinterpret_cast<std::uintptr_t>(storage.data()) & align);
  block->kind = storage.memory();
  // Filters never write row padding, and sinks that save whole buffers must not save stale bytes.
  std::memset(block->data, 0, max_size);
  gst_memory_init(block.get(), params.flags, allocator, nullptr, max_size, align, params.prefix,
                  size);
  return block;
}

GstMemory* allocate(GstAllocator* allocator, gsize size, GstAllocationParams* params) {
  try {
    return make_block(allocator, size, *params).release();
  } catch (const std::exception& error) {
    GST_ERROR_OBJECT(allocator, "cannot allocate %" G_GSIZE_FORMAT " bytes: %s", size,
                     error.what());
    return nullptr;
  }
}

void free_block(GstAllocator* allocator, GstMemory* memory) noexcept {
  const std::unique_ptr<Block> block(static_cast<Block*>(memory));
  if (block->storage) {
    store_of(allocator).give_back(std::move(*block->storage));
  }
}

gpointer map_block(GstMemory* memory, gsize /*max_size*/, GstMapFlags /*flags*/) {
  return static_cast<Block*>(memory)->data;
}

void unmap_block(GstMemory* /*memory*/) {}

/// In GStreamer a size of -1 means all that follows the offset.
gsize size_or_rest(const GstMemory* memory, gssize offset, gssize size) {
  return size == -1 ? memory->size - offset : size;
}

GstMemory* share_block(GstMemory* memory, gssize offset, gssize size) noexcept {
  const auto* whole = static_cast<const Block*>(memory);
  GstMemory* parent = memory->parent != nullptr ? memory->parent : memory;
  const auto flags =
      static_cast<GstMemoryFlags>(GST_MEMORY_FLAGS(parent) | GST_MEMORY_FLAG_READONLY);

  auto share = std::make_unique<Block>();
  share->data = whole->data;
  share->kind = whole->kind;
  gst_memory_init(share.get(), flags, memory->allocator, parent, memory->maxsize, memory->align,
                  memory->offset + offset, size_or_rest(memory, offset, size));
  return share.release();
}

/// Copies into ordinary memory. An element that draws on shared frames copies each one, and
/// pinning pages costs several times as much as filtering them.
GstMemory* copy_block(GstMemory* memory, gssize offset, gssize size) {
  const gsize length = size_or_rest(memory, offset, size);
  GstAllocationParams params;
  gst_allocation_params_init(&params);
  params.align = memory->align;

  Owned<GstMemory> copy(gst_allocator_alloc(nullptr, length, &params));
  GstMapInfo map;
  if (!copy || !gst_memory_map(copy.get(), &map, GST_MAP_WRITE)) {
    return nullptr;
  }
  std::memcpy(map.data, static_cast<Block*>(memory)->data + (memory->offset + offset), length);
  gst_memory_unmap(copy.get(), &map);
  return copy.release();
}

/// GStreamer has checked that both are shares of one parent.
gboolean blocks_adjoin(GstMemory* first, GstMemory* second, gsize* offset_in_parent) {
  if (offset_in_parent != nullptr) {
    *offset_in_parent = first->offset - first->parent->offset;
  }
  return first->offset + first->size == second->offset;
}

void finalize_allocator(GObject* object) {
  delete reinterpret_cast<Allocator*>(object)->store;
  static_cast<GObjectClass*>(g_type_class_peek(GST_TYPE_ALLOCATOR))->finalize(object);
}

void init_allocator_class(gpointer type_class, gpointer /*data*/) {
  static_cast<GObjectClass*>(type_class)->finalize = finalize_allocator;
  auto* allocator_class = static_cast<GstAllocatorClass*>(type_class);
  allocator_class->alloc = allocate;
  allocator_class->free = free_block;
}

void init_allocator(GTypeInstance* instance, gpointer /*type_class*/) {
  auto* allocator = reinterpret_cast<GstAllocator*>(instance);
  allocator->mem_type = kMemoryType;
  allocator->mem_map = map_block;
  allocator->mem_unmap = unmap_block;
  allocator->mem_share = share_block;
  allocator->mem_copy = copy_block;
  allocator->mem_is_span = blocks_adjoin;
}

GType allocator_type() {
  static const GType type = g_type_register_static_simple(
      GST_TYPE_ALLOCATOR, "GstRowflowAllocator", sizeof(GstAllocatorClass), init_allocator_class,
      sizeof(Allocator), init_allocator, GTypeFlags{});
  return type;
}

} // namespace

Owned<GstAllocator> make_allocator(SharedDevice device) {
  Owned<GstAllocator> allocator(
      static_cast<GstAllocator*>(gst_object_ref_sink(g_object_new(allocator_type(), nullptr))));
  reinterpret_cast<Allocator*>(allocator.get())->store = new Store(std::move(device));
  return allocator;
}

bool is_pinned(GstMemory* memory) {
  return memory->allocator != nullptr && G_OBJECT_TYPE(memory->allocator) == allocator_type() &&
         static_cast<const Block*>(memory)->kind == Memory::mapped;
}

} // namespace rowflow::gst
