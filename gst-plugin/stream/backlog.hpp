#pragma once

#include "common/handles.hpp"

#include <rowflow/statistics.hpp>

#include <deque>
#include <optional>
#include <vector>

namespace rowflow::gst {

/// What has yet to go downstream in continuous mode, in order: output strips that wait for their
/// last rows, and the events that came between them.
class Backlog {
public:
  /// A strip or an event.
  struct Item {
    Owned<GstBuffer> strip;
    Owned<GstEvent> event;
    bool is_finished = false; ///< A strip has all its rows, and its statistics.
    Statistics statistics;

    [[nodiscard]] bool is_ready() const { return event || is_finished; }
  };

  [[nodiscard]] bool empty() const { return items_.empty(); }
  void add(Owned<GstBuffer> strip);
  void add(Owned<GstEvent> event);

  /// The strip that the next output rows belong to. There must be one.
  [[nodiscard]] Item& first_unfinished();
  /// Nothing if the next item is a strip that still waits.
  std::optional<Item> pop_ready();
  /// Drops the strips, and returns the events.
  std::vector<Owned<GstEvent>> clear();

private:
  std::deque<Item> items_;
};

} // namespace rowflow::gst
