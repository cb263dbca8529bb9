#include "element.hpp"

namespace stand_in {
namespace {

constexpr auto kSettingFlags = static_cast<GParamFlags>(G_PARAM_WRITABLE | G_PARAM_CONSTRUCT);

void store_setting(GObject* object, guint /*id*/, const GValue* value, GParamSpec* spec) {
  const int number = G_VALUE_HOLDS_INT(value) ? g_value_get_int(value) : g_value_get_boolean(value);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is GLib's way to store a number.
  g_object_set_data(object, spec->name, GINT_TO_POINTER(number));
}

void add_setting(gpointer element_class, GParamSpec* spec) {
  G_OBJECT_CLASS(element_class)->set_property = store_setting;
  g_object_class_install_property(G_OBJECT_CLASS(element_class), g_quark_from_string(spec->name),
                                  spec);
}

void add_pad(gpointer element_class, const char* name, GstPadDirection direction,
             const char* caps) {
  if (caps != nullptr) {
    const Owned<GstCaps> parsed(gst_caps_from_string(caps));
    GST_MINI_OBJECT_FLAG_SET(parsed.get(), GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED); // A class lasts.
    gst_element_class_add_pad_template(
        GST_ELEMENT_CLASS(element_class),
        gst_pad_template_new(name, direction, GST_PAD_ALWAYS, parsed.get()));
  }
}

} // namespace

GType subclass(GType parent, const char* name, GClassInitFunc init_class, GInstanceInitFunc init) {
  GTypeQuery sizes;
  g_type_query(parent, &sizes);
  return g_type_register_static_simple(parent, name, sizes.class_size, init_class,
                                       sizes.instance_size, init, GTypeFlags{});
}

void describe(gpointer element_class, const char* original, const char* sink_caps,
              const char* src_caps) {
  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(element_class), original, "Testing",
                                        "Stands in for NVIDIA's element", "Rowflow");
  add_pad(element_class, "sink", GST_PAD_SINK, sink_caps);
  add_pad(element_class, "src", GST_PAD_SRC, src_caps);
}

void add_number(gpointer element_class, const char* name, const char* blurb, int initial) {
  add_setting(element_class,
              g_param_spec_int(name, name, blurb, 0, G_MAXINT, initial, kSettingFlags));
}

void add_switch(gpointer element_class, const char* name, const char* blurb, bool initial) {
  add_setting(element_class, g_param_spec_boolean(name, name, blurb, initial, kSettingFlags));
}

int setting(gpointer element, const char* name) {
  return GPOINTER_TO_INT(g_object_get_data(G_OBJECT(element), name));
}

bool is_nvmm(const GstCaps* caps, guint index) {
  return gst_caps_features_contains(gst_caps_get_features(caps, index), "memory:NVMM") != FALSE;
}

} // namespace stand_in
