#pragma once

#include <tiffio.h>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <memory>

namespace rowflow::detail::io {

/// A libtiff reader or writer on a stream that can seek, whose errors become exceptions. A thread
/// has one at a time.
class TiffCodec {
public:
  /// `mode` is `TIFFOpen`'s.
  TiffCodec(std::FILE* stream, const char* mode);
  TiffCodec(const TiffCodec&) = delete;
  TiffCodec& operator=(const TiffCodec&) = delete;

  [[nodiscard]] TIFF* tiff() const { return tiff_.get(); }

  /// Throws unless `call` returns true, and libtiff meanwhile reports no loss of pixels.
  template <class Call> void guard(const Call& call) {
    message_.front() = '\0';
    if (!call() || message_.front() != '\0') {
      throw_error();
    }
  }

private:
  /// Sends libtiff's messages on this thread to one codec. Before 4.5 its handlers are the whole
  /// process's, so messages for its other users are passed on.
  class Listener {
  public:
    explicit Listener(TiffCodec* codec);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();
  };

  static void on_error(const char* module, const char* format, std::va_list arguments);
  static void on_warning(const char* module, const char* format, std::va_list arguments);
  static tmsize_t read(thandle_t handle, void* data, tmsize_t size);
  static tmsize_t write(thandle_t handle, void* data, tmsize_t size);
  static toff_t seek(thandle_t handle, toff_t offset, int whence);
  static toff_t size(thandle_t handle);

  [[noreturn]] void throw_error() const;

  std::FILE* stream_;
  bool has_run_out_ = false;
  int write_errno_ = 0;
  std::array<char, 256> message_{};
  Listener listener_{this};
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFCleanup};
};

} // namespace rowflow::detail::io
