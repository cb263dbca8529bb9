#pragma once

#include "io/stream.hpp"

#include <rowflow/format.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rowflow::detail::io {

/// A file being decoded. Its `require_` checks refuse a truncated file before a frame is allocated
/// for it. A pipe passes them, since it cannot be measured, and fails when its data runs out.
class InputFile {
public:
  explicit InputFile(const std::string& path);
  /// Null stands for a file that has just failed to open.
  explicit InputFile(OpenFile opened);

  [[nodiscard]] std::FILE* stream() const { return stream_.get(); }
  /// Whether the file has these bytes at `offset`, which must be near its start.
  [[nodiscard]] bool has_signature(std::string_view signature, std::size_t offset = 0) const;
  /// The next byte, left unread, or `EOF`.
  int peek();
  /// The next byte, or `EOF`.
  int get();
  void read(void* data, std::size_t size);

  /// Takes all of a pipe into memory, before anything else is read. Returns the file's size.
  std::uint64_t make_seekable();

  /// Bytes not yet read; nothing for a pipe.
  [[nodiscard]] std::optional<std::uint64_t> remaining() const;
  /// Refuses a file with fewer than `least` bytes left for the pixels of `info`. Both checks count
  /// as left the `read_ahead` bytes that a decoder has taken and not yet used.
  void require_bytes(std::uint64_t least, const ImageInfo& info, std::size_t read_ahead = 0) const;
  void require_end_marker(std::string_view marker, std::size_t read_ahead = 0) const;

private:
  std::string start_;
  std::string piped_; ///< What `stream_` reads after `make_seekable`.
  OpenFile stream_;
  std::optional<std::uint64_t> size_;
};

} // namespace rowflow::detail::io
