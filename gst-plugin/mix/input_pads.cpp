#include "mix/input_pads.hpp"

#include <rowflow/error.hpp>

#include <algorithm>
#include <chrono>
#include <memory>
#include <string_view>
#include <thread>

namespace rowflow::gst::mix {
namespace {

constexpr std::string_view kPrefix = "sink_";
constexpr const char* kFlushedKey = "rowflow-flushed";
constexpr std::chrono::seconds kLongestLinking{10};

std::string input_in(std::string_view pad) {
  const std::string name(pad.substr(std::min(pad.size(), kPrefix.size())));
  return Owned<gchar>(g_ascii_strdown(name.c_str(), -1)).get();
}

std::string pad_for(const std::string& input) { return std::string(kPrefix) + input; }

/// Takes the iterator over.
template <class Object> std::vector<Owned<Object>> all_of(GstIterator* made) {
  const std::unique_ptr<GstIterator, void (*)(GstIterator*)> items(made, gst_iterator_free);
  std::vector<Owned<Object>> all;
  for (GValue item = G_VALUE_INIT;; g_value_unset(&item)) {
    const GstIteratorResult result = gst_iterator_next(items.get(), &item);
    if (result == GST_ITERATOR_OK) {
      all.emplace_back(static_cast<Object*>(g_value_dup_object(&item)));
    } else if (result == GST_ITERATOR_RESYNC) {
      all.clear();
      gst_iterator_resync(items.get());
    } else {
      return all;
    }
  }
}

Owned<GstPad> pad_of(GstElement* element, const std::string& input) {
  for (Owned<GstPad>& pad : sink_pads(element)) {
    if (input_of(pad.get()) == input) {
      return std::move(pad);
    }
  }
  return nullptr;
}

bool adds_pads_later(const Owned<GstElement>& element) {
  for (const GList* item = gst_element_get_pad_template_list(element.get()); item != nullptr;
       item = item->next) {
    if (GST_PAD_TEMPLATE_PRESENCE(item->data) == GST_PAD_SOMETIMES) {
      return true;
    }
  }
  return false;
}

/// gst-launch asks for the pad behind a demuxer or a `decodebin` only once that has found a stream.
bool may_be_linking(GstElement* element) {
  Owned<GstObject> top(static_cast<GstObject*>(gst_object_ref(element)));
  while (GstObject* parent = gst_object_get_parent(top.get())) {
    top.reset(parent);
  }
  if (!GST_IS_BIN(top.get())) {
    return false;
  }
  const auto elements = all_of<GstElement>(gst_bin_iterate_recurse(GST_BIN_CAST(top.get())));
  return std::any_of(elements.begin(), elements.end(), adds_pads_later);
}

void require_known_pads(GstElement* element, const std::vector<std::string>& inputs) {
  for (const Owned<GstPad>& pad : sink_pads(element)) {
    const std::string input = input_of(pad.get());
    if (input.empty() || std::count(inputs.begin(), inputs.end(), input) > 0) {
      continue;
    }
    std::string text = "there is a pad " + pad_for(input);
    text.append(", and the chain has no input(").append(input).append("). It takes: sink");
    for (const std::string& known : inputs) {
      text += ", " + pad_for(known);
    }
    throw Error(ErrorCode::invalid_chain, text + '.');
  }
}

} // namespace

std::string input_of(GstPad* pad) { return input_in(GST_PAD_NAME(pad)); }

std::vector<Owned<GstPad>> sink_pads(GstElement* element) {
  return all_of<GstPad>(gst_element_iterate_sink_pads(element));
}

GstAggregatorPad* make_pad(GstPadTemplate* pad_template, const std::string& name) {
  return static_cast<GstAggregatorPad*>(g_object_new(GST_TYPE_AGGREGATOR_PAD, "name", name.c_str(),
                                                     "direction", GST_PAD_SINK, "template",
                                                     pad_template, nullptr));
}

std::string name_for_request(GstElement* element, const char* requested, const Chain* chain) {
  if (requested != nullptr && std::string_view(requested) != kFurtherPads) {
    return pad_of(element, input_in(requested)) ? "" : requested;
  }
  for (const std::string& input : chain != nullptr ? chain->inputs() : std::vector<std::string>()) {
    if (!pad_of(element, input)) {
      return pad_for(input);
    }
  }
  return "";
}

bool await_links(const Pads& pads, const Chain& chain) {
  const std::vector<std::string> inputs = chain.inputs();
  const auto is_unlinked = [&](const std::string& input) {
    const Owned<GstPad> pad = pad_of(pads.element, input);
    return !pad || !gst_pad_is_linked(pad.get());
  };
  const auto deadline = std::chrono::steady_clock::now() + kLongestLinking;
  while (gst_pad_is_active(pads.source)) {
    require_known_pads(pads.element, inputs);
    const auto missing = std::find_if(inputs.begin(), inputs.end(), is_unlinked);
    if (missing == inputs.end()) {
      return true;
    }
    if (!may_be_linking(pads.element) || std::chrono::steady_clock::now() > deadline) {
      throw Error(ErrorCode::invalid_chain, "the chain has input(" + *missing +
                                                "), and nothing is linked to the pad " +
                                                pad_for(*missing) + '.');
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

bool all_can_seek(GstElement* element, GstFormat format, bool answer) {
  const std::vector<Owned<GstPad>> pads = sink_pads(element);
  return std::all_of(pads.begin(), pads.end(), [&](const Owned<GstPad>& pad) {
    const Owned<GstQuery> query(gst_query_new_seeking(format));
    gboolean can_seek = answer;
    if (gst_pad_peer_query(pad.get(), query.get())) {
      gst_query_parse_seeking(query.get(), nullptr, &can_seek, nullptr, nullptr);
    }
    return can_seek != FALSE;
  });
}

void note_flush(GstPad* pad) { g_object_set_data(G_OBJECT(pad), kFlushedKey, pad); }

bool take_flush(GstPad* pad) { return g_object_steal_data(G_OBJECT(pad), kFlushedKey) != nullptr; }

} // namespace rowflow::gst::mix
