#include "backends/reference/planes.hpp"

#include "common/text.hpp"
#include "image/layout.hpp"
#include "image/packing.hpp"

#include <algorithm>
#include <cstring>
#include <new>

namespace rowflow::detail::reference {

void Plane::resize(int width, int height) {
  try {
    samples_.resize(std::max(samples_.size(), static_cast<std::size_t>(width) * height));
  } catch (const std::bad_alloc&) {
    fail(ErrorCode::out_of_memory, "not enough memory for a frame of ", width, 'x', height,
         " on the reference back end");
  }
  width_ = width;
  height_ = height;
}

void unpack(const ConstImageView& image, Planes& planes) {
  if (image.info.packing != Packing::none) {
    planes[0].resize(image.info.width, image.info.height);
    return planes[0].each(
        [&, packed = packed_layout(image.info.packing)](int x, int y, float& sample) {
          sample = static_cast<float>(kernels::packed_at(packed, image.planes[0].row(y), x));
        });
  }
  const Layout& layout = layout_of(image.info.format);
  for (int channel = 0; channel < layout.channels(); ++channel) {
    const Component component = layout.components[channel];
    Plane& plane = planes.at(channel);
    plane.resize(subsampled(image.info.width, component.shift_x),
                 subsampled(image.info.height, component.shift_y));
    with_sample_type(layout.type, [&](auto sample) {
      for (int y = 0; y < plane.height(); ++y) {
        const std::uint8_t* row = image.planes.at(component.plane).row(y);
        for (int x = 0; x < plane.width(); ++x) {
          std::memcpy(&sample, row + (component.offset + x * component.step) * sizeof sample,
                      sizeof sample);
          plane.row(y)[x] = sample;
        }
      }
    });
  }
}

void pack(const Planes& planes, const ImageView& image, int top) {
  const Layout& layout = layout_of(image.info.format);
  for (int channel = 0; channel < layout.channels(); ++channel) {
    const Component component = layout.components[channel];
    const Plane& plane = planes.at(channel);
    const int spare = channel == 0 && layout.packs_chroma() ? plane.width() % 2 : 0;
    with_sample_type(layout.type, [&](auto sample) {
      for (int y = 0; y < subsampled(image.info.height, component.shift_y); ++y) {
        const float* samples = plane.row((top >> component.shift_y) + y);
        std::uint8_t* row = image.planes.at(component.plane).row(y);
        for (int x = 0; x < plane.width() + spare; ++x) {
          sample = static_cast<decltype(sample)>(samples[std::min(x, plane.width() - 1)]);
          std::memcpy(row + (component.offset + x * component.step) * sizeof sample, &sample,
                      sizeof sample);
        }
      }
    });
  }
}

} // namespace rowflow::detail::reference
