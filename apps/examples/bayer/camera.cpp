#include "bayer/camera.hpp"

#include <linux/videodev2.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <map>
#include <system_error>

namespace example {
namespace {

std::size_t round_up(std::size_t size, std::size_t step) { return (size + step - 1) / step * step; }

/// One of V4L2's structs that begin with the type of a stream.
template <class Request> Request for_capture() {
  Request request{};
  request.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  return request;
}

} // namespace

BayerCamera::BayerCamera(const rowflow::Device& device, const std::string& path, int width,
                         int height)
    : file_(std::fopen(path.c_str(), "r+e"), std::fclose) {
  if (!file_) {
    throw std::system_error(errno, std::generic_category(), "cannot open '" + path + '\'');
  }
  v4l2_capability driver{};
  call(VIDIOC_QUERYCAP, &driver, "it is not a V4L2 device");
  if ((driver.device_caps & V4L2_CAP_VIDEO_CAPTURE) == 0) {
    throw std::runtime_error("it is not a single-planar capture device");
  }
  is_jetson_ = std::string_view(reinterpret_cast<const char*>(driver.driver)) == "tegra-video";
  choose_format(width, height);

  auto buffers = for_capture<v4l2_requestbuffers>();
  buffers.memory = V4L2_MEMORY_USERPTR;
  buffers.count = 4;
  call(VIDIOC_REQBUFS, &buffers, "the driver does not take the application's buffers");
  for (unsigned index = 0; index < buffers.count; ++index) {
    // Ordinary whole pages suit any driver. Pinning them once lets a GPU read them in place.
    decltype(Slot::pages) pages(
        static_cast<std::uint8_t*>(std::aligned_alloc(getpagesize(), slot_bytes_)), std::free);
    if (!pages) {
      throw std::bad_alloc();
    }
    rowflow::Registration pinned(device, pages.get(), slot_bytes_);
    slots_.push_back({std::move(pages), std::move(pinned)});
    queue(index);
  }
  call(VIDIOC_STREAMON, &buffers.type, "cannot start the capture");
}

void BayerCamera::choose_format(int width, int height) {
  const std::map<std::uint32_t, rowflow::Mosaic> mosaics{
      {V4L2_PIX_FMT_SRGGB10, rowflow::Mosaic::rggb},
      {V4L2_PIX_FMT_SBGGR10, rowflow::Mosaic::bggr},
      {V4L2_PIX_FMT_SGRBG10, rowflow::Mosaic::grbg},
      {V4L2_PIX_FMT_SGBRG10, rowflow::Mosaic::gbrg}};
  auto offered = for_capture<v4l2_fmtdesc>();
  for (; mosaics.count(offered.pixelformat) == 0; ++offered.index) {
    call(VIDIOC_ENUM_FMT, &offered, "the camera has no unpacked 10-bit Bayer format");
  }
  auto format = for_capture<v4l2_format>();
  v4l2_pix_format& frame = format.fmt.pix;
  frame.width = width;
  frame.height = height;
  frame.pixelformat = offered.pixelformat;
  frame.field = V4L2_FIELD_NONE;
  call(VIDIOC_TRY_FMT, &format, "cannot choose a size");

  // A Jetson's hardware needs rows of a multiple of 64 bytes, and must not hand its frames to
  // Argus.
  frame.bytesperline = round_up(2 * frame.width, 64);
  set_control("Preferred Stride", frame.bytesperline);
  set_control("Bypass Mode", 0);
  call(VIDIOC_S_FMT, &format, "cannot set the format");

  // The driver has the last word on all of these.
  info_ = {rowflow::Format::gray16, static_cast<int>(frame.width), static_cast<int>(frame.height)};
  info_.mosaic = mosaics.at(frame.pixelformat);
  info_.bits = 10;
  pitch_ = frame.bytesperline;
  slot_bytes_ = round_up(frame.sizeimage, getpagesize());
}

/// Does nothing if the driver has no control of this name.
void BayerCamera::set_control(std::string_view name, int value) const {
  v4l2_queryctrl control{};
  while (control.id |= V4L2_CTRL_FLAG_NEXT_CTRL,
         ioctl(descriptor(), VIDIOC_QUERYCTRL, &control) == 0) {
    if (name == reinterpret_cast<const char*>(control.name)) {
      v4l2_control setting{control.id, value};
      call(VIDIOC_S_CTRL, &setting, "cannot set a control");
    }
  }
}

void BayerCamera::capture(const std::function<void(const rowflow::ConstImageView&)>& use) {
  constexpr int kPatienceMs = 5000;
  constexpr int kMostDamagedFrames = 30;
  for (int damaged = 0; damaged < kMostDamagedFrames; ++damaged) {
    pollfd ready{descriptor(), POLLIN, 0};
    if (poll(&ready, 1, kPatienceMs) == 0) {
      throw std::runtime_error("the camera gave no frame for 5 seconds");
    }
    auto buffer = for_capture<v4l2_buffer>();
    buffer.memory = V4L2_MEMORY_USERPTR;
    call(VIDIOC_DQBUF, &buffer, "cannot take a frame");
    const bool is_whole = (buffer.flags & V4L2_BUF_FLAG_ERROR) == 0;
    if (is_whole) {
      const Slot& slot = slots_.at(buffer.index);
      rowflow::ConstImageView frame{info_, slot.pinned.memory(), {}};
      frame.planes[0] = {slot.pages.get(), pitch_};
      use(frame);
    }
    queue(buffer.index);
    if (is_whole) {
      return;
    }
  }
  throw std::runtime_error("the camera gives only damaged frames");
}

void BayerCamera::queue(unsigned index) const {
  auto buffer = for_capture<v4l2_buffer>();
  buffer.memory = V4L2_MEMORY_USERPTR;
  buffer.index = index;
  buffer.m.userptr = reinterpret_cast<std::uintptr_t>(slots_[index].pages.get());
  buffer.length = slot_bytes_;
  call(VIDIOC_QBUF, &buffer, "cannot queue a buffer");
}

void BayerCamera::call(unsigned long request, void* argument, const char* what) const {
  if (ioctl(descriptor(), request, argument) != 0) {
    throw std::system_error(errno, std::generic_category(), what);
  }
}

} // namespace example
