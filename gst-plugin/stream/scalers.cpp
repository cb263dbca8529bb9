#include "stream/scalers.hpp"

#include "metas/boxes.hpp"
#include "metas/scaling.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <tuple>
#include <vector>

namespace rowflow::gst {
namespace {

constexpr const char* kPassesThroughKey = "rowflow-passes-through";

bool corrects_boxes(GstElement* element) {
  return (has_type(element, kFilterTypeName) || has_type(element, kMixTypeName)) &&
         g_object_get_data(G_OBJECT(element), kPassesThroughKey) == nullptr;
}

std::vector<Rect> boxes_of(GstBuffer* buffer) {
  std::vector<Rect> boxes;
  read_boxes(buffer, boxes);
  return boxes;
}

/// A box that holds all of what `box` held before the scalings, of which the latest is first.
Rect scaled_anew(const Rect& box, const std::vector<Scaling>& scalings) {
  Edges edges{1.0 * box.x, 1.0 * box.y, 1.0 * box.x + box.width, 1.0 * box.y + box.height};
  for (const Scaling& scaling : scalings) {
    scaling.undo(edges);
  }
  double margin = 0;
  for (auto scaling = scalings.rbegin(); scaling != scalings.rend(); ++scaling) {
    scaling->apply(edges);
    margin = margin * scaling->zoom + scaling->error;
  }
  margin -= 1e-6; // Or the rounding of scaling there and back could add a pixel.
  return box_around(edges[0] - margin, edges[1] - margin, edges[2] + margin, edges[3] + margin);
}

} // namespace

/// A probe may still be running when it is removed, so it shares this.
struct Scalers::Seen {
  enum class Boxes { unknown, none, some };
  /// More than a queue of frames holds, unless each is crowded. A forgotten one only grows.
  static constexpr std::size_t kMostRemembered = 2048;

  /// Nothing if boxes come out of it as true as they went in.
  [[nodiscard]] std::optional<Scaling> misplacing() {
    const std::lock_guard lock(mutex);
    return boxes != Boxes::none ? scaling : std::nullopt;
  }

  /// How many scalers a box is known to have come through, from this one back.
  [[nodiscard]] std::size_t depth_of(const Rect& box) {
    const std::lock_guard lock(mutex);
    const auto found = std::find_if(left.begin(), left.end(), [&](const auto& known) {
      const Rect& other = known.first;
      return std::tie(box.x, box.y, box.width, box.height) ==
             std::tie(other.x, other.y, other.width, other.height);
    });
    return found != left.end() ? found->second : 0;
  }

  void read_scaling() {
    if (const Owned<GstElement> element{gst_pad_get_parent_element(source)}) {
      const std::optional<Scaling> now = scaling_of(element.get(), sink, source);
      const std::lock_guard lock(mutex);
      scaling = now;
    }
  }

  void enter(GstBuffer* buffer) {
    if (boxes != Boxes::some) {
      boxes = holds_boxes(buffer) ? Boxes::some : Boxes::none;
    }
    depth_before = kMaxSide;
    for (const Rect& box : boxes_of(buffer)) {
      depth_before = std::min(depth_before, further ? further->depth_of(box) : 0);
    }
  }

  void leave(GstBuffer* buffer) {
    if (is_stale.exchange(false)) {
      read_scaling();
    }
    const std::lock_guard lock(mutex);
    for (const Rect& box : boxes_of(buffer)) {
      left.emplace_front(box, depth_before + 1);
    }
    left.resize(std::min(left.size(), kMostRemembered));
  }

  GstPad* sink = nullptr; ///< The probes keep both pads.
  GstPad* source = nullptr;
  /// While it negotiates, its pads may still have the caps of before.
  std::atomic<bool> is_stale = true;
  std::shared_ptr<Seen> further; ///< The scaler before this one.
  std::atomic<Boxes> boxes = Boxes::unknown;
  std::size_t depth_before = 0; ///< The least of the buffer that is inside.
  std::mutex mutex;
  std::optional<Scaling> scaling;
  std::deque<std::pair<Rect, std::size_t>>
      left; ///< The latest boxes that came out, and their depths.
};

void Scalers::note_passing_through(GstElement* ours, bool passes_through) {
  g_object_set_data(G_OBJECT(ours), kPassesThroughKey, passes_through ? ours : nullptr);
}

Scalers::Scalers(GstPad* sink) {
  std::vector<std::pair<Owned<GstPad>, Owned<GstPad>>>
      found; // The pads of each, the furthest last.
  Owned<GstPad> source(gst_pad_get_peer(sink));
  while (Owned<GstPad> feeder = source ? feeder_of(source.get()) : nullptr) {
    const Owned<GstElement> element(gst_pad_get_parent_element(source.get()));
    if (corrects_boxes(element.get())) {
      break;
    }
    Owned<GstPad> own = std::exchange(source, Owned<GstPad>(gst_pad_get_peer(feeder.get())));
    if (element && is_scaler(element.get())) {
      found.emplace_back(std::move(feeder), std::move(own));
    }
  }
  std::for_each(found.rbegin(), found.rend(),
                [this](const auto& pads) { watch(pads.first.get(), pads.second.get()); });
}

void Scalers::watch(GstPad* sink, GstPad* source) {
  const auto seen = std::make_shared<Seen>();
  seen->further = std::exchange(nearest_, seen);
  seen->sink = sink;
  seen->source = source;
  probes_.emplace_back(sink, [seen](GstBuffer* buffer) { seen->enter(buffer); });
  probes_.emplace_back(source, [seen](GstBuffer* buffer) { seen->leave(buffer); });
}

void Scalers::refresh() {
  for (Seen* seen = nearest_.get(); seen != nullptr; seen = seen->further.get()) {
    seen->is_stale = true;
    seen->read_scaling();
  }
}

bool Scalers::misplace_boxes() const {
  for (Seen* seen = nearest_.get(); seen != nullptr; seen = seen->further.get()) {
    if (seen->misplacing()) {
      return true;
    }
  }
  return false;
}

Rect Scalers::corrected(const Rect& box) const {
  // A second detector may have added it after any scaler that it was not seen to come through.
  std::size_t certain = nearest_ ? nearest_->depth_of(box) : 0;
  std::vector<Scaling> scalings;
  Rect hull = box;
  for (Seen* seen = nearest_.get(); seen != nullptr; seen = seen->further.get()) {
    if (const std::optional<Scaling> scaling = seen->misplacing()) {
      scalings.push_back(*scaling);
      hull =
          certain > 0 ? scaled_anew(box, scalings) : box_around(hull, scaled_anew(box, scalings));
    }
    certain -= certain > 0 ? 1 : 0;
  }
  return hull;
}

} // namespace rowflow::gst
