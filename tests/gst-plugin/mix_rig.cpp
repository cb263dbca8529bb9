#include "mix_rig.hpp"

#include "support/catch.hpp"

#include <utility>
#include <vector>

namespace rowflow::test {
namespace {

constexpr GstClockTime kLongestWait = 120 * GST_SECOND;

std::string app_source(const std::string& name, bool is_live) {
  return "appsrc format=time name=" + name + (is_live ? " is-live=true min-latency=0" : "");
}

} // namespace

std::string mix_text(Backend backend, const std::string& chain) {
  return "rowflowmix name=filter backend=" + std::string(to_string(backend)) + " chain=\"" + chain +
         "\"";
}

Mix::Mix(Backend backend, const std::string& chain, GstClock* clock, const std::string& after)
    : pipeline_(app_source("main", clock != nullptr) + " ! " + mix_text(backend, chain) + " ! " +
                after +
                " appsink name=sink sync=false async=false enable-last-sample=false "
                "wait-on-eos=false " +
                app_source("right", clock != nullptr) + " ! filter.sink_right") {
  if (clock != nullptr) {
    gst_pipeline_use_clock(GST_PIPELINE(pipeline_.get()), clock);
  }
  gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
}

Mix::~Mix() { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }

Ref<GstPad> Mix::pad(const char* name) const {
  return Ref<GstPad>(gst_element_get_static_pad(pipeline_.filter().get(), name));
}

void Mix::send(const char* source, Ref<GstBuffer> buffer, const std::string& caps,
               GstClockTime time, GstClockTime duration) {
  buffer->pts = time;
  buffer->duration = duration;
  const Ref<GstElement> element = pipeline_.element(source);
  g_object_set(element.get(), "caps", Ref<GstCaps>(gst_caps_from_string(caps.c_str())).get(),
               nullptr);
  GstFlowReturn flow{};
  g_signal_emit_by_name(element.get(), "push-buffer", buffer.get(), &flow);
}

void Mix::send(const char* source, const Picture& picture, GstClockTime time,
               GstClockTime duration) {
  send(source, to_buffer(picture), caps_text(picture.info), time, duration);
}

void Mix::end(const char* source) {
  GstFlowReturn flow{};
  g_signal_emit_by_name(pipeline_.element(source).get(), "end-of-stream", &flow);
}

Ref<GstBuffer> Mix::pull() {
  GstSample* sample = nullptr;
  g_signal_emit_by_name(pipeline_.element("sink").get(), "try-pull-sample", kLongestWait, &sample);
  if (sample == nullptr) {
    const std::vector<std::string> errors = finish().errors;
    FAIL("no frame came out. " << (errors.empty() ? "" : errors.front()));
  }
  Ref<GstBuffer> buffer(gst_buffer_ref(gst_sample_get_buffer(sample)));
  caps_.reset(gst_caps_ref(gst_sample_get_caps(sample)));
  gst_sample_unref(sample);
  return buffer;
}

Picture Mix::pull_picture() {
  const Ref<GstBuffer> buffer = pull();
  return read_picture(buffer.get(), caps());
}

Messages Mix::finish() {
  Messages messages;
  const Ref<GstBus> bus(gst_element_get_bus(pipeline_.get()));
  while (messages.errors.empty()) {
    const Ref<GstMessage> message(gst_bus_timed_pop(bus.get(), kLongestWait));
    REQUIRE(message);
    if (GST_MESSAGE_TYPE(message.get()) == GST_MESSAGE_EOS) {
      break;
    }
    messages.add(message.get());
  }
  return messages;
}

void Mix::set_chain(const std::string& chain) {
  g_object_set(pipeline_.filter().get(), "chain", chain.c_str(), nullptr);
}

std::uint64_t Mix::stat(const char* field) const {
  return number_in(stats_of(pipeline_.filter().get()).get(), field);
}

std::uint64_t check_mixed(Pipeline& pipeline, const std::string& chain, std::size_t frames) {
  std::vector<Picture> seen[3];
  const auto record = [](std::vector<Picture>& pictures) {
    return [&](GstBuffer* buffer, const GstCaps* caps) {
      pictures.push_back(read_picture(buffer, caps));
    };
  };
  const Probe main(pipeline.element("main").get(), "sink", record(seen[0]));
  const Probe right(pipeline.element("right").get(), "sink", record(seen[1]));
  const Probe end(pipeline.element("end").get(), "sink", record(seen[2]));
  const Messages messages = pipeline.play();
  CAPTURE(messages.errors, messages.warnings);
  REQUIRE(seen[2].size() == frames);
  for (std::size_t i = 0; i < frames; ++i) {
    REQUIRE(seen[2][i] == expected(chain, seen[0].at(i), seen[1].at(i)));
  }
  CHECK(messages.errors.empty());
  CHECK(messages.warnings.empty());
  return number_in(stats_of(pipeline.filter().get()).get(), "copies");
}

} // namespace rowflow::test
