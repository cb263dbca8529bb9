#include "rig.hpp"

#include "support/catch.hpp"

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

// GLib abandons its first table of quarks, on purpose, once the installed plugins outgrow it. The
// table is made as GLib loads, so only what libraries allocate before this program starts is
// exempt.
[[gnu::used,
  gnu::section(".preinit_array")]] static void (*const before_libraries)() = __lsan_disable;
[[gnu::constructor(101)]] static void after_libraries() { __lsan_enable(); }

// The libav plugin brings in libsrt, which never frees what it sets up as it loads.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
  return "leak:libsrt";
}
#endif

namespace rowflow::test {
namespace {

constexpr GstClockTime kLongestSilence = 300 * GST_SECOND;

std::string take_message(GError* error) {
  std::string text = error->message;
  g_error_free(error);
  return text;
}

GstPadProbeReturn show(GstPad* pad, GstPadProbeInfo* info, gpointer watch) {
  if (const Ref<GstCaps> caps{gst_pad_get_current_caps(pad)}) {
    (*static_cast<Probe::Watch*>(watch))(gst_pad_probe_info_get_buffer(info), caps.get());
  }
  return GST_PAD_PROBE_OK;
}

/// GStreamer, under its leak tracer, which warns of what is alive at the end.
struct Traced {
  Traced() {
    g_setenv("GST_TRACERS", "leaks", TRUE);
    gst_init(nullptr, nullptr);
    // A failed precondition in GStreamer or GLib would otherwise only be printed.
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
  }
  Traced(const Traced&) = delete;
  Traced& operator=(const Traced&) = delete;
  ~Traced() {
    gst_debug_set_threshold_for_name("GST_TRACER", GST_LEVEL_TRACE);
    g_log_set_always_fatal(static_cast<GLogLevelFlags>(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING));
    gst_deinit();
  }
};

} // namespace

Probe::Probe(GstElement* element, const char* pad, Watch watch)
    : watch_(std::move(watch)), pad_(gst_element_get_static_pad(element, pad)),
      id_(gst_pad_add_probe(pad_.get(), GST_PAD_PROBE_TYPE_BUFFER, show, &watch_, nullptr)) {}

void load_plugin() {
  static const Traced gstreamer;
  static const Ref<GstPlugin> plugin = [] {
    const std::filesystem::path path =
        std::filesystem::read_symlink("/proc/self/exe").parent_path() /
        "../lib/gstreamer-1.0/libgstrowflow.so";
    GError* error = nullptr;
    Ref<GstPlugin> loaded(gst_plugin_load_file(path.lexically_normal().c_str(), &error));
    if (!loaded) {
      throw std::runtime_error(take_message(error));
    }
    return loaded;
  }();
}

bool has_element(const char* name) {
  load_plugin();
  return Ref<GstElementFactory>(gst_element_factory_find(name)) != nullptr;
}

void Messages::add(GstMessage* message) {
  GError* error = nullptr;
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error(message, &error, nullptr);
    last_error_code = {error->domain, error->code};
    errors.push_back(take_message(error));
  } else if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_WARNING) {
    gst_message_parse_warning(message, &error, nullptr);
    const std::string text = take_message(error);
    (text.rfind("each frame is copied", 0) == 0 ? copy_warnings : warnings).push_back(text);
  } else if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_LATENCY) {
    ++latency_changes;
  } else if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ELEMENT &&
             gst_message_has_name(message, "rowflow")) {
    statistics.emplace_back(gst_structure_copy(gst_message_get_structure(message)));
  }
}

Histogram histogram_in(const GstStructure* message, const std::string& field) {
  const GValue* channels = gst_structure_get_value(message, field.c_str());
  REQUIRE(channels != nullptr);
  Histogram histogram(gst_value_array_get_size(channels));
  for (guint channel = 0; channel < histogram.size(); ++channel) {
    const GValue* bins = gst_value_array_get_value(channels, channel);
    for (guint bin = 0; bin < gst_value_array_get_size(bins); ++bin) {
      histogram[channel].push_back(g_value_get_uint64(gst_value_array_get_value(bins, bin)));
    }
  }
  return histogram;
}

std::uint64_t number_in(const GstStructure* structure, const char* field) {
  guint64 number = 0;
  REQUIRE(gst_structure_get_uint64(structure, field, &number));
  return number;
}

std::string text_in(const GstStructure* structure, const char* field) {
  const char* text = gst_structure_get_string(structure, field);
  return text != nullptr ? text : "";
}

Ref<GstStructure> stats_of(GstElement* element) {
  GstStructure* stats = nullptr;
  g_object_get(element, "stats", &stats, nullptr);
  return Ref<GstStructure>(stats);
}

bool is_running(GstElement* element, const std::string& chain) {
  return text_in(stats_of(element).get(), "chain") == Chain::parse(chain).to_string();
}

Harness::Harness(Backend backend, const std::string& chain, std::optional<StreamMode> continuous) {
  load_plugin();
  bus_.reset(gst_bus_new());
  const Ref<GstElement> filter(
      static_cast<GstElement*>(gst_object_ref_sink(gst_element_factory_make("rowflow", nullptr))));
  gst_util_set_object_arg(G_OBJECT(filter.get()), "backend",
                          std::string(to_string(backend)).c_str());
  g_object_set(filter.get(), "chain", chain.c_str(), nullptr);
  if (continuous) {
    g_object_set(filter.get(), "continuous", TRUE, nullptr);
    gst_util_set_object_arg(G_OBJECT(filter.get()), "stream-mode",
                            std::string(to_string(*continuous)).c_str());
  }
  gst_element_set_bus(filter.get(), bus_.get());
  harness_.reset(gst_harness_new_with_element(filter.get(), "sink", "src"));
}

Harness::~Harness() {
  // Messages hold their element, which holds the bus that holds them.
  gst_bus_set_flushing(bus_.get(), TRUE);
}

void Harness::set_chain(const std::string& chain) {
  g_object_set(element(), "chain", chain.c_str(), nullptr);
}

std::string Harness::chain() const {
  gchar* text = nullptr;
  g_object_get(element(), "chain", &text, nullptr);
  return Ref<gchar>(text).get();
}

std::uint64_t Harness::stat(const char* field) const {
  return number_in(stats_of(element()).get(), field);
}

const Messages& Harness::messages() {
  while (const Ref<GstMessage> message{gst_bus_pop(bus_.get())}) {
    messages_.add(message.get());
  }
  return messages_;
}

void Harness::send_caps(const std::string& caps) {
  gst_harness_set_src_caps_str(get(), caps.c_str());
}

GstFlowReturn Harness::push(Ref<GstBuffer> buffer) {
  return gst_harness_push(get(), buffer.release());
}

Ref<GstBuffer> Harness::transform(Ref<GstBuffer> buffer) {
  const GstFlowReturn flow = push(std::move(buffer));
  CAPTURE(messages().errors);
  REQUIRE(flow == GST_FLOW_OK);
  Ref<GstBuffer> output(gst_harness_try_pull(get()));
  REQUIRE(output);
  return output;
}

Picture Harness::filter(const Picture& picture, const Layout& layout) {
  if (!gst_pad_has_current_caps(harness_->srcpad)) {
    send_caps(caps_text(picture.info));
  }
  return read(transform(to_buffer(picture, layout)));
}

Picture Harness::read(const Ref<GstBuffer>& output) const {
  return read_picture(output.get(), output_caps().get());
}

Ref<GstCaps> Harness::output_caps() const {
  Ref<GstCaps> caps(gst_pad_get_current_caps(harness_->sinkpad));
  REQUIRE(caps);
  return caps;
}

GstVideoInfo Harness::output_video() const {
  GstVideoInfo video;
  REQUIRE(gst_video_info_from_caps(&video, output_caps().get()));
  return video;
}

bool Harness::try_caps(const std::string& caps) {
  const Ref<GstCaps> parsed(gst_caps_from_string(caps.c_str()));
  const Ref<GstPad> pad(gst_element_get_static_pad(element(), "sink"));
  return gst_pad_send_event(pad.get(), gst_event_new_caps(parsed.get())) != FALSE;
}

Ref<GstQuery> Harness::query_allocation() const {
  const Ref<GstCaps> caps(gst_pad_get_current_caps(harness_->srcpad));
  Ref<GstQuery> query(gst_query_new_allocation(caps.get(), TRUE));
  REQUIRE(gst_pad_peer_query(harness_->srcpad, query.get()));
  return query;
}

Pipeline::Pipeline(const std::string& description) {
  load_plugin();
  GError* error = nullptr;
  GstElement* pipeline =
      gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (pipeline == nullptr) {
    throw std::runtime_error(take_message(error));
  }
  pipeline_.reset(static_cast<GstElement*>(gst_object_ref_sink(pipeline)));
}

Ref<GstElement> Pipeline::element(const char* name) const {
  return Ref<GstElement>(gst_bin_get_by_name(GST_BIN(pipeline_.get()), name));
}

Messages Pipeline::play() {
  Messages messages;
  const Ref<GstBus> bus(gst_element_get_bus(pipeline_.get()));
  gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
  while (messages.errors.empty()) {
    const Ref<GstMessage> message(gst_bus_timed_pop(bus.get(), kLongestSilence));
    if (!message) {
      messages.errors.emplace_back("the pipeline hangs");
    } else if (GST_MESSAGE_TYPE(message.get()) == GST_MESSAGE_EOS) {
      break;
    } else {
      messages.add(message.get());
    }
  }
  gst_element_set_state(pipeline_.get(), GST_STATE_NULL);
  return messages;
}

Run Pipeline::run() {
  Run run;
  const Probe inputs(filter().get(), "sink", [&](GstBuffer* buffer, const GstCaps* caps) {
    run.inputs.push_back(read_picture(buffer, caps));
    run.foreign_inputs += is_ours(buffer) ? 0 : 1;
  });
  const Probe outputs(filter().get(), "src", [&](GstBuffer* buffer, const GstCaps* caps) {
    run.outputs.push_back(read_picture(buffer, caps));
  });
  run.messages = play();
  run.stats = stats_of(filter().get());
  return run;
}

bool offers(GstPad* asking, const char* caps, const char* filter) {
  const Ref<GstCaps> within(filter != nullptr ? gst_caps_from_string(filter) : nullptr);
  const Ref<GstCaps> offered(gst_pad_peer_query_caps(asking, within.get()));
  return gst_caps_can_intersect(offered.get(), Ref<GstCaps>(gst_caps_from_string(caps)).get());
}

std::string element_text(Backend backend, const std::string& chain, const std::string& name) {
  return "rowflow name=" + name + " backend=" + std::string(to_string(backend)) + " chain=\"" +
         chain + "\"";
}

std::ptrdiff_t entries_in(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

std::string test_source(const ImageInfo& info, int frames, const std::string& pattern) {
  return "videotestsrc num-buffers=" + std::to_string(frames) + " pattern=" + pattern + " ! " +
         caps_text(info) + " ! ";
}

void check_frames(const Run& run, const std::string& chain, std::size_t frames) {
  CAPTURE(run.messages.errors);
  REQUIRE(run.outputs.size() == frames);
  for (std::size_t i = 0; i < frames; ++i) {
    REQUIRE(run.outputs[i] == expected(chain, run.inputs[i]));
  }
  CHECK(run.messages.errors.empty());
  CHECK(number_in(run.stats.get(), "frames") == frames);
}

} // namespace rowflow::test
