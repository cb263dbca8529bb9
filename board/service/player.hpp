#pragma once

#include "glib.hpp"
#include "recordings.hpp"
#include "stall_watch.hpp"

#include <optional>
#include <string>

namespace rowflow::service {

/// Plays a pipeline until it ends, fails, stalls, runs out of disk or gets SIGTERM or SIGINT.
class Player {
public:
  Player(const std::string& description, const RecordingOptions& options,
         std::chrono::seconds stall_timeout);
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;
  ~Player();

  /// Returns the exit status.
  int play();

private:
  static gboolean on_stop(gpointer player);
  static gboolean on_tick(gpointer player);
  static gboolean on_message(GstBus* bus, GstMessage* message, gpointer player);

  void handle(GstMessage* message);
  void finish_recordings(GstBus* bus);

  Recordings recordings_;
  StallWatch stalls_;
  Owned<GstElement, gst_object_unref> pipeline_;
  std::optional<int> status_;
};

} // namespace rowflow::service
