#include "memory/imports.hpp"

#include "common/log.hpp"
#include "memory/allocator.hpp"

#include <rowflow/error.hpp>

#include <algorithm>
#include <list>
#include <tuple>
#include <utility>

namespace rowflow::gst {
namespace {

constexpr std::size_t kMostSightings = 256;

/// Other allocators, such as those of files and of OpenGL, may map elsewhere each time.
bool keeps_its_address(GstMemory* memory) {
  return gst_memory_is_type(memory, GST_ALLOCATOR_SYSMEM) ||
         gst_memory_is_type(memory, "V4l2Memory") || gst_memory_is_type(memory, kMemoryType);
}

GQuark record_key() {
  static const GQuark key = g_quark_from_static_string("rowflow-imports");
  return key;
}

/// Held while a memory gains or loses its record.
std::mutex attaching;

GstMiniObject* whole_of(GstMemory* memory) {
  return GST_MINI_OBJECT_CAST(memory->parent != nullptr ? memory->parent : memory);
}

} // namespace

struct Imports::Record {
  struct Entry {
    SharedDevice device;
    Identity identity;
    Surface surface;
    bool is_ours;
  };

  void release_inputs() {
    const std::lock_guard lock(mutex);
    surfaces.remove_if([](const Entry& entry) { return !entry.is_ours; });
  }

  std::mutex mutex;
  std::list<Entry> surfaces;
  bool has_been_imported = false;

  SharedDevice pinned_by;
  std::optional<Registration> pinned;
  bool cannot_be_pinned = false;
  /// One large read of a file holds many frames, and behind a tee many elements see each one.
  std::vector<std::pair<const Imports*, const std::uint8_t*>> sightings;
};

std::shared_ptr<Imports::Record> Imports::record_of(GstMemory* memory) {
  using Held = std::shared_ptr<Record>;
  // GStreamer calls this before the memory's own `free`.
  const auto release = [](gpointer data) {
    const std::unique_ptr<Held> held(static_cast<Held*>(data));
    const std::lock_guard lock((*held)->mutex);
    (*held)->surfaces.clear();
    (*held)->pinned.reset();
  };

  GstMiniObject* whole = whole_of(memory);
  const std::lock_guard lock(attaching);
  auto* held = static_cast<Held*>(gst_mini_object_get_qdata(whole, record_key()));
  if (held == nullptr) {
    held = new Held(std::make_shared<Record>());
    gst_mini_object_set_qdata(whole, record_key(), held, release);
  }
  return *held;
}

void Imports::end_with(GstBuffer* pooled, GstMemory* memory) {
  struct Tie {
    GstBuffer* buffer;
    std::weak_ptr<Record> record;
  };
  // GStreamer calls this while the buffer still has its memory.
  const auto release = [](gpointer data) {
    const std::unique_ptr<Tie> tie(static_cast<Tie*>(data));
    const std::shared_ptr<Record> record = tie->record.lock();
    if (!record) {
      return;
    }
    record->release_inputs();
    // The record itself would be lost with such a memory.
    if (gst_buffer_n_memory(tie->buffer) > 0) {
      GstMiniObject* whole = whole_of(gst_buffer_peek_memory(tie->buffer, 0));
      const std::lock_guard lock(attaching);
      const auto* held =
          static_cast<std::shared_ptr<Record>*>(gst_mini_object_get_qdata(whole, record_key()));
      if (held != nullptr && *held == record) {
        gst_mini_object_set_qdata(whole, record_key(), nullptr, nullptr);
      }
    }
  };

  static const GQuark key = g_quark_from_static_string("rowflow-pooled-imports");
  static std::mutex tying; // Behind a tee, two elements meet the buffer at once.
  const std::shared_ptr<Record> record = record_of(memory);
  const std::lock_guard lock(tying);
  const auto* tie = static_cast<Tie*>(gst_mini_object_get_qdata(&pooled->mini_object, key));
  if (tie == nullptr || tie->record.lock() != record) {
    gst_mini_object_set_qdata(&pooled->mini_object, key, new Tie{pooled, record}, release);
  }
}

Imports::Use::Use(std::shared_ptr<Record> record)
    : record_(std::move(record)), lock_(record_->mutex) {}

Imports::Use::~Use() {
  if (lock_.owns_lock() && ends_with_frame_) {
    record_->surfaces.pop_back();
  }
}

Imports::Use Imports::use(GstMemory* memory, Tenure tenure, const SharedDevice& device,
                          const Identity& identity, const std::function<Surface()>& import) {
  const std::shared_ptr<Record> record = record_of(memory);
  const bool is_ours = tenure == Tenure::ours;
  if (!is_ours) {
    note_input(record);
  }
  Use use(record);
  record->surfaces.remove_if([&](const Record::Entry& entry) {
    return entry.identity != identity || entry.surface.is_stale();
  });
  for (Record::Entry& entry : record->surfaces) {
    if (entry.device->shares_addresses_with(*device)) {
      use.surface_ = &entry.surface;
      return use;
    }
  }
  use.surface_ =
      &record->surfaces.emplace_back(Record::Entry{device, identity, import(), is_ours}).surface;
  const bool comes_again =
      std::exchange(record->has_been_imported, true) || tenure == Tenure::pooled;
  use.ends_with_frame_ = !is_ours && !(comes_again && controls_.keep_registrations);
  controls_.counters.add(&Stats::registrations, use.surface_->is_registered() ? 1 : 0);
  return use;
}

void Imports::note_input(const std::shared_ptr<Record>& record) {
  const auto is_gone_or_same = [&](const std::weak_ptr<Record>& known) {
    const std::shared_ptr<Record> alive = known.lock();
    return !alive || alive == record;
  };
  inputs_.erase(std::remove_if(inputs_.begin(), inputs_.end(), is_gone_or_same), inputs_.end());
  inputs_.push_back(record);
}

ImageView Imports::spare_frame(const SharedDevice& device, const ImageInfo& info) {
  const auto shape = [](const ImageInfo& of) {
    return std::tuple(of.format, of.width, of.height, of.packing);
  };
  if (!spare_ || spare_device_ != device || shape(spare_->info()) != shape(info)) {
    spare_.reset();
    spare_device_ = device;
    // Allocating pinned memory would wait for a resident kernel, and strips are copied anyway.
    spare_.emplace(device->device, info, controls_.continuous ? Memory::host : Memory::mapped);
  }
  return spare_->view();
}

void Imports::release_inputs() {
  for (const std::weak_ptr<Record>& known : std::exchange(inputs_, {})) {
    if (const std::shared_ptr<Record> record = known.lock()) {
      record->release_inputs();
    }
  }
  is_waiting_ = false; // Upstream is about to free its pool, however it reuses memory.
}

Imports::Pinning Imports::pin(GstMemory* memory, std::uint8_t* data, const SharedDevice& device) {
  // Pinning would wait for a resident kernel, whose rows are copied anyway.
  const bool is_resident = controls_.continuous && controls_.stream_mode == StreamMode::resident;
  if (!device->is_gpu() || is_resident || !controls_.keep_registrations ||
      !keeps_its_address(memory)) {
    return {};
  }
  const std::shared_ptr<Record> record = record_of(memory);
  const std::lock_guard lock(record->mutex);
  if (!record->pinned && !record->cannot_be_pinned) {
    auto& sightings = record->sightings;
    const std::pair<const Imports*, const std::uint8_t*> sighting(this, data);
    if (std::find(sightings.begin(), sightings.end(), sighting) == sightings.end()) {
      if (sightings.size() < kMostSightings) {
        sightings.push_back(sighting);
      }
      if (!std::exchange(is_waiting_, true)) {
        awaited_ = record;
      }
      return {Memory::host, true};
    }
    try {
      record->pinned_by = device;
      record->pinned.emplace(device->device, data - memory->offset, memory->maxsize);
      controls_.counters.add(&Stats::registrations,
                             record->pinned->memory() == Memory::mapped ? 1 : 0);
    } catch (const Error& error) {
      GST_INFO("cannot pin a frame of %s: %s", memory->allocator->mem_type, error.what());
      record->cannot_be_pinned = true;
    }
  }
  is_waiting_ = is_waiting_ && awaited_.lock() != record;
  return {record->pinned ? record->pinned->memory() : Memory::host, false};
}

} // namespace rowflow::gst
