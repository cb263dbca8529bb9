#pragma once

#include "io/stream.hpp"

#include <rowflow/io.hpp>

#include <filesystem>
#include <string>

namespace rowflow::detail::io {

/// A file that appears whole or not at all: it is written under a hidden name in the same folder,
/// which `commit` renames and the destructor otherwise removes.
class OutputFile {
public:
  OutputFile(const std::string& path, IfExists if_exists);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] std::FILE* stream() const { return stream_.get(); }
  void write(const void* data, std::size_t size);
  void commit();

private:
  IfExists if_exists_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  OpenFile stream_;
};

} // namespace rowflow::detail::io
