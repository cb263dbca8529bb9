#include "caps/raw_rows.hpp"

#include <algorithm>
#include <vector>

namespace rowflow::gst::raw_rows {
namespace {

constexpr std::size_t kPage = 4096;
/// Few drivers align rows to more bytes than this.
constexpr std::size_t kCommonAlignment = 256;
/// A driver that lets its user choose the stride, as a Jetson's does, wants a multiple of this.
constexpr std::size_t kChosenStrideStep = 32;

constexpr Packing kPackings[] = {Packing::mipi10, Packing::lsb10,  Packing::mipi12,
                                 Packing::lsb12,  Packing::gige10, Packing::gige12};

std::size_t round_up(std::size_t value, std::size_t step) {
  return (value + step - 1) / step * step;
}

ImageInfo packed_as(ImageInfo image, Packing packing) {
  image.packing = packing;
  return image;
}

/// The usual stride, and then the row rounded up to each power of two, in bytes and in pixels. The
/// commonest come first.
std::vector<std::size_t> aligned_strides(const ImageInfo& image, std::size_t most_alignment) {
  std::vector<std::size_t> strides{usual_stride(image)};
  for (const std::size_t bytes : {1, 64, 32, 16, 256, 128, 8, 4, 2, 512, 1024, 2048, 4096}) {
    if (bytes <= most_alignment) {
      strides.push_back(round_up(row_bytes(image), bytes));
    }
  }
  for (const std::size_t pixels : {16, 32, 64, 8}) {
    ImageInfo wider = image;
    wider.width = static_cast<int>(round_up(image.width, pixels));
    strides.push_back(row_bytes(wider));
  }
  return strides;
}

/// Whether the buffer is just those rows, or the pages that hold them.
bool fills(std::size_t size, std::size_t stride, const ImageInfo& image) {
  return size == stride * image.height || size == round_up(stride * image.height, kPage);
}

bool has_common_rows(std::size_t size, const ImageInfo& image) {
  const std::vector<std::size_t> strides = aligned_strides(image, kCommonAlignment);
  return std::any_of(strides.begin(), strides.end(),
                     [&](std::size_t stride) { return fills(size, stride, image); });
}

bool has_bare_rows(std::size_t size, const ImageInfo& image) {
  return size == row_bytes(image) * image.height || size == usual_stride(image) * image.height;
}

} // namespace

std::size_t usual_stride(const ImageInfo& image) {
  return image.packing != Packing::none ? round_up(row_bytes(image), 4)
                                        : round_up(image.width, 4) * sample_size(image.format);
}

std::size_t stride_in(std::size_t size, const ImageInfo& image) {
  const std::vector<std::size_t> strides = aligned_strides(image, kPage);
  const std::size_t even = size / image.height;
  if (size % image.height == 0 && even >= row_bytes(image) &&
      (even % kChosenStrideStep == 0 || std::count(strides.begin(), strides.end(), even) > 0)) {
    return even;
  }
  // Something follows the picture: the rest of a page, or more rows, such as a sensor's own data.
  for (const std::size_t stride : strides) {
    if (fills(size, stride, image) || (size % stride == 0 && size > stride * image.height)) {
      return stride;
    }
  }
  return even >= usual_stride(image) ? usual_stride(image) : row_bytes(image);
}

bool is_packed_otherwise(std::size_t size, const ImageInfo& image) {
  const ImageInfo unpacked = packed_as(image, Packing::none);
  if (has_bare_rows(size, image)) {
    return false;
  }
  if (has_bare_rows(size, unpacked)) {
    return true;
  }
  return !has_common_rows(size, image) &&
         (size > row_bytes(unpacked) * image.height ||
          std::any_of(std::begin(kPackings), std::end(kPackings),
                      [&](Packing other) { return has_bare_rows(size, packed_as(image, other)); }));
}

std::string advice_on_packing(std::size_t size, const ImageInfo& image) {
  if (image.format != Format::gray16) {
    return {};
  }
  const bool unpacks = image.packing != Packing::none;
  if (size >= row_bytes(packed_as(image, Packing::none)) * image.height) {
    return unpacks ? ". It has 16 bits for each sample, so take unpack out of the chain." : "";
  }
  for (const auto fits : {has_bare_rows, has_common_rows}) {
    std::string stages;
    for (const Packing packing : kPackings) {
      if (fits(size, packed_as(image, packing))) {
        stages +=
            (stages.empty() ? "unpack(" : " or unpack(") + std::string(to_string(packing)) + ')';
      }
    }
    if (!stages.empty()) {
      return ". It has the size of packed samples, for a chain that starts with " + stages + '.';
    }
  }
  const bool may_be_packed = size >= row_bytes(packed_as(image, Packing::lsb10)) * image.height;
  return !unpacks && may_be_packed ? ". If its samples are packed, start the chain with unpack."
                                   : "";
}

} // namespace rowflow::gst::raw_rows
