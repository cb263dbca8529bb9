// Reaches the pixels of a dma-buf, by the best route that the platform has.

#include "common/text.hpp"
#include "image/views.hpp"
#include "import/imported.hpp"

#include <fcntl.h>
#include <linux/dma-buf.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <limits>

namespace rowflow::detail {
namespace {

/// A frame in dma-bufs, checked, with descriptors of our own.
struct Dmabuf {
  struct File {
    int given;
    int fd;
    std::size_t size;
    bool is_writable;
    Hold closer;
  };

  Dmabuf(const ImageInfo& frame, const std::array<DmabufPlane, kMaxPlanes>& given)
      : info(frame), planes(given) {
    for (int index = 0; index < plane_count(info.format); ++index) {
      const DmabufPlane& plane = planes.at(index);
      const std::size_t size = open(plane.fd).size;
      const std::size_t row = row_bytes(info, index);
      if (plane.pitch < row ||
          plane.pitch > std::size_t{std::numeric_limits<std::int32_t>::max()} ||
          plane.offset > size ||
          plane.pitch * (plane_height(info, index) - 1) + row > size - plane.offset) {
        fail(ErrorCode::invalid_argument, "plane ", index, ", with rows of ", row,
             " bytes at offset ", plane.offset, " and pitch ", plane.pitch,
             ", does not fit its dma-buf of ", size, " bytes");
      }
    }
  }

  /// Has `start_of` reach each file once, and places the planes in them.
  template <class StartOf> ImageView lay_out(const StartOf& start_of) const {
    ImageView view{info};
    for (const File& file : files) {
      std::uint8_t* start = start_of(file);
      for (int index = 0; index < plane_count(info.format); ++index) {
        if (const DmabufPlane& plane = planes.at(index); plane.fd == file.given) {
          view.planes.at(index) = {start + plane.offset, plane.pitch};
        }
      }
    }
    return view;
  }

  ImageInfo info;
  std::array<DmabufPlane, kMaxPlanes> planes;
  std::vector<File> files;

private:
  const File& open(int given) {
    const auto known = std::find_if(files.begin(), files.end(),
                                    [&](const File& file) { return file.given == given; });
    if (known != files.end()) {
      return *known;
    }
    struct stat status {};
    const int fd = fstat(given, &status) == 0 ? fcntl(given, F_DUPFD_CLOEXEC, 0) : -1;
    if (fd < 0) {
      fail(ErrorCode::invalid_argument, "cannot use dma-buf descriptor ", given, ": ",
           std::strerror(errno));
    }
    return files.emplace_back(File{given, fd, static_cast<std::size_t>(status.st_size),
                                   (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDWR,
                                   on_release([fd] { close(fd); })});
  }
};

Imported begin_import(const Dmabuf& buffer) {
  Imported imported{{buffer.info}};
  for (const Dmabuf::File& file : buffer.files) {
    imported.holds.add(file.closer);
    if (!file.is_writable) {
      imported.read_only_because = "its dma-buf was not exported with O_RDWR";
    }
  }
  return imported;
}

/// Thor's route.
Imported by_cuda(const Importer& gpu, const Dmabuf& buffer) {
  Imported imported = begin_import(buffer);
  imported.view = buffer.lay_out([&](const Dmabuf::File& file) {
    return gpu.take_dmabuf(file.fd, file.size, imported.holds);
  });
  imported.view.memory = Memory::device;
  imported.is_registered = true;
  return imported;
}

/// Orin's. A plane at a time, as plain bytes, so that EGL need not know the format.
Imported by_egl(const Importer& gpu, const Dmabuf& buffer) {
  Imported imported = begin_import(buffer);
  for (int index = 0; index < plane_count(buffer.info.format); ++index) {
    const ImageInfo bytes{Format::gray8, static_cast<int>(row_bytes(buffer.info, index)),
                          plane_height(buffer.info, index)};
    void* image =
        make_egl_image(buffer.planes.at(index), bytes.width, bytes.height, imported.holds);
    const ImageView plane = gpu.take_egl_image(image, bytes, {}, imported.holds);
    if (plane.memory != Memory::device || plane.planes[0].pitch != buffer.planes.at(index).pitch) {
      fail(ErrorCode::unavailable, "EGL does not take the dma-buf as it is laid out");
    }
    imported.view.planes.at(index) = plane.planes[0];
  }
  imported.view.memory = Memory::device;
  imported.is_registered = true;
  return imported;
}

/// A file that is no dma-buf, such as a memfd, refuses this and needs none.
void sync(const std::vector<Dmabuf::File>& files, std::uint64_t edge, bool writes) {
  dma_buf_sync request{edge | (writes ? DMA_BUF_SYNC_RW : DMA_BUF_SYNC_READ)};
  for (const Dmabuf::File& file : files) {
    while (ioctl(file.fd, DMA_BUF_IOCTL_SYNC, &request) < 0 &&
           (errno == EINTR || errno == EAGAIN)) {
    }
  }
}

Imported by_mapping(const Importer* gpu, const Dmabuf& buffer) {
  Imported imported = begin_import(buffer);
  bool is_pinned = gpu != nullptr;
  imported.view = buffer.lay_out([&](const Dmabuf::File& file) {
    void* start = mmap(nullptr, file.size, PROT_READ | (file.is_writable ? PROT_WRITE : 0),
                       MAP_SHARED, file.fd, 0);
    if (start == MAP_FAILED) {
      fail(errno == ENOMEM ? ErrorCode::out_of_memory : ErrorCode::invalid_argument,
           "the dma-buf can be neither imported nor mapped: ", std::strerror(errno));
    }
    imported.holds.add(on_release([start, size = file.size] { munmap(start, size); }));
    try {
      is_pinned = is_pinned && gpu->pin(start, file.size, imported.holds) == Memory::mapped;
    } catch (const Error&) {
      is_pinned = false; // Drivers often map pages that cannot be pinned. A filter then copies.
    }
    return static_cast<std::uint8_t*>(start);
  });
  imported.view.memory = is_pinned ? Memory::mapped : Memory::host;
  imported.is_registered = is_pinned;
  imported.begin_use = [files = buffer.files](bool writes, ImageView& /*view*/) {
    sync(files, DMA_BUF_SYNC_START, writes);
  };
  imported.end_use = [files = buffer.files](bool writes) { sync(files, DMA_BUF_SYNC_END, writes); };
  return imported;
}

} // namespace

Imported import_dmabuf(const Importer* gpu, const ImageInfo& info,
                       const std::array<DmabufPlane, kMaxPlanes>& planes) {
  const Dmabuf buffer(info, planes);
  if (gpu != nullptr && gpu->is_tegra()) {
    for (const auto route : {by_cuda, by_egl}) {
      if (route == by_egl && !has_egl()) {
        break;
      }
      try {
        return route(*gpu, buffer);
      } catch (const Error&) {
        // Nothing tells beforehand which route a board and a buffer's exporter allow.
      }
    }
  }
  return by_mapping(gpu, buffer);
}

} // namespace rowflow::detail
