#include "element/shared.hpp"
#include "stream/bus.hpp"

#include <string_view>
#include <vector>

namespace rowflow::gst {
namespace {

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

struct Property {
  GParamSpec* spec;
  void (*get)(GObject* object, GValue* value);
  void (*set)(GObject* object, const GValue* value); ///< Null if it is only read.
};

template <class Enum> void read_control(const std::atomic<Enum>& from, GValue* to) {
  g_value_set_enum(to, static_cast<gint>(from.load()));
}
void read_control(const std::atomic<int>& from, GValue* to) { g_value_set_int(to, from); }
void read_control(const std::atomic<bool>& from, GValue* to) { g_value_set_boolean(to, from); }

template <class Enum> void write_control(std::atomic<Enum>& to, const GValue* from) {
  to = static_cast<Enum>(g_value_get_enum(from));
}
void write_control(std::atomic<int>& to, const GValue* from) { to = g_value_get_int(from); }
void write_control(std::atomic<bool>& to, const GValue* from) {
  to = g_value_get_boolean(from) != FALSE;
}

/// A property that is just a member of `Controls`.
template <auto kMember> Property control(GParamSpec* spec) {
  return {
      spec,
      [](GObject* object, GValue* value) { read_control(shared_state(object).*kMember, value); },
      [](GObject* object, const GValue* value) {
        write_control(shared_state(object).*kMember, value);
      }};
}

void get_chain(GObject* object, GValue* value) {
  g_value_set_string(value, shared_state(object).chains.text().c_str());
}

void set_chain(GObject* object, const GValue* value) {
  const char* text = g_value_get_string(value);
  try {
    shared_state(object).chains.set(text != nullptr ? text : ChainSlot::kDefaultText);
  } catch (const std::exception& error) {
    post_chain_kept(GST_ELEMENT_CAST(object), error);
  }
}

void get_stats(GObject* object, GValue* value) {
  g_value_take_boxed(value, shared_state(object).counters.to_structure().release());
}

/// A class takes its specs over, so each needs new ones.
std::vector<Property> make_properties() {
  const auto flags = [](int bits) {
    return static_cast<GParamFlags>(bits | G_PARAM_STATIC_STRINGS);
  };
  const GParamFlags until_ready = flags(G_PARAM_READWRITE | GST_PARAM_MUTABLE_READY);
  const GParamFlags any_time = flags(G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING);
  return {
      {g_param_spec_string("chain", "Chain",
                           "Operators joined by |, such as \"blur | sobel | threshold(40)\", or "
                           "@FILE. \"rowflow ops\" lists them",
                           ChainSlot::kDefaultText, any_time),
       get_chain, set_chain},
      control<&Controls::backend>(
          g_param_spec_enum("backend", "Back end", "Where the chain runs", backend_type(),
                            static_cast<gint>(Backend::automatic), until_ready)),
      control<&Controls::device_id>(g_param_spec_int("device-id", "Device ID", "Which GPU to use",
                                                     0, G_MAXINT, 0, until_ready)),
      control<&Controls::threads>(g_param_spec_int(
          "threads", "Threads", "The most that the cpu back end uses; 0 is one for each core", 0,
          kMaxThreads, 0, until_ready)),
      control<&Controls::post_messages>(g_param_spec_boolean(
          "post-messages", "Post messages",
          "Post each frame's statistics as a \"rowflow\" element message", TRUE, any_time)),
      control<&Controls::continuous>(g_param_spec_boolean(
          "continuous", "Continuous",
          "Buffers are successive strips of one endless image (line-scan)", FALSE, until_ready)),
      control<&Controls::stream_mode>(g_param_spec_enum(
          "stream-mode", "Stream mode", "How the GPU gets a continuous image's rows",
          stream_mode_type(), static_cast<gint>(StreamMode::strips), until_ready)),
      control<&Controls::on_error>(
          g_param_spec_enum("on-error", "On error", "What to do after a fault of the GPU",
                            on_error_type(), static_cast<gint>(OnError::stop), any_time)),
      control<&Controls::keep_registrations>(g_param_spec_boolean(
          "keep-registrations", "Keep registrations",
          "Register each of upstream's buffers once, and not for every frame", TRUE, until_ready)),
      control<&Controls::output_surfaces>(
          g_param_spec_int("output-surfaces", "Output surfaces",
                           "The most NVMM surfaces to make, beyond those that downstream asks for",
                           2, kMostOutputSurfaces, Controls::kDefaultOutputSurfaces, until_ready)),
      {g_param_spec_boxed(
           "stats", "Stats",
           "The back end and chain in use, totals since the element started, and the mean "
           "time per frame in nanoseconds",
           GST_TYPE_STRUCTURE, flags(G_PARAM_READABLE)),
       get_stats, nullptr}};
}

} // namespace

void install_properties(GObjectClass* object_class, bool has_continuous_mode) {
  const std::vector<Property> own = make_properties();
  static const std::vector<Property> properties = own; // For the calls, which all classes share.

  // Ids count from 1. GObject passes only those that were installed, and sets only what is
  // writable.
  object_class->set_property = [](GObject* object, guint id, const GValue* value,
                                  GParamSpec*) noexcept { properties[id - 1].set(object, value); };
  object_class->get_property = [](GObject* object, guint id, GValue* value, GParamSpec*) noexcept {
    properties[id - 1].get(object, value);
  };
  for (guint id = 1; id <= own.size(); ++id) {
    GParamSpec* spec = own[id - 1].spec;
    const std::string_view name = spec->name;
    if (has_continuous_mode || (name != "continuous" && name != "stream-mode")) {
      g_object_class_install_property(object_class, id, spec);
    } else {
      g_param_spec_sink(spec);
    }
  }
}

} // namespace rowflow::gst
