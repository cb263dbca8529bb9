#include "memory/nvmm_pool.hpp"

#include "caps/frame_layout.hpp"
#include "common/log.hpp"

#include <rowflow/surface.hpp>

#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

namespace rowflow::gst {
namespace {

/// The surfaces of an active pool. They come back when their memory is let go, and not their
/// buffer: an element such as videorate passes on a copy of the buffer that shares the memory.
class Stock : public std::enable_shared_from_this<Stock> {
public:
  Stock(const ImageInfo& frame, int gpu_index, guint most)
      : frame_(frame), gpu_index_(gpu_index), most_(most) {}

  /// Waits if all are in use. Null once flushing.
  Owned<GstMemory> take() {
    std::unique_lock lock(mutex_);
    const auto has_answer = [&] { return is_flushing_ || !idle_.empty() || made_ < most_; };
    if (!changed_.wait_for(lock, std::chrono::seconds(5), has_answer)) {
      GST_WARNING("downstream holds all %u surfaces; unless it is paused, raise output-surfaces",
                  most_);
      changed_.wait(lock, has_answer);
    }
    if (is_flushing_) {
      return nullptr;
    }
    if (idle_.empty()) {
      idle_.push_back(make());
      ++made_;
    }
    Owned<GstMemory> memory = std::move(idle_.back());
    idle_.pop_back();
    return memory;
  }

  void set_flushing(bool flushing) {
    const std::lock_guard lock(mutex_);
    is_flushing_ = flushing;
    changed_.notify_all();
  }

  /// Destroys the idle surfaces now, and the others as they come back.
  void close() {
    std::vector<Owned<GstMemory>> idle;
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    idle.swap(idle_);
  }

private:
  struct Loan {
    NvmmBuffer surface;
    std::shared_ptr<Stock> stock;
  };

  static GQuark loan_key() { return g_quark_from_static_string("rowflow-nvmm-loan"); }

  /// Unlike NVIDIA's, this memory can be shared, so a copy of its buffer keeps the surface alive.
  Owned<GstMemory> make() {
    auto* loan = new Loan{NvmmBuffer(frame_, gpu_index_), shared_from_this()};
    const gsize size = NvmmBuffer::struct_size();
    GstMemory* memory =
        gst_memory_new_wrapped(GstMemoryFlags{}, loan->surface.get(), size, 0, size, loan,
                               [](gpointer own) { delete static_cast<Loan*>(own); });
    gst_mini_object_set_qdata(&memory->mini_object, loan_key(), this, nullptr);
    memory->mini_object.dispose = come_back;
    return Owned<GstMemory>(memory);
  }

  /// Returns whether the memory is to be freed.
  static gboolean come_back(GstMiniObject* object) {
    auto& stock = *static_cast<Stock*>(gst_mini_object_get_qdata(object, loan_key()));
    const std::lock_guard lock(stock.mutex_);
    if (!stock.is_closed_) {
      stock.idle_.emplace_back(gst_memory_ref(GST_MEMORY_CAST(object)));
      stock.changed_.notify_all();
    }
    return stock.is_closed_;
  }

  ImageInfo frame_;
  int gpu_index_;
  guint most_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Owned<GstMemory>> idle_;
  guint made_ = 0;
  bool is_flushing_ = false;
  bool is_closed_ = false;
};

struct NvmmPool {
  GstBufferPool base;
  int gpu_index;
  ImageInfo frame;
  guint most;
  std::shared_ptr<Stock>* stock; ///< Null unless the pool has been started.
};

NvmmPool& pool_of(GstBufferPool* base) { return *reinterpret_cast<NvmmPool*>(base); }

gboolean set_config(GstBufferPool* base, GstStructure* config) {
  GstCaps* caps = nullptr;
  guint most = 0;
  if (!gst_buffer_pool_config_get_params(config, &caps, nullptr, nullptr, &most) ||
      caps == nullptr) {
    return FALSE;
  }
  try {
    pool_of(base).frame = FrameFormat(caps).image;
    pool_of(base).most = most != 0 ? most : G_MAXUINT;
    return TRUE;
  } catch (const std::exception& error) {
    GST_ERROR_OBJECT(base, "%s", error.what());
    return FALSE;
  }
}

gboolean start(GstBufferPool* base) noexcept {
  NvmmPool& pool = pool_of(base);
  pool.stock = std::make_unique<std::shared_ptr<Stock>>(
                   std::make_shared<Stock>(pool.frame, pool.gpu_index, pool.most))
                   .release();
  return TRUE;
}

gboolean stop(GstBufferPool* base) {
  const std::unique_ptr<std::shared_ptr<Stock>> stock(std::exchange(pool_of(base).stock, nullptr));
  (*stock)->close();
  return TRUE;
}

template <bool kFlushing> void set_flushing(GstBufferPool* base) {
  if (pool_of(base).stock != nullptr) {
    (*pool_of(base).stock)->set_flushing(kFlushing);
  }
}

GstFlowReturn acquire(GstBufferPool* base, GstBuffer** buffer,
                      GstBufferPoolAcquireParams* /*params*/) {
  try {
    Owned<GstMemory> memory =
        GST_BUFFER_POOL_IS_FLUSHING(base) ? nullptr : (*pool_of(base).stock)->take();
    if (!memory) {
      return GST_FLOW_FLUSHING;
    }
    *buffer = gst_buffer_new();
    gst_buffer_append_memory(*buffer, memory.release());
    return GST_FLOW_OK;
  } catch (const std::exception& error) {
    GST_ERROR_OBJECT(base, "%s", error.what());
    return GST_FLOW_ERROR;
  }
}

void init_nvmm_pool_class(gpointer type_class, gpointer /*data*/) {
  auto* pool_class = static_cast<GstBufferPoolClass*>(type_class);
  pool_class->set_config = set_config;
  pool_class->start = start;
  pool_class->stop = stop;
  pool_class->flush_start = set_flushing<true>;
  pool_class->flush_stop = set_flushing<false>;
  pool_class->acquire_buffer = acquire;
  pool_class->reset_buffer = nullptr;
  pool_class->release_buffer = [](GstBufferPool* /*pool*/, GstBuffer* buffer) {
    gst_buffer_unref(buffer);
  };
}

GType nvmm_pool_type() {
  static const GType type = g_type_register_static_simple(
      GST_TYPE_BUFFER_POOL, "GstRowflowNvmmPool", sizeof(GstBufferPoolClass), init_nvmm_pool_class,
      sizeof(NvmmPool), nullptr, GTypeFlags{});
  return type;
}

} // namespace

bool is_nvmm_pool(GstBufferPool* pool) { return G_OBJECT_TYPE(pool) == nvmm_pool_type(); }

Owned<GstBufferPool> make_nvmm_pool(int gpu_index) {
  auto* pool = static_cast<NvmmPool*>(gst_object_ref_sink(g_object_new(nvmm_pool_type(), nullptr)));
  pool->gpu_index = gpu_index;
  return Owned<GstBufferPool>(&pool->base);
}

} // namespace rowflow::gst
