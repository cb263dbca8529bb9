#pragma once

#include <rowflow/device.hpp>
#include <rowflow/format.hpp>
#include <rowflow/memory.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace rowflow {

template <class Byte> struct BasicPlane {
  Byte* data = nullptr;  ///< Needs only the alignment of one sample.
  std::size_t pitch = 0; ///< Bytes from one row to the next.

  [[nodiscard]] Byte* row(int y) const { return data + static_cast<std::size_t>(y) * pitch; }
};

/// A frame in memory that someone else owns. Rowflow never writes the padding between rows.
template <class Byte> struct BasicImageView {
  ImageInfo info;
  Memory memory = Memory::host;
  std::array<BasicPlane<Byte>, kMaxPlanes> planes{};

  template <class Const, class = std::enable_if_t<std::is_same_v<Const, const Byte>>>
  operator BasicImageView<Const>() const {
    BasicImageView<Const> view{info, memory, {}};
    for (std::size_t i = 0; i < planes.size(); ++i) {
      view.planes[i] = {planes[i].data, planes[i].pitch};
    }
    return view;
  }
};

using ImageView = BasicImageView<std::uint8_t>;
using ConstImageView = BasicImageView<const std::uint8_t>;

/// A part of a frame, as an image of its own. It must start on a chroma sample.
ROWFLOW_API ImageView region(const ImageView& view, const Rect& rect);
ROWFLOW_API ConstImageView region(const ConstImageView& view, const Rect& rect);
/// What converts to both kinds of view, as an `Image` or a `WriteLease` does, gives a writable one.
template <class Frame, class = std::enable_if_t<std::is_convertible_v<Frame&, ImageView>>>
ImageView region(Frame&& frame, const Rect& rect) {
  const ImageView view = frame;
  return region(view, rect);
}

/// A frame that owns its memory. Its rows are aligned for the fastest kernels, and its pixels
/// start uninitialised.
class ROWFLOW_API Image {
public:
  Image(const Device& device, const ImageInfo& info, Memory memory = Memory::mapped);
  Image(Image&& other) noexcept;
  Image& operator=(Image&& other) noexcept;
  ~Image();

  [[nodiscard]] const ImageInfo& info() const;
  [[nodiscard]] ImageView view();
  [[nodiscard]] ConstImageView view() const;

  operator ImageView() { return view(); }
  operator ConstImageView() const { return view(); }

private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// Copies pixels between frames of one format and size, in any kinds of memory, and waits.
ROWFLOW_API void copy(const Device& device, const ConstImageView& from, const ImageView& to);

} // namespace rowflow
