// nvvidconv. It believes a surface's enum and never caps, and all that it writes is BT.601.

#include "frame.hpp"
#include "pools.hpp"

#include <gst/base/gstbasetransform.h>

namespace stand_in {
namespace {

// NVIDIA's lists, less YVYU and 12 bits. It takes P010 from system memory, and gives none there.
#define STAND_IN_8_BITS "I420, UYVY, YUY2, NV12, NV16, NV24, GRAY8, BGRx, RGBA, Y42B, Y444"
#define STAND_IN_FORMATS "{ " STAND_IN_8_BITS ", I420_10LE, P010_10LE }"
#define STAND_IN_SURFACES GST_VIDEO_CAPS_MAKE_WITH_FEATURES("memory:NVMM", STAND_IN_FORMATS)
constexpr const char* kConverterInputs =
    STAND_IN_SURFACES ";" GST_VIDEO_CAPS_MAKE("{ " STAND_IN_8_BITS ", P010_10LE }");
constexpr const char* kConverterOutputs =
    STAND_IN_SURFACES ";" GST_VIDEO_CAPS_MAKE("{ " STAND_IN_8_BITS " }");

struct Conversion {
  struct Side {
    GstVideoInfo info;
    bool is_nvmm;
  };
  Side in;
  Side out;
};

GstBaseTransformClass* base_transform() {
  return GST_BASE_TRANSFORM_CLASS(g_type_class_peek(GST_TYPE_BASE_TRANSFORM));
}

/// Any format, size and colour, in the same kinds of memory.
Owned<GstCaps> convertible(const GstCaps* caps) {
  Owned<GstCaps> result(gst_caps_copy(caps));
  for (guint i = 0; i < gst_caps_get_size(caps); ++i) {
    GstStructure* structure = gst_caps_get_structure(result.get(), i);
    gst_structure_remove_fields(structure, "format", "colorimetry", "chroma-site", nullptr);
    gst_structure_set(structure, "width", GST_TYPE_INT_RANGE, 1, G_MAXINT, "height",
                      GST_TYPE_INT_RANGE, 1, G_MAXINT, nullptr);
    if (gst_structure_has_field(structure, "pixel-aspect-ratio")) {
      gst_structure_set(structure, "pixel-aspect-ratio", GST_TYPE_FRACTION_RANGE, 1, G_MAXINT,
                        G_MAXINT, 1, nullptr);
    }
  }
  return result;
}

/// Asked freely, it names both kinds of memory. Given a filter, it stays in its kind if it can, and
/// otherwise agrees to the whole filter.
GstCaps* offer_conversions(GstBaseTransform* /*converter*/, GstPadDirection direction,
                           GstCaps* caps, GstCaps* filter) {
  Owned<GstCaps> same = convertible(caps);
  if (filter == nullptr) {
    for (const char* memory : {"memory:NVMM", GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY}) {
      if (!gst_caps_is_empty(same.get())) {
        gst_caps_append_structure_full(same.get(),
                                       gst_structure_copy(gst_caps_get_structure(same.get(), 0)),
                                       gst_caps_features_new(memory, nullptr));
      }
    }
    return same.release();
  }
  if (direction == GST_PAD_SRC && gst_caps_get_size(filter) > 0 && !is_nvmm(filter)) {
    for (guint i = 0; i < gst_caps_get_size(same.get()); ++i) {
      gst_caps_set_features(same.get(), i, nullptr);
    }
  }
  Owned<GstCaps> allowed(gst_caps_intersect_full(filter, same.get(), GST_CAPS_INTERSECT_FIRST));
  return gst_caps_is_empty(allowed.get()) ? gst_caps_ref(filter) : allowed.release();
}

gboolean accept_convertible(GstBaseTransform* /*converter*/, GstPadDirection direction,
                            GstCaps* caps) {
  const char* known = direction == GST_PAD_SINK ? kConverterInputs : kConverterOutputs;
  return gst_caps_is_subset(caps, Owned<GstCaps>(gst_caps_from_string(known)).get());
}

/// The last NVMM structure, or else the first of all, as near to the input as it allows. A field
/// that it does not know stays unfixed, and fails the negotiation.
GstCaps* choose_conversion(GstBaseTransform* /*converter*/, GstPadDirection /*direction*/,
                           GstCaps* caps, GstCaps* choices) {
  const Owned<GstCaps> owned(choices);
  guint chosen = 0;
  for (guint i = 0; i < gst_caps_get_size(choices); ++i) {
    chosen = is_nvmm(choices, i) ? i : chosen;
  }
  GstCaps* result = gst_caps_copy_nth(choices, chosen);
  GstStructure* output = gst_caps_get_structure(result, 0);
  GstVideoInfo input;
  gst_video_info_from_caps(&input, caps);
  gst_structure_fixate_field_string(output, "format", GST_VIDEO_INFO_NAME(&input));
  gst_structure_fixate_field_nearest_int(output, "width", input.width);
  gst_structure_fixate_field_nearest_int(output, "height", input.height);
  if (gst_structure_has_field(output, "interlace-mode")) {
    gst_structure_fixate_field_string(output, "interlace-mode",
                                      gst_video_interlace_mode_to_string(input.interlace_mode));
  }
  if (gst_structure_has_field(output, "pixel-aspect-ratio")) {
    gst_structure_fixate_field_nearest_fraction(output, "pixel-aspect-ratio", input.par_n,
                                                input.par_d);
  }
  return result;
}

Conversion::Side side_of(const GstCaps* caps) {
  GstVideoInfo info;
  gst_video_info_from_caps(&info, caps);
  return {video_info_of(plain_color_format(GST_VIDEO_INFO_FORMAT(&info)), info.width, info.height),
          is_nvmm(caps)};
}

gboolean set_conversion(GstBaseTransform* converter, GstCaps* input, GstCaps* output) {
  const auto& [in, out] = state_of<Conversion>(converter) = {side_of(input), side_of(output)};
  gst_base_transform_set_passthrough(converter, setting(converter, "bl-output") &&
                                                    in.is_nvmm == out.is_nvmm &&
                                                    gst_video_info_is_equal(&in.info, &out.info));
  return TRUE;
}

gboolean choose_converter_pool(GstBaseTransform* converter, GstQuery* query) {
  const Conversion::Side& out = state_of<Conversion>(converter).out;
  if (!out.is_nvmm) {
    return base_transform()->decide_allocation(converter, query);
  }
  const GstVideoFormat format = GST_VIDEO_INFO_FORMAT(&out.info);
  const bool is_block_linear =
      setting(converter, "bl-output") &&
      (format == GST_VIDEO_FORMAT_NV12 || format == GST_VIDEO_FORMAT_P010_10LE);
  insist_on_pool(query, surface_pool_type(),
                 {plain_color_format(format), out.info.width, out.info.height, is_block_linear,
                  MemoryType::usual});
  return TRUE;
}

gboolean converted_size(GstBaseTransform* /*converter*/, GstPadDirection /*direction*/,
                        GstCaps* /*caps*/, gsize /*size*/, GstCaps* other_caps, gsize* other_size) {
  *other_size = side_of(other_caps).info.size;
  return TRUE;
}

/// Every meta is copied as it is, even if the picture is scaled.
gboolean keep_meta(GstBaseTransform* /*converter*/, GstBuffer* /*output*/, GstMeta* /*meta*/,
                   GstBuffer* /*input*/) {
  return TRUE;
}

GstFlowReturn convert_buffer(GstBaseTransform* converter, GstBuffer* input, GstBuffer* output) {
  const auto& [in, out] = state_of<Conversion>(converter);
  if (GST_VIDEO_INFO_IS_GRAY(&in.info) && !GST_VIDEO_INFO_IS_GRAY(&out.info) &&
      GST_VIDEO_INFO_FORMAT(&out.info) != GST_VIDEO_FORMAT_I420) {
    GST_ELEMENT_ERROR(converter, STREAM, FORMAT, ("GRAY8 is converted only to I420"), (nullptr));
    return GST_FLOW_ERROR;
  }
  const Frame result =
      convert(in.is_nvmm ? read_surface(surface_of(input), in.info.width, in.info.height)
                         : Frame{in.info, Owned<GstBuffer>(gst_buffer_ref(input))},
              out.info);
  if (out.is_nvmm) {
    write_surface(result, surface_of(output));
    return GST_FLOW_OK;
  }
  GstMapInfo map;
  if (!gst_buffer_map(output, &map, GST_MAP_WRITE)) {
    return GST_FLOW_ERROR;
  }
  gst_buffer_extract(result.pixels.get(), 0, map.data, map.size);
  gst_buffer_unmap(output, &map);
  return GST_FLOW_OK;
}

void init_converter_class(gpointer converter_class, gpointer /*data*/) {
  describe(converter_class, "nvvidconv", kConverterInputs, kConverterOutputs);
  add_switch(converter_class, "bl-output", "Block-linear NV12, and passthrough where it can", true);
  GstBaseTransformClass* transform = GST_BASE_TRANSFORM_CLASS(converter_class);
  transform->transform_caps = offer_conversions;
  transform->accept_caps = accept_convertible;
  transform->fixate_caps = choose_conversion;
  transform->set_caps = set_conversion;
  transform->decide_allocation = choose_converter_pool;
  transform->transform_size = converted_size;
  transform->transform_meta = keep_meta;
  transform->transform = convert_buffer;
}

} // namespace

GType converter_type() {
  static const GType type =
      subclass(GST_TYPE_BASE_TRANSFORM, "StandInConverter", init_converter_class);
  return type;
}

} // namespace stand_in
