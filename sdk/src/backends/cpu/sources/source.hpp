#pragma once

#include "backends/cpu/rows/plane.hpp"
#include "graph/kinds.hpp"
#include "graph/resampling.hpp"

namespace rowflow::detail::cpu {

/// The part of a pass's input that it reads.
struct Reading {
  Format format;
  int left; ///< On a chroma sample.
  int width;
  Row height;
  std::optional<Transpose> turn;     ///< Only of the whole input.
  const Resample* remap = nullptr;   ///< The size is then that of its result.
  Packing packing = Packing::none;   ///< Only of the whole input.
  std::optional<std::size_t> load{}; ///< Set for one of the work's `loads`, in place of its input.
  bool prefetches = true;            ///< One reader of an image does so for all.
};

/// The work's input, where it lies if it can be.
Planes source(Context& context, const Reading& reading);

/// Between U V and V U.
Plane swapped_pairs(Context& context, const Plane& pairs);

/// Where a row of a frame or of a stream's ring lies. `shift` is its plane's subsampling.
template <class Byte>
Byte* stored_row(const BasicImageView<Byte>& view, Row origin, int plane, int shift, Row y) {
  const int rows = subsampled(view.info.height, shift);
  const auto slot = static_cast<int>(y - (origin >> shift));
  return view.planes[plane].row(slot >= 0 && slot < rows ? slot : (slot % rows + rows) % rows);
}

/// `dropped_rows` is how many the crop takes away in all, since a stream has no height.
Plane cropped(const Plane& input, const Rect& rect, int dropped_rows);
Plane flipped(Context& context, const Plane& input, Orientation way);

/// One plane of the work's input, turned. `stored` is its shape.
Plane transposed(Context& context, int plane, const Plane& stored, Transpose turn);

/// The same rows for several readers, whose calls lie fewer than `slots` rows apart.
Plane remembered(Context& context, const Plane& input, int slots);

/// `input` is read from a frame like `stored`, or is `gray` of that, so a row outlasts calls that
/// have other rooms. `channel` is its first.
Plane resized(Context& context, const Plane& input, const ImageInfo& stored, const Resample& gather,
              int channel);

/// The same for a resize whose taps are listed.
Plane resized_by_lists(Context& context, const Plane& input, const Resample& gather, int channel);
/// The plane of the work's input that holds `channel`, remapped, in the form that it is stored in.
Plane remapped(Context& context, const Resample& gather, const Component& channel);

/// What lies outside the picture, as the bytes of one pixel.
class FillPixel {
public:
  void set(SampleType type, int index, float value) {
    with_sample_type(type, [&](auto sample) {
      sample = static_cast<decltype(sample)>(value);
      std::memcpy(&bytes_.at(index * sizeof sample), &sample, sizeof sample);
    });
  }
  [[nodiscard]] const u8* bytes() const { return bytes_.data(); }

private:
  std::array<u8, 8> bytes_{};
};

/// For the plane whose first channel is `first_channel`.
inline FillPixel fill_pixel(const Resample& gather, const Plane& plane, int first_channel) {
  const Layout& layout = layout_of(gather.input.format);
  FillPixel fill;
  for (int i = 0; i < plane.step; ++i) {
    fill.set(plane.type, layout.family == Family::rgb ? layout.components[i].offset : i,
             gather.fill.at(first_channel + i));
  }
  return fill;
}

} // namespace rowflow::detail::cpu
