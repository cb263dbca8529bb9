#include "raw/raw_file.hpp"

#include "common/text.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <vector>

namespace rowflow::cli {
namespace {

template <class... Parts>
[[noreturn]] void fail_to_read(const std::string& path, const Parts&... why) {
  throw std::runtime_error(concat("cannot read '", path, "': ", why...));
}

/// Says what else a file of this length could be, since the options are as likely to be wrong.
std::string other_reading(std::uint64_t bytes, const RawLayout& layout) {
  const ImageInfo& info = layout.info();
  if (bytes == 0) {
    return "";
  }
  if (bytes % layout.frame_bytes() == 0) {
    return concat(" If it holds ", bytes / layout.frame_bytes(), " frames, use `rowflow stream`.");
  }
  if (layout.planes() == 1 && bytes % info.height == 0) {
    return concat(" Its rows would have ", bytes / info.height, " bytes, and not ", layout.pitch(0),
                  '.');
  }
  return "";
}

[[noreturn]] void refuse_length(const std::string& path, const std::string& length,
                                const RawLayout& layout, const std::string& hint = "") {
  fail_to_read(path, "it has ", length, ", and a frame of ", describe(layout.info()), " has ",
               layout.frame_bytes(), ". Check --format, --size and --padding.", hint);
}

} // namespace

Image load_raw(const Device& device, const std::string& path, const RawLayout& layout) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    fail_to_read(path, std::generic_category().message(errno));
  }
  std::error_code is_pipe;
  const std::uint64_t size = std::filesystem::file_size(path, is_pipe);
  if (!is_pipe && size != layout.frame_bytes()) {
    refuse_length(path, counted(size, "byte", "bytes"), layout, other_reading(size, layout));
  }

  const ImageInfo& info = layout.info();
  Image image(device, info);
  std::uint64_t length = 0;
  std::vector<char> padding(layout.pitch(0));
  const auto read = [&](void* data, std::size_t bytes) {
    length += file.read(static_cast<char*>(data), bytes).gcount();
    if (file.bad()) {
      fail_to_read(path, std::generic_category().message(errno));
    }
    if (!file) {
      refuse_length(path, counted(length, "byte", "bytes"), layout);
    }
  };
  for (int plane = 0; plane < layout.planes(); ++plane) {
    const std::size_t pixels = row_bytes(info, plane);
    for (int y = 0; y < plane_height(info, plane); ++y) {
      read(image.view().planes.at(plane).row(y), pixels);
      read(padding.data(), layout.pitch(plane) - pixels);
    }
    read(padding.data(), layout.gap_after(plane, info.height));
  }
  if (file.peek() != EOF) {
    refuse_length(path, concat("more than ", length, " bytes"), layout,
                  " For several frames, use `rowflow stream`.");
  }
  return image;
}

void require_samples_in_range(const ConstImageView& frame, const std::string& path) {
  const ImageInfo& info = frame.info;
  if (info.format != Format::gray16 || info.bits == 0 || info.packing != Packing::none) {
    return;
  }
  for (int y = 0; y < info.height; ++y) {
    const auto* row = reinterpret_cast<const std::uint16_t*>(frame.planes[0].row(y));
    const int largest = *std::max_element(row, row + info.width);
    if (largest >> info.bits != 0) {
      fail_to_read(path, "row ", y, " has a sample of ", largest, ", which is more than ",
                   info.bits, " bits. If they lie at the top of 16, give --format ",
                   to_string(info.mosaic), "16, or use debayer with a shift.");
    }
  }
}

} // namespace rowflow::cli
