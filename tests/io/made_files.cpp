#include "io/made_files.hpp"

#include "io/files.hpp"

#include <memory>

namespace rowflow::test {

std::string tiff_file(const std::vector<TiffPage>& pages, const char* mode) {
  const Scratch scratch;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(scratch.path("a").c_str(), mode), TIFFClose);
  for (TiffPage page : pages) {
    page.tags.insert({{TIFFTAG_BITSPERSAMPLE, 8},
                      {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                      {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}});
    for (const auto& [tag, value] : page.tags) {
      const std::uint16_t kind = value;
      tag == TIFFTAG_EXTRASAMPLES ? TIFFSetField(tiff.get(), tag, 1, &kind)
                                  : TIFFSetField(tiff.get(), tag, value);
    }
    if (page.set_more != nullptr) {
      page.set_more(tiff.get());
    }
    const auto write = TIFFIsTiled(tiff.get()) != 0 ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
    for (std::size_t i = 0; i < page.blocks.size(); ++i) {
      write(tiff.get(), i, page.blocks[i].data(), page.blocks[i].size());
    }
    TIFFWriteDirectory(tiff.get());
  }
  tiff.reset();
  return scratch.read("a");
}

TiffPage tiff_page(int width, int height, const std::string& strip, TiffTags tags) {
  tags.insert({{TIFFTAG_IMAGEWIDTH, width}, {TIFFTAG_IMAGELENGTH, height}});
  return {tags, {strip}};
}

std::string bmp_file(int width, int height, int depth, const std::string& pixels,
                     const std::string& extra, int compression, int header_bytes) {
  const int start = 54 + static_cast<int>(extra.size());
  return "BM" +
         bytes_of<int>({start + static_cast<int>(pixels.size()), 0, start, header_bytes, width,
                        height, 1 | depth << 16, compression, 0, 0, 0, 0, 0}) +
         extra + pixels;
}

} // namespace rowflow::test
