#include "player.hpp"

#include <glib-unix.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <stdexcept>

namespace rowflow::service {
namespace {

constexpr unsigned kSecondsToTearDown = 10;
constexpr GstClockTime kTimeToFinishAfterError = 3 * GST_SECOND;
constexpr guint kMillisecondsBetweenChecks = 250;

void report(const char* level, GstMessage* message, void (*parse)(GstMessage*, GError**, gchar**)) {
  GError* error = nullptr;
  gchar* detail = nullptr;
  parse(message, &error, &detail);
  const Text owned(detail);
  g_printerr("%s from %s: %s\n%s\n", level, GST_MESSAGE_SRC_NAME(message), take_text(error).c_str(),
             detail != nullptr ? detail : "");
}

void push_eos(GstElement* source, gpointer /*unused*/) {
  const auto push = [](GstElement* /*source*/, GstPad* pad, gpointer /*unused*/) -> gboolean {
    gst_pad_push_event(pad, gst_event_new_eos());
    return TRUE;
  };
  gst_element_foreach_src_pad(source, push, nullptr);
}

/// On its pads and from a thread of its own. An event for the element would wait for a branch that
/// hangs, with the lock that stopping the pipeline needs.
void end_if_source(const GValue* item, gpointer /*unused*/) {
  GstElement* element = GST_ELEMENT(g_value_get_object(item));
  if (!GST_IS_BIN(element) && GST_OBJECT_FLAG_IS_SET(element, GST_ELEMENT_FLAG_SOURCE)) {
    gst_element_call_async(element, push_eos, nullptr, nullptr);
  }
}

} // namespace

Player::Player(const std::string& description, const RecordingOptions& options,
               std::chrono::seconds stall_timeout)
    : recordings_(options), stalls_(stall_timeout) {
  GError* error = nullptr;
  pipeline_.reset(
      gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error));
  if (!pipeline_) {
    throw std::runtime_error(take_text(error));
  }
  if (!GST_IS_PIPELINE(pipeline_.get())) {
    throw std::runtime_error("a pipeline needs more than one element");
  }
  stalls_.watch(pipeline_.get());
  recordings_.protect(GST_BIN(pipeline_.get()));
  if (const std::optional<std::string> lack = recordings_.lack_of_room()) {
    throw std::runtime_error(*lack);
  }
}

Player::~Player() { gst_element_set_state(pipeline_.get(), GST_STATE_NULL); }

int Player::play() {
  const Owned<GstBus, gst_object_unref> bus(gst_element_get_bus(pipeline_.get()));
  const guint sources[] = {gst_bus_add_watch(bus.get(), on_message, this),
                           g_unix_signal_add(SIGTERM, on_stop, this),
                           g_unix_signal_add(SIGINT, on_stop, this),
                           g_timeout_add(kMillisecondsBetweenChecks, on_tick, this)};
  const bool has_started =
      gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE;
  if (!has_started) {
    while (g_main_context_iteration(nullptr, FALSE)) { // The reason is on the bus.
    }
    status_ = EXIT_FAILURE;
  }
  while (!status_) {
    g_main_context_iteration(nullptr, TRUE);
  }
  const int status = *status_;
  alarm(kSecondsToTearDown); // A driver that hangs as it closes must not hold up the restart.
  if (has_started && status != EXIT_SUCCESS && !recordings_.empty()) {
    finish_recordings(bus.get());
  }
  for (const guint source : sources) {
    g_source_remove(source);
  }
  return status;
}

/// Only EOS makes a muxer write its index, without which the moments before a fault do not play.
void Player::finish_recordings(GstBus* bus) {
  const Owned<GstIterator, gst_iterator_free> elements(
      gst_bin_iterate_recurse(GST_BIN(pipeline_.get())));
  while (gst_iterator_foreach(elements.get(), end_if_source, nullptr) == GST_ITERATOR_RESYNC) {
    gst_iterator_resync(elements.get());
  }
  const Owned<GstMessage, gst_message_unref> eos(
      gst_bus_timed_pop_filtered(bus, kTimeToFinishAfterError, GST_MESSAGE_EOS));
}

gboolean Player::on_stop(gpointer player) {
  gst_element_send_event(static_cast<Player*>(player)->pipeline_.get(), gst_event_new_eos());
  return G_SOURCE_CONTINUE;
}

gboolean Player::on_tick(gpointer player) {
  Player& self = *static_cast<Player*>(player);
  if (self.status_) {
    return G_SOURCE_CONTINUE;
  }
  for (const auto& fault : {self.recordings_.lack_of_room(), self.stalls_.find_stall()}) {
    if (fault) {
      g_printerr("error: %s\n", fault->c_str());
      self.status_ = EXIT_FAILURE;
    }
  }
  return G_SOURCE_CONTINUE;
}

gboolean Player::on_message(GstBus* /*bus*/, GstMessage* message, gpointer player) {
  static_cast<Player*>(player)->handle(message);
  return G_SOURCE_CONTINUE;
}

void Player::handle(GstMessage* message) {
  switch (message->type) {
  case GST_MESSAGE_EOS:
    status_ = status_.value_or(EXIT_SUCCESS);
    break;
  case GST_MESSAGE_ERROR:
    report("error", message, gst_message_parse_error);
    status_ = EXIT_FAILURE;
    break;
  case GST_MESSAGE_WARNING:
    report("warning", message, gst_message_parse_warning);
    break;
  case GST_MESSAGE_INFO:
    report("info", message, gst_message_parse_info);
    break;
  case GST_MESSAGE_LATENCY:
    gst_bin_recalculate_latency(GST_BIN(pipeline_.get()));
    break;
  case GST_MESSAGE_CLOCK_LOST: // Only a pause makes it choose another.
    gst_element_set_state(pipeline_.get(), GST_STATE_PAUSED);
    gst_element_set_state(pipeline_.get(), GST_STATE_PLAYING);
    break;
  default:
    break;
  }
}

} // namespace rowflow::service
