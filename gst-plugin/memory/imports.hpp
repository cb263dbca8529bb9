#pragma once

#include "common/controls.hpp"
#include "common/shared_device.hpp"

#include <rowflow/surface.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

namespace rowflow::gst {

/// What it took to reach others' memory, kept on each GstMemory for as long as that lives. So it is
/// undone before the memory is freed, a reused address or descriptor is never taken for the old
/// one, and all elements that meet the memory share one registration.
class Imports {
  struct Record;

public:
  /// Whatever tells one frame in a memory from another.
  using Identity = std::array<std::uint64_t, 3 + 3 * kMaxPlanes>;

  /// How long an import lasts.
  enum class Tenure {
    ours,   ///< As long as its memory, which is of one of our own pools.
    pooled, ///< The same, or until `release_inputs`.
    /// For one frame, and as `pooled` if the memory comes again. Whoever wrapped an NvBufSurface
    /// for one frame may destroy it before the GstMemory, and undoing an import reads the surface.
    unpooled,
  };

  /// A surface, which no other thread uses or releases meanwhile.
  class Use {
  public:
    Use(Use&&) = default;
    ~Use();

    [[nodiscard]] Surface& surface() const { return *surface_; }

  private:
    friend Imports;
    explicit Use(std::shared_ptr<Record> record);

    std::shared_ptr<Record> record_;
    std::unique_lock<std::mutex> lock_;
    bool ends_with_frame_ = false;
    Surface* surface_ = nullptr;
  };

  struct Pinning {
    Memory memory = Memory::host;
    bool is_pending = false; ///< It will be pinned if it comes round again.
  };

  explicit Imports(Controls& controls) : controls_(controls) {}
  Imports(const Imports&) = delete;
  Imports& operator=(const Imports&) = delete;
  ~Imports() { release_inputs(); }

  /// Calls `import` unless `memory` has a surface of this identity for the device.
  Use use(GstMemory* memory, Tenure tenure, const SharedDevice& device, const Identity& identity,
          const std::function<Surface()>& import);

  /// Has the imports of `memory` end no later than a buffer of a pool. NVIDIA's decoder frees its
  /// buffers, then their memory with no notice to anyone, and then its surfaces.
  static void end_with(GstBuffer* pooled, GstMemory* memory);

  /// For system memory that is mapped at `data`. Pinning takes as long as many copies, so it waits
  /// until the same frame of the memory comes a second time.
  Pinning pin(GstMemory* memory, std::uint8_t* data, const SharedDevice& device);
  /// Whether memory that was waiting for its second time has been freed instead.
  [[nodiscard]] bool has_waited_in_vain() const { return is_waiting_ && awaited_.expired(); }

  /// For pixels that cannot be used where they lie. It is the same memory at each call.
  ImageView spare_frame(const SharedDevice& device, const ImageInfo& info);

  /// Lets go of upstream's surfaces. A decoder may destroy them before it frees their GstMemory.
  void release_inputs();

private:
  static std::shared_ptr<Record> record_of(GstMemory* memory);
  void note_input(const std::shared_ptr<Record>& record);

  Controls& controls_;
  std::vector<std::weak_ptr<Record>> inputs_;
  std::weak_ptr<Record> awaited_;
  bool is_waiting_ = false;
  SharedDevice spare_device_;
  std::optional<Image> spare_;
};

} // namespace rowflow::gst
