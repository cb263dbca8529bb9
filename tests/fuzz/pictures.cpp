// An input is a picture file. JPEG and PNG are left out, since only other projects parse them.

#include "common/open_file.hpp"
#include "common/text.hpp"
#include "fuzz/target.hpp"
#include "io/files.hpp"
#include "io/made_files.hpp"
#include "support/npy.hpp"

#include <rowflow/io.hpp>

#include <sys/mman.h>

#include <memory>

namespace rowflow::test {
namespace {

class MemoryFile {
public:
  explicit MemoryFile(const std::string& content)
      : file_(fdopen(memfd_create("picture", MFD_CLOEXEC), "wb")) {
    std::fwrite(content.data(), 1, content.size(), file_.get());
    std::fflush(file_.get());
  }

  [[nodiscard]] std::string path() const {
    return detail::concat("/proc/self/fd/", fileno(file_.get()));
  }

private:
  detail::OpenFile file_;
};

template <char kFirstByte> void take_picture(const std::string& input) {
  if (input.rfind(kFirstByte, 0) == 0) {
    load(cpu(), MemoryFile(input).path());
  }
}

/// With compression a few bytes can be a sound picture that is too large for the fuzzer's limit.
bool may_be_huge(const std::string& path) {
  constexpr std::uint64_t kMostBytes = 1 << 20;
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler(nullptr);
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(path.c_str(), "r"), TIFFClose);
  for (bool has_page = tiff != nullptr; has_page; has_page = TIFFReadDirectory(tiff.get()) != 0) {
    std::uint16_t compression = COMPRESSION_NONE;
    std::uint32_t height = 0;
    TIFFGetField(tiff.get(), TIFFTAG_COMPRESSION, &compression);
    TIFFGetField(tiff.get(), TIFFTAG_IMAGELENGTH, &height);
    if (compression != COMPRESSION_NONE && (TIFFScanlineSize64(tiff.get()) * height > kMostBytes ||
                                            TIFFTileSize64(tiff.get()) > kMostBytes)) {
      return true;
    }
  }
  return false;
}

void take_tiff(const std::string& input) {
  if (input.rfind("II", 0) == 0 || input.rfind("MM", 0) == 0) {
    const MemoryFile file(input);
    if (!may_be_huge(file.path())) {
      load(cpu(), file.path());
    }
  }
}

} // namespace

FuzzTarget netpbm_target() {
  return {take_picture<'P'>,
          {"P1 2 2 1 0 01", "P2\r\n# a comment\r\n2 1 1023 0 1023", "P3 1 1 15 1 2 3", "P4 9 1 ab",
           "P5 2 1 65535\nabcd", "P6 1 1 255\nabc",
           "P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\nabcd"}};
}

FuzzTarget tiff_target() {
  const auto file = [](const TiffTags& tags, const char* mode = "w") {
    return tiff_file({tiff_page(16, 2, std::string(256, '<'), tags)}, mode);
  };
  return {take_tiff,
          {file({{TIFFTAG_BITSPERSAMPLE, 12}, {TIFFTAG_ORIENTATION, 6}}, "wb"),
           file({{TIFFTAG_BITSPERSAMPLE, 32}, {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}}, "w8"),
           file({{TIFFTAG_TILEWIDTH, 16},
                 {TIFFTAG_TILELENGTH, 16},
                 {TIFFTAG_COMPRESSION, COMPRESSION_LZW}}),
           file({{TIFFTAG_SAMPLESPERPIXEL, 4},
                 {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
                 {TIFFTAG_EXTRASAMPLES, EXTRASAMPLE_ASSOCALPHA}}),
           file({{TIFFTAG_SAMPLESPERPIXEL, 4}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED}})}};
}

FuzzTarget bmp_target() {
  return {take_picture<'B'>,
          {bmp_file(2, -1, 24, "abcdefgh"), bmp_file(3, 1, 4, "abcd", "aaa.bbb."),
           bmp_file(1, 1, 16, "abcd", bytes_of<int>({0xF00, 0xF0, 0xF, 0xF000}), 3, 56)}};
}

FuzzTarget npy_target() {
  return {take_picture<'\x93'>,
          {npy_header("|u1", "(1, 2, 3)") + "abcdef", npy_header(">f2", "(2, 1)") + "abcd",
           npy_header("<i2", "(1, 3, 1, 2)") + "abcdefghijkl"}};
}

} // namespace rowflow::test
