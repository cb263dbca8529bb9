#include "caps/fields.hpp"

#include "caps/formats.hpp"
#include "caps/memory_kind.hpp"

#include <rowflow/error.hpp>

namespace rowflow::gst::fields {

FieldOrder order_in(const GstVideoInfo& video) {
  if (GST_VIDEO_INFO_INTERLACE_MODE(&video) != GST_VIDEO_INTERLACE_MODE_INTERLEAVED) {
    return FieldOrder::progressive;
  }
  return GST_VIDEO_INFO_FIELD_ORDER(&video) == GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST
             ? FieldOrder::bottom_first
             : FieldOrder::top_first;
}

FieldOrder order_in(const GstBuffer* buffer, const GstVideoInfo& video) {
  const bool is_flagged = GST_VIDEO_INFO_INTERLACE_MODE(&video) == GST_VIDEO_INTERLACE_MODE_MIXED &&
                          GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  return is_flagged ? FieldOrder::top_first : order_in(video);
}

void write(GstStructure* structure, const GstVideoInfo& input, FieldOrder result) {
  if (result == FieldOrder::progressive) {
    gst_structure_set(structure, "interlace-mode", G_TYPE_STRING, "progressive", nullptr);
    gst_structure_remove_field(structure, "field-order");
  } else if (GST_VIDEO_INFO_FIELD_ORDER(&input) != GST_VIDEO_FIELD_ORDER_UNKNOWN) {
    gst_structure_set(structure, "field-order", G_TYPE_STRING,
                      result == FieldOrder::top_first ? "top-field-first" : "bottom-field-first",
                      nullptr);
  }
}

void write(GstBuffer* output, const GstVideoInfo& input, FieldOrder planned, FieldOrder result) {
  if (result == planned) {
    return;
  }
  if (result == FieldOrder::progressive) {
    GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                                      GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
    return;
  }
  const GstVideoFieldOrder stated = GST_VIDEO_INFO_FIELD_ORDER(&input);
  const bool was_top_first = stated != GST_VIDEO_FIELD_ORDER_UNKNOWN
                                 ? stated == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST
                                 : GST_BUFFER_FLAG_IS_SET(output, GST_VIDEO_BUFFER_FLAG_TFF);
  if (was_top_first) {
    GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_TFF);
  } else {
    GST_BUFFER_FLAG_SET(output, GST_VIDEO_BUFFER_FLAG_TFF);
  }
}

bool may_be_single(const Chain& chain) {
  return chain.effect() < Effect::positions && !chain.hides_regions();
}

void require_fit(const Chain& chain, const GstVideoInfo& video) {
  if (are_single(video) && !may_be_single(chain)) {
    throw Error(ErrorCode::invalid_chain,
                "with interlace-mode=alternate each buffer is a single field, and a chain that "
                "moves pixels, hides regions or gives a tensor needs whole frames. Put deinterlace "
                "first.");
  }
  if (GST_VIDEO_INFO_INTERLACE_MODE(&video) == GST_VIDEO_INTERLACE_MODE_FIELDS) {
    throw Error(ErrorCode::invalid_chain,
                "interlace-mode=fields stores two pictures apart in each buffer. Put deinterlace "
                "first, or have the source interleave them.");
  }
}

Owned<GstCaps> as_single(const GstCaps* caps) {
  Owned<GstCaps> single(gst_caps_new_empty());
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    const GstStructure* structure = gst_caps_get_structure(caps, i);
    if (gst_structure_has_name(structure, kRawVideo) && kind_of(caps, i) == MemoryKind::system) {
      GstStructure* field = gst_structure_copy(structure);
      gst_structure_set(field, "interlace-mode", G_TYPE_STRING, "alternate", nullptr);
      single.reset(gst_caps_merge_structure_full(
          single.release(), field,
          gst_caps_features_new(GST_CAPS_FEATURE_FORMAT_INTERLACED, nullptr)));
    }
  }
  return single;
}

Owned<GstCaps> single_as_plain(GstCaps* caps) {
  const Owned<GstCaps> any(gst_caps_new_empty_simple(kRawVideo));
  Owned<GstCaps> plain(gst_caps_make_writable(
      gst_caps_intersect_full(caps, as_single(any.get()).get(), GST_CAPS_INTERSECT_FIRST)));
  for (guint i = 0; i < gst_caps_get_size(plain.get()); ++i) {
    gst_caps_set_features(plain.get(), i, features_of(MemoryKind::system));
  }
  return plain;
}

} // namespace rowflow::gst::fields
