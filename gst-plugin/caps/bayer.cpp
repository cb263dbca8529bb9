#include "caps/bayer.hpp"

#include "caps/formats.hpp"
#include "caps/memory_kind.hpp"

#include <string>
#include <vector>

namespace rowflow::gst::bayer {
namespace {

constexpr const char* kMediaType = "video/x-bayer";

struct BayerFormat {
  std::string name;
  Format holder;
  Mosaic mosaic;
  int bits; ///< 0 if they fill the holder's samples.
};

/// The deep formats came with GStreamer 1.24, but are only names, so any version can carry them.
const std::vector<BayerFormat>& bayer_formats() {
  static const std::vector<BayerFormat> formats = [] {
    std::vector<BayerFormat> all;
    const auto add = [&](const char* suffix, Format holder, int bits) {
      for (const Mosaic mosaic : {Mosaic::bggr, Mosaic::gbrg, Mosaic::grbg, Mosaic::rggb}) {
        all.push_back({std::string(to_string(mosaic)) + suffix, holder, mosaic, bits});
      }
    };
    add("", Format::gray8, 0);
    add("le", Format::gray8, 0); // As v4l2src misnames them from 1.24.0 to 1.24.9.
    add("10le", Format::gray16, 10);
    add("12le", Format::gray16, 12);
    add("14le", Format::gray16, 14);
    add("16le", Format::gray16, 0);
    return all;
  }();
  return formats;
}

/// Adds a copy of `structure` with another media type and other formats, if there are any.
void add_renamed(Owned<GstCaps>& caps, const GstStructure* structure, const char* media_type,
                 const std::vector<const char*>& formats) {
  if (!formats.empty()) {
    GstStructure* renamed = gst_structure_copy(structure);
    gst_structure_set_name(renamed, media_type);
    forget_color(renamed);
    set_formats(renamed, formats);
    caps.reset(gst_caps_merge_structure(caps.release(), renamed));
  }
}

} // namespace

bool is_in(const GstCaps* caps, guint index) {
  return index < gst_caps_get_size(caps) &&
         gst_structure_has_name(gst_caps_get_structure(caps, index), kMediaType) != FALSE;
}

Owned<GstCaps> as_gray(const GstCaps* caps) {
  Owned<GstCaps> gray(gst_caps_new_empty());
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    if (!is_in(caps, i)) {
      gst_caps_append(gray.get(), gst_caps_copy_nth(caps, i));
      continue;
    }
    const GstStructure* structure = gst_caps_get_structure(caps, i);
    for (const BayerFormat& format : bayer_formats()) {
      if (allows_format(structure, format.name.c_str())) {
        add_renamed(gray, structure, kRawVideo, {caps_name(format.holder)});
      }
    }
  }
  return gray;
}

Owned<GstCaps> held_by(const GstCaps* raw, std::string_view chain_text) {
  const auto is_named = [&](Mosaic mosaic) {
    return chain_text.find("pattern=" + std::string(to_string(mosaic))) != std::string_view::npos;
  };
  Owned<GstCaps> mosaics(gst_caps_new_empty());
  // In structures of their own, because the order within a list is the source's.
  for (const bool named : {true, false}) {
    for (guint i = 0; i < gst_caps_get_size(raw); ++i) {
      const GstStructure* structure = gst_caps_get_structure(raw, i);
      std::vector<const char*> names;
      for (const BayerFormat& format : bayer_formats()) {
        if (kind_of(raw, i) == MemoryKind::system && is_named(format.mosaic) == named &&
            allows_format(structure, caps_name(format.holder))) {
          names.push_back(format.name.c_str());
        }
      }
      add_renamed(mosaics, structure, kMediaType, names);
    }
  }
  return mosaics;
}

void read_mosaic(const GstCaps* caps, ImageInfo& image) {
  for (const BayerFormat& format : bayer_formats()) {
    if (allows_format(gst_caps_get_structure(caps, 0), format.name.c_str())) {
      image.mosaic = format.mosaic;
      image.bits = format.bits;
    }
  }
}

} // namespace rowflow::gst::bayer
