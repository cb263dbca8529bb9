#include "support/padded_frame.hpp"

#include "common/arithmetic.hpp"
#include "common/text.hpp"
#include "image/views.hpp"
#include "support/images.hpp"

#include <algorithm>
#include <cstring>

namespace rowflow::test {
namespace {

using detail::concat;
using detail::round_up;

constexpr std::size_t kVectorBytes = 16;
constexpr std::size_t kMargin = 4096;

} // namespace

void copy_bytes(const Device& device, const std::uint8_t* from, Memory from_memory,
                std::uint8_t* to, Memory to_memory, std::size_t size) {
  if (from_memory != Memory::device && to_memory != Memory::device) {
    std::memcpy(to, from, size);
    return;
  }
  for (std::size_t done = 0; done < size;) {
    const std::size_t width = std::min(size - done, kMargin);
    const std::size_t rows = (size - done) / width;
    const ImageInfo info{Format::gray8, static_cast<int>(width), static_cast<int>(rows)};
    copy(device, {info, from_memory, {{{from + done, width}}}},
         {info, to_memory, {{{to + done, width}}}});
    done += width * rows;
  }
}

Storage Storage::tight(const ImageInfo& info, Memory memory) {
  Storage storage{memory, {}};
  for (int plane = 0; plane < plane_count(info.format); ++plane) {
    storage.planes.push_back({row_bytes(info, plane), 0});
  }
  return storage;
}

Storage Storage::exact(const ImageInfo& info, Memory memory) {
  Storage storage = tight(info, memory);
  storage.has_margins = false;
  return storage;
}

Storage Storage::aligned(const ImageInfo& info, Memory memory, Random& random) {
  Storage storage = tight(info, memory);
  for (Plane& plane : storage.planes) {
    plane.pitch = round_up(plane.pitch, kVectorBytes) + kVectorBytes * random.pick({0, 0, 1, 5});
    plane.offset = kVectorBytes * random.pick({0, 0, 1, 3});
  }
  return storage;
}

Storage Storage::any(const ImageInfo& info, Memory memory, Random& random) {
  const std::size_t sample = sample_size(info.format);
  Storage storage = tight(info, memory);
  for (Plane& plane : storage.planes) {
    const std::size_t odd = ((plane.pitch / sample + random.between(1, 20)) | 1U) * sample;
    plane.pitch = random.pick({plane.pitch, round_up(plane.pitch, std::size_t{4}),
                               round_up(plane.pitch + 1, 4 * kVectorBytes), odd});
    plane.offset = random.one_in(3) ? 0 : sample * random.between(1, 15);
  }
  return storage;
}

std::string Storage::to_string() const {
  std::string text = concat(rowflow::to_string(memory), has_margins ? "" : " exact");
  for (const Plane& plane : planes) {
    text += concat(" (pitch ", plane.pitch, " at +", plane.offset, ')');
  }
  return text;
}

PaddedFrame::PaddedFrame(const Device& device, const ImageInfo& info, const Storage& storage)
    : device_(&device), view_{info} {
  allocate(storage);
  upload(poison());
}

PaddedFrame::PaddedFrame(const Device& device, const ConstImageView& pixels, const Storage& storage)
    : device_(&device), view_{pixels.info} {
  allocate(storage);
  Bytes bytes = poison();
  detail::copy_on_cpu(pixels, view_in(bytes));
  upload(bytes);
}

void PaddedFrame::allocate(const Storage& storage) {
  std::size_t end = kMargin;
  for (std::size_t i = 0; i < storage.planes.size(); ++i) {
    const Storage::Plane& plane = storage.planes[i];
    view_.planes.at(i).pitch = plane.pitch;
    const std::size_t size = plane.offset + detail::plane_extent(view_, static_cast<int>(i));
    if (storage.has_margins) {
      starts_.push_back({0, end + plane.offset});
      end = round_up(end + size, kMargin) + kMargin;
    } else {
      starts_.push_back({i, plane.offset});
      buffers_.emplace_back(*device_, size, storage.memory);
    }
  }
  if (storage.has_margins) {
    buffers_.emplace_back(*device_, end, storage.memory);
  }
  view_.memory = buffers_.front().memory();
  for (std::size_t i = 0; i < starts_.size(); ++i) {
    view_.planes.at(i).data = buffers_[starts_[i].buffer].data() + starts_[i].offset;
  }
}

PaddedFrame::Bytes PaddedFrame::poison() const {
  Bytes bytes;
  for (const Buffer& buffer : buffers_) {
    bytes.emplace_back(buffer.size(), kPoison);
  }
  return bytes;
}

ImageView PaddedFrame::view_in(Bytes& bytes) const {
  ImageView view = view_;
  view.memory = Memory::host;
  for (std::size_t i = 0; i < starts_.size(); ++i) {
    view.planes.at(i).data = bytes[starts_[i].buffer].data() + starts_[i].offset;
  }
  return view;
}

void PaddedFrame::upload(const Bytes& bytes) {
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    copy_bytes(*device_, bytes[i].data(), Memory::host, buffers_[i].data(), view_.memory,
               bytes[i].size());
  }
}

PaddedFrame::Bytes PaddedFrame::download() const {
  Bytes bytes = poison();
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    copy_bytes(*device_, buffers_[i].data(), view_.memory, bytes[i].data(), Memory::host,
               bytes[i].size());
  }
  return bytes;
}

std::string PaddedFrame::faults(const ConstImageView& expected, double tolerance) const {
  Bytes bytes = download();
  const ImageView frame = view_in(bytes);
  std::string text = differences(frame, expected, tolerance);

  // With the pixels poisoned again, any other byte is padding that was written.
  Bytes clean = poison();
  detail::copy_on_cpu(view_in(clean), frame);
  const auto is_written = [](std::uint8_t byte) { return byte != kPoison; };
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes[i] == clean[i]) {
      continue;
    }
    const auto first = std::find_if(bytes[i].begin(), bytes[i].end(), is_written);
    const std::ptrdiff_t at = first - bytes[i].begin();
    std::size_t plane = i;
    while (plane + 1 < starts_.size() && starts_[plane + 1].buffer == i &&
           at + kMargin / 2 >= starts_[plane + 1].offset) {
      ++plane;
    }
    const auto pitch = static_cast<std::ptrdiff_t>(frame.planes.at(plane).pitch);
    const auto offset = at - static_cast<std::ptrdiff_t>(starts_[plane].offset);
    text += concat(std::count_if(first, bytes[i].end(), is_written),
                   " bytes of padding were written, first in plane ", plane, " at row ",
                   offset / pitch, ", byte ", offset % pitch, '\n');
  }
  return text;
}

} // namespace rowflow::test
