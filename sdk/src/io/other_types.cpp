// Tells the user what a file is when it is no picture that can be read.

#include "common/text.hpp"
#include "io/codecs.hpp"

namespace rowflow::detail::io {
namespace {

using namespace std::string_view_literals;

constexpr const char* kConvertIt = "Convert it to PNG or TIFF.";
constexpr const char* kDecodeIt = "Filter it with the GStreamer element, or decode it into "
                                  "`rowflow stream`.";
constexpr const char* kUnpackIt = "Unpack it first.";
constexpr const char* kDevelopIt = "Save its mosaic as PGM or TIFF, as `dcraw -D -4` does.";

struct OtherType {
  std::size_t offset;
  std::string_view signature;
  const char* name;
  const char* advice;
};

/// The first that fits is taken.
constexpr OtherType kOtherTypes[] = {
    {8, "WEBP", "a WebP image", kConvertIt},
    {0, "GIF8", "a GIF image", kConvertIt},
    {4, "ftyphei", "a HEIC image", kConvertIt},
    {4, "ftypavi", "an AVIF image", kConvertIt},
    {4, "ftypmif1", "a HEIF image, such as HEIC or AVIF", kConvertIt},
    {4, "ftypmsf1", "a HEIF image, such as HEIC or AVIF", kConvertIt},
    {0, "\xFF\x0A", "a JPEG XL image", kConvertIt},
    {4, "JXL ", "a JPEG XL image", kConvertIt},
    {4, "jP  ", "a JPEG 2000 image", kConvertIt},
    {0, "\xFF\x4F\xFF\x51", "a JPEG 2000 image", kConvertIt},
    {0, "v/1\x01", "an OpenEXR image", kConvertIt},
    {0, "#?R", "a Radiance HDR image", kConvertIt},
    {0, "Pf\n", "a PFM image", kConvertIt},
    {0, "PF\n", "a PFM image", kConvertIt},
    {0, "qoif", "a QOI image", kConvertIt},
    {0, "8BPS", "a Photoshop image", kConvertIt},
    {0, "gimp xcf", "a GIMP image", kConvertIt},
    {0, "SIMPLE  =", "a FITS image", kConvertIt},
    {128, "DICM", "a DICOM image", kConvertIt},
    {0, "%PDF", "a PDF document", kConvertIt},
    {0, "<svg", "an SVG drawing", kConvertIt},
    {0, "<?xml", "XML text, such as an SVG drawing", kConvertIt},
    {8, "CR\x02\0"sv, "a Canon CR2 raw photograph", kDevelopIt},
    {4, "ftypcrx", "a Canon CR3 raw photograph", kDevelopIt},
    {0, "FUJIFILM", "a Fujifilm RAF raw photograph", kDevelopIt},
    {0, "IIRO", "an Olympus ORF raw photograph", kDevelopIt},
    {0, "IIU\0"sv, "a Panasonic RW2 raw photograph", kDevelopIt},
    {4, "ftyp", "an MP4 or QuickTime video", kDecodeIt},
    {0, "\x1A\x45\xDF\xA3", "a Matroska or WebM video", kDecodeIt},
    {8, "AVI ", "an AVI video", kDecodeIt},
    {0, "YUV4MPEG2", "a Y4M video", kDecodeIt},
    {0, "OggS", "an Ogg video", kDecodeIt},
    {0, "FLV\x01", "a Flash video", kDecodeIt},
    {0, "\0\0\x01\xBA"sv, "an MPEG video", kDecodeIt},
    {0, "G@\0\x10"sv, "an MPEG transport stream", kDecodeIt},
    {0, "G@\x11\x10", "an MPEG transport stream", kDecodeIt},
    {0, "\0\0\0\x01\x67"sv, "an H.264 video", kDecodeIt},
    {0, "\0\0\0\x01\x09"sv, "an H.264 video", kDecodeIt},
    {0, "\0\0\0\x01\x40\x01"sv, "an H.265 video", kDecodeIt},
    {0, "PK\3\4", "a ZIP archive, such as .npz", "Unpack it, or save one array with numpy.save."},
    {0, "\x1F\x8B\x08", "compressed with gzip", kUnpackIt},
    {0, "version https://git-lfs", "a Git LFS pointer", "Fetch the picture with `git lfs pull`."},
};

} // namespace

void fail_not_an_image(const InputFile& file) {
  for (const OtherType& type : kOtherTypes) {
    if (file.has_signature(type.signature, type.offset)) {
      fail(ErrorCode::file, "it is ", type.name, ", which Rowflow does not read. ", type.advice);
    }
  }
  fail(ErrorCode::file, "it is not a JPEG, PNG, TIFF, BMP, netpbm or .npy image. For raw pixels "
                        "with no header, the rowflow command takes --format and --size.");
}

} // namespace rowflow::detail::io
