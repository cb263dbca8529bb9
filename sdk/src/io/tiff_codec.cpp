#include "io/tiff_codec.hpp"

#include "common/excerpt.hpp"
#include "common/text.hpp"
#include "io/stream.hpp"

#include <atomic>
#include <cstring>

namespace rowflow::detail::io {
namespace {

thread_local TiffCodec* listening_codec = nullptr;
std::atomic<TIFFErrorHandler> other_error_handler{nullptr};
std::atomic<TIFFErrorHandler> other_warning_handler{nullptr};

/// These decoders only warn of lost data, and make up the pixels.
bool warns_of_loss(const char* module, const char* format) {
  const std::string_view source = module != nullptr ? module : "";
  return source == "JPEGLib" || source == "LibJpeg" || starts_with(source, "Fax") ||
         source == "PackBitsDecode" || starts_with(format, "Improper JPEG strip");
}

} // namespace

// Each time, since another library may have put its own handlers in their place, as OpenCV does.
TiffCodec::Listener::Listener(TiffCodec* codec) {
  listening_codec = codec;
  if (const TIFFErrorHandler other = TIFFSetErrorHandler(on_error); other != on_error) {
    other_error_handler = other;
  }
  if (const TIFFErrorHandler other = TIFFSetWarningHandler(on_warning); other != on_warning) {
    other_warning_handler = other;
  }
}

TiffCodec::Listener::~Listener() { listening_codec = nullptr; }

TiffCodec::TiffCodec(std::FILE* stream, const char* mode) : stream_(stream) {
  const auto leave_open = [](thandle_t) { return 0; };
  tiff_.reset(
      TIFFClientOpen("TIFF", mode, this, read, write, seek, leave_open, size, nullptr, nullptr));
  if (!tiff_) {
    throw_error();
  }
}

void TiffCodec::on_error(const char* module, const char* format, std::va_list arguments) {
  if (listening_codec == nullptr) {
    if (const TIFFErrorHandler other = other_error_handler) {
      other(module, format, arguments);
    }
  } else if (auto& message = listening_codec->message_; message.front() == '\0') {
    std::vsnprintf(message.data(), message.size(), format, arguments);
  }
}

void TiffCodec::on_warning(const char* module, const char* format, std::va_list arguments) {
  if (listening_codec == nullptr) {
    if (const TIFFErrorHandler other = other_warning_handler) {
      other(module, format, arguments);
    }
  } else if (warns_of_loss(module, format)) {
    on_error(module, format, arguments);
  }
}

tmsize_t TiffCodec::read(thandle_t handle, void* data, tmsize_t size) {
  auto& codec = *static_cast<TiffCodec*>(handle);
  const tmsize_t count = std::fread(data, 1, size, codec.stream_);
  codec.has_run_out_ = count < size;
  return count;
}

tmsize_t TiffCodec::write(thandle_t handle, void* data, tmsize_t size) {
  // Flushed, or a full disk would show as a failure to seek.
  auto& codec = *static_cast<TiffCodec*>(handle);
  if (std::fwrite(data, size, 1, codec.stream_) != 1 || std::fflush(codec.stream_) != 0) {
    codec.write_errno_ = errno;
    return 0;
  }
  return size;
}

toff_t TiffCodec::seek(thandle_t handle, toff_t offset, int whence) {
  auto& codec = *static_cast<TiffCodec*>(handle);
  codec.has_run_out_ = fseeko(codec.stream_, static_cast<off_t>(offset), whence) != 0;
  return codec.has_run_out_ ? -1 : ftello(codec.stream_);
}

toff_t TiffCodec::size(thandle_t handle) {
  const toff_t here = seek(handle, 0, SEEK_CUR);
  const toff_t end = seek(handle, 0, SEEK_END);
  seek(handle, here, SEEK_SET);
  return end;
}

void TiffCodec::throw_error() const {
  if (write_errno_ != 0) {
    errno = write_errno_;
    fail_with_errno();
  }
  require_no_error(stream_);
  if (has_run_out_) {
    fail_truncated();
  }
  // Only its words tell.
  const char* message = message_.data();
  if (std::strstr(message, "No space") != nullptr ||
      std::strstr(message, "t of memory") != nullptr) {
    fail(ErrorCode::out_of_memory, "libtiff is out of memory");
  }
  fail(ErrorCode::file, "the TIFF data is damaged or of an unsupported kind",
       *message != '\0' ? concat(" (", message, ')') : "");
}

} // namespace rowflow::detail::io
