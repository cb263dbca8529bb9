#pragma once

#include "support/npy.hpp"

#include <zlib.h>

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// Files as NumPy and gzip write them.

namespace rowflow::test {

template <class Number>
std::string npy_of(const std::string& shape, const std::vector<Number>& values) {
  const char* kind = std::is_floating_point_v<Number> ? "<f"
                     : std::is_signed_v<Number>       ? "<i"
                                                      : "<u";
  return npy_header(kind + std::to_string(sizeof(Number)), shape) +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number));
}

/// `window_bits` also chooses the wrapping, as zlib has it.
inline std::string deflated(std::string bytes, int window_bits) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window_bits, 8, Z_DEFAULT_STRATEGY);
  std::string result(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(result.data());
  stream.avail_out = result.size();
  deflate(&stream, Z_FINISH);
  result.resize(stream.total_out);
  deflateEnd(&stream);
  return result;
}

inline std::string gzipped(const std::string& bytes) { return deflated(bytes, MAX_WBITS + 16); }

/// From the names and the .npy files of its arrays.
inline std::string npz_of(const std::vector<std::pair<std::string, std::string>>& arrays,
                          bool is_compressed = true) {
  const auto field = [](std::uint64_t value, int size) {
    std::string bytes;
    for (int i = 0; i < size; ++i) {
      bytes += static_cast<char>(value >> 8 * i);
    }
    return bytes;
  };
  std::string members;
  std::string directory;
  for (const auto& [key, file] : arrays) {
    const std::string name = key + ".npy";
    const std::string stored = is_compressed ? deflated(file, -MAX_WBITS) : file;
    std::string header = field(20, 4) + field(is_compressed ? Z_DEFLATED : 0, 6);
    header += field(crc32(0, reinterpret_cast<const Bytef*>(file.data()), file.size()), 4);
    header += field(stored.size(), 4) + field(file.size(), 4) + field(name.size(), 4);
    directory.append("PK\1\2").append(field(20, 2)).append(header).append(10, '\0');
    directory.append(field(members.size(), 4)).append(name);
    members.append("PK\3\4").append(header).append(name).append(stored);
  }
  return members + directory + "PK\5\6" + field(0, 4) + field(arrays.size(), 2) +
         field(arrays.size(), 2) + field(directory.size(), 4) + field(members.size(), 6);
}

} // namespace rowflow::test
