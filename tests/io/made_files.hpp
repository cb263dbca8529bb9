#pragma once

#include <tiffio.h>

#include <map>
#include <string>
#include <vector>

// TIFF and BMP files as other programs write them.

namespace rowflow::test {

template <class Value> std::string bytes_of(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

/// Tags with one integer each.
using TiffTags = std::map<ttag_t, int>;

struct TiffPage {
  /// By default it is 8-bit gray in one strip.
  TiffTags tags;
  std::vector<std::string> blocks; ///< The strips or tiles, before compression.
  void (*set_more)(TIFF*) = nullptr;
};

/// `mode` is `TIFFOpen`'s.
std::string tiff_file(const std::vector<TiffPage>& pages, const char* mode = "w");
TiffPage tiff_page(int width, int height, const std::string& strip, TiffTags tags = {});

/// `extra` follows the first 40 bytes of the header: masks, more fields or a palette.
std::string bmp_file(int width, int height, int depth, const std::string& pixels,
                     const std::string& extra = "", int compression = 0, int header_bytes = 40);

} // namespace rowflow::test
