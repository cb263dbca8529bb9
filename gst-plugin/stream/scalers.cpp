#include "stream/scalers.hpp"

#include "common/buffer_probe.hpp"
#include "metas/boxes.hpp"
#include "metas/scaling.hpp"

#include <gst/base/gstbasetransform.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>

namespace rowflow::gst {
namespace {

/// The one sink pad that feeds `source` inside its element or bin. Null if there are more or none.
Owned<GstPad> feeder_of(GstPad* source) {
  const std::unique_ptr<GstIterator, void (*)(GstIterator*)> links(
      gst_pad_iterate_internal_links(source), gst_iterator_free);
  Owned<GstPad> feeder;
  int count = 0;
  for (GValue link = G_VALUE_INIT;
       links && gst_iterator_next(links.get(), &link) == GST_ITERATOR_OK; g_value_unset(&link)) {
    feeder.reset(static_cast<GstPad*>(g_value_dup_object(&link)));
    ++count;
  }
  return count == 1 ? std::move(feeder) : nullptr;
}

bool corrects_boxes(GstElement* element, GstPad* own_sink) {
  return G_OBJECT_TYPE(element) == G_OBJECT_TYPE(GST_PAD_PARENT(own_sink)) &&
         gst_base_transform_is_passthrough(GST_BASE_TRANSFORM_CAST(element)) == FALSE;
}

} // namespace

class Scalers::Scaler {
public:
  Scaler(GstElement* element, GstPad* sink, GstPad* source)
      : seen_(std::make_shared<Seen>(scaling_of(element, sink, source))),
        input_(sink,
               [seen = seen_](GstBuffer* buffer) {
                 if (seen->boxes != Boxes::some) {
                   seen->boxes = holds_boxes(buffer) ? Boxes::some : Boxes::none;
                 }
               }),
        // While it negotiates, its pads may still have the caps of before.
        output_(source, [seen = seen_, element, sink, source,
                         is_first = true](GstBuffer* /*buffer*/) mutable {
          if (std::exchange(is_first, false)) {
            const std::optional<Scaling> scaling = scaling_of(element, sink, source);
            const std::lock_guard lock(seen->mutex);
            seen->scaling = scaling;
          }
        }) {}

  /// Nothing if boxes come out of it as true as they went in.
  [[nodiscard]] std::optional<Scaling> scaling() const {
    const std::lock_guard lock(seen_->mutex);
    return seen_->boxes != Boxes::none ? seen_->scaling : std::nullopt;
  }

private:
  enum class Boxes { unknown, none, some };

  /// A probe may still be running when it is removed, so it shares this.
  struct Seen {
    explicit Seen(const std::optional<Scaling>& first) : scaling(first) {}

    std::atomic<Boxes> boxes = Boxes::unknown;
    std::mutex mutex;
    std::optional<Scaling> scaling;
  };

  std::shared_ptr<Seen> seen_;
  BufferProbe input_;
  BufferProbe output_;
};

Scalers::Scalers(GstPad* sink) {
  Owned<GstPad> source(gst_pad_get_peer(sink));
  while (const Owned<GstPad> feeder = source ? feeder_of(source.get()) : nullptr) {
    if (const Owned<GstElement> element{gst_pad_get_parent_element(source.get())}) {
      if (corrects_boxes(element.get(), sink)) {
        break;
      }
      if (is_scaler(element.get())) {
        scalers_.push_back(std::make_unique<Scaler>(element.get(), feeder.get(), source.get()));
      }
    }
    source.reset(gst_pad_get_peer(feeder.get()));
  }
}

Scalers::Scalers(Scalers&& other) noexcept = default;
Scalers& Scalers::operator=(Scalers&& other) noexcept = default;
Scalers::~Scalers() = default;

bool Scalers::misplace_boxes() const {
  return std::any_of(scalers_.begin(), scalers_.end(),
                     [](const auto& scaler) { return scaler->scaling().has_value(); });
}

Rect Scalers::corrected(const Rect& box) const {
  std::vector<Scaling> scalings;
  Edges edges{1.0 * box.x, 1.0 * box.y, 1.0 * box.x + box.width, 1.0 * box.y + box.height};
  for (const std::unique_ptr<Scaler>& scaler : scalers_) {
    if (const std::optional<Scaling> scaling = scaler->scaling()) {
      scalings.emplace_back(*scaling).undo(edges);
    }
  }
  double margin = 0;
  for (auto scaling = scalings.rbegin(); scaling != scalings.rend(); ++scaling) {
    scaling->apply(edges);
    margin = margin * scaling->zoom + scaling->error;
  }
  margin -= 1e-6; // Or the rounding of scaling there and back could add a pixel.
  return box_around(edges[0] - margin, edges[1] - margin, edges[2] + margin, edges[3] + margin);
}

} // namespace rowflow::gst
