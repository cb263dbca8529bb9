
#include "element/element.hpp"
#include "stream/bus.hpp"

namespace rowflow::gst {
namespace {

enum Property : guint {
  kChain = 1,
  kBackend,
  kDeviceId,
  kThreads,
  kPostMessages,
  kContinuous,
  kStreamMode,
  kOnError,
  kKeepRegistrations,
  kOutputSurfaces,
  kStats
};

constexpr int kMostOutputSurfaces = 256;

GType backend_type() {
  static constexpr GEnumValue kValues[] = {
      {static_cast<gint>(Backend::automatic), "CUDA if it works, else the CPU", "auto"},
      {static_cast<gint>(Backend::cuda), "CUDA, or an error", "cuda"},
      {static_cast<gint>(Backend::reference), "Plain CPU code that defines every result",
       "reference"},
      {static_cast<gint>(Backend::cpu), "SIMD code on the CPU's cores", "cpu"},
      {0, nullptr, nullptr},
  };
  static const GType type = g_enum_register_static("GstRowflowBackend", kValues);
  return type;
}

GType stream_mode_type() {
  static constexpr GEnumValue kValues[] = {
      {static_cast<gint>(StreamMode::strips), "Launch a kernel for each strip, sharing the GPU",
       "strips"},
      {static_cast<gint>(StreamMode::resident), "Keep a kernel polling, for the lowest latency",
       "resident"},
      {0, nullptr, nullptr},
  };
  static const GType type = g_enum_register_static("GstRowflowStreamMode", kValues);
  return type;
}

GType on_error_type() {
  static constexpr GEnumValue kValues[] = {
      {static_cast<gint>(OnError::stop), "Post an error and stop", "stop"},
      {static_cast<gint>(OnError::cpu), "Warn, and go on on the CPU if it can reach the frames",
       "cpu"},
      {0, nullptr, nullptr},
  };
  static const GType type = g_enum_register_static("GstRowflowOnError", kValues);
  return type;
}

void set_chain(GObject* object, const char* text) {
  try {
    state(object).chains.set(text != nullptr ? text : ChainSlot::kDefaultText);
  } catch (const std::exception& error) {
    post_chain_kept(GST_ELEMENT_CAST(object), error);
  }
}

void set_property(GObject* object, guint id, const GValue* value, GParamSpec* spec) noexcept {
  switch (id) {
  case kChain:
    set_chain(object, g_value_get_string(value));
    break;
  case kBackend:
    state(object).backend = static_cast<Backend>(g_value_get_enum(value));
    break;
  case kDeviceId:
    state(object).device_id = g_value_get_int(value);
    break;
  case kThreads:
    state(object).threads = g_value_get_int(value);
    break;
  case kPostMessages:
    state(object).post_messages = g_value_get_boolean(value) != FALSE;
    break;
  case kContinuous:
    state(object).continuous = g_value_get_boolean(value) != FALSE;
    break;
  case kStreamMode:
    state(object).stream_mode = static_cast<StreamMode>(g_value_get_enum(value));
    break;
  case kOnError:
    state(object).on_error = static_cast<OnError>(g_value_get_enum(value));
    break;
  case kKeepRegistrations:
    state(object).keep_registrations = g_value_get_boolean(value) != FALSE;
    break;
  case kOutputSurfaces:
    state(object).output_surfaces = g_value_get_int(value);
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

void get_property(GObject* object, guint id, GValue* value, GParamSpec* spec) noexcept {
  switch (id) {
  case kChain:
    g_value_set_string(value, state(object).chains.text().c_str());
    break;
  case kBackend:
    g_value_set_enum(value, static_cast<gint>(state(object).backend.load()));
    break;
  case kDeviceId:
    g_value_set_int(value, state(object).device_id);
    break;
  case kThreads:
    g_value_set_int(value, state(object).threads);
    break;
  case kPostMessages:
    g_value_set_boolean(value, state(object).post_messages);
    break;
  case kContinuous:
    g_value_set_boolean(value, state(object).continuous);
    break;
  case kStreamMode:
    g_value_set_enum(value, static_cast<gint>(state(object).stream_mode.load()));
    break;
  case kOnError:
    g_value_set_enum(value, static_cast<gint>(state(object).on_error.load()));
    break;
  case kKeepRegistrations:
    g_value_set_boolean(value, state(object).keep_registrations);
    break;
  case kOutputSurfaces:
    g_value_set_int(value, state(object).output_surfaces);
    break;
  case kStats:
    g_value_take_boxed(value, state(object).counters.to_structure().release());
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

} // namespace

void install_properties(GObjectClass* object_class) {
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  const auto writable = [](int until) {
    return static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | until);
  };
  g_object_class_install_property(
      object_class, kChain,
      g_param_spec_string("chain", "Chain",
                          "Operators joined by |, such as \"blur | sobel | threshold(40)\", or "
                          "@FILE. \"rowflow ops\" lists them",
                          ChainSlot::kDefaultText, writable(GST_PARAM_MUTABLE_PLAYING)));
  g_object_class_install_property(
      object_class, kBackend,
      g_param_spec_enum("backend", "Back end", "Where the chain runs", backend_type(),
                        static_cast<gint>(Backend::automatic), writable(GST_PARAM_MUTABLE_READY)));
  g_object_class_install_property(object_class, kDeviceId,
                                  g_param_spec_int("device-id", "Device ID", "Which GPU to use", 0,
                                                   G_MAXINT, 0, writable(GST_PARAM_MUTABLE_READY)));
  g_object_class_install_property(
      object_class, kThreads,
      g_param_spec_int("threads", "Threads",
                       "The most that the cpu back end uses; 0 is one for each core", 0,
                       kMaxThreads, 0, writable(GST_PARAM_MUTABLE_READY)));
  g_object_class_install_property(
      object_class, kPostMessages,
      g_param_spec_boolean("post-messages", "Post messages",
                           "Post each frame's statistics as a \"rowflow\" element message", TRUE,
                           writable(GST_PARAM_MUTABLE_PLAYING)));
  g_object_class_install_property(
      object_class, kContinuous,
      g_param_spec_boolean("continuous", "Continuous",
                           "Buffers are successive strips of one endless image (line-scan)", FALSE,
                           writable(GST_PARAM_MUTABLE_READY)));
  g_object_class_install_property(
      object_class, kStreamMode,
      g_param_spec_enum("stream-mode", "Stream mode", "How the GPU gets a continuous image's rows",
                        stream_mode_type(), static_cast<gint>(StreamMode::strips),
                        writable(GST_PARAM_MUTABLE_READY)));
  g_object_class_install_property(
      object_class, kOnError,
      g_param_spec_enum("on-error", "On error", "What to do after a fault of the GPU",
                        on_error_type(), static_cast<gint>(OnError::stop),
                        writable(GST_PARAM_MUTABLE_PLAYING)));
  g_object_class_install_property(
      object_class, kKeepRegistrations,
      g_param_spec_boolean("keep-registrations", "Keep registrations",
                           "Register each of upstream's buffers once, and not for every frame",
                           TRUE, writable(GST_PARAM_MUTABLE_READY)));
  g_object_class_install_property(
      object_class, kOutputSurfaces,
      g_param_spec_int("output-surfaces", "Output surfaces",
                       "The most NVMM surfaces to make, beyond those that downstream asks for", 2,
                       kMostOutputSurfaces, Controls::kDefaultOutputSurfaces,
                       writable(GST_PARAM_MUTABLE_READY)));
  g_object_class_install_property(
      object_class, kStats,
      g_param_spec_boxed(
          "stats", "Stats",
          "The back end and chain in use, totals since the element started, and the mean "
          "time per frame in nanoseconds",
          GST_TYPE_STRUCTURE, static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)));
}

} // namespace rowflow::gst
