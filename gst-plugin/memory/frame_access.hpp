#pragma once

#include "caps/frame_layout.hpp"
#include "memory/imports.hpp"

#include <array>
#include <optional>

namespace rowflow::gst {

/// A buffer of any kind of memory as an image for one device, for as long as this object lives. It
/// never replaces the buffer's memory blocks with a merged copy.
class FrameAccess {
public:
  /// `access` is GST_MAP_READ or GST_MAP_WRITE. Throws if the buffer does not hold such a frame.
  /// A `twin` is reading the same memory, whose surface cannot be taken a second time.
  FrameAccess(GstBuffer* buffer, const FrameFormat& format, GstMapFlags access,
              const SharedDevice& device, Imports& imports, const FrameAccess* twin = nullptr);

  /// Not to be written unless the access was for that.
  [[nodiscard]] const ImageView& view() const { return view_; }
  /// Whether the frame had to be copied, to be mapped or to be turned upright.
  [[nodiscard]] bool was_copied() const { return was_copied_; }
  /// Whether it is `host` memory only until it comes round again.
  [[nodiscard]] bool awaits_pinning() const { return awaits_pinning_; }

private:
  class Mapping {
  public:
    Mapping(Owned<GstMemory> memory, int flags);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    [[nodiscard]] GstMemory* memory() const { return memory_.get(); }
    [[nodiscard]] std::uint8_t* data() const { return map_.data; }

  private:
    Owned<GstMemory> memory_;
    GstMapInfo map_{};
  };

  struct Leased {
    Imports::Identity identity;
    ImageView whole;
  };

  void reach_nvmm(const FrameFormat& format);
  /// False unless each plane lies in one dma-buf.
  bool reach_dmabuf(const FrameLayout& layout);
  void reach_by_mapping(const FrameLayout& layout, MemoryKind kind);
  /// The SDK has no negative pitches.
  void reach_by_copying(const FrameLayout& layout);
  Memory map_plane(const FrameLayout& layout, int index, MemoryKind kind);
  /// False if the twin has the memory as another frame.
  bool lease(GstMemory* memory, Imports::Tenure tenure, const Imports::Identity& identity,
             const std::function<Surface()>& import);

  GstBuffer* buffer_;
  GstMapFlags access_;
  const SharedDevice& device_;
  Imports& imports_;
  std::array<std::optional<Mapping>, kMaxPlanes> mappings_;
  std::optional<Imports::Use> use_;
  std::optional<Lease> lease_;
  std::optional<Leased> leased_; ///< By this or by its twin.
  ImageView view_;
  bool was_copied_ = false;
  bool awaits_pinning_ = false;
};

} // namespace rowflow::gst
