#pragma once

// What the stand-in elements share, in place of GObject's boilerplate.

#include <gst/gst.h>

#include <memory>

namespace stand_in {

GType camera_type();
GType converter_type();
GType decoder_type();
GType detector_type();
GType encoder_type();
GType muxer_type();

struct Release {
  void operator()(GstBuffer* buffer) const { gst_buffer_unref(buffer); }
  void operator()(GstBufferPool* pool) const { gst_object_unref(pool); }
  void operator()(GstCaps* caps) const { gst_caps_unref(caps); }
  void operator()(GstMemory* memory) const { gst_memory_unref(memory); }
  void operator()(GstSample* sample) const { gst_sample_unref(sample); }
};

template <class Object> using Owned = std::unique_ptr<Object, Release>;

/// A subclass that adds no field. `state_of` holds what it needs.
GType subclass(GType parent, const char* name, GClassInitFunc init_class,
               GInstanceInitFunc init = nullptr);

/// It is made at first use, and lives as long as the object.
template <class State> State& state_of(gpointer object) {
  constexpr const char* kKey = "stand-in-state";
  if (g_object_get_data(G_OBJECT(object), kKey) == nullptr) {
    g_object_set_data_full(G_OBJECT(object), kKey, new State{},
                           [](gpointer state) { delete static_cast<State*>(state); });
  }
  return *static_cast<State*>(g_object_get_data(G_OBJECT(object), kKey));
}

/// Names what the class stands in for, and gives it its pads. Null caps mean no such pad.
void describe(gpointer element_class, const char* original, const char* sink_caps,
              const char* src_caps);

/// Adds a property that `setting` reads.
void add_number(gpointer element_class, const char* name, const char* blurb, int initial);
void add_switch(gpointer element_class, const char* name, const char* blurb, bool initial);
int setting(gpointer element, const char* name);

bool is_nvmm(const GstCaps* caps, guint index = 0);

} // namespace stand_in
