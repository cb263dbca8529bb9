#include "io/input_file.hpp"

#include "common/text.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace rowflow::detail::io {

InputFile::InputFile(const std::string& path)
    : InputFile(OpenFile(std::fopen(path.c_str(), "rbe"))) {}

InputFile::InputFile(OpenFile opened) : stream_(std::move(opened)) {
  struct stat status {};
  if (!stream_ || fstat(fileno(stream()), &status) != 0) {
    fail_with_errno();
  }
  if (S_ISREG(status.st_mode)) {
    size_ = status.st_size;
  }
  constexpr std::size_t kSignatureBytes = 132; // DICOM's comes last.
  start_.resize(kSignatureBytes);
  start_.resize(std::fread(start_.data(), 1, start_.size(), stream()));
  require_no_error(stream());
  if (size_) {
    std::rewind(stream());
    return;
  }
  // glibc lets a pipe take back any number of bytes.
  for (auto byte = start_.rbegin(); byte != start_.rend(); ++byte) {
    if (std::ungetc(static_cast<unsigned char>(*byte), stream()) == EOF) {
      throw std::bad_alloc();
    }
  }
}

bool InputFile::has_signature(std::string_view signature, std::size_t offset) const {
  return offset <= start_.size() && start_.compare(offset, signature.size(), signature) == 0;
}

int InputFile::peek() { return std::ungetc(get(), stream()); }

int InputFile::get() {
  const int byte = getc_unlocked(stream());
  if (byte == EOF) {
    require_no_error(stream());
  }
  return byte;
}

void InputFile::read(void* data, std::size_t size) {
  if (std::fread(data, 1, size, stream()) != size) {
    require_no_error(stream());
    fail_truncated();
  }
}

std::uint64_t InputFile::make_seekable() {
  constexpr std::size_t kBlockBytes = 1 << 16;
  constexpr std::size_t kMostPipedBytes = 1 << 30;
  if (size_) {
    return *size_;
  }
  while (peek() != EOF) {
    const std::size_t known = piped_.size();
    if (known >= kMostPipedBytes) {
      fail(ErrorCode::limit_exceeded, "this type of image can have at most 1 GiB in a pipe");
    }
    piped_.resize(known + kBlockBytes);
    piped_.resize(known + std::fread(&piped_[known], 1, kBlockBytes, stream()));
  }
  stream_.reset(fmemopen(piped_.data(), piped_.size(), "rb"));
  if (!stream_) {
    fail_with_errno();
  }
  return size_.emplace(piped_.size());
}

std::optional<std::uint64_t> InputFile::remaining() const {
  if (!size_) {
    return std::nullopt;
  }
  return *size_ - std::min<std::uint64_t>(*size_, ftello(stream()));
}

void InputFile::require_bytes(std::uint64_t least, const ImageInfo& info,
                              std::size_t read_ahead) const {
  const std::optional<std::uint64_t> left = remaining();
  if (left && *left + read_ahead < least) {
    fail(ErrorCode::file, "the file is truncated: ", info.width, 'x', info.height,
         " pixels need at least ", least, " bytes, and ", *left + read_ahead, " follow the header");
  }
}

void InputFile::require_end_marker(std::string_view marker, std::size_t read_ahead) const {
  if (!size_) {
    return;
  }
  // Backwards, since the marker is nearly always last. Phones append videos and the like after it.
  constexpr std::uint64_t kBlockBytes = 16384;
  const std::uint64_t first = ftello(stream()) - read_ahead;
  std::string block(kBlockBytes + marker.size(), '\0');
  for (std::uint64_t start = *size_; start > first;) {
    start -= std::min(kBlockBytes, start - first);
    const ssize_t count = pread(fileno(stream()), block.data(), block.size(), start);
    if (count < 0) {
      fail_with_errno();
    }
    if (std::string_view(block.data(), count).find(marker) != std::string_view::npos) {
      return;
    }
  }
  fail(ErrorCode::file, "the file is truncated: its end-of-image marker is missing");
}

} // namespace rowflow::detail::io
