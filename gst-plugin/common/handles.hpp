#pragma once

// Owners of one reference to a GStreamer object.

#include <gst/gst.h>

#include <memory>

namespace rowflow::gst {

struct Release {
  void operator()(GstAllocator* allocator) const { gst_object_unref(allocator); }
  void operator()(GstBuffer* buffer) const { gst_buffer_unref(buffer); }
  void operator()(GstBufferPool* pool) const { gst_object_unref(pool); }
  void operator()(GstCaps* caps) const { gst_caps_unref(caps); }
  void operator()(GstElement* element) const { gst_object_unref(element); }
  void operator()(GstEvent* event) const { gst_event_unref(event); }
  void operator()(GstMemory* memory) const { gst_memory_unref(memory); }
  void operator()(GstMessage* message) const { gst_message_unref(message); }
  void operator()(GstObject* object) const { gst_object_unref(object); }
  void operator()(GstPad* pad) const { gst_object_unref(pad); }
  void operator()(GstQuery* query) const { gst_query_unref(query); }
  void operator()(GstStructure* structure) const { gst_structure_free(structure); }
  void operator()(gchar* text) const { g_free(text); }
};

template <class Object> using Owned = std::unique_ptr<Object, Release>;

} // namespace rowflow::gst
