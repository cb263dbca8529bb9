#pragma once

#include "common/handles.hpp"

#include <exception>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

namespace rowflow::gst {

inline constexpr const char* kFilterTypeName = "GstRowflow";
inline constexpr const char* kMixTypeName = "GstRowflowMix";

/// One of our elements, with the pads of its main input and its output.
struct Pads {
  GstElement* element;
  GstPad* sink;
  GstPad* source;
};

inline bool has_type(GstElement* element, std::string_view name) {
  return element != nullptr && G_OBJECT_TYPE_NAME(element) == name;
}

/// The one sink pad that feeds `source` inside its element or bin, or the main one of a
/// `rowflowmix`. Null if there are more or none.
inline Owned<GstPad> feeder_of(GstPad* source) {
  if (const Owned<GstElement> element(gst_pad_get_parent_element(source));
      has_type(element.get(), kMixTypeName)) {
    return Owned<GstPad>(gst_element_get_static_pad(element.get(), "sink"));
  }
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

/// Shows `watch` each buffer or query that is pushed across a pad, on that pad's thread, while it
/// lives.
template <class Item> class PadProbe {
public:
  using Watch = std::function<void(Item*)>;

  PadProbe(GstPad* pad, Watch watch)
      : pad_(static_cast<GstPad*>(gst_object_ref(pad))),
        id_(gst_pad_add_probe(pad, static_cast<GstPadProbeType>(kType | GST_PAD_PROBE_TYPE_PUSH),
                              show, new Watch(std::move(watch)),
                              [](gpointer own) { delete static_cast<Watch*>(own); })) {}
  PadProbe(const PadProbe&) = delete;
  PadProbe& operator=(const PadProbe&) = delete;
  ~PadProbe() { gst_pad_remove_probe(pad_.get(), id_); }

private:
  static constexpr int kType = std::is_same_v<Item, GstBuffer>
                                   ? GST_PAD_PROBE_TYPE_BUFFER
                                   : GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM;

  static GstPadProbeReturn show(GstPad* /*pad*/, GstPadProbeInfo* info, gpointer watch) {
    try {
      (*static_cast<Watch*>(watch))(static_cast<Item*>(info->data));
    } catch (const std::exception&) {
      // It must not cross another element. The same fault is reported when the buffer arrives.
    }
    return GST_PAD_PROBE_OK;
  }

  Owned<GstPad> pad_;
  gulong id_;
};

} // namespace rowflow::gst
