#include "stream/backlog.hpp"

#include <algorithm>
#include <utility>

namespace rowflow::gst {

void Backlog::add(Owned<GstBuffer> strip) {
  items_.push_back({std::move(strip), nullptr, false, {}});
}

void Backlog::add(Owned<GstEvent> event) {
  items_.push_back({nullptr, std::move(event), false, {}});
}

Backlog::Item& Backlog::first_unfinished() {
  return *std::find_if(items_.begin(), items_.end(),
                       [](const Item& item) { return !item.is_ready(); });
}

std::optional<Backlog::Item> Backlog::pop_ready() {
  if (items_.empty() || !items_.front().is_ready()) {
    return std::nullopt;
  }
  Item item = std::move(items_.front());
  items_.pop_front();
  return item;
}

std::vector<Owned<GstEvent>> Backlog::clear() {
  std::vector<Owned<GstEvent>> events;
  for (Item& item : std::exchange(items_, {})) {
    if (item.event) {
      events.push_back(std::move(item.event));
    }
  }
  return events;
}

} // namespace rowflow::gst
