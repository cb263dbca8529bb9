#pragma once

#include <rowflow/error.hpp>
#include <rowflow/format.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rowflow::detail {

enum class Family { gray, yuv, rgb };
enum class SampleType { u8, u16, f32 };

/// Where one channel's samples lie. Offsets and steps count samples, not bytes.
struct Component {
  int plane = 0;
  int offset = 0;
  int step = 1;
  int shift_x = 0; ///< The channel is subsampled by 2 to this power.
  int shift_y = 0;
};

/// A format as data. Channels are in the order Y, U, V or R, G, B, A, whatever the storage.
struct Layout {
  Format format;
  std::string_view name;
  Family family;
  SampleType type;
  std::vector<Component> components;
  int bits = 0;  ///< That a sample uses, if that is fewer than its type has.
  int shift = 0; ///< The unused bits below those.

  /// The leading channels, on which operators work. The rest are chroma or alpha.
  [[nodiscard]] int active_channels() const { return family == Family::rgb ? 3 : 1; }
  [[nodiscard]] int channels() const { return static_cast<int>(components.size()); }
  /// Whether luma and subsampled chroma share one plane, as in YUY2. At an odd width, each row
  /// then ends with a spare luma sample, which is written as a repeat of the last pixel.
  [[nodiscard]] bool packs_chroma() const {
    return family == Family::yuv && components[1].plane == 0;
  }
};

/// In pixels, from the middle of those that share the sample.
inline constexpr float kFarthestSiting = 2;

const Layout& layout_of(Format format);

inline SampleType sample_type(const ImageInfo& info) { return layout_of(info.format).type; }
inline bool is_yuv(const ImageInfo& info) { return layout_of(info.format).family == Family::yuv; }

inline bool is_interlaced(const ImageInfo& info) { return info.fields != FieldOrder::progressive; }

inline int field_count(const ImageInfo& info) { return is_interlaced(info) ? 2 : 1; }

/// The order once even and odd rows have changed places.
constexpr FieldOrder swapped(FieldOrder order) {
  return order == FieldOrder::top_first      ? FieldOrder::bottom_first
         : order == FieldOrder::bottom_first ? FieldOrder::top_first
                                             : order;
}

constexpr int sample_size(SampleType type) {
  return type == SampleType::u8 ? 1 : type == SampleType::u16 ? 2 : 4;
}

/// The most that the type holds: 255 or 65535, or for floats 1. `Levels` has a frame's white.
constexpr int sample_max(SampleType type) {
  return type == SampleType::u8 ? 255 : type == SampleType::u16 ? 65535 : 1;
}

/// Calls `visit` with a value of the C++ type of the samples.
template <class Visitor> auto with_sample_type(SampleType type, const Visitor& visit) {
  return type == SampleType::u8    ? visit(std::uint8_t{})
         : type == SampleType::u16 ? visit(std::uint16_t{})
                                   : visit(float{});
}

/// A side of a subsampled channel, rounded up.
constexpr int subsampled(int side, int shift) { return (side + (1 << shift) - 1) >> shift; }

/// The same rectangle in a channel's own samples.
Rect subsampled(const Rect& rect, const Component& component);

/// Bytes of pixels in all planes.
std::uint64_t frame_bytes(const ImageInfo& info);

/// Such as "1920x1080 nv12".
std::string describe(const ImageInfo& info);

bool same_shape(const ImageInfo& a, const ImageInfo& b);

/// Throws with `code` unless `rect` lies inside the frame. `what` names it in the message.
void require_inside(const Rect& rect, const ImageInfo& info, std::string_view what, ErrorCode code);
/// Throws likewise unless `rect` starts on a chroma sample.
void require_chroma_origin(const Rect& rect, const ImageInfo& info, std::string_view what,
                           ErrorCode code);

} // namespace rowflow::detail
